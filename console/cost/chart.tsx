import type { JSX } from 'preact';
import { figure } from '../../model/display/money.ts';
import { Card } from '../ui/page.tsx';
import { Figures } from './figures.tsx';

export interface Series {
  title: string;
  colour: number;
  /** One for each day. */
  amounts: number[];
}

interface ChartProps {
  title: string;
  since: string;
  series: Series[];
}

const DAY_MILLISECONDS = 86_400_000;
const DATE = new Intl.DateTimeFormat(undefined, { day: 'numeric', month: 'short', timeZone: 'UTC' });
const SCALE = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);

/** The next round number, whose half is round too. */
function ceilingOf(amount: number): number {
  const unit = 10 ** Math.floor(Math.log10(amount));
  return unit * ([1, 1.2, 1.6, 2, 3, 4, 6, 8].find((step) => step * unit >= amount) ?? 10);
}

/** Stacked bars by the day. The figures are in a table below, for whoever cannot tell the colours apart. */
export function Chart({ title, since, series }: ChartProps): JSX.Element {
  const days = (series[0]?.amounts ?? []).map((_, day) => ({
    date: DATE.format(Date.parse(since) + day * DAY_MILLISECONDS),
    start: day * DAY_MILLISECONDS,
    amounts: series.map(({ amounts }) => amounts[day] ?? 0),
  }));
  const highest = Math.max(0, ...days.map(({ amounts }) => sum(amounts.filter((amount) => amount > 0))));
  const top = highest > 0 ? ceilingOf(highest) : 1;
  const legend = (
    <span class="legend muted">
      {series.map((each) => (
        <span key={each.title}>
          <i class={`series-${each.colour}`} /> {each.title}
        </span>
      ))}
    </span>
  );
  return (
    <Card title={title} aside={legend}>
      <div class="chart" role="img" aria-label={`${title}. The figures are in the table below.`}>
        <div class="scale">
          {[top, top / 2, 0].map((mark) => (
            <span key={mark}>{SCALE.format(mark)}</span>
          ))}
        </div>
        <div class="bars">
          {days.map(({ date, start, amounts }) => (
            <div key={start} title={`${date}: ${figure(sum(amounts))}`}>
              {amounts.map(
                (amount, index) =>
                  amount > 0 && (
                    <span
                      key={series[index]?.title}
                      class={`series-${series[index]?.colour}`}
                      style={{ height: `${(100 * amount) / top}%` }}
                    />
                  ),
              )}
            </div>
          ))}
        </div>
        <div class="dates">
          <span>{days[0]?.date}</span>
          <span>{days.length > 4 && days[Math.floor(days.length / 2)]?.date}</span>
          <span>{days.at(-1)?.date}, so far</span>
        </div>
      </div>
      <details>
        <summary>Each day</summary>
        <Figures
          label={`${title}, as a table`}
          headings={['Day', ...series.map((each) => each.title)]}
          rows={days.map(({ date, amounts }) => [date, ...amounts.map(figure)])}
        />
      </details>
    </Card>
  );
}
