import { type Command, InvalidArgumentError, Option } from 'commander';
import pMap from 'p-map';
import { isProblem, type Phase, type ResourceView } from '../../client/index.ts';
import { KIND_NAMES } from '../../clouds/registry.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { PHASES } from '../../model/contract/views.ts';
import { duration } from '../../model/display/time.ts';
import { nodesIn } from '../../model/nodes.ts';
import { asBlock, own } from '../../model/spec/paths.ts';
import { readings } from '../operations/polling.ts';
import { workspaceOption } from '../options.ts';
import { notesOf, phaseSpan, placeOf } from '../output/resources.ts';
import { table } from '../output/table.ts';
import { dim, type Line, plain, section, yellow } from '../output/text.ts';
import { CONCURRENCY, type Session } from '../session.ts';

interface TagFilter {
  key: string;
  /** Without it, any value matches. */
  value?: string;
}

interface GetOptions {
  kind?: string;
  account?: string;
  phase?: Phase;
  workspace?: string;
  tag?: TagFilter[];
  watch?: boolean;
}

const HEADINGS = ['NAME', 'KIND', 'ACCOUNT', 'REGION', 'PHASE', 'NODES', 'AGE'];
/** One dead credential fails a whole account's work and checks for the same reason. */
const MOST_REASONS = 5;

function collectTag(text: string, earlier: TagFilter[] = []): TagFilter[] {
  const [key, ...rest] = text.split('=');
  if (!key) throw new InvalidArgumentError('Give KEY=VALUE, or KEY for any value.');
  return [...earlier, { key, value: rest.length > 0 ? rest.join('=') : undefined }];
}

function hasTag({ spec }: ResourceView, { key, value }: TagFilter): boolean {
  const declared = own(asBlock(spec.tags), key);
  return declared !== undefined && (value === undefined || declared === value);
}

async function fetchAll(session: Session, names: string[], options: GetOptions): Promise<ResourceView[]> {
  const { kind, account, phase, workspace, tag: tags = [], watch } = options;
  const client = await session.client();
  if (names.length === 0) {
    const items: ResourceView[] = [];
    for await (const item of client.resources({ kind, account, phase, workspace, limit: LIMITS.pageSize })) {
      if (tags.every((tag) => hasTag(item, tag))) items.push(item);
    }
    return items;
  }
  const fetchOne = (name: string): Promise<ResourceView | []> =>
    client.getResource(name).catch((error) => {
      if (watch && isProblem(error, 'not-found')) return [];
      throw error;
    });
  return (await pMap(names, fetchOne, { concurrency: CONCURRENCY })).flat();
}

function nodesOf({ status: { nodes } }: ResourceView): string {
  return `${nodesIn(nodes.actual)}/${nodesIn(nodes.desired)}`;
}

const hasWorkspaces = (resources: ResourceView[]): boolean => resources.some(({ workspace }) => workspace);

function rowOf(resource: ResourceView, now: number, withWorkspace: boolean): Line[] {
  const { name, kind, account, status } = resource;
  const age = duration(now - Date.parse(status.created_at));
  return [
    name,
    kind,
    account,
    placeOf(resource),
    phaseSpan(status),
    nodesOf(resource),
    age,
    ...(withWorkspace ? [resource.workspace ?? '-'] : []),
    yellow(notesOf(resource, now)),
  ];
}

function tableOf(resources: ResourceView[], now: number): Line[] {
  const withWorkspace = hasWorkspaces(resources);
  return table(
    [...HEADINGS, ...(withWorkspace ? ['WORKSPACE'] : []), 'NOTES'],
    resources.map((resource) => rowOf(resource, now, withWorkspace)),
  );
}

function reasonSection(title: string, reasons: string[]): Line[] {
  const more = reasons.length - MOST_REASONS;
  return section(title, [...reasons.slice(0, MOST_REASONS), ...(more > 0 ? [dim(`and ${more} more`)] : [])]);
}

function troubleLines(resources: ResourceView[]): Line[] {
  const failures = resources.flatMap(({ name, status: { phase, message } }) =>
    phase === 'failed' && message ? [`${name}: ${message}`] : [],
  );
  const checkErrors = resources.flatMap(({ name, status: { check_error } }) =>
    check_error ? [`${name}: ${check_error.message}`] : [],
  );
  return [...reasonSection('Failed', failures), ...reasonSection('Checks are failing', checkErrors)];
}

/** Prints every resource, and from then on each one whose row has changed. */
async function watch(session: Session, fetch: () => Promise<ResourceView[]>, signal: AbortSignal): Promise<void> {
  let known: Map<string, string> | undefined;
  let hadWorkspaces: boolean | undefined;
  const report = (resources: ResourceView[]): void => {
    // Taken at one fixed time, since growing older is no change.
    const rows = new Map(resources.map((each) => [each.name, `${each.generation} ${rowOf(each, 0, true).map(plain)}`]));
    const changed = ({ name }: ResourceView): boolean => rows.get(name) !== known?.get(name);
    const gone = [...(known?.keys() ?? [])].filter((name) => !rows.has(name));
    if (session.json) {
      for (const resource of resources.filter(changed)) session.stdout.printJson(resource);
      for (const name of gone) session.stdout.printJson({ name, gone: true });
    } else {
      // The headings come first, and again if the columns change.
      const shown = [hadWorkspaces !== hasWorkspaces(resources), ...resources.map(changed)];
      const lines = tableOf(resources, session.host.now()).filter((_, index) => shown[index]);
      session.stdout.print([...lines, ...gone.map((name) => dim(`${name} is no longer listed`))]);
    }
    known = rows;
    hadWorkspaces = hasWorkspaces(resources);
  };
  report(await fetch());
  for await (const resources of readings(session.host, fetch, { signal, crowd: 20 })) {
    if (!session.stdout.screen.writable) return;
    report(resources);
  }
}

async function get(session: Session, names: string[], options: GetOptions, command: Command): Promise<void> {
  const filtered = Boolean(options.kind ?? options.account ?? options.phase ?? options.workspace ?? options.tag);
  if (filtered && names.length > 0) command.error('Give either names or filters, not both.');
  const fetch = (): Promise<ResourceView[]> => fetchAll(session, names, options);
  if (options.watch) return session.interruptible((signal) => watch(session, fetch, signal));
  const items = await fetch();
  const nothing = filtered ? 'No resource matches.' : 'No resources yet. Declare some with "drover apply -f PATH".';
  session.result(
    names.length === 1 ? items[0] : { items },
    items.length > 0 ? [...tableOf(items, session.host.now()), ...troubleLines(items)] : [nothing],
  );
}

export function register(program: Command, session: Session): void {
  program
    .command('get')
    .description('List resources')
    .argument('[name...]', 'only these')
    .addOption(new Option('--kind <kind>', 'only this kind').choices(KIND_NAMES))
    .option('--account <name>', 'only accounts of this name')
    .addOption(new Option('--phase <phase>', 'only this phase').choices(PHASES))
    .addOption(workspaceOption('only those that this workspace owns'))
    .option('--tag <key[=value]>', 'only those with this in spec.tags; repeatable, and all must match', collectTag)
    .option('-w, --watch', 'go on printing changes until Ctrl-C')
    .action((names: string[], options: GetOptions, command: Command) => get(session, names, options, command));
}
