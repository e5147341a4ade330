import { isDeepStrictEqual } from 'node:util';
import { withDefaultSettings } from '../../model/manifest/defaults.ts';
import { summaryOf } from './fleet.ts';
import { type Heartbeat, heartbeatKey } from './heartbeats.ts';
import { isRemoved, living, type Resource } from './records/resource.ts';
import { FLEET, fromItem, type Item, type Key, type Store, type Stored, toItem } from './table.ts';

const MOST_ATTEMPTS = 100;

export const resourceKey = (name: string): Key => ({ pk: `resource#${name}`, sk: name });

export function hasUndelivered({ outbox }: Resource): boolean {
  return [outbox.operations, outbox.entries, outbox.readings, outbox.events, outbox.claims].some(
    (each) => each?.length,
  );
}

export const awaitsLateWrites = ({ lateCreates, lateDeletes }: Resource): boolean =>
  lateCreates.length > 0 || lateDeletes !== undefined;

/** A tombstone is checked until no write can land late, and no request be repeated. */
export const isWatched = (tombstone: Resource): boolean =>
  awaitsLateWrites(tombstone) || tombstone.requests !== undefined;

const needsChecks = (resource: Resource): boolean =>
  !isRemoved(resource) || hasUndelivered(resource) || isWatched(resource);

export function resourceIn(item: Item): Stored<Resource> {
  const { rev, value } = fromItem<Resource>(item);
  return { rev, value: { ...value, manifest: withDefaultSettings(value.manifest) } };
}

export async function readResource({ table }: Store, name: string): Promise<Stored<Resource> | undefined> {
  const item = await table.get(resourceKey(name));
  return item && resourceIn(item);
}

export async function readLiving(store: Store, name: string): Promise<Resource | undefined> {
  return living((await readResource(store, name))?.value);
}

/** The order of keys does not count, since a later release may read a cloud's fields in another. */
export function isStoredAlike(one: Resource, other: Resource): boolean {
  const [before, after] = [JSON.stringify(one), JSON.stringify(other)];
  return (
    before === after || (before.length === after.length && isDeepStrictEqual(JSON.parse(before), JSON.parse(after)))
  );
}

/** Undefined if someone else has written since `before` was read. A tombstone with no purpose left is deleted. */
export async function writeResource(
  store: Store,
  before: Stored<Resource> | undefined,
  value: Resource,
): Promise<Stored<Resource> | undefined> {
  if (before && isStoredAlike(before.value, value)) return before;
  const key = resourceKey(value.name);
  const item = toItem(store, key, value);
  const expected = before ? { rev: before.rev } : 'absent';
  const indexed = needsChecks(value)
    ? { fleet: FLEET, summary: JSON.stringify(summaryOf(value, item.rev)) }
    : undefined;
  if (!indexed) await store.table.delete(heartbeatKey(value.name), 'anything');
  const written =
    indexed || value.expiredGeneration !== undefined || value.renamedTo
      ? await store.table.put({ ...item, ...indexed }, expected)
      : await store.table.delete(key, expected);
  return written ? { value, rev: item.rev } : undefined;
}

/** Applies `change` to the newest version, as often as it takes. Undefined if the item has gone. */
export async function updateResource(
  store: Store,
  known: Stored<Resource>,
  change: (resource: Resource) => void | Promise<void>,
): Promise<Stored<Resource> | undefined> {
  let before: Stored<Resource> | undefined = known;
  for (let attempt = 0; before; attempt++) {
    if (attempt === MOST_ATTEMPTS) throw new Error(`Too many writers at once for ${known.value.name}.`);
    const value = structuredClone(before.value);
    await change(value);
    const after = await writeResource(store, before, value);
    if (after) return after;
    before = await readResource(store, known.value.name);
  }
  return undefined;
}

export interface Checked {
  resource: Resource;
  heartbeat?: Heartbeat;
}

/** The living ones among these, in the same order. */
export async function readChecked({ table }: Store, names: string[]): Promise<Checked[]> {
  const found = await table.getMany(names.flatMap((name) => [resourceKey(name), heartbeatKey(name)]));
  const items = new Map(found.map((item) => [item.pk, item]));
  return names.flatMap((name) => {
    const [resourceItem, heartbeatItem] = [items.get(resourceKey(name).pk), items.get(heartbeatKey(name).pk)];
    const resource = living(resourceItem && resourceIn(resourceItem).value);
    if (!resource) return [];
    const heartbeat = heartbeatItem && fromItem<Heartbeat>(heartbeatItem).value;
    return [{ resource, heartbeat: heartbeat?.uid === resource.uid ? heartbeat : undefined }];
  });
}
