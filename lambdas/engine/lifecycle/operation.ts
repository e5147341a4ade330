/** The changes of a resource's state: an operation begins, is revised, and ends. */
import type { EventType } from '../../../model/contract/deployment.ts';
import type { OperationView, Purpose } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import { secondsOf } from '../../../model/manifest/duration.ts';
import type { Authority } from '../../store/records/authority.ts';
import type { Lock, Result, Timeout } from '../../store/records/lock.ts';
import { changeSecond, facingWork } from '../../store/records/replacement.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { idAt } from '../../store/timeline.ts';
import type { Permit } from '../admission/gate.ts';
import { iso, type Services, span } from '../services.ts';
import { asAskedBy } from './askers.ts';
import { announce } from './events.ts';
import { forgetCancels, recordCancel, recordFailure } from './failures.ts';
import { wantClaim } from './incarnation.ts';
import { noteAttempt, noteUnfinished, noteUnknown } from './journal.ts';
import { executionName, interrupt, restartDeadline, resumeLock } from './lock.ts';
import { abandonIfBuilding } from './replacement.ts';

export interface OperationOptions extends Pick<OperationView, 'type' | 'cause' | 'requested_by' | 'asked_by'> {
  purpose: Purpose;
  timeout: Timeout;
  throttled?: boolean;
}

const NOUNS: Partial<Record<Purpose, string>> = {
  replace: 'replacement',
  expire: 'expiry',
  forget: 'forgetting',
  promote: 'promotion',
  restore: 'restoring',
};

const END_EVENTS: Record<Result['status'], EventType> = {
  succeeded: 'Operation Succeeded',
  failed: 'Operation Failed',
  cancelled: 'Operation Cancelled',
};

/** The time allowed for these parts of an operation together. */
export function timeoutFor(kind: Kind, { manifest }: Resource, ...parts: (keyof Kind['timeouts'])[]): Timeout {
  const given = parts.map((part) => secondsOf(manifest.timeouts?.[part] ?? ''));
  const seconds = parts.reduce((sum, part, index) => sum + (given[index] ?? kind.timeouts[part]), 0);
  return { seconds, perStep: given.every((each) => each === undefined) };
}

function announceOperation(services: Services, resource: Resource, event: EventType, operation: OperationView): void {
  const { id, type, cause, purpose, requested_by, asked_by, status, error } = operation;
  const noun = purpose ? (NOUNS[purpose] ?? purpose) : type;
  const what = `The ${noun} of ${resource.name}${cause === 'request' || cause === noun ? '' : ` (${cause})`}`;
  const how = { running: 'has started', succeeded: 'succeeded', failed: 'failed', cancelled: 'was cancelled' }[status];
  const message = error ? `${what} ${how}: ${error.message}` : `${what} ${how}.`;
  announce(services, resource, event, {
    message,
    operation: { id, type, cause, purpose, requested_by, asked_by, error },
  });
}

function archiveOperation(services: Services, resource: Resource, lock: Lock, { status, error }: Result): void {
  const now = services.now();
  if (facingWork(resource).intent) noteUnknown(lock);
  noteUnfinished(lock, now, 'The operation ended while this step was open. Drover goes on watching for its effect.');
  const operation: OperationView = {
    ...lock.operation,
    status,
    ended_at: iso(now),
    message: undefined,
    error: error ?? null,
    calls_not_made: status === 'succeeded' ? undefined : lock.remaining,
  };
  resource.outbox.operations.push(operation);
  announceOperation(services, resource, END_EVENTS[status], operation);
  resource.lastOperationAt = Math.max(now, resource.lastOperationAt);
  abandonIfBuilding(resource);
}

/** Once the new object is the resource's, the apply is done, and only the delete of the old one can fail or be cancelled. */
export function authorityAtStake({ replacement, generation, observedGeneration }: Resource, lock: Lock): Authority {
  const isHandedOver = replacement?.stage === 'overlap' && replacement.clearing && observedGeneration === generation;
  const isReplacing = lock.authority.type === 'apply' && lock.operation.purpose === 'replace';
  return isHandedOver && isReplacing ? { type: 'clear' } : lock.authority;
}

/** An apply that is taken over stays unfinished, unless its successor has an apply's authority too. */
function takeOver(services: Services, resource: Resource, lock: Lock, by: Authority, message: string): void {
  const result: Result = { status: 'cancelled', error: { message } };
  archiveOperation(services, resource, lock, result);
  if (authorityAtStake(resource, lock).type !== 'apply' || by.type === 'apply') return;
  recordFailure(
    services,
    resource,
    { authority: lock.authority, operation: lock.operation.id },
    lock.cancelledBy ? cancelledBy(lock.cancelledBy) : result,
  );
}

/** Takes the lock, from a running operation if need be. An open intent stays, and the new operation settles it first. */
export function beginOperation(services: Services, { resource, authority }: Permit, options: OperationOptions): void {
  const { type, cause, purpose, requested_by, asked_by, timeout, throttled = false } = options;
  const running = lockOf(resource);
  if (running)
    takeOver(services, resource, running, authority, `${requested_by} asked for a new ${type}, which took over.`);
  // A clean-up only follows from the cancel, which is still what the status has to tell.
  if (cause !== 'clean-up') forgetCancels(resource);
  const now = services.now();
  resource.lastOperationAt = Math.max(now, resource.lastOperationAt + 1);
  const operation: OperationView = {
    id: idAt(services, resource.lastOperationAt),
    resource: resource.name,
    type,
    cause,
    purpose,
    requested_by,
    asked_by,
    status: 'running',
    generation: resource.generation,
    started_at: iso(now),
    steps: [],
    error: null,
  };
  const lock: Lock = {
    operation,
    authority,
    stage: { type: 'planning' },
    machine: type,
    epoch: 1,
    step: 0,
    revisedAt: 0,
    timeout,
    deadline: now + span(services, timeout.seconds),
    setbacks: 0,
    throttled,
    done: [],
    remaining: [],
  };
  operation.execution = services.executions.arnOf(type, executionName(lock));
  resource.state = { type: 'running', lock };
  resource.notices = [];
  if (resource.intent) noteAttempt(lock, resource.intent, resource.intent.at);
  announceOperation(services, resource, 'Operation Started', operation);
}

/** Gives the running operation a new authority and desired state, which it takes up after its open step. */
export function reviseOperation(services: Services, permit: Permit, lock: Lock, timeout: Timeout): void {
  const { resource, authority } = permit;
  const { deadline } = lock;
  if (lock.stage.type === 'held') resumeLock(services, lock);
  interrupt(lock);
  lock.authority = authority;
  lock.stage = { type: 'planning' };
  lock.revisedAt = lock.step;
  lock.shrink = undefined;
  // A write for an older generation may rightly be needed again by the newer one.
  if (lock.operation.generation !== resource.generation) lock.done = [];
  lock.timeout = timeout;
  restartDeadline(services, lock);
  lock.deadline = Math.max(lock.deadline, deadline);
  lock.operation.generation = resource.generation;
}

function removeRecord(services: Services, resource: Resource, { cause, purpose, asked_by }: OperationView): void {
  if (cause === 'expiry' && purpose !== 'forget') {
    resource.expiredGeneration = resource.generation;
    const message = `${resource.name} has expired and was deleted${asAskedBy(asked_by)}.`;
    announce(services, resource, 'Resource Expired', { message, asked_by });
  }
  resource.state = { type: 'removed' };
  resource.incarnation = undefined;
  resource.intent = undefined;
  resource.observed = undefined;
  if (resource.replacement) changeSecond(resource, (faced) => wantClaim(faced, undefined));
  resource.replacement = undefined;
  resource.drift = [];
  resource.failures = {};
  resource.checkError = undefined;
}

export const cancelledBy = (caller: string): Result => ({
  status: 'cancelled',
  error: { message: `Cancelled by ${caller}.` },
});

export function endOperation(services: Services, resource: Resource, lock: Lock, result: Result): void {
  const authority = authorityAtStake(resource, lock);
  const work = { authority, operation: lock.operation.id };
  archiveOperation(services, resource, lock, result);
  resource.state = { type: 'idle' };
  const wasCancelled = lock.cancelledBy !== undefined && result.status !== 'succeeded';
  if (result.removes) removeRecord(services, resource, lock.operation);
  // Its last step may have failed after the cancel, and that must not lead to a retry.
  else if (wasCancelled) recordCancel(services, resource, work, result, lock.cancelledAt);
  else if (result.status === 'failed') recordFailure(services, resource, work, result);
  // It is done, or is no longer due.
  else delete resource.failures[authority.type];
  if (!resource.incarnation) wantClaim(resource, undefined);
}
