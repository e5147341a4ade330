/** What manifests cost, in one currency. */
import { HOURS_PER_MONTH } from '../../../model/billing.ts';
import type { CostView } from '../../../model/contract/cost.ts';
import { typicalPhases } from '../../../model/cost/calendar.ts';
import { type DeclaredUsage, declaredUsage, peakUsage, scheduleInForce } from '../../../model/cost/declared.ts';
import {
  amountsOf,
  describeArticle,
  isPriced,
  isWhollyPriced,
  type PriceOf,
  toCents,
  type Usage,
  unpricedIn,
} from '../../../model/cost/usage.ts';
import type { Kind } from '../../../model/kind.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import type { CostFacts } from '../../../model/rules/variables.ts';
import { isProtected } from '../admission/protection.ts';
import type { Services } from '../services.ts';
import { pricesOf } from './prices.ts';

/** Prices in the currency of the first article that has one. An article in another has none here. */
export class Pricing {
  readonly currency: string | null;
  readonly priceOf: PriceOf;

  private constructor(usage: Usage, priceOf: PriceOf) {
    const currency = [...amountsOf(usage, priceOf).keys()][0] ?? null;
    this.currency = currency;
    this.priceOf = (article) => {
      const price = priceOf(article);
      if (!isPriced(price) || price.currency === currency) return price;
      return { reason: `its price is in ${price.currency}, and the price file has no rate to add it to ${currency}` };
    };
  }

  static async of(services: Services, kind: Kind, manifest: Manifest, usage: Usage): Promise<Pricing> {
    const articles = usage.map(({ article }) => article);
    return new Pricing(usage, await pricesOf(services, kind, manifest, articles));
  }

  /** Null if there is something to pay for, and none of it has a price. */
  amount(usage: Usage, hours: number = HOURS_PER_MONTH): number | null {
    const hourly = amountsOf(usage, this.priceOf).get(this.currency ?? '');
    if (hourly === undefined) return usage.length > 0 ? null : 0;
    return toCents(hourly * hours);
  }
}

export function typicalUsage(kind: Kind, manifest: Manifest): DeclaredUsage {
  return declaredUsage(kind, manifest, typicalPhases(scheduleInForce(manifest, isProtected({ manifest }))));
}

/** Every article that a manifest may come to. */
export const articlesIn = ({ usual, most }: DeclaredUsage): Usage => [...usual, ...most];

export const leftOutBy = (kinds: Kind[]): string[] => [
  'tax',
  ...new Set(kinds.flatMap(({ billing }) => billing.leavesOut)),
];

export function costOf(
  kind: Kind,
  pricing: Pricing,
  before: DeclaredUsage | undefined,
  after: DeclaredUsage | undefined,
): CostView {
  const [least, most] = [pricing.amount(after?.least ?? []), pricing.amount(after?.most ?? [])];
  const lines = (after?.groups ?? []).flatMap(({ name, usage }) =>
    usage.map((each) => ({
      group: name,
      item: describeArticle(each.article),
      count: toCents(each.count),
      monthly: pricing.amount([each]),
    })),
  );
  return {
    currency: pricing.currency,
    before: pricing.amount(before?.usual ?? []),
    after: pricing.amount(after?.usual ?? []),
    range: after?.isAutoscaled && least !== null && most !== null ? { least, most } : undefined,
    lines,
    estimate: true,
    unpriced: unpricedIn([...(after ? articlesIn(after) : []), ...(before?.usual ?? [])], pricing.priceOf),
    excludes: leftOutBy([kind]),
  };
}

/** For guardrails and approvals. */
export async function costFactsOf(services: Services, kind: Kind, manifest: Manifest): Promise<CostFacts> {
  const [{ most }, peak] = [typicalUsage(kind, manifest), peakUsage(kind, manifest)];
  const pricing = await Pricing.of(services, kind, manifest, [...peak, ...most]);
  const usage = { most, peak };
  if (!isWhollyPriced([...peak, ...most], pricing.priceOf)) return { usage, variables: { priced: false } };
  const [monthly_cost, peak_monthly_cost] = [pricing.amount(most) ?? 0, pricing.amount(peak) ?? 0];
  const currency = pricing.currency ?? services.prices?.currency ?? '';
  return { usage, variables: { priced: true, monthly_cost, peak_monthly_cost, currency } };
}
