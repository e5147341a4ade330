/** What an operation that did not finish leaves on its resource, and when its work is tried again. */
import type { Cloud, CloudFailure } from '../../../model/cloud.ts';
import type { FailureView } from '../../../model/contract/views.ts';
import { secondsOf } from '../../../model/manifest/duration.ts';
import { type Authority, canBuild, deletesResource, liftsBar, standsInForWake } from '../../store/records/authority.ts';
import type { Failure, Retry } from '../../store/records/failure.ts';
import type { Result } from '../../store/records/lock.ts';
import { hasObject, lockOf, type Resource } from '../../store/records/resource.ts';
import { type Services, span } from '../services.ts';
import { clip } from '../text.ts';
import { noteFailedCorrection } from './backoff.ts';
import { deferSleep, withdraw, withdrawDelete, withdrawSleep, withdrawWake } from './withdrawal.ts';

/** After the first failure, the second, and so on. The last stands for all that follow. */
const RETRY_SECONDS = [0, 300, 600, 1200, 2400, 3600];
const ALWAYS_RETRIED: Authority['type'][] = ['sleep', 'wake', 'schedule', 'expiry', 'drift', 'restore', 'clear'];
/** Once these are cancelled, the resource is as it is meant to be. */
const WHOLLY_WITHDRAWN: Authority['type'][] = ['sleep', 'schedule', 'expiry', 'roll', 'restore', 'clear'];

export function failedAt(cloud: Cloud, error: FailureView, failure?: CloudFailure): Result {
  const isShortage = [error.code ?? '', error.message].some((text) => cloud.shortage?.test(text));
  return { status: 'failed', error, transient: isShortage || failure?.class === 'auth' };
}

/** A new apply starts with no failures, and a cancel is none. */
const firstFailedAt = ({ failures: { apply } }: Resource): number | undefined =>
  apply && !apply.cancelled ? (apply.firstAt ?? apply.at) : undefined;

function retryOf(services: Services, resource: Resource, { type }: Authority, result: Result): Retry | undefined {
  if (result.status !== 'failed') return undefined;
  const before = resource.failures[type]?.retry;
  const failures = (before?.failures ?? 0) + 1;
  const at = services.now() + span(services, RETRY_SECONDS[Math.min(failures, RETRY_SECONDS.length) - 1] ?? 0);
  if (ALWAYS_RETRIED.includes(type)) return { failures, at };

  const seconds = secondsOf(resource.manifest.policy.retry ?? '');
  if (type !== 'apply' || !seconds || !result.transient) return undefined;
  const until = before?.until ?? (firstFailedAt(resource) ?? services.now()) + span(services, seconds);
  return at <= until ? { failures, at, until } : undefined;
}

const lacksObject = (resource: Resource): boolean => !hasObject(resource) || resource.incarnation?.neverReady === true;

function leavesUnbuilt(resource: Resource, authority: Authority, { status }: Result): boolean {
  if (authority.type === 'delete' && status === 'failed') return true;
  if (deletesResource(authority)) return resource.incarnation !== undefined && !hasObject(resource);
  // A wake is a rule's own work, and the next one is free to try.
  if (!canBuild(authority) || standsInForWake(authority)) return false;
  if (authority.type === 'apply' && authority.sleep && !authority.owesObject) return false;
  return lacksObject(resource);
}

/** An apply has yet to build its object, and no rule may do that in its place. */
export function awaitsApply(resource: Resource): boolean {
  const running = lockOf(resource)?.authority;
  if (running?.type === 'apply') return leavesUnbuilt(resource, running, { status: 'cancelled' });
  return resource.failures.apply?.unbuilt === true || (liftsBar(running) && lacksObject(resource));
}

export function recordFailure(
  services: Services,
  resource: Resource,
  { authority, operation }: Pick<Failure, 'authority' | 'operation'>,
  result: Result,
): void {
  const { failures, incarnation } = resource;
  const message = clip(result.error?.message ?? '');
  const cancelled = result.status === 'cancelled';
  // A correction that fails leaves the resource as it was, and each of its fields backs off by itself.
  if (authority.type === 'drift' && authority.mends === 'fields' && !cancelled) {
    noteFailedCorrection(services, resource, clip(message, 300));
    return;
  }
  const retry = retryOf(services, resource, authority, result);
  const unbuilt = leavesUnbuilt(resource, authority, result);
  if (cancelled && !unbuilt && WHOLLY_WITHDRAWN.includes(authority.type)) {
    delete failures[authority.type];
    return;
  }
  const firstAt = authority.type === 'apply' ? firstFailedAt(resource) : undefined;
  failures[authority.type] = { authority, operation, message, at: services.now(), firstAt, cancelled, unbuilt, retry };
  if (authority.type !== 'apply') return;
  if (authority.replaces && !authority.sleep) withdrawDelete(resource);
  if (authority.sleep === 'new') (cancelled ? withdrawSleep : deferSleep)(services, resource);
  if (authority.wake === 'new') withdrawWake(services, resource, authority);
  // What it half built is left to the wake, as if that had failed.
  if (authority.wake === 'due' && incarnation?.neverReady && !cancelled)
    recordFailure(services, resource, { authority: { type: 'wake', rebuilds: false }, operation }, result);
}

/** A cancel withdraws the authority, or the next check would only begin the same work again. */
export function recordCancel(
  services: Services,
  resource: Resource,
  work: Pick<Failure, 'authority' | 'operation'>,
  result: Result,
  cancelledAt?: number,
): void {
  const { authority } = work;
  const { apply } = resource.failures;
  if (apply && liftsBar(authority)) apply.unbuilt = lacksObject(resource);
  withdraw(services, resource, authority, cancelledAt);
  recordFailure(services, resource, work, { ...result, status: 'cancelled' });
}

/** A cancel is remembered until other work begins, unless it still bars some. */
export function forgetCancels({ failures }: Resource): void {
  for (const { authority, cancelled, unbuilt } of Object.values(failures)) {
    if (cancelled && !unbuilt && authority.type !== 'apply' && authority.type !== 'drift')
      delete failures[authority.type];
  }
}

/** When work that failed is next tried. */
export function retryAtOf({ failures, corrections, drift, manifest }: Resource): number | undefined {
  const mendings = corrections.filter(({ path, error }) => error && drift.some((entry) => entry.path === path));
  const times = [
    ...Object.values(failures).flatMap(({ retry }) => retry?.at ?? []),
    ...mendings.map(({ notBefore }) => notBefore),
  ];
  return times.length > 0 && !manifest.policy.paused ? Math.min(...times) : undefined;
}
