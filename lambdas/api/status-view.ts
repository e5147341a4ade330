/** The parts of a status that say what is under way or outstanding, so that no caller has to work that out. */
import type { ResourceView } from '../../model/contract/views.ts';
import { activityOf } from '../../model/display/operations.ts';
import { isProtected } from '../engine/admission/protection.ts';
import { isExpired } from '../engine/decision/expiry.ts';
import type { Services } from '../engine/services.ts';
import { phaseOf } from '../store/fleet.ts';
import { latestOf } from '../store/records/failure.ts';
import { hasObject, lockOf, type Resource } from '../store/records/resource.ts';

type Status = ResourceView['status'];

export function activityViewOf(resource: Resource): Status['activity'] {
  const lock = lockOf(resource);
  if (!lock) return undefined;
  const { operation, stage } = lock;
  return { summary: activityOf(operation), started_at: operation.started_at, held: stage.type === 'held' || undefined };
}

export function dueOf(services: Services, resource: Resource, isMeantAwake: boolean): Status['due'] {
  const lock = lockOf(resource);
  if ((lock && lock.stage.type !== 'held') || resource.manifest.policy.paused) return undefined;
  if (isExpired(services, resource) && !isProtected(resource)) return 'expiry';
  // A delete that got no answer leaves `hasObject` false, though the object may run on.
  if (!isMeantAwake) return resource.observed || hasObject(resource) ? 'sleep' : undefined;
  const hasSlept = phaseOf(resource) === 'asleep' || resource.failures.wake || lock?.authority.type === 'wake';
  return hasSlept && !hasObject(resource) ? 'wake' : undefined;
}

export function unfinishedOf(resource: Resource): Status['unfinished'] {
  const failure = lockOf(resource) ? undefined : latestOf(resource.failures);
  return failure && { work: failure.authority.type, operation: failure.operation, cancelled: failure.cancelled };
}
