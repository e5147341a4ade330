import { ApiError, ApprovalPending, type ApprovalView, type OperationView } from '../../client/index.ts';
import { isHeld } from '../../model/display/operations.ts';
import { endingOf, requestedLines } from '../approvals/words.ts';
import { type InputProblem, messageOf, problemLine } from '../failures.ts';
import { dim, green, red, yellow } from '../output/text.ts';
import type { Session } from '../session.ts';
import type { Job } from './jobs.ts';
import { awaitedBy, type Outcome, wentWell, wentWrong } from './outcomes.ts';
import { APPROVAL_PACE, readings } from './polling.ts';
import type { Progress } from './progress.ts';

const MET_A_HOLD = 'It has met a hold, and goes on after the release unless it is cancelled.';

/** Where a job stands if the wait for its approval ends in an error. */
const STATUS_IF_UNFINISHED: Record<ApprovalView['status'], Outcome['status']> = {
  pending: 'skipped',
  approved: 'running',
  rejected: 'error',
  lapsed: 'error',
};

/** The stages that each job of one run goes through. Each reports what goes wrong in its outcome. */
export class Batch {
  readonly #session: Session;
  readonly #signal: AbortSignal;
  readonly #progress: Progress;
  #following = 0;
  #awaiting = 0;

  constructor(session: Session, signal: AbortSignal, progress: Progress) {
    this.#session = session;
    this.#signal = signal;
    this.#progress = progress;
  }

  async send(job: Job, earlier: Outcome[]): Promise<Outcome> {
    const { name } = job;
    if (this.#signal.aborted) return this.#skip(name, 'interrupted');
    const obstacles = earlier.filter((outcome) => !wentWell(outcome));
    const failure = obstacles.find(wentWrong);
    if (failure) return this.#skip(name, `${failure.name} had to go first, and did not`);
    const [waits_for] = obstacles.map(awaitedBy);
    if (waits_for) return { ...this.#skip(name, `${waits_for} has to go first, and awaits approval`), waits_for };
    try {
      return this.#accepted(job, await job.send());
    } catch (error) {
      if (!(error instanceof ApprovalPending)) return { name, status: 'error', problems: this.#complain(job, error) };
      for (const line of requestedLines(this.#session, error.approval)) this.#progress.say(name, line);
      return { name, status: 'skipped', approval: error.approval };
    }
  }

  /** If the request needs a second person, waits for their answer. */
  async awaitApproval(job: Job, sent: Outcome): Promise<Outcome> {
    const { name } = job;
    if (!sent.approval) return sent;
    let { approval } = sent;
    const client = await this.#session.client();
    const read = (): Promise<ApprovalView> => client.getApproval(approval.id);
    const onOutage = (): void => this.#progress.updateApproval(name, approval);
    // Those that began to wait first keep the quickest pace.
    const place = ++this.#awaiting;
    const pollers = (): number => Math.min(place, this.#awaiting);
    const polling = { signal: this.#signal, pace: APPROVAL_PACE, pollers, onOutage };
    try {
      this.#progress.updateApproval(name, approval);
      for await (approval of readings(this.#session.host, read, polling)) {
        if (approval.status !== 'pending') break;
        this.#progress.updateApproval(name, approval);
      }
      if (approval.status === 'pending') return { ...sent, approval };
      if (approval.status !== 'approved') throw new Error(endingOf(approval));
      this.#progress.say(name, green(endingOf(approval)));
      const operation = approval.operation ? await client.getOperation(name, approval.operation) : undefined;
      return { ...this.#accepted(job, operation), approval };
    } catch (error) {
      return {
        name,
        status: STATUS_IF_UNFINISHED[approval.status],
        approval,
        problems: this.#complain({ name }, error),
      };
    } finally {
      this.#awaiting--;
      this.#progress.forgetApproval(name);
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
    const polling = { signal: this.#signal, pollers: ++this.#following, onOutage };
    try {
      for await (operation of readings(this.#session.host, read, polling)) {
        this.#progress.update(operation);
        if (operation.status !== 'running') break;
        if (failOnHold && isHeld(operation)) throw new Error(MET_A_HOLD);
      }
      return { ...sent, status: operation.status, operation };
    } catch (error) {
      return { ...sent, operation, problems: this.#complain(job, error) };
    } finally {
      this.#following--;
    }
  }

  #skip(name: string, reason: string): Outcome {
    this.#progress.say(name, yellow(`Not sent: ${reason}`));
    return { name, status: 'skipped' };
  }

  #accepted({ name, idle }: Job, operation: OperationView | undefined): Outcome {
    if (operation) this.#progress.update(operation);
    else if (idle) this.#progress.say(name, dim(idle));
    return { name, status: operation?.status ?? 'idle', operation };
  }

  #complain({ name, explain }: Pick<Job, 'name' | 'explain'>, error: unknown): InputProblem[] {
    const fields = error instanceof ApiError ? (explain?.(error) ?? error.errors) : [];
    const problems: InputProblem[] = fields.length > 0 ? fields : [{ message: messageOf(error) }];
    for (const problem of problems) {
      this.#progress.say(name, [red('Error: '), problemLine({ ...problem, resource: undefined })].flat());
    }
    return problems;
  }
}
