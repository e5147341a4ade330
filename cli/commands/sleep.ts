import { type Command, Option } from 'commander';
import { ApprovalPending, type ResourceView } from '../../client/index.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import type { Job } from '../operations/jobs.ts';
import { follow, perform } from '../operations/perform.ts';
import { durationText, messageOption, noWaitOption, yesOption } from '../options.ts';
import { transitionLine } from '../output/resources.ts';
import { spansOf, warningLine } from '../output/text.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

interface OverrideOptions {
  for?: string;
  message?: string;
  yes?: boolean;
  wait: boolean;
}

function forOption(): Option {
  const about = 'how long, such as 3h; without it, until the next rule of the schedule fires';
  return new Option('--for <duration>', about).argParser(durationText);
}

/** Why there was no work. A resource that has failed, or cannot be checked, is not simply awake. */
function idleWords(verb: 'wake' | 'sleep', { phase, message, check_error }: ResourceView['status']): string {
  if (phase === 'failed') return `Nothing was started, and it has failed: ${message}`;
  if (check_error) return `Nothing was started, and its checks are failing: ${check_error.message}`;
  return verb === 'wake' ? 'Already awake' : 'Already asleep';
}

function tellWhatIsNext(session: Session, { status }: ResourceView): void {
  const next = changesAmong(status.transitions).find(({ state }) => state);
  if (next) session.narrator.print([['Next: ', ...spansOf(transitionLine(next, session.host.now()))]]);
}

async function awaitOverride(session: Session, pending: ApprovalPending, options: OverrideOptions): Promise<void> {
  const name = pending.approval.resource;
  // The request has been sent already. A job that throws `ApprovalPending` goes on to wait for the approval.
  const job: Job = { name, idle: 'The cloud needs no change', send: () => Promise.reject(pending) };
  const items = await follow(session, [job], options);
  session.result({ items }, []);
  if (items[0]?.approval?.status !== 'approved' || session.wasInterrupted) return;
  // Only advice, which must not hide how the work ended.
  const resource = await (await session.client()).getResource(name).catch(() => undefined);
  if (resource) tellWhatIsNext(session, resource);
}

async function override(
  session: Session,
  verb: 'wake' | 'sleep',
  name: string,
  options: OverrideOptions,
): Promise<void> {
  const client = await session.client();
  const reply = await client[verb](name, { for: options.for, message: options.message }).catch((error) => {
    if (error instanceof ApprovalPending) return error;
    throw error;
  });
  if (reply instanceof ApprovalPending) return awaitOverride(session, reply, options);
  const { resource, operation } = reply;
  const idle = idleWords(verb, resource.status);
  await perform(session, [{ name, idle, send: async () => operation }], options);
  tellWhatIsNext(session, resource);
}

async function sleep(session: Session, name: string, options: OverrideOptions): Promise<void> {
  const { schedule, status } = await (await session.client()).getResource(name);
  // A manifest that schedules sleep has already agreed to what sleep costs.
  const agreed = schedule?.rules.some(({ state }) => state === 'absent') || status.phase === 'asleep';
  if (!agreed) {
    session.narrator.print([warningLine(`sleep deletes ${name} in the cloud, with the data on its own disks.`)]);
    await confirm(session, `Put ${name} to sleep?`, options);
  }
  await override(session, 'sleep', name, options);
}

export function register(program: Command, session: Session): void {
  program
    .command('wake')
    .description('Build a sleeping resource again, whatever its schedule says')
    .argument('<name>', 'the resource')
    .addOption(forOption())
    .addOption(messageOption())
    .addOption(noWaitOption())
    .action((name: string, options: OverrideOptions) => override(session, 'wake', name, options));
  program
    .command('sleep')
    .description('Delete a resource in the cloud, and keep its manifest for when it wakes')
    .argument('<name>', 'the resource')
    .addOption(forOption())
    .addOption(messageOption())
    .addOption(yesOption())
    .addOption(noWaitOption())
    .action((name: string, options: OverrideOptions) => sleep(session, name, options));
}
