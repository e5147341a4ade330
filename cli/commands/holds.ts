import type { Command } from 'commander';
import type { DroverClient, HoldView, Reply } from '../../client/index.ts';
import { relative } from '../../model/display/time.ts';
import { CliError } from '../failures.ts';
import { checkedWrite } from '../operations/checked-write.ts';
import { holdLine, holdSubject } from '../output/resources.ts';
import { table } from '../output/table.ts';
import { bold, counted, type Line, section } from '../output/text.ts';
import type { Session } from '../session.ts';

interface ScopeOptions {
  account?: string;
  all?: boolean;
}

type Scope = Pick<HoldView, 'scope' | 'name'>;

interface HoldTarget {
  scope: Scope;
  /** How it is named on the command line. */
  words: string[];
  hold(reason: string): Promise<HoldView>;
  release(): Promise<Reply<'releaseAll'>>;
}

function targetOf(client: DroverClient, name: string | undefined, { account, all }: ScopeOptions): HoldTarget {
  if ([name, account, all].filter((given) => given !== undefined).length !== 1) {
    throw new CliError("Give exactly one of a resource's name, --account NAME and --all.");
  }
  if (name !== undefined) {
    return {
      scope: { scope: 'resource', name },
      words: [name],
      hold: (reason) => client.holdResource(name, reason),
      release: () => client.releaseResource(name),
    };
  }
  if (account !== undefined) {
    return {
      scope: { scope: 'account', name: account },
      words: ['--account', account],
      hold: (reason) => client.holdAccount(account, reason),
      release: () => client.releaseAccount(account),
    };
  }
  return {
    scope: { scope: 'all' },
    words: ['--all'],
    hold: (reason) => client.holdAll(reason),
    release: () => client.releaseAll(),
  };
}

const isAt = ({ scope, name }: Scope, hold: HoldView): boolean => hold.scope === scope && hold.name === name;

const isSame = (one: HoldView, other: HoldView): boolean =>
  isAt(one, other) && one.held_by === other.held_by && one.reason === other.reason;

function holdSection(session: Session, title: string, holds: HoldView[]): Line[] {
  return section(
    title,
    holds.map((each) => holdLine(each, session.host.now())),
  );
}

async function hold(
  session: Session,
  name: string | undefined,
  options: ScopeOptions & { reason: string },
): Promise<void> {
  const client = await session.client();
  const target = targetOf(client, name, options);
  const placed = await target.hold(options.reason);
  // The hold stands, even if the others cannot be listed.
  const { items } = await client.listHolds().catch(() => ({ items: [] }));
  const beside = items.filter((each) => isAt(placed, each) && !isSame(placed, each));
  session.result(placed, [
    `Holding ${holdSubject(placed)}: Drover writes nothing to the cloud for it.`,
    ['To lift the hold: ', bold(session.commandLine('release', ...target.words))],
    ...holdSection(session, 'It stands beside', beside),
  ]);
}

async function release(session: Session, name: string | undefined, options: ScopeOptions): Promise<void> {
  const client = await session.client();
  const target = targetOf(client, name, options);
  const subject = holdSubject(target.scope);
  const before = (await client.listHolds()).items.filter((each) => isAt(target.scope, each));
  // Sent twice, a release would go on to lift everyone else's holds.
  const reply = await checkedWrite(session.host, target.release, async () => {
    const { items } = await client.listHolds();
    return before.every((each) => items.some((other) => isSame(each, other))) ? undefined : { released: true };
  });
  const left = (await client.listHolds()).items;
  // Whose holds go depends on who asks, which only the control plane knows.
  const lifted = before.filter((each) => !left.some((other) => isSame(each, other)));
  const othersStand = left.some((each) => isAt(target.scope, each));
  const count = lifted.length > 1 ? counted(lifted.length, 'hold') : `${othersStand ? 'your' : 'the'} hold`;
  session.result(reply, [
    reply.released ? `Lifted ${count} on ${subject}.` : `There was no hold on ${subject}.`,
    ...(othersStand ? ['Someone else still holds it. Running this again would lift their hold too.'] : []),
    ...holdSection(session, 'Lifted', lifted),
    ...holdSection(session, 'Still on hold', left),
  ]);
}

async function list(session: Session): Promise<void> {
  const reply = await (await session.client()).listHolds();
  const now = session.host.now();
  const rows = reply.items.map((each) => [holdSubject(each), relative(each.since, now), each.held_by, each.reason]);
  session.result(reply, rows.length > 0 ? table(['HELD', 'SINCE', 'BY', 'REASON'], rows) : ['Nothing is on hold.']);
}

function scoped(command: Command): Command {
  return command
    .argument('[name]', 'one resource')
    .option('--account <name>', 'the accounts of this name')
    .option('--all', 'the whole control plane');
}

export function register(program: Command, session: Session): void {
  scoped(program.command('hold'))
    .description('Block cloud writes until "release"; no apply can lift it')
    .requiredOption('--reason <text>', 'why, for whoever meets the hold')
    .action((name: string | undefined, options: ScopeOptions & { reason: string }) => hold(session, name, options));
  scoped(program.command('release'))
    .description("Lift your own holds or, if you have none there, everyone's")
    .action((name: string | undefined, options: ScopeOptions) => release(session, name, options));
  program
    .command('holds')
    .description('List what is on hold')
    .action(() => list(session));
}
