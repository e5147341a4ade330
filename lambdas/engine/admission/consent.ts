import { type Authority, type Building, canBuild } from '../../store/records/authority.ts';
import type { Incarnation } from '../../store/records/incarnation.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';

/** Consent names one object, so it is spent once that object has gone. */
export function consentsTo(authority: Authority, incarnation: Incarnation | undefined): boolean {
  if (!canBuild(authority) || !incarnation || authority.replaces !== incarnation.id) return false;
  return !authority.onlyIfNeverReady || incarnation.neverReady === true;
}

/** Whether the running operation already has consent to replace the object. */
export function hasConsent(resource: Resource): boolean {
  const lock = lockOf(resource);
  return lock !== undefined && !lock.cancelledBy && consentsTo(lock.authority, resource.incarnation);
}

/** Whether the object is to be replaced although no edit may need that. */
export const discards = (authority: Authority, { id }: Incarnation): boolean =>
  authority.type === 'apply' && authority.discards === id;

export const mayRebuild = (authority: Authority): boolean => canBuild(authority) && authority.rebuilds;

/** An object that was never ready holds nobody's data, so whoever failed to build it may delete it and start again. */
export function buildingAgain<Builder extends Building>(authority: Builder, { incarnation }: Resource): Builder {
  if (!incarnation?.neverReady || authority.replaces === incarnation.id) return authority;
  return { ...authority, replaces: incarnation.id, onlyIfNeverReady: true };
}

/** What a failed replacement has left of its consent is not for a newer manifest, unless a retry is under way. */
export function withdrawConsent({ failures: { apply } }: Resource): void {
  if (apply?.authority.type === 'apply' && !apply.retry)
    apply.authority = { ...apply.authority, replaces: undefined, discards: undefined };
}

/** One permission builds one object. */
export function spendRebuild(authority: Authority): void {
  if (canBuild(authority)) authority.rebuilds = false;
}

/** One approval covers one write. */
export function spendApproval(authority: Authority, fingerprint: string): void {
  if (authority.type !== 'apply' || authority.approved === 'any') return;
  authority.approved = authority.approved.filter((each) => each !== fingerprint);
}
