/** What each resource ran, by the day. It has an item for each month, which outlives it. */
import type { Article } from '../../model/billing.ts';
import { keyOf, type Usage } from '../../model/cost/usage.ts';
import type { Kept, Labels, Reading } from './records/meter.ts';
import { read, readPartition, type Store, toItem } from './table.ts';

export const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;

/** Hours by the key of their article. */
type Hours = Record<string, number>;

export interface LedgerPage {
  labels: Labels;
  /** Time up to here is entered, so a reading that is delivered twice counts once. */
  until: number;
  articles: Record<string, Article>;
  /** By the date in UTC. */
  days: Record<string, { ran: Hours; saved: Hours }>;
  /** The first that the resource had in this month, as an imported one is. */
  object?: string;
  kept?: Kept;
}

export const dateOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
export const startOfDay = (time: number): number => Math.floor(time / DAY_MS) * DAY_MS;
const partitionOf = (month: string): string => `ledger#${month}`;

function daysBetween(since: number, until: number): number[] {
  const first = startOfDay(since);
  return Array.from({ length: Math.floor((until - first) / DAY_MS) + 1 }, (_, index) => first + index * DAY_MS);
}

const monthOf = (time: number): string => dateOf(time).slice(0, 7);
const monthsBetween = (since: number, until: number): string[] => [...new Set(daysBetween(since, until).map(monthOf))];

/** Adds the part of a reading that falls in this month and is not on its page yet. */
export function enter(page: LedgerPage, month: string | undefined, reading: Reading): void {
  const since = Math.max(reading.since, page.until);
  const add = (hours: Hours, usage: Usage, milliseconds: number): void => {
    for (const { article, count } of usage) {
      const key = keyOf(article);
      page.articles[key] = article;
      hours[key] = (hours[key] ?? 0) + (count * milliseconds) / HOUR_MS;
    }
  };
  for (const day of daysBetween(since, Math.max(since, reading.until))) {
    const milliseconds = Math.min(reading.until, day + DAY_MS) - Math.max(since, day);
    if (milliseconds <= 0 || (month !== undefined && monthOf(day) !== month)) continue;
    page.days[dateOf(day)] ??= { ran: {}, saved: {} };
    const { ran = {}, saved = {} } = page.days[dateOf(day)] ?? {};
    add(ran, reading.running, milliseconds);
    add(saved, reading.saved, milliseconds);
  }
  page.object ??= reading.object;
  if (reading.until < page.until) return;
  page.until = reading.until;
  page.labels = reading.labels;
  if (month === monthOf(reading.until)) page.kept = reading.kept ?? page.kept;
}

export const blankPage = (labels: Labels): LedgerPage => ({ labels, until: 0, articles: {}, days: {} });

/** The readings are one resource's, oldest first. */
async function fileMonth(store: Store, month: string, readings: [Reading, ...Reading[]]): Promise<void> {
  const [{ labels }] = readings;
  const key = { pk: partitionOf(month), sk: labels.uid };
  for (;;) {
    const stored = await read<LedgerPage>(store, key);
    const page = stored?.value ?? blankPage(labels);
    for (const reading of readings) enter(page, month, reading);
    if (await store.table.put(toItem(store, key, page), stored ? { rev: stored.rev } : 'absent')) return;
  }
}

/** May be repeated. */
export async function fileReadings(store: Store, readings: Reading[]): Promise<void> {
  const pages = new Map<string, { month: string; its: [Reading, ...Reading[]] }>();
  for (const reading of readings) {
    for (const month of monthsBetween(reading.since, reading.until)) {
      const id = `${month} ${reading.labels.uid}`;
      pages.set(id, { month, its: [...(pages.get(id)?.its ?? []), reading] as [Reading, ...Reading[]] });
    }
  }
  for (const { month, its } of pages.values()) await fileMonth(store, month, its);
}

/** Oldest month first. */
export async function readLedger(store: Store, since: number, until: number): Promise<LedgerPage[]> {
  const months = monthsBetween(since, until).map((month) => readPartition<LedgerPage>(store, partitionOf(month)));
  return (await Promise.all(months)).flat();
}
