import { CloudError } from '../../../model/cloud.ts';
import { type Heartbeat, writeHeartbeat } from '../../store/heartbeats.ts';
import { isRemoved, lockOf, type Resource } from '../../store/records/resource.ts';
import { isWatched, resourceIn, resourceKey, writeResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import { meter } from '../cost/meter.ts';
import { readSituation, type Situation } from '../decision/situation.ts';
import { recentRequests } from '../lifecycle/accepted-requests.ts';
import { noteCheckFailed, noteCheckPassed } from '../lifecycle/check-error.ts';
import { recordObservation } from '../lifecycle/incarnation.ts';
import { forgetOldDeletes } from '../lifecycle/late-deletes.ts';
import { startExecution } from '../lifecycle/lock.ts';
import { deliver, isBackedUp } from '../lifecycle/outbox.ts';
import { finishRename, isBeingRenamed } from '../lifecycle/rename.ts';
import { spareIfStalled } from '../lifecycle/withdrawal.ts';
import { Provider } from '../provider/provider.ts';
import type { CheckRequest, Message, Services } from '../services.ts';
import { clip } from '../text.ts';
import { deleteLateCreate, watchLateCreates } from './late-creates.ts';
import { reconcile, warnOfExpiry } from './reconcile.ts';
import { restOf } from './rest.ts';
import { keepRunning } from './resume.ts';
import { runSurvey } from './survey.ts';

type Finding = Pick<Heartbeat, 'error' | 'rest'>;

const BACKED_UP = 'Events about this resource could not be published, so it was not looked at.';

/** Gives what it read of an idle resource. */
async function look(services: Services, resource: Resource): Promise<Situation | undefined> {
  const provider = await Provider.of(services, resource);
  const held = lockOf(resource);
  if (held) {
    const { object } = await readSituation(services, provider, resource, held.authority);
    recordObservation(resource, object.observation);
    return undefined;
  }
  forgetOldDeletes(services, resource);
  if (isRemoved(resource)) resource.requests = recentRequests(services, resource);
  await watchLateCreates(services, resource);
  if (!isRemoved(resource)) return reconcile(services, provider, resource);
  if (resource.incarnation) await deleteLateCreate(services, provider, resource);
  return undefined;
}

async function examine(services: Services, stored: Stored<Resource>, survey?: string): Promise<Finding> {
  const warned = structuredClone(stored.value);
  spareIfStalled(services, warned);
  if (!isRemoved(warned)) warnOfExpiry(services, warned);
  let resource = structuredClone(warned);
  let failure: string | undefined;
  let situation: Situation | undefined;
  try {
    situation = await look(services, resource);
    noteCheckPassed(services, resource);
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    services.log.warn('A check could not read the cloud', { resource: resource.name, error: error.message });
    failure = clip(error.message, 600);
    resource = warned;
    if (!isRemoved(resource)) noteCheckFailed(services, resource, failure);
  }
  await meter(services, resource);
  // If someone else wrote meanwhile, this check's findings are out of date. The next check is not far off.
  const written = await writeResource(services, stored, resource);
  if (!written) return { error: failure };
  // Events first, so that a warning of expiry is out before the delete begins.
  await deliver(services, written);
  const lock = lockOf(resource);
  if (lock && !lockOf(stored.value)) await startExecution(services, lock);
  const rest = situation && written.rev === stored.rev ? restOf(services, situation) : undefined;
  return { error: failure, rest: rest && survey ? { ...rest, survey, rev: stored.rev } : undefined };
}

async function checkOne(services: Services, found: Stored<Resource>, { forced, survey }: CheckRequest): Promise<void> {
  if (isBeingRenamed(found.value)) return finishRename(services, found.value);
  const stored = await deliver(services, found);
  if (!stored || isBeingRenamed(stored.value)) return;
  const resource = stored.value;
  const { name, uid, state, manifest } = resource;
  const isAtWork = state.type === 'running' && (await keepRunning(services, stored, state.lock));
  const isLeftAlone = state.type === 'removed' ? !isWatched(resource) : manifest.policy.paused && !forced;
  if (isLeftAlone && !isAtWork) return;
  let finding: Finding = {};
  if (!isAtWork) finding = isBackedUp(resource) ? { error: BACKED_UP } : await examine(services, stored, survey);
  if (state.type !== 'removed') await writeHeartbeat(services, name, { uid, at: services.now(), ...finding });
}

/** One resource's failure does not keep the others from being checked. */
export async function check(services: Services, request: Message['request']): Promise<void> {
  if ('revs' in request) return runSurvey(services, request);
  const items = await services.table.getMany(request.names.map(resourceKey));
  const results = await Promise.allSettled(items.map(async (item) => checkOne(services, resourceIn(item), request)));
  const failures = results.flatMap((result, index) =>
    result.status === 'rejected' ? [`${items[index]?.sk}: ${result.reason}`] : [],
  );
  if (failures.length > 0) throw new Error(`Could not check ${failures.join('; ')}`);
}
