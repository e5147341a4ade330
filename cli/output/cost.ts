/** What the fleet has spent, as a table. */
import type { CostReportView } from '../../client/index.ts';
import { figure, money } from '../../model/display/money.ts';
import { columns, table } from './table.ts';
import { bold, dim, type Line, section, yellow } from './text.ts';

type Spending = CostReportView['totals'][number];

const amountsOf = ({ currency, spent, monthly_rate, saved }: Spending): string[] => [
  currency ?? '',
  ...[spent, monthly_rate, saved].map((amount) => (amount === null ? 'unpriced' : figure(amount))),
];

/** Figures line up at the right, so that their decimal points do. */
function alignedRight(rows: string[][], from: number, to: number): string[][] {
  const widest = (column: number): number => rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0);
  const widths = (rows[0] ?? []).map((_, column) => (column >= from && column <= to ? widest(column) : 0));
  return rows.map((row) => row.map((cell, column) => cell.padStart(widths[column] ?? 0)));
}

function spendingTable({ by, items, totals }: CostReportView): Line[] {
  const [headings = [], ...rows] = alignedRight(
    [
      [by.replace(/^\w+/, (word) => word.toUpperCase()), 'CURRENCY', 'SPENT', 'PER MONTH NOW', 'SAVED', 'NODE-HOURS'],
      ...items.map((item) => [
        item.key ?? '(none)',
        ...amountsOf(item),
        figure(item.node_hours),
        item.currency !== null && item.unpriced.length > 0 ? 'partly unpriced' : '',
      ]),
      ...totals.map((total) => ['Total', ...amountsOf(total)]),
    ],
    2,
    5,
  );
  return table(
    headings,
    rows.map((row, index) => (index < items.length ? row : row.map(bold))),
  );
}

export function exclusionLines(excludes: string[]): Line[] {
  return excludes.length > 0 ? [dim(`Estimates leave out: ${[...new Set(excludes)].join('; ')}.`)] : [];
}

export function reportLines(report: CostReportView): Line[] {
  const { since, items, waste, unpriced, excludes } = report;
  const day = since.slice(0, 10);
  if (items.length === 0) return [`Nothing has run since ${day}.`];
  const wasted = waste.map(({ resource, summary, currency, monthly_rate }) => [
    resource,
    yellow(monthly_rate === null ? 'unpriced' : `${money(monthly_rate, currency)} a month`),
    summary,
  ]);
  return [
    bold(`Estimated cost since ${day} (UTC), at today's prices`),
    ...spendingTable(report),
    ...section('Waste', columns(wasted)),
    ...section('Unpriced, and not counted', columns(unpriced.map(({ item, reason }) => [item, dim(reason)]))),
    '',
    ...exclusionLines(excludes),
  ];
}
