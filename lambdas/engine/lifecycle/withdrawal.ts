/** Takes back what the clock has asked for, until it asks again. */
import type { OperationView } from '../../../model/contract/views.ts';
import { type Authority, deletesResource, putsToSleep, standsInForWake } from '../../store/records/authority.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { CancelledDelete } from '../../store/records/intent.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import { hasObject, type Resource } from '../../store/records/resource.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { afterWarning } from '../decision/expiry.ts';
import type { Services } from '../services.ts';
import { giveUpRestoring } from './nodes.ts';

/** It has an object, or an open create may yet make one. A create that has left no trace does not count. */
const isBuilt = (resource: Resource): boolean =>
  isBound(resource.incarnation) ? hasObject(resource) : resource.intent !== undefined;

/** The object stays until a rule next decides the state. One that the delete has reached cannot stay. */
export function withdrawSleep(services: Services, resource: Resource, since: number = services.now()): void {
  const isDue = isBuilt(resource) && !desiredStateOf(resource, services.now()).present;
  if (isDue) resource.override = { present: true, since };
}

/** The sleep that a failed apply brought waits for the next rule, or for the next apply, which plans it again. */
export function deferSleep(services: Services, resource: Resource): void {
  const before = resource.override;
  withdrawSleep(services, resource);
  if (resource.override && resource.override !== before) resource.override.untilApply = true;
}

/** The resource sleeps until a rule next decides the state. */
export function withdrawWake(
  services: Services,
  resource: Resource,
  { type }: Authority,
  since: number = services.now(),
): void {
  // An open delete may have had no effect, and then a sleep would send it again, now or when the wake's time is up.
  if (resource.intent?.role === 'delete') {
    if (type === 'wake' && resource.override?.present) resource.override.ends = undefined;
    return;
  }
  if (isBuilt(resource) || !desiredStateOf(resource, services.now()).present) return;
  resource.override = { present: false, since, untilApply: type === 'apply' || undefined };
}

/** A wake or a sleep that was withdrawn with an apply is asked for again by the next apply, or by a retry of that one. */
export function restoreWithdrawn(resource: Resource): void {
  if (resource.override?.untilApply) resource.override = undefined;
}

/** If the object goes after all, as a late delete can make it, it has vanished, and no rule builds another. */
export function withdrawDelete(resource: Resource): void {
  if (isBound(resource.incarnation) && hasObject(resource)) resource.incarnation.state = 'live';
}

export function putOffExpiry(services: Services, resource: Resource): void {
  resource.expiryNotBefore = afterWarning(services);
}

/** Policies that had stopped for good start again, and destroy nothing that fell due meanwhile. */
export function spareIfStalled(services: Services, resource: Resource): void {
  if (!resource.stalled) return;
  resource.stalled = undefined;
  resource.sparedUntil = services.now();
  withdrawSleep(services, resource);
  putOffExpiry(services, resource);
}

/** The delete that a cancel came too late for has had no effect, so the object stays after all. */
export function spareObject(resource: Resource, { at, wasSleep }: CancelledDelete): void {
  const isAskedAgain = (resource.override?.since ?? 0) >= at;
  if (!wasSleep) withdrawDelete(resource);
  else if (hasObject(resource) && !isAskedAgain) resource.override = { present: true, since: at };
}

/** Runs at the cancel, and again when the operation ends, by when its last write has shown what it did. */
export function withdraw(services: Services, resource: Resource, authority: Authority, cancelledAt?: number): void {
  if (putsToSleep(authority)) withdrawSleep(services, resource, cancelledAt);
  if (standsInForWake(authority)) withdrawWake(services, resource, authority, cancelledAt);
  if (deletesResource(authority)) withdrawDelete(resource);
  if (authority.type === 'expiry') putOffExpiry(services, resource);
  if (authority.type === 'clear' && resource.replacement) resource.replacement.clearing = 'withdrawn';
  if (authority.type === 'restore') for (const slot of slotsOf(resource)) giveUpRestoring(slot);
}

/** What counts from the moment of the cancel, however long its operation then takes to end. */
export function withdrawAtCancel(
  services: Services,
  resource: Resource,
  authority: Authority,
  { cause }: OperationView,
): void {
  const { intent } = resource;
  const at = services.now();
  // A scheduled change that an apply has joined is cancelled along with that.
  if (authority.type === 'schedule' || cause === 'schedule') resource.scheduleDoneAt = at;
  if (intent?.role === 'delete') intent.cancelled = { at, wasSleep: putsToSleep(authority) };
  withdraw(services, resource, authority);
}
