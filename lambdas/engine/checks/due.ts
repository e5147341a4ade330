import type { OperationView, Purpose } from '../../../model/contract/views.ts';
import type { Kind } from '../../../model/kind.ts';
import { diff } from '../../../model/spec/diff.ts';
import { overlaps } from '../../../model/spec/paths.ts';
import {
  type ApplyAuthority,
  type Authority,
  liftsBar,
  standsInForWake,
  type WakeAuthority,
} from '../../store/records/authority.ts';
import { type Failure, forbidsBuilding, latestOf } from '../../store/records/failure.ts';
import { isBound } from '../../store/records/incarnation.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import type { Resource } from '../../store/records/resource.ts';
import { buildingAgain } from '../admission/consent.ts';
import { isWakeWanted } from '../decision/desired-state.ts';
import { pathsOwed } from '../decision/scope.ts';
import type { Situation } from '../decision/situation.ts';
import { awaitsApply } from '../lifecycle/failures.ts';
import { needsRestoring } from '../lifecycle/nodes.ts';

/** An authority that is due, and how its operation is named and timed. What it takes is for `decide` to say. */
export interface DueWork extends Pick<OperationView, 'type' | 'cause'> {
  purpose: Purpose;
  authority: Authority;
  timeouts: (keyof Kind['timeouts'])[];
}

export const CREATING = { type: 'create', purpose: 'create', timeouts: ['create'] } satisfies Partial<DueWork>;
const UPDATING = { type: 'update', purpose: 'update', timeouts: ['update'] } satisfies Partial<DueWork>;
const DELETING = { type: 'delete', purpose: 'delete', timeouts: ['delete'] } satisfies Partial<DueWork>;

export const EXPIRY: DueWork = { ...DELETING, cause: 'expiry', purpose: 'expire', authority: { type: 'expiry' } };
export const LATE_CREATE: DueWork = { ...DELETING, cause: 'late-create', authority: { type: 'delete' } };
export const SCHEDULED: DueWork = { ...UPDATING, cause: 'schedule', authority: { type: 'schedule' } };
export const SLEEP: DueWork = {
  type: 'update',
  cause: 'sleep',
  purpose: 'sleep',
  authority: { type: 'sleep' },
  timeouts: ['delete'],
};

export const RESTORE: DueWork = { ...UPDATING, cause: 'clean-up', purpose: 'restore', authority: { type: 'restore' } };

export function rollOf(surge: number | undefined): DueWork {
  return { ...UPDATING, cause: 'request', purpose: 'roll', authority: { type: 'roll', surge } };
}

export function clearingOf({ replacement }: Resource): DueWork {
  const purpose = replacement?.stage === 'overlap' ? 'promote' : 'abort';
  return { type: 'update', cause: 'clean-up', purpose, authority: { type: 'clear' }, timeouts: ['delete'] };
}

/** An apply has failed that was to wake the resource. */
const failedWaking = ({ failures: { apply } }: Resource): boolean =>
  apply !== undefined && !apply.cancelled && standsInForWake(apply.authority);

export function wakeOf(resource: Resource, rebuilds = false): DueWork {
  const { wake: failure } = resource.failures;
  const lastTry = failure?.retry && failure.authority;
  const fresh: WakeAuthority = { type: 'wake', rebuilds, liftsBar: awaitsApply(resource) || liftsBar(lastTry) };
  const authority = failure || failedWaking(resource) ? buildingAgain(fresh, resource) : fresh;
  return { ...CREATING, cause: 'wake', purpose: 'wake', authority, timeouts: ['delete', 'create'] };
}

export function correctionOf(skipped: Record<string, string>): DueWork {
  return { ...UPDATING, cause: 'drift', authority: { type: 'drift', mends: 'fields', skipped } };
}

export function rebuildOf(resource: Resource): DueWork {
  const fresh = { type: 'drift', mends: 'object', rebuilds: true } as const;
  return { ...CREATING, cause: 'drift', authority: resource.failures.drift ? buildingAgain(fresh, resource) : fresh };
}

/** The apply again, with what was left of its approvals and consent. */
export function reapplyOf(resource: Resource, authority: ApplyAuthority, { unbuilt }: Failure): DueWork {
  if (!unbuilt) return { ...UPDATING, cause: 'request', authority, timeouts: ['update', 'delete'] };
  const building = { ...authority, rebuilds: true };
  // Only `policy.retry` stands in for consent to delete what was half built.
  const again = resource.manifest.policy.retry ? buildingAgain(building, resource) : building;
  return { ...CREATING, cause: 'request', authority: again, timeouts: ['delete', 'create'] };
}

function isWakeDue({ resource, desiredState, object }: Situation): boolean {
  const { incarnation, failures, override } = resource;
  const wakeRuleFiredSince = (time: number): boolean =>
    desiredState.firings.some(({ rule, at }) => rule.state === 'present' && at > time);
  // Protection asks for the object whatever the override says, and must not undo a cancel.
  const withdrawn =
    (failures.wake?.cancelled || override?.untilApply) &&
    override?.present === false &&
    !wakeRuleFiredSince(override.since);
  if (!isWakeWanted(resource, desiredState) || withdrawn || forbidsBuilding(failures)) return false;
  if (incarnation?.neverReady && failedWaking(resource) && wakeRuleFiredSince(latestOf(failures)?.at ?? 0)) return true;
  const gone = object.state === 'absent' || object.observation?.health.state === 'ended';
  // An object that has vanished or broken by itself is reported, and no rule builds another.
  return !isBound(incarnation) || (gone && incarnation.state === 'deleting') || failures.wake?.retry !== undefined;
}

function isScheduledChangeDue(situation: Situation): boolean {
  const { shape, desiredSpec, object } = situation;
  const health = object.observation?.health.state;
  if (object.state !== 'observed' || health === 'broken' || health === 'ended') return false;
  const owed = pathsOwed(situation);
  if (owed.length === 0) return false;
  const { applied } = object.incarnation;
  const edits = diff(shape, { desired: desiredSpec, applied, observed: applied });
  return edits.some(({ path, edited }) => edited && owed.some((each) => overlaps(each, path)));
}

/**
 * Pure. All that the expiry, the schedule, an override or an earlier failure asks for, most urgent first. Work is due
 * even if the decision is to refuse it, so that the refusal shows in the history.
 */
export function dueWork(situation: Situation, expired: boolean, clearingDue = false): DueWork[] {
  const { resource, desiredState, readAt } = situation;
  const { apply, drift } = resource.failures;
  const { policy } = resource.manifest;
  const retriesApply = apply?.authority.type === 'apply' && policy.retry && readAt <= (apply.retry?.until ?? 0);
  return [
    expired && EXPIRY,
    slotsOf(resource).some(needsRestoring) && RESTORE,
    !desiredState.present && (resource.incarnation ?? resource.replacement) && SLEEP,
    retriesApply && apply.authority.type === 'apply' && reapplyOf(resource, apply.authority, apply),
    isWakeDue(situation) && wakeOf(resource),
    drift?.retry && desiredState.present && policy.drift === 'enforce' && rebuildOf(resource),
    isScheduledChangeDue(situation) && SCHEDULED,
    clearingDue && clearingOf(resource),
  ].filter((work) => typeof work === 'object');
}
