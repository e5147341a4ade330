/** Who asked for what. Nothing here is ever removed. */
import type { HistoryEntryView } from '../../model/contract/history.ts';
import type { Page } from '../../model/contract/views.ts';
import { readResource } from './resources.ts';
import { type Store, toItem } from './table.ts';
import { pageOf, stretchesOf, type Window } from './timeline.ts';

const WHOLE_FLEET = 'entries';
const partitionOf = (name: string): string => `entries#${name}`;

export async function fileEntry(store: Store, entry: HistoryEntryView): Promise<void> {
  const names = [entry.resource, entry.renamed_from].filter((name) => name !== undefined);
  const partitions = [WHOLE_FLEET, ...names.map(partitionOf)];
  await Promise.all(partitions.map((pk) => store.table.put(toItem(store, { pk, sk: entry.id }, entry), 'anything')));
}

export function listFleetHistory(store: Store, window: Window): Promise<Page<HistoryEntryView>> {
  return pageOf(store, [{ pk: WHOLE_FLEET }], window);
}

export async function listHistory(store: Store, name: string, window: Window): Promise<Page<HistoryEntryView>> {
  const [stored, stretches] = await Promise.all([readResource(store, name), stretchesOf(store, partitionOf, name)]);
  return pageOf(store, stretches, window, stored?.value.outbox.entries);
}
