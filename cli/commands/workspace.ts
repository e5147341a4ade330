import type { Command } from 'commander';
import type { DroverClient } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { relative } from '../../model/display/time.ts';
import { CliError } from '../failures.ts';
import { revisionOption, yesOption } from '../options.ts';
import { table } from '../output/table.ts';
import { warningLine } from '../output/text.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

/** A workspace that was never given a revision is known only by its resources. */
interface Workspace {
  name: string;
  revision: number | null;
  caller: string | null;
  at: string | null;
  resources: number;
}

interface ResetOptions {
  revision: number;
  yes?: boolean;
}

async function fetchWorkspaces(client: DroverClient): Promise<Workspace[]> {
  const { items } = await client.listWorkspaces();
  const workspaces = new Map<string, Workspace>(items.map((each) => [each.name, { ...each, resources: 0 }]));
  for await (const { workspace: name } of client.resources({ limit: LIMITS.pageSize })) {
    if (name === undefined) continue;
    const known = workspaces.get(name) ?? { name, revision: null, caller: null, at: null, resources: 0 };
    workspaces.set(name, { ...known, resources: known.resources + 1 });
  }
  return [...workspaces.values()].sort((one, other) => (one.name < other.name ? -1 : 1));
}

async function list(session: Session): Promise<void> {
  const items = await fetchWorkspaces(await session.client());
  const rows = items.map(({ name, resources, revision, at, caller }) => [
    name,
    String(resources),
    String(revision ?? '-'),
    at ? relative(at, session.host.now()) : '-',
    caller ?? '-',
  ]);
  const nothing = 'No workspaces yet. Start one with "drover apply -f PATH --workspace NAME".';
  session.result({ items }, rows.length > 0 ? table(['NAME', 'RESOURCES', 'REVISION', 'SET', 'BY'], rows) : [nothing]);
}

async function reset(session: Session, name: string, options: ResetOptions): Promise<void> {
  const { revision } = options;
  const client = await session.client();
  const before = (await client.listWorkspaces()).items.find((each) => each.name === name);
  // The server would start a new workspace under a mistyped name, and leave the real one stuck.
  if (!before) {
    throw new CliError(`No workspace named ${name} has seen a revision, so there is nothing to reset.`, {
      hint: `List the workspaces with: ${session.commandLine('workspace', 'list')}`,
    });
  }
  const danger =
    revision < before.revision
      ? `any pipeline with revision ${revision} or higher can then apply, even an old one that is run again.`
      : `every pipeline with a revision below ${revision} is then refused.`;
  session.narrator.print([
    `${name} is at revision ${before.revision}, set by ${before.caller} ${relative(before.at, session.host.now())}.`,
    warningLine(danger),
  ]);
  await confirm(session, `Reset ${name} to revision ${revision}?`, options);
  const after = await client.putWorkspace(name, { revision, reset: true });
  session.result(after, [`${name} is now at revision ${after.revision}.`]);
}

export function register(program: Command, session: Session): void {
  const workspace = program.command('workspace').description('List workspaces, or reset the revision of one');
  workspace
    .command('list')
    .description('List workspaces, with their revisions and how many resources they own')
    .action(() => list(session));
  workspace
    .command('reset')
    .description("Set a workspace's revision back, after a rewritten git history or a mistyped revision")
    .argument('<name>', 'the workspace')
    .addOption(revisionOption('the lowest revision to accept from now on').makeOptionMandatory())
    .addOption(yesOption())
    .action((name: string, options: ResetOptions) => reset(session, name, options));
}
