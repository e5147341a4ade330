import { Command, CommanderError, Option } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addCommands } from './command-list.ts';
import { CliError, EXIT, reportFailure } from './failures.ts';
import type { Host } from './host.ts';
import { printable } from './output/text.ts';
import { DEFAULT_ENDPOINT, type GlobalOptions, Session } from './session.ts';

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
    await addCommands(program, session, args[0]);
    await program.parseAsync(args, { from: 'user' });
    return session.exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) return reportFailure(session, error);
    if (error.exitCode === EXIT.ok || error.code === 'commander.help') return error.exitCode;
    const hint = 'Add --help to see how the command is used.';
    return reportFailure(session, new CliError(error.message.replace(/^error: /, ''), { hint }));
  }
}
