import pMap from 'p-map';
import { moment } from '../../model/display/time.ts';
import { EXIT } from '../failures.ts';
import { replacementLines } from '../output/resources.ts';
import { bold, green, type Line, red, yellow } from '../output/text.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { type Job, type JobOptions, runJobs } from './jobs.ts';
import { awaitedBy, type Outcome, wentWell, wentWrong } from './outcomes.ts';

const TALLIES: Record<Outcome['status'] | 'pending', string> = {
  succeeded: 'succeeded',
  idle: 'needed no work',
  running: 'still running',
  pending: 'awaiting approval',
  failed: 'failed',
  cancelled: 'cancelled',
  error: 'not accepted',
  skipped: 'not sent',
};

const isPending = ({ approval }: Outcome): boolean => approval?.status === 'pending';

function summary(outcomes: Outcome[]): Line {
  const tallies = Object.entries(TALLIES).flatMap(([status, words]) => {
    const count = outcomes.filter((outcome) => (isPending(outcome) ? 'pending' : outcome.status) === status).length;
    return count > 0 ? [`${count} ${words}`] : [];
  });
  const paint = outcomes.every(wentWell) ? green : outcomes.some(wentWrong) ? red : yellow;
  return paint(`${tallies.join(', ')}.`);
}

function standingRequest(session: Session, { name, approval }: Outcome): Line[] {
  if (approval?.status !== 'pending') return [];
  const withdraw = bold(session.commandLine('reject', approval.id));
  return [[`The request for ${name} still stands, and is carried out once approved. To withdraw it: `, withdraw]];
}

function advice(session: Session, outcomes: Outcome[], interrupted: boolean, options: JobOptions): Line[] {
  const running = outcomes.filter(({ status }) => status === 'running').map(({ name }) => name);
  const lines: Line[] = [];
  if (running.length > 0) {
    const watch = bold(session.commandLine('watch', ...running));
    lines.push([interrupted ? 'Detached. ' : '', 'The work goes on in the control plane. To follow it: ', watch]);
  }
  lines.push(...outcomes.flatMap((outcome) => standingRequest(session, outcome)));
  const again = options.toSendTheRest ?? 'Run this command again';
  if (interrupted && outcomes.some((outcome) => outcome.status === 'skipped' && !isPending(outcome))) {
    lines.push(`${again} for what was not sent.`);
  } else if (outcomes.some(({ waits_for }) => waits_for)) lines.push(`${again} after that, for what was not sent.`);
  return lines;
}

/** What is still to come after an operation has ended: a clean-up, a retry or a promotion. */
async function followUpLines(session: Session, outcomes: Outcome[]): Promise<Line[]> {
  const client = await session.client();
  const followUpOf = async ({ name, status: ending, operation }: Outcome): Promise<Line[]> => {
    // Only advice, which must not hide how the work ended.
    const resource = await client.getResource(name).catch(() => undefined);
    if (!resource) return [];
    const { retry_at, replacement, operation: running } = resource.status;
    const now = session.host.now();
    if (ending === 'succeeded') return replacement?.stage === 'overlap' ? replacementLines(name, replacement, now) : [];
    if (retry_at && ending === 'failed') return [`Drover tries ${name} again at ${moment(retry_at, now)}.`];
    if (!running || running === operation?.id) return [];
    const next = await client.getOperation(name, running).catch(() => undefined);
    if (next?.cause !== 'clean-up') return [];
    return [[`Drover is cleaning up after it. To follow that: `, bold(session.commandLine('watch', name))]];
  };
  const unfinished = outcomes.filter(
    ({ status, operation }) =>
      status === 'failed' || status === 'cancelled' || (status === 'succeeded' && operation?.purpose === 'replace'),
  );
  return (await pMap(unfinished, followUpOf, { concurrency: CONCURRENCY })).flat();
}

/** Runs the jobs, says how they ended and sets the exit code. Ctrl-C detaches; it cancels nothing. */
export function follow(session: Session, jobs: Job[], options: JobOptions): Promise<Outcome[]> {
  return session.interruptible(async (signal) => {
    const outcomes = await runJobs(session, jobs, options, signal);
    const worked = outcomes.some(({ status }) => status !== 'idle');
    const closing = [
      ...(worked && jobs.length > 1 ? [summary(outcomes)] : []),
      ...(signal.aborted ? [] : await followUpLines(session, outcomes)),
      ...advice(session, outcomes, signal.aborted, options),
    ];
    if (closing.length > 0) session.narrator.print(['', ...closing]);
    if (signal.aborted) session.exitCode = EXIT.interrupted;
    else if (outcomes.some(wentWrong)) session.exitCode = EXIT.failed;
    else if (outcomes.some(awaitedBy)) session.exitCode ||= EXIT.awaitsApproval;
    return outcomes;
  });
}

/** As `follow`, for a command whose result is how its jobs ended. */
export async function perform(session: Session, jobs: Job[], options: JobOptions): Promise<void> {
  session.result({ items: await follow(session, jobs, options) }, []);
}
