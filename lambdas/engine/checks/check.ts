import { CloudError } from '../../../model/cloud.ts';
import { isRemoved, lockOf, type Resource } from '../../store/records/resource.ts';
import { awaitsLateWrites, resourceIn, resourceKey, writeHeartbeat, writeResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import { meter } from '../cost/meter.ts';
import { readSituation } from '../decision/situation.ts';
import { recentRequests } from '../lifecycle/accepted-requests.ts';
import { noteCheckFailed, noteCheckPassed } from '../lifecycle/check-error.ts';
import { recordObservation } from '../lifecycle/incarnation.ts';
import { forgetOldDeletes } from '../lifecycle/late-deletes.ts';
import { startExecution } from '../lifecycle/lock.ts';
import { deliver, isBackedUp } from '../lifecycle/outbox.ts';
import { finishRename, isBeingRenamed } from '../lifecycle/rename.ts';
import { spareIfStalled } from '../lifecycle/withdrawal.ts';
import { Provider } from '../provider/provider.ts';
import type { CheckRequest, Services } from '../services.ts';
import { clip } from '../text.ts';
import { deleteLateCreate, watchLateCreates } from './late-creates.ts';
import { reconcile, warnOfExpiry } from './reconcile.ts';
import { keepRunning } from './resume.ts';

const BACKED_UP = 'Events about this resource could not be published, so it was not looked at.';

async function look(services: Services, resource: Resource): Promise<void> {
  const provider = await Provider.of(services, resource);
  const held = lockOf(resource);
  if (held) {
    const { object } = await readSituation(services, provider, resource, held.authority);
    return recordObservation(resource, object.observation);
  }
  forgetOldDeletes(services, resource);
  if (isRemoved(resource)) resource.requests = recentRequests(services, resource);
  await watchLateCreates(services, resource);
  if (!isRemoved(resource)) await reconcile(services, provider, resource);
  else if (resource.incarnation) await deleteLateCreate(services, provider, resource);
}

/** Returns why the cloud could not be read, if it could not. */
async function examine(services: Services, stored: Stored<Resource>): Promise<string | undefined> {
  const warned = structuredClone(stored.value);
  spareIfStalled(services, warned);
  if (!isRemoved(warned)) warnOfExpiry(services, warned);
  let resource = structuredClone(warned);
  let failure: string | undefined;
  try {
    await look(services, resource);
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
  if (!written) return failure;
  // Events first, so that a warning of expiry is out before the delete begins.
  await deliver(services, written);
  const lock = lockOf(resource);
  if (lock && !lockOf(stored.value)) await startExecution(services, lock);
  return failure;
}

async function checkOne(services: Services, found: Stored<Resource>, forced: boolean): Promise<void> {
  if (isBeingRenamed(found.value)) return finishRename(services, found.value);
  const stored = await deliver(services, found);
  if (!stored || isBeingRenamed(stored.value)) return;
  const resource = stored.value;
  const { name, uid, state, manifest } = resource;
  const isAtWork = state.type === 'running' && (await keepRunning(services, stored, state.lock));
  const isLeftAlone = state.type === 'removed' ? !awaitsLateWrites(resource) : manifest.policy.paused && !forced;
  if (isLeftAlone && !isAtWork) return;
  let error: string | undefined;
  if (!isAtWork) error = isBackedUp(resource) ? BACKED_UP : await examine(services, stored);
  if (state.type !== 'removed') await writeHeartbeat(services, name, { uid, at: services.now(), error });
}

/** One resource's failure does not keep the others from being checked. */
export async function check(services: Services, { names, forced = false }: CheckRequest): Promise<void> {
  // Read in one request, the resources reach their cloud at one moment, so a kind can share calls between them.
  const items = await services.table.getMany(names.map(resourceKey));
  const results = await Promise.allSettled(items.map(async (item) => checkOne(services, resourceIn(item), forced)));
  const failures = results.flatMap((result, index) =>
    result.status === 'rejected' ? [`${items[index]?.sk}: ${result.reason}`] : [],
  );
  if (failures.length > 0) throw new Error(`Could not check ${failures.join('; ')}`);
}
