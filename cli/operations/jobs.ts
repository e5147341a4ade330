import pMap from 'p-map';
import { ApiError, type OperationView } from '../../client/index.ts';
import { isHeld } from '../../model/display/operations.ts';
import { type InputProblem, messageOf, problemLine } from '../failures.ts';
import { dim, red, yellow } from '../output/text.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { readings } from './polling.ts';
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

export interface Outcome {
  name: string;
  /** `error` is a request that was refused or not answered; `skipped` is one that was never sent. */
  status: OperationView['status'] | 'idle' | 'error' | 'skipped';
  operation?: OperationView;
  problems?: InputProblem[];
  /** It was skipped because its manifest has expired, which is no failure. */
  expired?: true;
}

export interface JobOptions {
  wait: boolean;
  /** Send a job only once those that it comes after have ended, and not as soon as they are accepted. */
  oneAfterAnother?: boolean;
  /** Stop following an operation that waits for a hold, and count that as a failure. */
  failOnHold?: boolean;
  /** What to do about the jobs that Ctrl-C left unsent, if not to run the command again. */
  toSendTheRest?: string;
}

const MET_A_HOLD = 'It has met a hold, and goes on after the release unless it is cancelled.';
const WENT_WELL: Outcome['status'][] = ['succeeded', 'idle', 'running'];

export const wentWell = ({ status }: Outcome): boolean => WENT_WELL.includes(status);

class Batch {
  readonly #session: Session;
  readonly #signal: AbortSignal;
  readonly #progress: Progress;
  #following = 0;

  constructor(session: Session, signal: AbortSignal, progress: Progress) {
    this.#session = session;
    this.#signal = signal;
    this.#progress = progress;
  }

  async send(job: Job, earlier: Outcome[]): Promise<Outcome> {
    const { name } = job;
    const obstacle = earlier.find((outcome) => !wentWell(outcome));
    if (obstacle || this.#signal.aborted) {
      const reason = this.#signal.aborted ? 'interrupted' : `${obstacle?.name} had to go first, and did not`;
      this.#progress.say(name, yellow(`Not sent: ${reason}`));
      return { name, status: 'skipped' };
    }
    try {
      const operation = await job.send();
      if (operation) this.#progress.update(operation);
      else if (job.idle) this.#progress.say(name, dim(job.idle));
      return { name, status: operation?.status ?? 'idle', operation };
    } catch (error) {
      return { name, status: 'error', problems: this.#complain(job, error) };
    }
  }

  async follow(job: Job, sent: Outcome, failOnHold = false): Promise<Outcome> {
    const { name } = job;
    if (sent.operation?.status !== 'running') return sent;
    let { operation } = sent;
    const client = await this.#session.client();
    const read = (): Promise<OperationView> => client.getOperation(name, operation.id);
    const onOutage = (): void =>
      this.#progress.update({ ...operation, message: 'The control plane is not answering.' });
    try {
      for await (operation of readings(this.#session.host, read, {
        signal: this.#signal,
        crowd: ++this.#following,
        onOutage,
      })) {
        this.#progress.update(operation);
        if (operation.status !== 'running') break;
        if (failOnHold && isHeld(operation)) throw new Error(MET_A_HOLD);
      }
      return { name, status: operation.status, operation };
    } catch (error) {
      return { name, status: 'running', operation, problems: this.#complain(job, error) };
    } finally {
      this.#following--;
    }
  }

  #complain({ name, explain }: Job, error: unknown): InputProblem[] {
    const fields = error instanceof ApiError ? (explain?.(error) ?? error.errors) : [];
    const problems: InputProblem[] = fields.length > 0 ? fields : [{ message: messageOf(error) }];
    for (const problem of problems) {
      this.#progress.say(name, [red('Error: '), problemLine({ ...problem, resource: undefined })].flat());
    }
    return problems;
  }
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
  const outcomes: Promise<Outcome>[] = [];

  const start = (job: Job): Promise<Outcome> => {
    const earlier = Promise.all((job.after ?? []).flatMap((name) => gates.get(name) ?? []));
    const sent = earlier.then((before) => batch.send(job, before));
    const ended =
      options.wait || awaited.has(job.name)
        ? sent.then((outcome) => batch.follow(job, outcome, options.failOnHold))
        : sent;
    gates.set(job.name, options.oneAfterAnother ? ended : sent);
    outcomes.push(ended);
    return sent;
  };

  try {
    await pMap(jobs, start, { concurrency: CONCURRENCY });
    return await Promise.all(outcomes);
  } finally {
    progress.close();
  }
}
