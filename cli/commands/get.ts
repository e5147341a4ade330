import { type Command, InvalidArgumentError, Option } from 'commander';
import pMap from 'p-map';
import { isProblem, type Phase, type ResourceView } from '../../client/index.ts';
import { KIND_NAMES } from '../../clouds/registry.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { PHASES } from '../../model/contract/views.ts';
import { asBlock, own } from '../../model/spec/paths.ts';
import { readings } from '../operations/polling.ts';
import { workspaceOption } from '../options.ts';
import { hasWorkspaces, resourceTable, rowFingerprint, troubleLines } from '../output/resource-table.ts';
import { dim } from '../output/text.ts';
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

/** Prints every resource, and from then on each one whose row has changed. */
async function watch(session: Session, fetch: () => Promise<ResourceView[]>, signal: AbortSignal): Promise<void> {
  let known: Map<string, string> | undefined;
  let hadWorkspaces: boolean | undefined;
  const report = (resources: ResourceView[]): void => {
    const rows = new Map(resources.map((each) => [each.name, rowFingerprint(each)]));
    const changed = ({ name }: ResourceView): boolean => rows.get(name) !== known?.get(name);
    const gone = [...(known?.keys() ?? [])].filter((name) => !rows.has(name));
    if (session.json) {
      for (const resource of resources.filter(changed)) session.stdout.printJson(resource);
      for (const name of gone) session.stdout.printJson({ name, gone: true });
    } else {
      // The headings come first, and again if the columns change.
      const shown = [hadWorkspaces !== hasWorkspaces(resources), ...resources.map(changed)];
      const lines = resourceTable(resources, session.host.now()).filter((_, index) => shown[index]);
      session.stdout.print([...lines, ...gone.map((name) => dim(`${name} is no longer listed`))]);
    }
    known = rows;
    hadWorkspaces = hasWorkspaces(resources);
  };
  report(await fetch());
  for await (const resources of readings(session.host, fetch, { signal, pollers: 20 })) {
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
    items.length > 0 ? [...resourceTable(items, session.host.now()), ...troubleLines(items)] : [nothing],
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
