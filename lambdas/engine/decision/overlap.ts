/** When the second object of a create-first replacement is to be deleted. */
import { secondsOf } from '../../../model/manifest/duration.ts';
import type { Policy } from '../../../model/manifest/envelope.ts';
import type { Resource } from '../../store/records/resource.ts';
import { type Services, span } from '../services.ts';

type Clock = Pick<Services, 'speed' | 'now'>;

export const overlapSeconds = ({ overlap = '' }: Policy): number =>
  overlap === 'manual' ? Infinity : (secondsOf(overlap) ?? 0);

/** Undefined unless it is the clock that will end the overlap. */
export function overlapEndOf(clock: Clock, { replacement, manifest: { policy } }: Resource): number | undefined {
  if (replacement?.stage !== 'overlap' || replacement.clearing || policy.paused) return undefined;
  const { readyAt = 0, notBefore = 0 } = replacement;
  const seconds = overlapSeconds(policy);
  return seconds === Infinity ? undefined : Math.max(readyAt + span(clock, seconds), notBefore);
}

export function isClearingDue(clock: Clock, resource: Resource): boolean {
  return resource.replacement?.clearing === 'asked' || clock.now() >= (overlapEndOf(clock, resource) ?? Infinity);
}
