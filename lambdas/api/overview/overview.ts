/** Counts, searches and ranks the fleet from the index alone, so that an open console reads no resource. */

import { cloudOf, titleOf } from '../../../clouds/registry.ts';
import { inBatches } from '../../../model/batches.ts';
import { FACETS, type Facet, type FleetView, STANDINGS, type Standing } from '../../../model/contract/fleet.ts';
import { LIMITS } from '../../../model/contract/limits.ts';
import { tagsOf } from '../../../model/display/labels.ts';
import { teamOf } from '../../../model/rules/callers.ts';
import type { Access } from '../../engine/admission/access.ts';
import { holdCovers } from '../../engine/admission/holds.ts';
import { listHolds } from '../../engine/requests/holds.ts';
import type { Services } from '../../engine/services.ts';
import { type Summary, summaries, summaryOf } from '../../store/fleet.ts';
import { listingOf } from '../../store/listing.ts';
import { readChecked } from '../../store/resources.ts';
import { searchFor } from './search.ts';
import { standingsOf, urgencyOf } from './standings.ts';

export type FleetQuery = Partial<Record<Facet, string>> & { q?: string; standing?: Standing; limit: number };

/** The record stands in for a summary that an earlier release wrote, or that lacks the tags to be searched. */
async function* listed(services: Services, access: Access, needsTags: boolean): AsyncGenerator<Summary> {
  const lacking: string[] = [];
  for await (const summary of summaries(services)) {
    const { name, phase, listing } = summary;
    if (!phase || !access.has('resources', name)) continue;
    if (listing && (listing.tags || !needsTags)) yield summary;
    else lacking.push(name);
  }
  for (const names of inBatches(lacking, LIMITS.pageSize)) {
    for (const { resource } of await readChecked(services, names))
      yield { ...summaryOf(resource), listing: { ...listingOf(resource), tags: tagsOf(resource.manifest.spec) } };
  }
}

function facetsOf({ rules }: Services, summary: Summary): Record<Facet, string | undefined> {
  const { name, kind, account, workspace, listing } = summary;
  return { cloud: cloudOf(kind), kind, region: listing?.region, account, workspace, team: teamOf(rules, name) };
}

const byKey = <Key extends string, Value>(keys: readonly Key[], value: (key: Key) => Value): Record<Key, Value> =>
  Object.fromEntries(keys.map((key) => [key, value(key)])) as Record<Key, Value>;

type Ranked = FleetView['items'][number] & { urgency: number };

const mostUrgent = (items: Ranked[], count: number): Ranked[] =>
  items.sort((one, other) => one.urgency - other.urgency || (one.name < other.name ? -1 : 1)).slice(0, count);

export async function readOverview(services: Services, access: Access, query: FleetQuery): Promise<FleetView> {
  const holds = await listHolds(services, access);
  const isFound = searchFor(query.q ?? '');
  const values = byKey(FACETS, () => new Set<string>());
  const counts = byKey(STANDINGS, () => 0);
  let ranked: Ranked[] = [];
  let [total, nodes, matching] = [0, 0, 0];

  for await (const summary of listed(services, access, Boolean(query.q))) {
    const { name, kind, phase, listing } = summary;
    const facets = facetsOf(services, summary);
    total += 1;
    nodes += listing?.nodes ?? 0;
    for (const facet of FACETS) if (facets[facet]) values[facet].add(facets[facet]);

    const texts = [name, titleOf(kind), phase, listing?.id, listing?.trouble, ...Object.values(facets)];
    const fitsFacets = FACETS.every((facet) => query[facet] === undefined || query[facet] === facets[facet]);
    if (!fitsFacets || !isFound({ texts, tags: listing?.tags ?? [] })) continue;
    const standings = standingsOf(
      summary,
      holds.some((hold) => holdCovers(hold, summary)),
    );
    for (const standing of standings) counts[standing] += 1;
    if (query.standing && !standings.includes(query.standing)) continue;
    matching += 1;
    ranked.push({ name, standings, stamp: listing?.stamp ?? '', urgency: urgencyOf(standings) });
    // A large fleet is never in memory whole.
    if (ranked.length > 2 * query.limit) ranked = mostUrgent(ranked, query.limit);
  }

  return {
    total,
    nodes,
    facets: byKey(FACETS, (facet) => [...values[facet]].sort()),
    counts,
    matching,
    items: mostUrgent(ranked, query.limit).map(({ urgency: _, ...item }) => item),
    holds,
  };
}
