/** An intent is opened before its write is sent, gets the sender's outcome, and is closed once the cloud shows its end. */
import { type Cloud, CloudError } from '../../../model/cloud.ts';
import type { FailureView } from '../../../model/contract/views.ts';
import type { Receipt } from '../../../model/kind.ts';
import { isBound, isRequested } from '../../store/records/incarnation.ts';
import { type Intent, receiptOf } from '../../store/records/intent.ts';
import type { Lock, PlannedWrite } from '../../store/records/lock.ts';
import { changeSecond } from '../../store/records/replacement.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { spendApproval, spendRebuild } from '../admission/consent.ts';
import type { Permit } from '../admission/gate.ts';
import { type Inspection, senderDoneAt } from '../provider/polling.ts';
import { failureOf } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { clip } from '../text.ts';
import { failedAt } from './failures.ts';
import { bind, recordObservation, retire } from './incarnation.ts';
import { noteAttempt, noteEnd, noteKept, noteOutcome, noteUnknown } from './journal.ts';
import { noteUnansweredDelete } from './late-deletes.ts';
import { interrupt, noteThrottling, restartDeadline } from './lock.ts';
import { forgetCordons, recordBorrowing, recordNodes } from './nodes.ts';
import { spareObject } from './withdrawal.ts';

const MOST_REMEMBERED = 200;

export function newIntent(services: Services, { resource }: Permit, lock: Lock, { write }: PlannedWrite): Intent {
  return {
    ...write,
    id: services.hex(16),
    operation: lock.operation.id,
    generation: resource.generation,
    at: services.now(),
    outcome: { type: 'unrecorded' },
  };
}

export function openIntent(
  resource: Resource,
  lock: Lock,
  intent: Intent,
  { action, incarnation }: PlannedWrite,
): void {
  resource.intent = intent;
  resource.incarnation = incarnation ?? resource.incarnation;
  recordBorrowing(resource, intent);
  if (action === 'replace' && lock.authority.type === 'apply' && lock.authority.sleep) lock.authority.owesObject = true;
  if (intent.role === 'create') spendRebuild(lock.authority);
  // An apply made this request from the present manifest, so there is no earlier spec to go back to,
  // unless the object never comes.
  if (isRequested(incarnation) && incarnation.generation === resource.generation && !lock.onSecond) {
    intent.displaced = resource.prior;
    resource.prior = undefined;
  }
  noteAttempt(lock, intent, intent.at, lock.authority.type);
  lock.remaining = lock.remaining.slice(1);
}

/** A failed write ends the operation that planned it, unless a newer generation is waiting for its turn. */
export function isCurrent(resource: Resource, intent: Intent): boolean {
  return lockOf(resource)?.operation.id === intent.operation && resource.generation === intent.generation;
}

/** Takes back what rested on a write that has closed with no effect. */
function undoAssumptions(resource: Resource, { displaced, cancelled }: Intent): void {
  resource.prior = displaced ?? resource.prior;
  if (cancelled) spareObject(resource, cancelled);
}

/** The cloud has said that the write had no effect. */
function recordRejection(
  services: Services,
  cloud: Cloud,
  resource: Resource,
  intent: Intent,
  error: CloudError,
): void {
  const { incarnation } = resource;
  const final = error.failure.class === 'refused' || error.failure.class === 'auth';
  resource.intent = undefined;
  undoAssumptions(resource, intent);
  if (intent.role === 'create' && incarnation?.state !== 'doubted') retire(services, resource);
  else if (final && incarnation?.state === 'doubted') {
    const { request, ...rest } = incarnation;
    resource.incarnation = { ...rest, state: 'abandoned' };
  }

  const lock = lockOf(resource);
  if (!lock) return;
  if (!final || !isCurrent(resource, intent)) lock.operation.message = clip(error.message);
  else if (error.failure.class === 'auth' || intent.role === 'create') {
    lock.stage = { type: 'ending', result: failedAt(cloud, failureOf(error), error.failure) };
  } else if (lock.stage.type !== 'ending') lock.stage = { type: 'refused', error: failureOf(error) };
}

/** A cloud refuses a name as taken as soon as the first attempt has landed, which may be before its lists show that. */
function mayBeOwnDoing({ lapsedWrite }: Resource, { role, fingerprint }: Intent, { failure }: CloudError): boolean {
  return failure.class === 'refused' && role !== 'delete' && lapsedWrite === fingerprint;
}

/** Conditional on the intent and not on the lock: the outcome is true whoever drives the resource by now. */
export function recordOutcome(
  services: Services,
  cloud: Cloud,
  resource: Resource,
  id: string,
  reply: Receipt | CloudError,
): void {
  const { intent, replacement } = resource;
  if (replacement?.second.intent?.id === id)
    changeSecond(resource, (faced) => recordOutcome(services, cloud, faced, id, reply));
  if (intent?.id !== id) return;
  const lock = lockOf(resource);
  const failed = reply instanceof CloudError;
  if (lock) {
    interrupt(lock);
    noteOutcome(lock, failed ? { error: failureOf(reply) } : { request_id: reply.requestId });
    lock.setbacks = failed ? lock.setbacks + 1 : 0;
    if (failed) noteThrottling(lock, reply.failure);
    if (failed && reply.failure.class === 'unknown') noteUnknown(lock);
  }
  if (!failed) {
    intent.outcome = { type: 'accepted', at: services.now(), receipt: reply };
    if (intent.role === 'create') bind(services, resource, reply);
  } else if (reply.failure.class === 'unknown') intent.outcome = { type: 'unknown', at: services.now() };
  else if (mayBeOwnDoing(resource, intent, reply))
    intent.outcome = { type: 'unknown', at: services.now(), refusal: reply.failure };
  else recordRejection(services, cloud, resource, intent, reply);
}

export function failureOfStep(intent: Intent, reason: string): FailureView {
  return { message: `${intent.action} did not succeed: ${reason}`, request_id: receiptOf(intent)?.requestId };
}

/** Stores what the inspection found, and closes the intent if that settles it. */
export function recordInspection(services: Services, cloud: Cloud, resource: Resource, inspection: Inspection): void {
  const { progress, target, observation } = inspection;
  if (target) bind(services, resource, target);
  const { intent, incarnation } = resource;
  if (!intent || !incarnation) return;
  if (observation) recordObservation(resource, observation);
  if (progress.state === 'pending' || progress.state === 'blocked') return;

  const { outcome } = intent;
  const lapsed = progress.state === 'lapsed' && outcome.type !== 'accepted';
  const refusal = lapsed && outcome.type === 'unknown' ? outcome.refusal : undefined;
  resource.lapsedWrite = lapsed && !refusal ? intent.fingerprint : undefined;
  if (refusal) {
    recordRejection(services, cloud, resource, intent, new CloudError(refusal));
    return;
  }

  resource.intent = undefined;
  noteUnansweredDelete(services, resource, inspection);
  if (intent.role === 'create' && incarnation.state === 'creating') incarnation.state = 'doubted';
  if (intent.role === 'delete' && isBound(incarnation)) incarnation.state = 'deleting';
  if (intent.role === 'delete' && progress.state === 'done') recordObservation(resource, observation);
  if (progress.state === 'done' || (progress.state === 'failed' && progress.leftBehind)) {
    incarnation.applied = intent.applied;
  }
  if (lapsed) undoAssumptions(resource, intent);
  recordNodes(resource, inspection.nodes, intent.outdates);
  // A cloud that was given only a number may have taken other nodes than the drained ones.
  const gone = intent.removes?.filter((id) => !inspection.nodes?.some((node) => node.id === id));
  if (progress.state === 'done') forgetCordons(resource, gone);

  const lock = lockOf(resource);
  if (!lock) return;
  const now = services.now();
  if (progress.state === 'failed') noteEnd(lock, now, failureOfStep(intent, progress.reason));
  if (progress.state === 'done') {
    noteEnd(lock, now);
    noteKept(lock, intent.kept);
    if (intent.removes) lock.drain = undefined;
    if (intent.removes && lock.shrink) lock.shrink.hasRemoved = true;
    spendApproval(lock.authority, intent.fingerprint);
    if (lock.timeout.perStep) restartDeadline(services, lock);
  }
  if (progress.state === 'lapsed') noteUnknown(lock);
  const tookEffect = progress.state === 'done' || (progress.state === 'lapsed' && intent.outcome.type === 'accepted');
  // A write for an older generation may rightly be needed again by the newer one.
  if (tookEffect && intent.generation === resource.generation) {
    const at = progress.state === 'done' ? now : senderDoneAt(intent);
    lock.done = [...lock.done, { fingerprint: intent.fingerprint, at }].slice(-MOST_REMEMBERED);
  }
}
