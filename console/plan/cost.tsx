import type { JSX } from 'preact';
import type { CostView } from '../../client/index.ts';
import { changeText, costDetails, lacksMoreThanFees, unpricedByReason } from '../../model/display/cost.ts';
import { figure } from '../../model/display/money.ts';

export function Caveats({ unpriced, excludes }: Pick<CostView, 'unpriced' | 'excludes'>): JSX.Element {
  return (
    <>
      {unpricedByReason(unpriced).map(({ reason, items }) => (
        <small key={reason}>
          Unpriced, and not counted: {items} ({reason}).
        </small>
      ))}
      {excludes.length > 0 && <small>Estimates leave out: {excludes.join('; ')}.</small>}
    </>
  );
}

export function PlanCost({ cost }: { cost: CostView | undefined }): JSX.Element | null {
  if (!cost) return null;
  return (
    <div>
      <h3>Estimated cost</h3>
      <p>
        <strong>{changeText(cost, lacksMoreThanFees(cost))}</strong>
      </p>
      {costDetails(cost).map((line) => (
        <p key={line}>{line}</p>
      ))}
      <details>
        <summary>{cost.unpriced.length > 0 ? 'Its parts, some of them unpriced' : 'Its parts'}</summary>
        <ul class="upcoming">
          {cost.lines.map(({ group, item, count, monthly }) => (
            <li key={`${group} ${item}`}>
              <span>
                {group}: {count} × {item}
              </span>
              <span class="figure muted">{monthly === null ? 'unpriced' : figure(monthly)}</span>
            </li>
          ))}
        </ul>
        <Caveats {...cost} />
      </details>
    </div>
  );
}
