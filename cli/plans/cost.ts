/** What a plan does to the bill. */
import type { CostView } from '../../client/index.ts';
import { changeText, costDetails, lacksMoreThanFees, unpricedByReason } from '../../model/display/cost.ts';
import { exclusionLines } from '../output/cost.ts';
import { bold, dim, indented, type Line, yellow } from '../output/text.ts';

export interface Costed {
  name: string;
  plan: { cost?: CostView };
}

const MOST_NAMES = 10;

function unpricedLines({ unpriced }: CostView): Line[] {
  return unpricedByReason(unpriced).map(({ reason, items }) => [
    yellow('Unpriced, and not counted: '),
    items,
    dim(` (${reason})`),
  ]);
}

export function costLines(cost: CostView | undefined): Line[] {
  if (!cost) return [];
  return [
    `Estimated cost: ${changeText(cost, lacksMoreThanFees(cost))}`,
    ...indented([...costDetails(cost), ...unpricedLines(cost)]),
  ];
}

function namesLine(title: string, resources: Costed[]): Line[] {
  const names = resources.slice(0, MOST_NAMES).map(({ name }) => name);
  const more = resources.length > MOST_NAMES ? ` and ${resources.length - MOST_NAMES} more` : '';
  return names.length > 0 ? [[yellow(title), `${names.join(', ')}${more}.`]] : [];
}

/** One sum for each currency. */
export function totalLines(resources: Costed[]): Line[] {
  const costs = resources.flatMap(({ plan }) => plan.cost ?? []);
  if (costs.length === 0) return [];
  const currencies = [...new Set(costs.flatMap(({ currency }) => currency ?? []))].sort();
  const sums = currencies.map((currency) => {
    const sum = (side: 'before' | 'after'): number =>
      costs.reduce((total, cost) => total + ((cost.currency === currency && cost[side]) || 0), 0);
    const isPartial = costs.some((cost) => (cost.currency ?? currency) === currency && lacksMoreThanFees(cost));
    return changeText({ currency, before: sum('before'), after: sum('after') }, isPartial);
  });
  return [
    [bold('Estimated total: '), `${sums.join(', and ') || 'unpriced'}.`],
    ...namesLine(
      'Not counted, for want of a price: all or part of ',
      resources.filter(({ plan }) => plan.cost?.unpriced.length),
    ),
    ...(costs.length < resources.length ? [dim('Resources that were left alone are not counted.')] : []),
    ...exclusionLines(costs.flatMap(({ excludes }) => excludes)),
  ];
}
