import { unlessAbsent } from '../../client/errors.ts';
import type { HistoryEntryView, OperationView, Page, ResourceView } from '../../client/index.ts';
import { api } from '../api.ts';
import { PAUSES } from '../live.ts';

export interface Recent<Item> {
  items: Item[];
  more: boolean;
}

export interface Dossier {
  /** Undefined once it is deleted; its history outlives it. */
  resource?: ResourceView;
  operations: Recent<OperationView>;
  entries: Recent<HistoryEntryView>;
}

export const HISTORY_PAGE = 10;

async function readRecent<Item>(count: number, list: (next?: string) => Promise<Page<Item>>): Promise<Recent<Item>> {
  const items: Item[] = [];
  let next: string | undefined;
  do {
    const page = await unlessAbsent(list(next));
    items.push(...(page?.items ?? []));
    next = page?.next ?? undefined;
  } while (next && items.length < count);
  return { items, more: next !== undefined };
}

export const pauseFor = (resource: ResourceView | undefined): number =>
  resource?.status.activity && !resource.status.activity.held ? PAUSES.atWork : PAUSES.usual;

/** The history is read again only if the resource shows that something has happened, since most rounds find nothing. */
export async function readDossier(name: string, count: number, before: Dossier | undefined): Promise<Dossier> {
  const resource = await unlessAbsent(api.getResource(name));
  if (before && JSON.stringify(before.resource) === JSON.stringify(resource)) return before;
  const [operations, entries] = await Promise.all([
    readRecent(count, (next) => api.listOperations(name, { limit: HISTORY_PAGE, next })),
    readRecent(count, (next) => api.listResourceHistory(name, { limit: HISTORY_PAGE, next })),
  ]);
  return { resource, operations, entries };
}
