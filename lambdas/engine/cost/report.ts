/** What the fleet has spent and saved, at today's prices. */
import pMap from 'p-map';
import { cloudOf, loadKind } from '../../../clouds/registry.ts';
import { groupedBy } from '../../../model/batches.ts';
import { HOURS_PER_MONTH } from '../../../model/billing.ts';
import type { CostReportView } from '../../../model/contract/cost.ts';
import {
  amountsOf,
  isWhollyPriced,
  type PriceOf,
  scaled,
  toCents,
  type Usage,
  unpricedIn,
} from '../../../model/cost/usage.ts';
import { teamOf } from '../../../model/rules/callers.ts';
import { own } from '../../../model/spec/paths.ts';
import { startOfDay } from '../../store/ledger.ts';
import type { Labels } from '../../store/records/meter.ts';
import type { Access } from '../admission/access.ts';
import { iso, type Services } from '../services.ts';
import { dailyOf } from './daily.ts';
import { leftOutBy } from './estimate.ts';
import { pricesOf } from './prices.ts';
import { type Statement, statementsOf } from './statements.ts';

type Row = CostReportView['items'][number];
type Priced = Statement & { priceOf: PriceOf };

const PRICE_BUDGET_MS = 10_000;
const MARKETS_AT_ONCE = 20;

const allOf = ({ ran, saved, running, waste }: Statement): Usage => [
  ...ran,
  ...saved,
  ...running,
  ...waste.flatMap((each) => each.running),
];

async function withPrices(services: Services, statements: Statement[]): Promise<Priced[]> {
  const markets = groupedBy(statements, ({ labels: { kind, account, region } }) => `${kind} ${account} ${region}`);
  const price = async (market: [Statement, ...Statement[]]): Promise<Priced[]> => {
    const [{ labels }] = market;
    const articles = market.flatMap(allOf).map(({ article }) => article);
    const priceOf = await pricesOf(services, await loadKind(labels.kind), labels, articles, PRICE_BUDGET_MS);
    return market.map((statement) => ({ ...statement, priceOf }));
  };
  return (await pMap(markets, price, { concurrency: MARKETS_AT_ONCE })).flat();
}

function keyFor({ rules }: Services, by: string, { name, kind, account, workspace, tags }: Labels): string | null {
  const team = teamOf(rules, name);
  const keys = { resource: name, kind, account: `${cloudOf(kind)}/${account}`, workspace, team };
  return (by.startsWith('tag:') ? own(tags, by.slice('tag:'.length)) : own(keys, by)) ?? null;
}

/** One for each currency. The hours and what is unpriced go with the first. */
function rowsOf(key: string | null, statement: Priced): Row[] {
  const { ran, saved, running, priceOf } = statement;
  const usages = [ran, scaled(running, HOURS_PER_MONTH), saved];
  const columns = usages.map((usage) => amountsOf(usage, priceOf));
  const isUnpriced = usages.map((usage, column) => usage.length > 0 && columns[column]?.size === 0);
  const currencies = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  const nodeHours = ran.reduce((sum, { article, count }) => sum + (article.type === 'machine' ? count : 0), 0);
  const unpriced = unpricedIn([...ran, ...saved, ...running], priceOf).map(({ item }) => item);
  return (currencies.length > 0 ? currencies : [null]).map((currency, index) => {
    const [spent = null, monthly_rate = null, savings = null] = columns.map((amounts, column) =>
      currency === null || isUnpriced[column] ? null : (amounts.get(currency) ?? 0),
    );
    const isFirst = index === 0;
    return {
      key,
      currency,
      spent,
      monthly_rate,
      saved: savings,
      node_hours: isFirst ? nodeHours : 0,
      unpriced: isFirst ? unpriced : [],
    };
  });
}

function sumOf(rows: [Row, ...Row[]]): Row {
  const [{ key, currency }] = rows;
  const total = (column: 'spent' | 'monthly_rate' | 'saved' | 'node_hours'): number =>
    toCents(rows.reduce((sum, row) => sum + (row[column] ?? 0), 0));
  const money = (column: 'spent' | 'monthly_rate' | 'saved'): number | null =>
    rows.every((row) => row[column] === null) ? null : total(column);
  return {
    key,
    currency,
    spent: money('spent'),
    monthly_rate: money('monthly_rate'),
    saved: money('saved'),
    node_hours: total('node_hours'),
    unpriced: [...new Set(rows.flatMap(({ unpriced }) => unpriced))],
  };
}

function wasteIn({ labels, waste, priceOf }: Priced): CostReportView['waste'] {
  return waste.map(({ cause, summary, running }) => {
    const [currency = null, hourly] = [...amountsOf(running, priceOf)][0] ?? [];
    const isKnown = hourly !== undefined && isWhollyPriced(running, priceOf);
    const monthly_rate = isKnown ? toCents(hourly * HOURS_PER_MONTH) : null;
    return { resource: labels.name, cause, summary, currency, monthly_rate };
  });
}

const dearestFirst = (one: Row, other: Row): number =>
  (one.currency ?? '~').localeCompare(other.currency ?? '~') ||
  (other.spent ?? 0) - (one.spent ?? 0) ||
  (one.key ?? '').localeCompare(other.key ?? '');

export async function costReport(
  services: Services,
  access: Access,
  from: number,
  { by, daily }: { by: string; daily: boolean },
): Promise<CostReportView> {
  const [since, until] = [startOfDay(from), services.now()];
  const statements = await withPrices(services, await statementsOf(services, access, since, until));
  const spenders = statements.map((statement) => ({ ...statement, key: keyFor(services, by, statement.labels) }));
  const rows = spenders.flatMap((spender) => rowsOf(spender.key, spender));
  const totals = groupedBy(rows, ({ currency }) => currency)
    .map(sumOf)
    .sort(dearestFirst);
  const kinds = await Promise.all([...new Set(statements.map(({ labels }) => labels.kind))].map(loadKind));
  const unpriced = statements.flatMap((statement) => unpricedIn(allOf(statement), statement.priceOf));
  const items = groupedBy(rows, ({ key, currency }) => JSON.stringify([key, currency]))
    .map(sumOf)
    .sort(dearestFirst);
  return {
    since: iso(since),
    until: iso(until),
    by,
    items,
    totals: totals.flatMap(({ currency, spent, monthly_rate, saved }) =>
      currency === null ? [] : [{ currency, spent, monthly_rate, saved }],
    ),
    daily: daily ? dailyOf(items, spenders, { since, until, speed: services.speed }) : undefined,
    waste: statements.flatMap(wasteIn),
    estimate: true,
    unpriced: [...new Map(unpriced.map((each) => [each.item, each])).values()],
    excludes: leftOutBy(kinds),
  };
}
