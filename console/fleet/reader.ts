import type { DroverClient, FleetView, Query, ResourceView } from '../../client/index.ts';
import { inBatches } from '../../model/batches.ts';

export interface Row {
  resource: ResourceView;
  /** What the overview said of the resource when it was read. */
  mark: string;
  readAt: number;
}

export interface Fleet extends Omit<FleetView, 'items'> {
  rows: Row[];
}

/** Keeps the address of a request well inside API Gateway's limit. */
const NAMES_AT_ONCE = 50;
/** For the little that a stamp does not cover, such as the time of the last check. */
const FRESH_MILLISECONDS = 15 * 60_000;

const markOf = ({ stamp, standings }: FleetView['items'][number]): string => [stamp, ...standings].join();

/** A schedule rule that fires changes no stamp, so a row is also read again once one has fired. */
function isFresh({ resource, readAt }: Row, now: number): boolean {
  const hasFired = resource.status.transitions.some(({ at }) => Date.parse(at) > readAt && Date.parse(at) <= now);
  return now - readAt < FRESH_MILLISECONDS && !hasFired;
}

/** The server counts, searches and ranks. A resource is read only if it is new on the page, or has changed. */
export async function readFleet(api: DroverClient, query: Query<'getFleet'>, before?: Fleet): Promise<Fleet> {
  const readAt = Date.now();
  const { items, ...overview } = await api.getFleet(query);
  const marks = new Map(items.map((item) => [item.name, markOf(item)]));
  const kept = before?.rows.filter((row) => row.mark === marks.get(row.resource.name) && isFresh(row, readAt));
  const rows = new Map(kept?.map((row) => [row.resource.name, row]));
  const lacking = [...marks.keys()].filter((name) => !rows.has(name));
  for (const names of inBatches(lacking, NAMES_AT_ONCE)) {
    for await (const resource of api.resources({ names: names.join() }))
      rows.set(resource.name, { resource, mark: marks.get(resource.name) ?? '', readAt });
  }
  return { ...overview, rows: items.flatMap(({ name }) => rows.get(name) ?? []) };
}
