import type { Manifest } from '../../model/manifest/envelope.ts';
import { isRemoved, type Resource } from './records/resource.ts';
import { hasUndelivered } from './resources.ts';
import { type Key, read, type Store, toItem } from './table.ts';

/** A manifest that is no longer on its resource. */
export interface PastGeneration {
  manifest: Manifest;
  replacedAt: number;
}

/** By uid, so that a rename moves nothing. */
const keyOf = (uid: string, generation: number): Key => ({ pk: `generations#${uid}`, sk: String(generation) });

export async function keepGeneration(
  store: Store,
  { uid, generation, manifest }: Resource,
  now: number,
): Promise<void> {
  const past: PastGeneration = { manifest, replacedAt: now };
  await store.table.put(toItem(store, keyOf(uid, generation), past), 'anything');
}

/** Called before `next` is stored, so that no crash loses a manifest. A tombstone's is kept when its outbox is emptied. */
export async function keepIfReplaced(
  store: Store,
  old: Resource | undefined,
  next: Resource,
  now: number,
): Promise<void> {
  if (!old || (isRemoved(old) && !hasUndelivered(old))) return;
  if (old.uid !== next.uid || old.generation !== next.generation) await keepGeneration(store, old, now);
}

export async function readPastGeneration(
  store: Store,
  uid: string,
  generation: number,
): Promise<PastGeneration | undefined> {
  return (await read<PastGeneration>(store, keyOf(uid, generation)))?.value;
}
