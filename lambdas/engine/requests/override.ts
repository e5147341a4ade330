import { sleepsBySchedule } from '../../../model/manifest/schedule.ts';
import { type ApplyAuthority, putsToSleep } from '../../store/records/authority.ts';
import { lockOf, type Override, type Resource } from '../../store/records/resource.ts';
import { admit, messageOf } from '../admission/gate.ts';
import { type Loss, requireApproval } from '../admission/second-person.ts';
import { authorOf, type Caller } from '../caller.ts';
import { begin } from '../checks/begin.ts';
import { type DueWork, SLEEP, wakeOf } from '../checks/due.ts';
import { desiredStateOf, overrideInForce } from '../decision/desired-state.ts';
import { awaitsApply } from '../lifecycle/failures.ts';
import { addRequest } from '../lifecycle/history.ts';
import { spareIfStalled } from '../lifecycle/withdrawal.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { iso, span } from '../services.ts';
import { lossOfObject } from './losses.ts';
import { planOfRequest } from './preview/plan-view.ts';
import { refuseIfDeleting } from './proposal.ts';
import { Refusal } from './refusal.ts';
import { permitOrRefuse, type Review, refuseIfImpossible, reviewOrAssume } from './review.ts';
import type { Accepted } from './transaction.ts';
import { existing, transact } from './transaction.ts';

function setOverride(
  services: Services,
  resource: Resource,
  present: boolean,
  seconds: number | undefined,
  caller: Caller,
): void {
  const now = services.now();
  // Asking again for the same state, but for a time, sets an end to the earlier request.
  const earlier = overrideInForce(resource, now);
  const isAskedAgain = earlier?.present === present && !earlier.ends;
  const without = isAskedAgain ? { ...resource, override: undefined } : resource;
  const afterwards = earlier?.ends?.present ?? desiredStateOf(without, now).present;
  const ends = seconds === undefined ? undefined : { at: now + span(services, seconds), present: afterwards };
  resource.override = { present, since: now, ends, by: authorOf(services, caller) };
}

/** Nobody has cancelled a running apply, so the operation that takes its place carries its authority on. */
function carryingOn(resource: Resource, due: DueWork, amendment: Partial<ApplyAuthority>): DueWork {
  const lock = lockOf(resource);
  if (lock?.authority.type !== 'apply' || lock.cancelledBy) return due;
  return { ...due, authority: { ...lock.authority, ...amendment } };
}

async function wake(services: Services, provider: Provider, resource: Resource, caller: Caller): Promise<Review> {
  const { name, failures, intent } = resource;
  const running = lockOf(resource)?.authority;
  // What an apply was only putting to sleep is still the rules' to wake, whatever becomes of that apply.
  const onlySlept = running && putsToSleep(running) && !awaitsApply(resource);
  const amendment = { rebuilds: true, sleep: undefined, ...(onlySlept && { wake: 'due' as const }) };
  const due = carryingOn(resource, wakeOf(resource, true), amendment);
  const { authority } = due;
  const review = await reviewOrAssume(services, provider, resource, authority);
  const { work } = review;
  const builds = work.action === 'create' || (work.action === 'replace' && work.broken !== undefined);
  const fills = work.action === 'update' && resource.incarnation?.neverReady;
  if (!builds && !fills && intent?.role !== 'delete' && !lockOf(resource) && !failures.wake?.retry) return review;

  const action = builds ? work.action : 'create';
  const admission = await admit(services, provider, { checkpoint: 'request', resource, authority, action });
  if (work.action === 'replace' && messageOf(admission, 'unconsented')) {
    const remedy = `Apply with --replace ${name} to delete the object and build it again.`;
    throw new Refusal('needs-replace', `${name} cannot wake, since its object has failed: ${work.broken} ${remedy}`);
  }
  if (builds) refuseIfImpossible(review, admission);
  const parentDown = messageOf(admission, 'parent-down');
  if (parentDown) throw new Refusal('conflict', `${name} cannot wake. ${parentDown}`);
  begin({ services, provider }, permitOrRefuse(admission), due, caller.name);
  // Somebody has asked for an object now, whatever kept the rules from building one.
  for (const failure of Object.values(failures)) failure.unbuilt = false;
  delete failures.delete;
  return review;
}

async function sleep(services: Services, provider: Provider, resource: Resource, caller: Caller): Promise<Review> {
  const due = carryingOn(resource, SLEEP, { sleep: 'requested', owesObject: awaitsApply(resource) || undefined });
  const { authority } = due;
  const review = await reviewOrAssume(services, provider, resource, authority);
  const { work } = review;
  const admission = await admit(services, provider, {
    checkpoint: 'request',
    resource,
    authority,
    action: 'sleep',
    work,
  });
  refuseIfImpossible(review, admission);
  if (!resource.incarnation && !resource.replacement && !lockOf(resource)) delete resource.failures.wake;
  else begin({ services, provider }, permitOrRefuse(admission), due, caller.name);
  return review;
}

const sleepsAt = (override: Override | undefined): number =>
  override?.ends?.present === false ? override.ends.at : Infinity;

/** A sleep that was due anyway is no loss, nor is the end of a wake that goes back to the schedule's sleep. */
function lossesOf(before: Resource, after: Resource, now: number): Loss[] {
  const wasPresent = desiredStateOf(before, now).present;
  if (!after.override?.present) {
    const summary = 'It puts the resource to sleep, which deletes its object.';
    return wasPresent && after.incarnation ? [lossOfObject(after, summary)] : [];
  }
  if (!wasPresent && sleepsBySchedule(after.manifest.schedule)) return [];
  const sleepsSooner = sleepsAt(after.override) < (wasPresent ? sleepsAt(overrideInForce(before, now)) : Infinity);
  return sleepsSooner
    ? [lossOfObject(after, 'When its time is up, the resource sleeps, which deletes its object.')]
    : [];
}

/** Wakes a resource or puts it to sleep, whatever its schedule says. */
export function overrideState(
  services: Services,
  name: string,
  caller: Caller,
  present: boolean,
  seconds: number | undefined,
): Promise<Accepted> {
  return transact(services, name, caller, async (stored) => {
    const resource = existing(name, stored);
    refuseIfDeleting(resource);
    if (seconds !== undefined && resource.manifest.policy.paused)
      throw new Refusal('conflict', `${name} is paused, so nothing would happen when the time is up. Leave out --for.`);
    const lock = lockOf(resource);
    const underWay = lock && !lock.cancelledBy && putsToSleep(lock.authority) !== present;
    // The wake is now asked for in its own right, so it goes on whatever becomes of the apply that was to make it.
    if (underWay && present && lock.authority.type === 'apply' && lock.authority.wake) lock.authority.wake = 'due';
    spareIfStalled(services, resource);
    const before = { ...resource };
    setOverride(services, resource, present, seconds, caller);
    const provider = await Provider.of(services, resource);
    const review = underWay ? undefined : await (present ? wake : sleep)(services, provider, resource, caller);
    const event = present ? 'wake' : 'sleep';
    await requireApproval(services, caller, {
      request: event,
      kind: provider.kind,
      before,
      after: resource,
      losses: lossesOf(before, resource, services.now()),
      plan: async () => planOfRequest(services, resource, event, review),
    });
    const until = resource.override?.ends ? ` until ${iso(resource.override.ends.at)}` : '';
    addRequest(services, resource, caller, { event, summary: `Asked it to ${event}${until}.` });
    return resource;
  });
}
