import { etagOf } from '../../../model/contract/etag.ts';
import type { OperationView } from '../../../model/contract/views.ts';
import { keepIfReplaced } from '../../store/generations.ts';
import { readOperation } from '../../store/operations.ts';
import type { Lock } from '../../store/records/lock.ts';
import type { Resource } from '../../store/records/resource.ts';
import { isRemoved, living, lockOf } from '../../store/records/resource.ts';
import { isStoredAlike, readResource, writeResource } from '../../store/resources.ts';
import { noteNewUser } from '../../store/secrets.ts';
import type { Stored } from '../../store/table.ts';
import { raiseRevision, refuseIfStale } from '../admission/workspaces.ts';
import type { Caller } from '../caller.ts';
import { recentRequests } from '../lifecycle/accepted-requests.ts';
import { executionName, startExecution } from '../lifecycle/lock.ts';
import { deliver, isBackedUp } from '../lifecycle/outbox.ts';
import { finishRename, isBeingRenamed } from '../lifecycle/rename.ts';
import type { Services } from '../services.ts';
import { noSuchResource, Refusal } from './refusal.ts';

/** The record after a request, and the operation that is running for it. */
export interface Accepted {
  resource: Resource;
  operation?: OperationView;
}

/** Each round has a winner, so this many racing requests all get through. */
const MOST_ROUNDS = 200;
/** Leaves time to answer before API Gateway gives up. */
const MOST_MS = 20_000;

export function existing(name: string, resource: Resource | undefined): Resource {
  if (!resource || isRemoved(resource)) throw noSuchResource(name, resource);
  return resource;
}

export function refuseIfRunning(resource: Resource): void {
  if (lockOf(resource))
    throw new Refusal('conflict', `An operation is running for ${resource.name}. Wait for it to end.`);
}

const executionOf = (lock: Lock | undefined): string | undefined => lock && executionName(lock);

function matches(header: string, resource: Resource | undefined): boolean {
  const bare = (tag: string): string => tag.trim().replace(/^W\//, '').replaceAll('"', '');
  const accepted = resource ? ['*', String(resource.generation), bare(etagOf(resource))] : [];
  return header.split(',').some((tag) => accepted.includes(bare(tag)));
}

export function checkPreconditions(
  name: string,
  { ifMatch, ifNoneMatch }: Caller,
  resource: Resource | undefined,
): void {
  const stale =
    (ifMatch !== undefined && !matches(ifMatch, resource)) ||
    (ifNoneMatch !== undefined && matches(ifNoneMatch, resource));
  if (!stale) return;
  const state = resource ? `is now at generation ${resource.generation}` : 'no longer exists';
  throw new Refusal('stale', `${name} has changed since it was read: it ${state}. Plan again.`);
}

/** The answer to a request that was accepted before, with its resource and operation as they are by now. */
async function answerToRepeat(
  services: Services,
  { requestKey }: Caller,
  resource: Resource | undefined,
): Promise<Accepted | undefined> {
  const earlier = recentRequests(services, resource)?.find(({ key }) => key === requestKey);
  if (!resource || !earlier) return undefined;
  if (!earlier.operation) return { resource };
  return { resource, operation: await readOperation(services, resource.name, earlier.operation) };
}

/** The key is stored in the same write as the request's effect, so that there is never one without the other. */
function noteRequest(
  services: Services,
  { requestKey }: Caller,
  old: Resource | undefined,
  resource: Resource,
  namedOperation: string | undefined,
): void {
  const operation = namedOperation ?? (lockOf(resource) ?? lockOf(old))?.operation.id;
  const changesNothing = old !== undefined && isStoredAlike(old, resource);
  const added = requestKey === undefined ? [] : [{ key: requestKey, at: services.now(), operation }];
  if (operation || !changesNothing) resource.requests = recentRequests(services, old, ...added);
}

async function noteNewSecrets(
  services: Services,
  old: Resource | undefined,
  { name, secrets }: Resource,
): Promise<void> {
  const added = secrets.filter((secret) => !old?.secrets.includes(secret));
  await Promise.all(added.map((secret) => noteNewUser(services, secret, name, services.now())));
}

export async function raiseCallersRevision(services: Services, caller: Caller): Promise<void> {
  const { workspace, revision } = caller;
  if (workspace !== undefined && revision !== undefined) await raiseRevision(services, workspace, revision, caller);
}

export const tooManyWriters = (name: string): Refusal =>
  new Refusal('conflict', `Too many requests are changing ${name} at once. Try again.`);

/** The record is stored already, so what fails here is only a delay until the next sweep. */
async function followUp(services: Services, written: Stored<Resource>, lockBefore: Lock | undefined): Promise<void> {
  const { name, outbox } = written.value;
  const lock = lockOf(written.value);
  const isNewExecution = executionOf(lock) !== executionOf(lockBefore);
  try {
    if (lock && isNewExecution) await startExecution(services, lock);
    if (isNewExecution || outbox.entries) await deliver(services, written);
  } catch (error) {
    services.log.warn('Left to the next sweep', { resource: name, error: String(error) });
  }
}

/**
 * Stores what `change` makes of the resource, starting again whenever someone else wrote first.
 * A request that names an operation is answered with that one when it is repeated, though it may hold no lock.
 */
export async function transact(
  services: Services,
  name: string,
  caller: Caller,
  change: (stored: Resource | undefined) => Promise<Resource>,
  namedOperation?: string,
): Promise<Accepted> {
  const giveUpAt = services.now() + MOST_MS;
  for (let round = 0; round < MOST_ROUNDS && services.now() < giveUpAt; round++) {
    const before = await readResource(services, name);
    if (before && isBeingRenamed(before.value)) {
      await finishRename(services, before.value);
      continue;
    }
    const repeated = await answerToRepeat(services, caller, before?.value);
    if (repeated) return repeated;
    await refuseIfStale(services, caller);
    checkPreconditions(name, caller, living(before?.value));
    const resource = await change(structuredClone(before?.value));
    noteRequest(services, caller, before?.value, resource, namedOperation);
    const lock = lockOf(resource);
    if (lock && caller.approval) lock.operation.approved_by = caller.approval.by;
    const lockBefore = lockOf(before?.value);
    const begins = lock !== undefined && lock.operation.id !== lockBefore?.operation.id;
    if (begins && before && isBackedUp(before.value)) {
      const after = await deliver(services, before);
      if (!after || !isBackedUp(after.value)) continue;
      throw new Refusal(
        'unavailable',
        `Events about ${name} cannot be published just now, so no new work is taken on.`,
      );
    }
    await noteNewSecrets(services, living(before?.value), resource);
    await keepIfReplaced(services, before?.value, resource, services.now());
    await raiseCallersRevision(services, caller);
    const written = await writeResource(services, before, resource);
    if (!written) continue;
    await followUp(services, written, lockBefore);
    return { resource, operation: lock?.operation };
  }
  throw tooManyWriters(name);
}
