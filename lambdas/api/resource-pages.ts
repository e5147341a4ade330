import { LIMITS } from '../../model/contract/limits.ts';
import type { Page, Phase, ResourceView } from '../../model/contract/views.ts';
import { RESOURCE_NAME } from '../../model/spec/fields.ts';
import type { Access } from '../engine/admission/access.ts';
import type { Services } from '../engine/services.ts';
import { type Summary, summaries } from '../store/fleet.ts';
import { readChecked } from '../store/resources.ts';
import { readSurroundings, viewOf } from './resource-views.ts';

export interface ListQuery {
  limit: number;
  next?: string;
  kind?: string;
  account?: string;
  phase?: Phase;
  workspace?: string;
  names?: string;
}

const namesAfter = (list: string, after = ''): string[] =>
  [...new Set(list.split(',').map((name) => name.trim()))]
    .filter((name) => RESOURCE_NAME.test(name) && name > after)
    .sort();

export async function readPage(
  services: Services,
  access: Access,
  { limit, next, names: given, ...filter }: ListQuery,
): Promise<Page<ResourceView>> {
  const wanted = Object.entries(filter).filter(([, value]) => value !== undefined);
  const fits = (summary: Pick<Summary, keyof typeof filter>): boolean =>
    summary.phase !== undefined && wanted.every(([key, value]) => summary[key as keyof typeof filter] === value);
  async function* candidates(): AsyncGenerator<string> {
    if (given !== undefined) return yield* namesAfter(given, next);
    const isFiltered = wanted.length > 0 || !access.isUnlimited;
    for await (const summary of summaries(services, { after: next, limit: isFiltered ? undefined : limit + 1 }))
      if (fits(summary)) yield summary.name;
  }
  const names: string[] = [];
  let more = false;
  for await (const name of candidates()) {
    if (!access.has('resources', name)) continue;
    more = names.length === limit;
    if (more) break;
    names.push(name);
  }

  const found = await readChecked(services, names);
  const around = await readSurroundings(services, found);
  const items: ResourceView[] = [];
  let bytes = 0;
  for (const checked of found) {
    const view = await viewOf(services, checked, around);
    bytes += Buffer.byteLength(JSON.stringify(view));
    if (bytes > LIMITS.replyBytes && items.length > 0) return { items, next: items.at(-1)?.name ?? null };
    // The index may be a moment behind the item.
    if (fits({ ...view, phase: view.status.phase })) items.push(view);
  }
  return { items, next: more ? (names.at(-1) ?? null) : null };
}
