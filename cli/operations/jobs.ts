import pLimit from 'p-limit';
import type { ApiError, OperationView } from '../../client/index.ts';
import type { InputProblem } from '../failures.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { Batch } from './batch.ts';
import type { Outcome } from './outcomes.ts';
import { Progress } from './progress.ts';

/** One request that may start an operation. */
export interface Job {
  name: string;
  /** Jobs earlier in the list without which this one is not sent. */
  after?: string[];
  /** Returns nothing if there is no work to do. */
  send(): Promise<OperationView | undefined>;
  /** What to say if there was no work. */
  idle?: string;
  /** Words the API's refusal, where the command knows more about it. */
  explain?(error: ApiError): InputProblem[];
}

export interface JobOptions {
  wait: boolean;
  /** Wait for a second person, where a request needs one. By default, as `wait`. */
  waitForApproval?: boolean;
  /** Send a job only once those that it comes after have ended, and not as soon as they are accepted. */
  oneAfterAnother?: boolean;
  /** Stop following an operation that waits for a hold, and count that as a failure. */
  failOnHold?: boolean;
  /** What to do about the jobs that Ctrl-C left unsent, if not to run the command again. */
  toSendTheRest?: string;
}

/** Sends the jobs side by side and shows their progress, until all have ended or the signal aborts. */
export async function runJobs(
  session: Session,
  jobs: Job[],
  options: JobOptions,
  signal: AbortSignal,
): Promise<Outcome[]> {
  const progress = new Progress(
    session,
    jobs.map(({ name }) => name),
  );
  const batch = new Batch(session, signal, progress);
  const awaited = new Set(options.oneAfterAnother ? jobs.flatMap(({ after = [] }) => after) : []);
  const gates = new Map<string, Promise<Outcome>>();
  const { wait, waitForApproval = wait } = options;
  // Only the request itself takes a slot, so a job that waits holds up none but those that come after it.
  const inSlot = pLimit(CONCURRENCY);

  const submit = async (job: Job): Promise<Outcome> => {
    const earlier = await Promise.all((job.after ?? []).flatMap((name) => gates.get(name) ?? []));
    const sent = await inSlot(() => batch.send(job, earlier));
    return waitForApproval ? batch.awaitApproval(job, sent) : sent;
  };

  const start = (job: Job): Promise<Outcome> => {
    const sent = submit(job);
    const ended =
      wait || awaited.has(job.name) ? sent.then((outcome) => batch.follow(job, outcome, options.failOnHold)) : sent;
    gates.set(job.name, options.oneAfterAnother ? ended : sent);
    return ended;
  };

  try {
    return await Promise.all(jobs.map(start));
  } finally {
    progress.close();
  }
}
