import type { HoldView } from '../../model/contract/views.ts';
import { digest } from '../../model/spec/digest.ts';
import { everyEntry, fromItem, type Key, readPartition, type Store, toItem } from './table.ts';

export type HoldScope = Pick<HoldView, 'scope' | 'name'>;

const HOLDS = 'holds';

/** Oldest first. */
export async function readHolds(store: Store): Promise<HoldView[]> {
  const holds = await readPartition<HoldView>(store, HOLDS);
  return holds.sort((one, other) => Date.parse(one.since) - Date.parse(other.since));
}

/** Holds stand side by side. Only the same caller's, for the same reason, takes the place of another. */
function keyOf({ scope, name = '', held_by, reason }: HoldView): Key {
  return { pk: HOLDS, sk: `${scope}#${name}#${digest([held_by, reason])}` };
}

export async function writeHold(store: Store, hold: HoldView): Promise<void> {
  await store.table.put(toItem(store, keyOf(hold), hold), 'anything');
}

/** False if there was none. */
export async function deleteHolds({ table }: Store, chosen: (hold: HoldView) => boolean): Promise<boolean> {
  let deleted = false;
  for await (const item of everyEntry((after) => table.query(HOLDS, { after }))) {
    if (chosen(fromItem<HoldView>(item).value)) deleted = await table.delete({ pk: HOLDS, sk: item.sk }, 'anything');
  }
  return deleted;
}

export async function moveHolds(store: Store, from: string, to: string): Promise<void> {
  const moving = (await readHolds(store)).filter(({ scope, name }) => scope === 'resource' && name === from);
  for (const hold of moving) {
    await writeHold(store, { ...hold, name: to });
    await store.table.delete(keyOf(hold), 'anything');
  }
}
