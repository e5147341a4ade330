import type { Command } from 'commander';
import type { Session } from './session.ts';

interface CommandModule {
  register(program: Command, session: Session): void;
}

type Entry = [names: string[], load: () => Promise<CommandModule>];

const HELP_GROUP = 'Get help:';

/** By job, in the order of the help. */
const GROUPS: Record<string, Entry[]> = {
  'Write manifests:': [
    [['init'], () => import('./commands/init.ts')],
    [['validate'], () => import('./commands/validate.ts')],
    [['render'], () => import('./commands/render.ts')],
  ],
  'Make changes:': [
    [['plan'], () => import('./commands/plan.ts')],
    [['apply'], () => import('./commands/apply.ts')],
    [['delete'], () => import('./commands/delete.ts')],
    [['workspace'], () => import('./commands/workspace.ts')],
    [['secret'], () => import('./commands/secret.ts')],
  ],
  'Look at the fleet:': [
    [['get'], () => import('./commands/get.ts')],
    [['describe'], () => import('./commands/describe.ts')],
    [['output'], () => import('./commands/output.ts')],
    [['history'], () => import('./commands/history.ts')],
    [['cost'], () => import('./commands/cost.ts')],
    [['console'], () => import('./commands/console.ts')],
  ],
  'Follow and steer operations:': [
    [['operations', 'watch', 'cancel'], () => import('./commands/operations.ts')],
    [['retry'], () => import('./commands/retry.ts')],
    [['reconcile'], () => import('./commands/reconcile.ts')],
    [['approvals', 'approve', 'reject'], () => import('./commands/approvals.ts')],
    [['hold', 'release', 'holds'], () => import('./commands/holds.ts')],
  ],
  'Sleep and upgrade:': [
    [['wake', 'sleep'], () => import('./commands/sleep.ts')],
    [['roll'], () => import('./commands/roll.ts')],
    [['promote', 'abort'], () => import('./commands/replacement.ts')],
  ],
  'Move clusters in and out:': [
    [['discover'], () => import('./commands/discover.ts')],
    [['import'], () => import('./commands/import.ts')],
    [['from-terraform'], () => import('./commands/from-terraform.ts')],
    [['export'], () => import('./commands/export.ts')],
  ],
  'Set up accounts:': [
    [['trust'], () => import('./commands/trust.ts')],
    [['doctor'], () => import('./commands/doctor.ts')],
    [['trial'], () => import('./commands/trial.ts')],
  ],
  'Run on this machine:': [
    [['local'], () => import('./commands/local.ts')],
    [['sim'], () => import('./commands/sim.ts')],
  ],
  [HELP_GROUP]: [[['completion', '__complete'], () => import('./commands/completion.ts')]],
};

/** Loads only the module of the command that was typed, for a quick start. Any other word gets them all. */
export async function addCommands(program: Command, session: Session, typed = ''): Promise<void> {
  const all = Object.entries(GROUPS).flatMap(([group, entries]) =>
    entries.map(([names, load]) => ({ group, names, load })),
  );
  const named = all.filter(({ names }) => names.includes(typed));
  const added = program.commands.map((command) => command.name());
  const wanted = (named.length > 0 ? named : all).filter(({ names }) => !names.some((name) => added.includes(name)));
  const loaded = await Promise.all(wanted.map(async ({ group, load }) => ({ group, module: await load() })));
  for (const { group, module } of loaded) module.register(program.commandsGroup(group), session);
  program.commandsGroup(HELP_GROUP).helpCommand('help [command]', "Show a command's arguments and options");
}
