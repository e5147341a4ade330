import { standsInForWake } from '../../store/records/authority.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Intent } from '../../store/records/intent.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { type Admission, messageOf } from '../admission/gate.ts';
import { whyInTransition } from '../decision/decide.ts';
import { expiryOf, expiryWarningAt, isExpired } from '../decision/expiry.ts';
import { isClearingDue } from '../decision/overlap.ts';
import { readSituation, type Situation } from '../decision/situation.ts';
import { asAskedBy, askerOfExpiry } from '../lifecycle/askers.ts';
import { recordDrift } from '../lifecycle/drift.ts';
import { announce } from '../lifecycle/events.ts';
import { addRequest } from '../lifecycle/history.ts';
import { bind, recordObservation } from '../lifecycle/incarnation.ts';
import { recordInspection } from '../lifecycle/intent.ts';
import { outdatedIn, recordNodes } from '../lifecycle/nodes.ts';
import { withdrawWake } from '../lifecycle/withdrawal.ts';
import { inspectIntent } from '../provider/polling.ts';
import type { Provider } from '../provider/provider.ts';
import { iso, type Services } from '../services.ts';
import { admitDue, begin, type Check, reasonOf } from './begin.ts';
import { correctDrift } from './correction.ts';
import { type DueWork, dueWork } from './due.ts';
import { lookAtSecond } from './second-object.ts';

export function warnOfExpiry(services: Services, resource: Resource): void {
  const expiry = expiryOf(services, resource);
  if (expiry === undefined || services.now() < (expiryWarningAt(services, resource) ?? Infinity)) return;
  resource.expiryAnnounced = expiry;
  const asked_by = askerOfExpiry(resource);
  const message = `${resource.name} expires at ${iso(expiry)}, and will be deleted${asAskedBy(asked_by)}.`;
  announce(services, resource, 'Resource Expiring', { message, expires_at: iso(expiry), asked_by });
}

/** Lifts the bar on building that an unfinished operation left, where its reason has passed. */
function settleUnbuilt({ resource, desiredState, object }: Situation): void {
  const { failures } = resource;
  const { apply } = failures;
  // Once the resource has slept, its next object is the schedule's to build.
  if (!desiredState.present && failures.drift?.unbuilt) delete failures.drift;
  if (!desiredState.present && failures.delete?.cancelled) failures.delete.unbuilt = false;
  if (apply && object.observation?.health.state === 'ready' && !resource.incarnation?.neverReady) apply.unbuilt = false;
}

/** Drops the failures of work that is no longer due. An apply's stays, since only another apply finishes it. */
function settleFailures({ resource }: Situation, due: DueWork[]): void {
  const { failures } = resource;
  if (outdatedIn(resource).length === 0) delete failures.roll;
  for (const failure of Object.values(failures)) {
    const { type } = failure.authority;
    if (!failure.retry || due.some(({ authority }) => authority.type === type)) continue;
    if (type === 'apply' || failure.unbuilt) failure.retry = undefined;
    else delete failures[type];
  }
}

/** A rule that has fired since a scheduled change failed asks anew. */
function isBackingOff({ resource, desiredState, readAt }: Situation, { authority: { type } }: DueWork): boolean {
  const failure = resource.failures[type];
  if (!failure?.retry || readAt >= failure.retry.at) return false;
  return type !== 'schedule' || !desiredState.firings.some(({ rule, at }) => rule.set && at > failure.at);
}

function noticeOf({ services, situation }: Check, { cause, purpose }: DueWork, admission: Admission): string {
  if (cause === 'expiry' && messageOf(admission, 'protected'))
    return `It was to expire at ${iso(expiryOf(services, situation.resource) ?? 0)}, but policy.protect blocks that.`;
  if (cause === 'clean-up')
    return `${purpose === 'restore' ? 'Nodes and settings are to be put back' : 'Its second object is to be deleted'}. ${reasonOf(admission)}`;
  const what = cause === 'schedule' ? 'scheduled change' : cause === 'request' ? 'retry' : cause;
  return `The ${cause === 'drift' ? 'rebuild' : what} is due. ${reasonOf(admission)}`;
}

/** An expiry and a sleep delete the object, so the history says on whose word. Their retries add nothing to that. */
function recordDeleteByClock(services: Services, resource: Resource): void {
  const operation = lockOf(resource)?.operation;
  const event = operation?.cause;
  if (!operation || (event !== 'expiry' && event !== 'sleep') || resource.failures[event]) return;
  const { requested_by: name, asked_by } = operation;
  const summary = `Began to ${event === 'expiry' ? 'delete it, as it has expired' : 'put it to sleep'}.`;
  addRequest(services, resource, { name }, { event, summary, asked_by });
}

/** Begins the first that can begin. One that is blocked or backing off does not keep the next from its turn. */
async function beginDueWork(check: Check): Promise<void> {
  const { services, situation } = check;
  settleUnbuilt(situation);
  const due = dueWork(situation, isExpired(services, situation.resource), isClearingDue(services, situation.resource));
  settleFailures(situation, due);
  for (const work of due.filter((each) => !isBackingOff(situation, each))) {
    const admission = await admitDue(check, work);
    if (admission.permit) {
      begin(check, admission.permit, work);
      return recordDeleteByClock(services, situation.resource);
    }
    situation.resource.notices.push(noticeOf(check, work, admission));
  }
}

async function followOpenWrite(
  services: Services,
  provider: Provider,
  resource: Resource,
  intent: Intent,
): Promise<void> {
  recordInspection(services, provider.kind.cloud, resource, await inspectIntent(services, provider, resource, intent));
  // A cancelled wake may have ended before it was known whether its create had made an object.
  const failure = Object.values(resource.failures).find(({ operation }) => operation === intent.operation);
  if (failure?.cancelled && standsInForWake(failure.authority))
    withdrawWake(services, resource, failure.authority, failure.at);
}

/** One check of a resource that no operation is at work on: the work that is due, then drift. It changes the record. */
export async function reconcile(services: Services, provider: Provider, resource: Resource): Promise<Situation> {
  resource.notices = [];
  if (resource.intent) await followOpenWrite(services, provider, resource, resource.intent);
  await lookAtSecond(services, resource);
  const situation = await readSituation(services, provider, resource, { type: 'schedule' });
  const { target, object } = situation;
  bind(services, resource, target ?? {});
  recordObservation(resource, object.observation);
  recordNodes(resource, situation.nodes);

  const check: Check = { services, provider, situation };
  await beginDueWork(check);
  if (lockOf(resource)) return situation;

  const isUnready = object.observation && object.observation.health.state !== 'ready';
  const inTransition = resource.intent || isUnready || whyInTransition(situation);
  if (!isBound(resource.incarnation)) recordDrift(services, resource, []);
  else if (inTransition) recordDrift(services, resource);
  else await correctDrift(check);
  return situation;
}
