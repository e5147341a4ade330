import { comingFirings } from '../../../model/manifest/schedule.ts';
import { digest } from '../../../model/spec/digest.ts';
import type { Rest } from '../../store/heartbeats.ts';
import { targetOf } from '../../store/records/incarnation.ts';
import type { Resource } from '../../store/records/resource.ts';
import { awaitsLateWrites, hasUndelivered } from '../../store/resources.ts';
import { expiryOf, expiryWarningAt } from '../decision/expiry.ts';
import type { Situation } from '../decision/situation.ts';
import { needsRestoring, outdatedIn } from '../lifecycle/nodes.ts';
import type { Services } from '../services.ts';

/** Whether the next check could come out otherwise, with the record, the object and the schedule as they are. */
function hasLooseEnds(resource: Resource): boolean {
  const { state, manifest, intent, replacement, failures, drift, notices, parents, prior } = resource;
  const isBusy = state.type !== 'idle' || [intent, replacement, prior].some(Boolean) || needsRestoring(resource);
  const isWaiting = [Object.keys(failures), drift, notices, outdatedIn(resource)].some((each) => each.length > 0);
  // What it should be follows its parents, whose changes leave no trace on its own record.
  const follows = parents.length > 0;
  return (
    isBusy || isWaiting || follows || manifest.policy.paused || hasUndelivered(resource) || awaitsLateWrites(resource)
  );
}

/** The first time at which the clock asks for something that the check has not done. */
function nextByClock(services: Services, { resource, readAt }: Situation): number | undefined {
  const { manifest, override } = resource;
  const [firing] = manifest.schedule ? comingFirings(manifest.schedule, readAt) : [];
  const expiry = expiryOf(services, resource);
  const times = [firing?.at, override?.ends?.at, expiry].filter((at): at is number => (at ?? 0) > readAt);
  // Its time may have come between the check's look at it and the read.
  const warning = expiryWarningAt(services, resource);
  if (warning !== undefined) times.push(warning);
  return times.length > 0 ? Math.min(...times) : undefined;
}

/** For a resource that a full check has just left as it was. Undefined if the next check has to be a full one too. */
export function restOf(services: Services, situation: Situation): Pick<Rest, 'until' | 'object'> | undefined {
  const { resource, object } = situation;
  if (hasLooseEnds(resource)) return undefined;
  const until = nextByClock(services, situation);
  if (!resource.incarnation) return { until };
  const target = targetOf(resource.incarnation);
  const { health, glance } = object.observation ?? {};
  return target && glance && health?.state === 'ready'
    ? { until, object: { ...target, glance: digest(glance) } }
    : undefined;
}
