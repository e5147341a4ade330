import type { Command } from 'commander';
import { DEFAULT_PORT } from '../../local/port.ts';
import type { LocalStack, LocalStackOptions } from '../../local/stack.ts';
import { portOption, speedOption, wholeNumber } from '../options.ts';
import { bold, dim, type Line } from '../output/text.ts';
import { type Service, serve } from '../serving.ts';
import type { Session } from '../session.ts';

type LocalOptions = Omit<LocalStackOptions, 'log' | 'observe'>;

const MOST_LAG_MS = 3_600_000;

function rulesLines(file: string): Line[] {
  return [
    `  The rules in ${file} are in force, as they were at this start.`,
    '  To choose who you are: export DROVER_CALLER=arn:aws:iam::ACCOUNT:role/ROLE',
  ];
}

function banner({ url, cloudsUrl, rulesFile }: LocalStack, { port, data, speed = 1, config }: LocalOptions): Line[] {
  const pace =
    speed === 1 ? 'in real time; --speed 60 makes a minute of a second' : `${speed} times as fast as real time`;
  return [
    ['Drover is serving at ', bold(url)],
    cloudsUrl ? `  The clouds are simulated at ${cloudsUrl}, ${pace}.` : `  It drives the real accounts in ${config}.`,
    `  Its data is kept in ${data}.`,
    ...(port === DEFAULT_PORT ? [] : [`  To use it: export DROVER_ENDPOINT=${url}`]),
    ...(rulesFile === undefined ? [] : rulesLines(rulesFile)),
  ];
}

async function start(session: Session, given: LocalOptions): Promise<Service> {
  const options = { data: given.config === undefined ? '.drover/simulated' : '.drover/real', ...given };
  const { startLocalStack } = await import('../../local/stack.ts');
  const log = (text: string): void => session.stderr.print([dim(text)]);
  const stack = await startLocalStack({ ...options, log });
  const { url, cloudsUrl, failure, close } = stack;
  return { addresses: { url, clouds_url: cloudsUrl }, lines: banner(stack, options), failure, close };
}

export function register(program: Command, session: Session): void {
  program
    .command('local')
    .description('Run a whole control plane on this machine, on simulated clouds or real accounts')
    .addOption(portOption(DEFAULT_PORT))
    .option('--data <folder>', 'where to keep its data (default: .drover/simulated, or .drover/real with --config)')
    .addOption(speedOption())
    .option('--clouds <url>', 'use simulators that "drover sim" is running')
    .option('--federated', 'sign in to the simulated accounts with tokens, as keyless accounts do')
    .option('--config <file>', 'drive the real accounts in this config file')
    .option('--credentials <file>', "those accounts' credentials, by secret name")
    .option('--rules <file>', "enforce these teams, guardrails and approvals, in place of the config's")
    .option('--prices <file>', "estimate costs with this price file, in place of the config's")
    .option('--lambda-concurrency <count>', 'throttle the functions beyond this many at once', wholeNumber(1, 10_000))
    .option('--index-lag <ms>', "show each write in the table's index this much later", wholeNumber(0, MOST_LAG_MS))
    .option('--secret-lag <ms>', "make a secret's new value readable this much later", wholeNumber(0, MOST_LAG_MS))
    .option('--freeze', 'freeze each function between invocations, as Lambda does')
    .action((options: LocalOptions) => serve(session, () => start(session, options)));
}
