import { secondsOf } from '../../../model/manifest/duration.ts';
import type { Resource } from '../../store/records/resource.ts';
import { isProtected } from '../admission/protection.ts';
import { type Services, span } from '../services.ts';

type Clock = Pick<Services, 'speed' | 'now'>;

const EXPIRY_WARNING_SECONDS = 3600;

export const afterWarning = (clock: Clock): number => clock.now() + span(clock, EXPIRY_WARNING_SECONDS);

/** The time that the manifest gives. */
export function declaredExpiryOf(clock: Clock, { manifest, ttlFrom }: Resource): number | undefined {
  if (manifest.expires_at) return Date.parse(manifest.expires_at);
  const seconds = manifest.ttl && secondsOf(manifest.ttl);
  return seconds && ttlFrom !== undefined ? ttlFrom + span(clock, seconds) : undefined;
}

/** When the resource will be deleted. That is later than declared where the expiry was put off. */
export function expiryOf(clock: Clock, resource: Resource): number | undefined {
  const declared = declaredExpiryOf(clock, resource);
  const { expiryNotBefore = 0, stalled } = resource;
  return declared && Math.max(declared, stalled ? afterWarning(clock) : expiryNotBefore);
}

/** Undefined if the warning has been given, or the expiry is blocked. */
export function expiryWarningAt(clock: Clock, resource: Resource): number | undefined {
  const expiry = expiryOf(clock, resource);
  const isBlocked = resource.manifest.policy.paused || isProtected(resource);
  if (expiry === undefined || isBlocked || resource.expiryAnnounced === expiry) return undefined;
  return expiry - span(clock, EXPIRY_WARNING_SECONDS);
}

export const isExpired = (clock: Clock, resource: Resource): boolean =>
  !resource.manifest.policy.paused && clock.now() >= (expiryOf(clock, resource) ?? Infinity);
