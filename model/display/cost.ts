/** The words for a plan's cost, which the CLI and the console share. */
import type { CostView } from '../contract/cost.ts';
import { counted } from './counted.ts';
import { figure, money } from './money.ts';

type Change = Pick<CostView, 'currency' | 'before' | 'after'>;

export const lacksMoreThanFees = ({ unpriced }: CostView): boolean => unpriced.some(({ type }) => type !== 'fee');

/** A difference between figures that are partial could have the wrong sign, so none is given. */
export function changeText({ currency, before, after }: Change, isPartial: boolean): string {
  if (after === null) return 'unpriced';
  const rate = `${money(after, currency)} a month`;
  if (isPartial || before === null) return `at least ${rate}`;
  if (figure(before) === figure(after)) return rate;
  return `${figure(before)} → ${rate} (${after > before ? '+' : ''}${figure(after - before)})`;
}

/** The items that have no price, listed once for each reason. */
export function unpricedByReason(unpriced: CostView['unpriced']): { reason: string; items: string }[] {
  return [...new Set(unpriced.map(({ reason }) => reason))].map((reason) => {
    const items = unpriced.filter((each) => each.reason === reason).map(({ item }) => item);
    return { reason, items: items.join(', ') };
  });
}

const lengthOf = (hours: number): string =>
  hours < 1 ? counted(Math.round(hours * 60), 'minute') : counted(hours, 'hour');

export function costDetails({ currency, range, lifetime, extras = [] }: CostView): string[] {
  return [
    range && `As it autoscales: ${figure(range.least)} to ${money(range.most, currency)} a month`,
    lifetime && `In all, for the ${lengthOf(lifetime.hours)} until it expires: ${money(lifetime.amount, currency)}`,
    ...extras.map(({ cause, hourly, amount }) => {
      const length = amount === null ? 'while it lasts' : `or ${money(amount, currency)} in all`;
      return `The ${cause} adds ${money(hourly, currency)} an hour, ${length}`;
    }),
  ].filter((line) => line !== undefined);
}
