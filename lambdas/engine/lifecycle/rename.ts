/**
 * A rename moves a record to another key, with no transaction:
 *
 * 1. The old record gets `renamedTo`.
 * 2. It is copied to the new name, with `renamedFrom`. If that name was taken meanwhile, step 1 is undone.
 * 3. All that names the resource is pointed at the copy.
 * 4. The old record becomes a tombstone.
 * 5. The copy loses `renamedFrom`.
 *
 * Nothing acts on a record that has either mark, so there is never a second driver. Whoever meets one finishes the
 * rename first, and each step can be repeated.
 */
import { loadKind } from '../../../clouds/registry.ts';
import type { AuthorView } from '../../../model/contract/views.ts';
import { withParentsRenamed } from '../../../model/spec/references.ts';
import { type Shape, shapeOf } from '../../../model/spec/shape.ts';
import { moveClaim } from '../../store/claims.ts';
import { keepIfReplaced } from '../../store/generations.ts';
import { moveHolds } from '../../store/holds.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import { emptyOutbox, isRemoved, lockOf, type Renaming, type Resource } from '../../store/records/resource.ts';
import { writeRename } from '../../store/renames.ts';
import { readResource, updateResource, writeResource } from '../../store/resources.ts';
import { noteNewUser } from '../../store/secrets.ts';
import type { Stored } from '../../store/table.ts';
import { readingOf } from '../cost/meter.ts';
import type { Services } from '../services.ts';
import { recentRequests } from './accepted-requests.ts';
import { addEntry } from './history.ts';
import { interrupt } from './lock.ts';
import { deliver } from './outbox.ts';

export const isBeingRenamed = (resource: Resource): boolean =>
  !isRemoved(resource) && (resource.renamedTo ?? resource.renamedFrom) !== undefined;

export function underName(resource: Resource, name: string): Resource {
  const renamed = structuredClone({
    ...resource,
    name,
    manifest: { ...resource.manifest, name },
    renamedTo: undefined,
  });
  const lock = lockOf(renamed);
  if (lock) lock.operation.resource = name;
  if (lock?.stage.type === 'held' && lock.stage.resource === resource.name) lock.stage.resource = name;
  return renamed;
}

/** The name's last resource may still have events to deliver and late writes to look for. */
function copyOf(services: Services, source: Resource, renaming: Renaming, tombstone: Resource | undefined): Resource {
  const { id, name, by, at } = renaming;
  const copy: Resource = { ...underName(source, name), namedAt: at, renamedFrom: { id, name: source.name } };
  const [own, left] = [source.outbox, tombstone?.outbox ?? emptyOutbox()];
  // It gives the ledger the new name, by which a team is shown its own.
  const reading = readingOf(copy, at);
  copy.outbox = {
    operations: [...left.operations, ...own.operations],
    entries: [...(left.entries ?? []), ...(own.entries ?? [])],
    readings: [...(left.readings ?? []), ...(own.readings ?? []), ...(reading ? [reading] : [])],
    events: [...left.events, ...own.events],
    claims: [...left.claims, ...own.claims],
    claimsSettleAt: Math.max(left.claimsSettleAt ?? 0, own.claimsSettleAt ?? 0) || undefined,
  };
  copy.lateCreates.push(...(tombstone?.lateCreates ?? []));
  if (tombstone?.lateDeletes) copy.lateDeletes = [...tombstone.lateDeletes, ...(source.lateDeletes ?? [])];
  // A record with a recent request leaves a tombstone, so a slow repeat of step 2 cannot bring it back after a delete.
  copy.requests = recentRequests(services, source, { key: id, at });
  const summary = `Renamed from ${source.name} to ${name}.`;
  addEntry(services, copy, by, { event: 'rename', summary, renamed_from: source.name });
  return copy;
}

/** Step 2. It writes only over the item that step 1 saw, so everyone who tries agrees on whether it can be done. */
async function arrive(services: Services, source: Resource, renaming: Renaming): Promise<Resource | undefined> {
  const { id, name, over } = renaming;
  for (;;) {
    const found = await readResource(services, name);
    if (found?.value.renamedFrom?.id === id) return found.value;
    if (found?.rev !== over) return undefined;
    const copy = copyOf(services, source, renaming, found?.value);
    await keepIfReplaced(services, found?.value, copy, services.now());
    await Promise.all(copy.secrets.map((secret) => noteNewUser(services, secret, name, services.now())));
    await writeResource(services, found, copy);
  }
}

/** Changes another resource, and its copy too if it is being renamed at the same time. */
async function updateLinked(services: Services, name: string, change: (resource: Resource) => void): Promise<void> {
  const stored = await readResource(services, name);
  const linked = stored && (await updateResource(services, stored, change))?.value;
  if (!linked?.renamedTo) return;
  if (!isRemoved(linked)) await arrive(services, linked, linked.renamedTo);
  const copy = await readResource(services, linked.renamedTo.name);
  if (copy?.value.uid === linked.uid) await updateResource(services, copy, change);
}

/** It is no new generation of the dependant, whose manifest means what it did. */
function renameParent(shape: Shape, child: Resource, from: string, to: string): void {
  const { manifest, prior } = child;
  if (![...child.parents, ...(prior?.parents ?? [])].includes(from)) return;
  const renamed = (names: string[]): string[] => names.map((name) => (name === from ? to : name));
  const names = new Map([[from, to]]);
  child.parents = renamed(child.parents);
  manifest.spec = withParentsRenamed(shape, manifest.spec, names);
  if (prior)
    child.prior = { ...prior, parents: renamed(prior.parents), spec: withParentsRenamed(shape, prior.spec, names) };
  const lock = lockOf(child);
  if (lock?.stage.type === 'held' && lock.stage.resource === from) lock.stage.resource = to;
  // A task that has read the old name would find no parent there.
  if (lock) interrupt(lock);
}

/** Step 3. */
async function relink(services: Services, source: Resource, copy: Resource, until: number): Promise<void> {
  const [from, to] = [source.name, copy.name];
  const { uid, dependants, parents, prior } = copy;
  await writeRename(services, { from, to, uid, since: source.namedAt ?? source.createdAt, until });
  await moveHolds(services, from, to);
  for (const { claim } of slotsOf(copy)) if (claim) await moveClaim(services, claim.id, from, to);
  // A parent and its dependants are of one kind.
  const shape = shapeOf((await loadKind(copy.manifest.kind)).schema);
  for (const { name } of dependants)
    await updateLinked(services, name, (child) => renameParent(shape, child, from, to));
  for (const name of new Set([...parents, ...(prior?.parents ?? [])])) {
    await updateLinked(services, name, (parent) => {
      for (const dependant of parent.dependants) if (dependant.uid === uid) dependant.name = to;
    });
  }
}

/** Step 4. All that a tombstone would look after has gone with the copy. It stays, to say where to. */
function vacate(source: Resource, at: number): void {
  source.state = { type: 'removed' };
  source.outbox = emptyOutbox();
  source.lateCreates = [];
  source.lateDeletes = undefined;
  source.requests = undefined;
  source.incarnation = undefined;
  source.intent = undefined;
  source.claim = undefined;
  source.observed = undefined;
  source.replacement = undefined;
  source.meter = undefined;
  // The ids of the next resource of this name then sort after all of this one's.
  source.lastOperationAt = at;
  source.lastEntryAt = at;
}

/** Takes up a rename from either of its records. */
export async function finishRename(services: Services, { name, renamedTo, renamedFrom }: Resource): Promise<void> {
  const id = (renamedTo ?? renamedFrom)?.id;
  const source = await readResource(services, renamedFrom?.name ?? name);
  const renaming = source?.value.renamedTo;
  if (source && renaming && renaming.id === id && !isRemoved(source.value)) {
    const copy = await arrive(services, source.value, renaming);
    if (copy) await relink(services, source.value, copy, renaming.at);
    await updateResource(services, source, (resource) => {
      if (resource.renamedTo?.id !== id || isRemoved(resource)) return;
      if (copy) vacate(resource, renaming.at);
      else resource.renamedTo = undefined;
    });
  }
  const target = await readResource(services, renamedTo?.name ?? name);
  if (!target || target.value.renamedFrom?.id !== id) return;
  const freed = await updateResource(services, target, (resource) => {
    if (resource.renamedFrom?.id === id) resource.renamedFrom = undefined;
  });
  if (freed) await deliver(services, freed);
}

/** Does nothing if either record has changed since it was read. `target` is the tombstone at the new name, if any. */
export async function rename(
  services: Services,
  source: Stored<Resource>,
  target: Stored<Resource> | undefined,
  name: string,
  by: AuthorView,
): Promise<void> {
  const { lastOperationAt, lastEntryAt = 0, namedAt = 0 } = source.value;
  const at = Math.max(services.now(), lastOperationAt, lastEntryAt, namedAt + 1);
  const renamedTo: Renaming = { id: services.hex(16), name, over: target?.rev, by, at };
  const marked = await writeResource(services, source, { ...source.value, renamedTo });
  if (marked) await finishRename(services, marked.value);
}
