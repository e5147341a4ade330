/** Operations and history entries are filed by time, under the name that their resource had then. */
import type { Page } from '../../model/contract/views.ts';
import { renamesTo } from './renames.ts';
import { everyEntry, fromItem, type Store } from './table.ts';

export interface Window {
  limit: number;
  /** The id of the last entry of the page before. */
  after?: string;
  since?: number;
}

/** A partition, and the part of it that counts. */
export interface Stretch {
  pk: string;
  since?: number;
  until?: number;
}

/** The start of an id, by which ids sort by time. */
export const stampOf = (time: number): string => time.toString(36).padStart(9, '0');

export const idAt = (store: Store, time: number): string => `${stampOf(time)}-${store.hex(8)}`;

/** The whole partition of this name, and what its resources left under their former names. */
export async function stretchesOf(
  store: Store,
  partitionOf: (name: string) => string,
  name: string,
): Promise<Stretch[]> {
  const former = (await renamesTo(store, name)).map(({ from, since, until }) => ({
    pk: partitionOf(from),
    since,
    until,
  }));
  return [{ pk: partitionOf(name) }, ...former];
}

async function newestIn<Entry>(
  { table }: Store,
  stretch: Stretch,
  { limit, after, since = 0 }: Window,
): Promise<Entry[]> {
  const oldest = stampOf(Math.max(0, since, stretch.since ?? 0));
  const [start] = [after, stretch.until && stampOf(stretch.until + 1)].filter((id) => typeof id === 'string').sort();
  const entries: Entry[] = [];
  const range = { limit, descending: true };
  for await (const item of everyEntry((last) => table.query(stretch.pk, { ...range, after: last ?? start }))) {
    if (item.sk < oldest || entries.push(fromItem<Entry>(item).value) === limit) break;
  }
  return entries;
}

/** Newest first. `undelivered` are those that may not have been filed yet. */
export async function pageOf<Entry extends { id: string }>(
  store: Store,
  stretches: Stretch[],
  window: Window,
  undelivered: Entry[] = [],
): Promise<Page<Entry>> {
  const { limit, after, since = 0 } = window;
  const recent = undelivered.filter(
    ({ id }) => (after === undefined || id < after) && id >= stampOf(Math.max(0, since)),
  );
  const filed = await Promise.all(
    stretches.map((each) => newestIn<Entry>(store, each, { ...window, limit: limit + 1 })),
  );
  const all = [...new Map([...recent, ...filed.flat()].map((entry) => [entry.id, entry])).values()];
  const items = all.sort((one, other) => (one.id < other.id ? 1 : -1)).slice(0, limit);
  return { items, next: all.length > limit ? (items.at(-1)?.id ?? null) : null };
}
