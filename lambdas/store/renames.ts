import { readPartition, type Store, toItem } from './table.ts';

/** Kept under both names for good, since a resource's history stays under the name that it had at the time. */
export interface Rename {
  from: string;
  to: string;
  uid: string;
  /** When the resource got the name `from`, and when it gave it up. */
  since: number;
  until: number;
}

const partitionOf = (name: string): string => `renames#${name}`;

export async function writeRename(store: Store, rename: Rename): Promise<void> {
  const sk = `${rename.uid}#${rename.until}`;
  for (const name of [rename.from, rename.to])
    await store.table.put(toItem(store, { pk: partitionOf(name), sk }, rename), 'anything');
}

export function renamesOf(store: Store, name: string): Promise<Rename[]> {
  return readPartition(store, partitionOf(name));
}

/** These renames, and those of the same resources that `leadsOn` finds from each in turn. */
async function follow(first: Rename[], leadsOn: (rename: Rename) => Promise<Rename[]>): Promise<Rename[]> {
  const found = [...first];
  for (const rename of found) found.push(...(await leadsOn(rename)).filter(({ uid }) => uid === rename.uid));
  return found;
}

/** Every rename that brought a resource to this name, directly or not. */
export async function renamesTo(store: Store, name: string): Promise<Rename[]> {
  const before = async (to: string, time: number): Promise<Rename[]> =>
    (await renamesOf(store, to)).filter((each) => each.to === to && each.until < time);
  return follow(await before(name, Infinity), ({ from, until }) => before(from, until));
}

/** Every rename after this time that took a resource away from this name, and on from there. */
export async function renamesFrom(store: Store, name: string, time = 0): Promise<Rename[]> {
  const after = async (from: string, since: number): Promise<Rename[]> =>
    (await renamesOf(store, from)).filter((each) => each.from === from && each.until > since);
  return follow(await after(name, time), ({ to, until }) => after(to, until));
}

/** What the resource that had this name at this time is called now. */
export async function presentName(store: Store, name: string, time: number): Promise<string> {
  const renames = await renamesFrom(store, name, time - 1);
  const uid = renames.find(({ from, since }) => from === name && since <= time)?.uid;
  const own = renames.filter((each) => each.uid === uid).sort((one, other) => one.until - other.until);
  return own.at(-1)?.to ?? name;
}
