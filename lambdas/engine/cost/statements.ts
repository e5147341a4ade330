/** Gathers, for each resource that ran in a period, what the ledger and its record say. */
import pMap from 'p-map';
import { loadKind } from '../../../clouds/registry.ts';
import { scaled, summed, type Usage } from '../../../model/cost/usage.ts';
import { claimIdOf, holderOf } from '../../store/claims.ts';
import { summaries } from '../../store/fleet.ts';
import { blankPage, dateOf, enter, type LedgerPage, readLedger } from '../../store/ledger.ts';
import type { Labels } from '../../store/records/meter.ts';
import { isRemoved, type Resource } from '../../store/records/resource.ts';
import { resourceIn, resourceKey } from '../../store/resources.ts';
import type { Access } from '../admission/access.ts';
import type { Services } from '../services.ts';
import { labelsOf, readingOf } from './meter.ts';
import { keptAfterDelete, type Waste, wasteOf } from './waste.ts';

export interface Statement {
  labels: Labels;
  /** In hours. */
  ran: Usage;
  saved: Usage;
  running: Usage;
  waste: Waste[];
  pages: LedgerPage[];
}

const RECORDS_AT_ONCE = 100;
const BATCHES_AT_ONCE = 8;

function hoursOn({ days, articles }: LedgerPage, column: 'ran' | 'saved', since: number): Usage {
  const first = dateOf(since);
  return Object.entries(days).flatMap(([date, day]) =>
    Object.entries(date >= first ? day[column] : {}).flatMap(([key, count]) => {
      const article = articles[key];
      return article ? [{ article, count }] : [];
    }),
  );
}

/** `visit` sees one batch at a time, so that the fleet's records are never all in memory. */
async function eachRecord(
  services: Services,
  access: Access,
  visit: (resource: Resource) => Promise<void>,
): Promise<void> {
  const batches: string[][] = [];
  for await (const { name } of summaries(services)) {
    if (!access.has('resources', name)) continue;
    const open = batches.at(-1);
    if (open && open.length < RECORDS_AT_ONCE) open.push(name);
    else batches.push([name]);
  }
  const readBatch = async (names: string[]): Promise<void> => {
    for (const item of await services.table.getMany(names.map(resourceKey))) await visit(resourceIn(item).value);
  };
  await pMap(batches, readBatch, { concurrency: BATCHES_AT_ONCE });
}

/** An object that was kept and has been imported since is, or was, another resource's. */
async function keptWaste(
  services: Services,
  { kept, labels }: LedgerPage,
  since: number,
  ledger: LedgerPage[],
): Promise<Waste[]> {
  if (!kept || kept.at < since || kept.running.length === 0) return [];
  if (ledger.some(({ object, until }) => object === kept.ids[0] && until > kept.at)) return [];
  const { cloud } = await loadKind(labels.kind);
  return (await holderOf(services, claimIdOf(cloud.name, kept.ids[0] ?? ''))) ? [] : [keptAfterDelete(kept)];
}

export async function statementsOf(
  services: Services,
  access: Access,
  since: number,
  until: number,
): Promise<Statement[]> {
  // The records first: a reading that is filed meanwhile is then met twice, and counted once.
  const live = new Map<string, Pick<Statement, 'labels' | 'running' | 'waste'>>();
  const unfiled: NonNullable<Resource['outbox']['readings']> = [];
  await eachRecord(services, access, async (resource) => {
    // Both ends of a rename that is under way hold the same.
    if (live.has(resource.uid)) return;
    const open = readingOf(resource, until);
    unfiled.push(...(resource.outbox.readings ?? []), ...(open ? [open] : []));
    if (isRemoved(resource)) return;
    const waste = wasteOf(services, await loadKind(resource.manifest.kind), resource);
    live.set(resource.uid, { labels: labelsOf(resource), running: open?.running ?? [], waste });
  });

  const pages = new Map<string, LedgerPage[]>();
  const ledger = await readLedger(services, since, until);
  for (const page of ledger) pages.set(page.labels.uid, [...(pages.get(page.labels.uid) ?? []), page]);
  for (const reading of unfiled) {
    const own = pages.get(reading.labels.uid) ?? [];
    const page = { ...blankPage(reading.labels), until: Math.max(since, ...own.map((each) => each.until)) };
    enter(page, undefined, reading);
    pages.set(reading.labels.uid, [...own, { ...page, kept: reading.kept }]);
  }

  const statements = [...pages].map(async ([uid, own]): Promise<Statement[]> => {
    const last = own.at(-1);
    if (!last) return [];
    const { labels = last.labels, running = [], waste } = live.get(uid) ?? {};
    if (!access.has('resources', labels.name)) return [];
    // Where time is sped up, so are the hours that are billed.
    const hoursOf = (column: 'ran' | 'saved'): Usage =>
      scaled(summed(own.flatMap((page) => hoursOn(page, column, since))), services.speed);
    const found = waste ?? (await keptWaste(services, last, since, ledger));
    return [{ labels, ran: hoursOf('ran'), saved: hoursOf('saved'), running, waste: found, pages: own }];
  });
  return (await Promise.all(statements))
    .flat()
    .filter(({ ran, saved, running, waste }) => [ran, saved, running, waste].some((each) => each.length > 0));
}
