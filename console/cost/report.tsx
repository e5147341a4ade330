import type { JSX } from 'preact';
import type { CostReportView } from '../../client/index.ts';
import { figure, money } from '../../model/display/money.ts';
import { Caveats } from '../plan/cost.tsx';
import { resourcePath } from '../routing.ts';
import { Card } from '../ui/page.tsx';
import { capitalised, kindTitle } from '../words.ts';
import { Chart, type Series } from './chart.tsx';
import { Figures } from './figures.tsx';

type Total = CostReportView['totals'][number];

const MOST_ROWS = 100;
const COLOURS = 8;

const amountOf = (amount: number | null): string => (amount === null ? 'unpriced' : figure(amount));

function keyTitle(by: string, key: string | null): string {
  if (key === null) return `No ${by.replace(/^tag:(.*)/, '$1 tag')}`;
  return by === 'kind' ? kindTitle(key) : key;
}

function Totals({ total: { currency, spent, monthly_rate, saved } }: { total: Total }): JSX.Element {
  const amounts = { Spent: spent, 'A month of what runs now': monthly_rate, 'Saved by sleep and schedules': saved };
  return (
    <div class="tiles totals">
      {Object.entries(amounts).map(([title, amount]) => (
        <p key={title} class="tile">
          <strong>{amount === null ? 'unpriced' : money(amount, currency)}</strong> <span class="muted">{title}</span>
        </p>
      ))}
    </div>
  );
}

/** Currencies are never added together, so each has its own charts. */
function InCurrency({
  report: { by, since, daily = [] },
  total,
}: {
  report: CostReportView;
  total: Total;
}): JSX.Element {
  const own = daily.filter(({ currency }) => currency === total.currency);
  // A team has one colour in every currency, as long as there are colours enough.
  const keys = [...new Set(daily.map(({ key, others }) => others ?? key))];
  const seriesOf = (column: 'spent' | 'saved'): Series[] =>
    own
      .map((each, index) => ({
        title: each.others ? 'All others' : keyTitle(by, each.key),
        colour: keys.length <= COLOURS ? keys.indexOf(each.others ?? each.key) : index,
        amounts: each[column],
      }))
      .filter(({ amounts }) => amounts.some((amount) => amount !== 0));
  const [spent, saved] = [seriesOf('spent'), seriesOf('saved')];
  return (
    <>
      <Totals total={total} />
      <div class="charts">
        {spent.length > 0 && <Chart title={`Spent each day, in ${total.currency}`} since={since} series={spent} />}
        {saved.length > 0 && <Chart title={`Saved each day, in ${total.currency}`} since={since} series={saved} />}
      </div>
    </>
  );
}

function Waste({ waste }: Pick<CostReportView, 'waste'>): JSX.Element | null {
  if (waste.length === 0) return null;
  return (
    <Card title="Waste">
      <ul class="rows">
        {waste.map(({ resource, cause, summary, currency, monthly_rate }) => (
          <li key={`${resource} ${cause}`}>
            <div>
              <a href={resourcePath(resource)}>{resource}</a>
              <small>{summary}</small>
            </div>
            <span class="figure">
              {monthly_rate === null ? 'unpriced' : `${money(monthly_rate, currency)} a month`}
            </span>
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Report({ report }: { report: CostReportView }): JSX.Element {
  const { by, items, totals, waste } = report;
  if (items.length === 0) return <p class="muted">Nothing has run since {report.since.slice(0, 10)}.</p>;
  const grouping = by.replace(':', ' ');
  const rows = items
    .slice(0, MOST_ROWS)
    .map(({ key, currency, spent, monthly_rate, saved, node_hours, unpriced }) => [
      keyTitle(by, key) + (currency && unpriced.length > 0 ? ' (partly unpriced)' : ''),
      currency ?? '',
      ...[spent, monthly_rate, saved, node_hours].map(amountOf),
    ]);
  return (
    <>
      {totals.map((total) => (
        <InCurrency key={total.currency} report={report} total={total} />
      ))}
      <Waste waste={waste} />
      <Card title={`By ${grouping}`}>
        <Figures
          label={`Spending by ${grouping}`}
          headings={[capitalised(grouping), 'Currency', 'Spent', 'A month now', 'Saved', 'Node-hours']}
          rows={rows}
        />
        {items.length > MOST_ROWS && (
          <small>
            These are {MOST_ROWS} of {items.length}. <code>drover cost</code> lists them all.
          </small>
        )}
        <Caveats {...report} />
      </Card>
    </>
  );
}
