/** Spend by the day, for a chart. */
import type { CostReportView } from '../../../model/contract/cost.ts';
import { isPriced, type PriceOf, toCents } from '../../../model/cost/usage.ts';
import { DAY_MS, type LedgerPage } from '../../store/ledger.ts';

type Series = NonNullable<CostReportView['daily']>[number];

export interface Spender {
  key: string | null;
  pages: LedgerPage[];
  priceOf: PriceOf;
}

export interface Period {
  since: number;
  until: number;
  /** Where time is sped up, so are the hours that are billed. */
  speed: number;
}

/** More could not be told apart in a chart, and one for each resource would not fit a reply. */
const MOST_SERIES = 7;

/** `items` are the report's, dearest first. The first of each currency get a series each, and the rest share one. */
export function dailyOf(
  items: CostReportView['items'],
  spenders: Spender[],
  { since, until, speed }: Period,
): Series[] {
  const days = Math.floor((until - since) / DAY_MS) + 1;
  const zeros = (): number[] => Array.from({ length: days }, () => 0);
  const byCurrency = new Map<string, Series[]>();
  for (const { key, currency } of items) {
    if (currency === null) continue;
    const series = byCurrency.get(currency) ?? [];
    byCurrency.set(currency, series);
    const subject = series.length < MOST_SERIES ? { key } : { key: null, others: true as const };
    if (series.length <= MOST_SERIES) series.push({ ...subject, currency, spent: zeros(), saved: zeros() });
  }

  for (const { key, pages, priceOf } of spenders) {
    for (const page of pages) {
      for (const [articleKey, article] of Object.entries(page.articles)) {
        const price = priceOf(article);
        if (!isPriced(price)) continue;
        const series = byCurrency.get(price.currency)?.find((each) => each.others || each.key === key);
        for (const [date, { ran, saved }] of Object.entries(page.days)) {
          const day = (Date.parse(date) - since) / DAY_MS;
          if (!series || day < 0 || day >= days) continue;
          series.spent[day] = (series.spent[day] ?? 0) + (ran[articleKey] ?? 0) * price.hourly * speed;
          series.saved[day] = (series.saved[day] ?? 0) + (saved[articleKey] ?? 0) * price.hourly * speed;
        }
      }
    }
  }
  return [...byCurrency.values()]
    .flat()
    .map((series) => ({ ...series, spent: series.spent.map(toCents), saved: series.saved.map(toCents) }));
}
