import { Command, CommanderError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { CliError, EXIT, reportFailure } from './failures.ts';
import type { Host } from './host.ts';
import { printable } from './output/text.ts';
import { DEFAULT_ENDPOINT, type GlobalOptions, Session } from './session.ts';

interface CommandModule {
  register(program: Command, session: Session): void;
}

/** In the order of the help. Only the module of the command that was typed is loaded. */
const COMMANDS: [names: string[], load: () => Promise<CommandModule>][] = [
  [['init'], () => import('./commands/init.ts')],
  [['validate'], () => import('./commands/validate.ts')],
  [['render'], () => import('./commands/render.ts')],
  [['plan'], () => import('./commands/plan.ts')],
  [['apply'], () => import('./commands/apply.ts')],
  [['delete'], () => import('./commands/delete.ts')],
  [['import'], () => import('./commands/import.ts')],
  [['discover'], () => import('./commands/discover.ts')],
  [['from-terraform'], () => import('./commands/from-terraform.ts')],
  [['export'], () => import('./commands/export.ts')],
  [['get'], () => import('./commands/get.ts')],
  [['describe'], () => import('./commands/describe.ts')],
  [['output'], () => import('./commands/output.ts')],
  [['history'], () => import('./commands/history.ts')],
  [['cost'], () => import('./commands/cost.ts')],
  [['workspace'], () => import('./commands/workspace.ts')],
  [['operations', 'watch', 'cancel'], () => import('./commands/operations.ts')],
  [['approvals', 'approve', 'reject'], () => import('./commands/approvals.ts')],
  [['retry'], () => import('./commands/retry.ts')],
  [['reconcile'], () => import('./commands/reconcile.ts')],
  [['wake', 'sleep'], () => import('./commands/sleep.ts')],
  [['roll'], () => import('./commands/roll.ts')],
  [['promote', 'abort'], () => import('./commands/replacement.ts')],
  [['hold', 'release', 'holds'], () => import('./commands/holds.ts')],
  [['secret'], () => import('./commands/secret.ts')],
  [['trust'], () => import('./commands/trust.ts')],
  [['doctor'], () => import('./commands/doctor.ts')],
  [['trial'], () => import('./commands/trial.ts')],
  [['console'], () => import('./commands/console.ts')],
  [['local'], () => import('./commands/local.ts')],
  [['sim'], () => import('./commands/sim.ts')],
];

function createProgram(host: Host): Command {
  const endpoint = new Option('--endpoint <url>', `the control plane's API (or DROVER_ENDPOINT)`);
  return new Command('drover')
    .description('Declare data clusters on Alibaba Cloud, Azure and Tencent Cloud, and have them kept as declared.')
    .version(manifest.version)
    .addOption(endpoint.default(host.env.DROVER_ENDPOINT || DEFAULT_ENDPOINT))
    .option('--json', 'print the result as JSON, and all else on standard error')
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({
      writeOut: (text) => host.stdout.write(text),
      writeErr: (text) => host.stderr.write(text.split('\n').map(printable).join('\n')),
      outputError: () => undefined,
    })
    .exitOverride();
}

/** Runs one command line and returns its exit code. */
export async function run(args: string[], host: Host): Promise<number> {
  const program = createProgram(host);
  const session = new Session(host, () => program.opts<GlobalOptions>());
  try {
    const typed = COMMANDS.filter(([names]) => names.includes(args[0] ?? ''));
    const modules = await Promise.all((typed.length > 0 ? typed : COMMANDS).map(([, load]) => load()));
    for (const { register } of modules) register(program, session);
    await program.parseAsync(args, { from: 'user' });
    return session.exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportFailure(session, error);
    if (error.exitCode === EXIT.ok || error.code === 'commander.help') return error.exitCode;
    const hint = 'Add --help to see how the command is used.';
    return reportFailure(session, new CliError(error.message.replace(/^error: /, ''), { hint }));
  }
}
