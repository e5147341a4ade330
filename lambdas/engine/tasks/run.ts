import type { Turn } from '../../../model/contract/deployment.ts';
import type { Lock, Result, Stage } from '../../store/records/lock.ts';
import { changeSecond, facingWork } from '../../store/records/replacement.ts';
import type { Resource } from '../../store/records/resource.ts';
import { lockOf } from '../../store/records/resource.ts';
import { readResource, updateResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import { meter } from '../cost/meter.ts';
import { cancelledBy } from '../lifecycle/operation.ts';
import type { Services } from '../services.ts';
import { clip } from '../text.ts';

export type Task = (services: Services, turn: Turn) => Promise<Turn>;
type TaskName = 'plan' | 'send' | 'poll' | 'finish';
type Change = (resource: Resource, lock: Lock) => void;

/** With every retry of every task, 500 turns stay under the 25,000 events of an execution's history. */
const MOST_TURNS = 500;

/** Someone else has moved the lock on, so what this task has worked out no longer counts. */
class Overtaken extends Error {}

/** The resource's lock, if it belongs to this turn's execution. */
export function lockFor(turn: Turn, resource: Resource | undefined): Lock | undefined {
  const lock = lockOf(resource);
  return lock?.operation.id === turn.operation && lock.epoch === turn.epoch ? lock : undefined;
}

/** The stored state alone says what comes next, so any task can be repeated or lost. */
function dueTask(resource: Resource, { stage, authority }: Lock): TaskName {
  if (stage.type === 'ending') return 'finish';
  if (facingWork(resource).intent && authority.type !== 'forget') return 'poll';
  return stage.type === 'sending' ? 'send' : 'plan';
}

export function nextTurn(turn: Turn, resource: Resource | undefined, waitSeconds = 0): Turn {
  const { name, operation, epoch } = turn;
  const same = { name, operation, epoch, turns: turn.turns + 1, wait_seconds: waitSeconds };
  const lock = lockFor(turn, resource);
  if (!resource || !lock || lock.stage.type === 'held') return { ...same, step: turn.step, next: 'stop' };
  const due = dueTask(resource, lock);
  const next = due === 'plan' && waitSeconds > 0 ? 'pause' : due;
  return { ...same, step: lock.step, next: same.turns >= MOST_TURNS && due !== 'finish' ? 'handover' : next };
}

/** One run of a task. Its changes show at once in `resource`, and are stored only if the lock has not moved meanwhile. */
export class Run {
  readonly services: Services;
  stored: Stored<Resource>;
  record: Resource;
  readonly #turn: Turn;
  #changes: Change[] = [];

  constructor(services: Services, turn: Turn, stored: Stored<Resource>) {
    this.services = services;
    this.stored = stored;
    this.record = structuredClone(stored.value);
    this.#turn = turn;
  }

  /** The record, with the object that the operation is at work on in the place of its own. */
  get resource(): Resource {
    return facingWork(this.record);
  }

  get lock(): Lock {
    const lock = lockFor(this.#turn, this.record);
    if (!lock) throw new Overtaken();
    return lock;
  }

  change(change: Change): void {
    this.changeRecord((record, lock) =>
      lock.onSecond ? changeSecond(record, (faced) => change(faced, lock)) : change(record, lock),
    );
  }

  /** For a change that concerns both objects of a replacement. */
  changeRecord(change: Change): void {
    change(this.record, this.lock);
    this.#changes.push(change);
  }

  async save(): Promise<void> {
    const { step } = this.lock;
    const saved = await updateResource(this.services, this.stored, async (resource) => {
      const lock = lockFor(this.#turn, resource);
      if (lock?.step !== step) throw new Overtaken();
      const before = JSON.stringify(resource);
      for (const change of this.#changes) change(resource, lock);
      if (JSON.stringify(resource) !== before) lock.step += 1;
      await meter(this.services, resource);
    });
    if (!saved) throw new Overtaken();
    this.stored = saved;
    this.record = structuredClone(saved.value);
    this.#changes = [];
  }

  moveTo(stage: Stage): void {
    this.change((_, lock) => {
      lock.stage = stage;
    });
  }

  /** Stores the changes and ends the task. The message says what the operation is waiting for. */
  async proceed(waitSeconds = 0, message?: string): Promise<Turn> {
    this.change((_, lock) => {
      lock.operation.message = message && clip(message);
    });
    await this.save();
    return nextTurn(this.#turn, this.record, waitSeconds);
  }

  conclude(result: Result): Promise<Turn> {
    this.moveTo({ type: 'ending', result });
    return this.proceed();
  }

  fail(message: string): Promise<Turn> {
    return this.conclude({ status: 'failed', error: { message: clip(message) } });
  }

  /** Ends the execution but not the operation, so that a hold of any length costs nothing. */
  park(resource: string, message: string): Promise<Turn> {
    this.moveTo({ type: 'held', resource });
    return this.proceed(0, message);
  }

  /** For a write that is no longer due. An apply is planned again, since it may have other work. */
  drop(message: string): Promise<Turn> {
    if (this.lock.authority.type === 'apply') return this.proceed();
    return this.conclude({ status: 'cancelled', error: { message } });
  }

  get cancelled(): Result | undefined {
    const caller = this.lock.cancelledBy;
    return caller ? cancelledBy(caller) : undefined;
  }

  get overdue(): Result | undefined {
    const { deadline, timeout, operation } = this.lock;
    const { seconds } = timeout;
    if (this.services.now() <= deadline) return undefined;
    const last = operation.message ?? (this.resource.intent && `${this.resource.intent.action} was still open.`);
    const allowed = seconds < 120 ? `${seconds} seconds` : `${Math.round(seconds / 60)} minutes`;
    const message = `The deadline of ${allowed} has passed. ${last ? `${last} ` : ''}Ask again to go on, or raise timeouts.`;
    return { status: 'failed', error: { message: clip(message), code: 'DeadlineExceeded' }, transient: true };
  }
}

/** Runs `work` only if this task is due and the turn has the lock. Otherwise it points the execution to what is due. */
export function task(name: TaskName, work: (run: Run, turn: Turn) => Promise<Turn>): Task {
  return async (services, turn) => {
    const stored = await readResource(services, turn.name);
    const lock = lockFor(turn, stored?.value);
    if (!stored || lock?.step !== turn.step || lock.stage.type === 'held' || dueTask(stored.value, lock) !== name)
      return nextTurn(turn, stored?.value);
    try {
      return await work(new Run(services, turn, stored), turn);
    } catch (error) {
      if (!(error instanceof Overtaken)) throw error;
      return nextTurn(turn, (await readResource(services, turn.name))?.value);
    }
  };
}
