/** Amounts of articles, and what they come to. */
import type { Article, BilledGroup, Price, Unpriced } from '../billing.ts';
import type { UnpricedView } from '../contract/cost.ts';
import { digest } from '../spec/digest.ts';

/** A count of each article, or of its hours. */
export type Usage = { article: Article; count: number }[];

export type PriceOf = (article: Article) => Price | Unpriced;

/** An estimate asks for each article's key many times over. */
const keys = new WeakMap<Article, string>();

export function keyOf(article: Article): string {
  const key = keys.get(article) ?? digest(article);
  keys.set(article, key);
  return key;
}

export const isPriced = (price: Price | Unpriced): price is Price => 'hourly' in price;

/** A missing fee leaves a figure usable, since most accounts have no price for it. */
export const isWhollyPriced = (usage: Usage, priceOf: PriceOf): boolean =>
  usage.every(({ article }) => article.type === 'fee' || isPriced(priceOf(article)));

export const hasMoreOfAnything = (usage: Usage, than: Usage): boolean =>
  summed([...usage, ...scaled(than, -1)]).some(({ count }) => count > 1e-9);

export const scaled = (usage: Usage, factor: number): Usage =>
  usage.map(({ article, count }) => ({ article, count: count * factor }));

/** Each article once, and none that comes to nothing. */
export function summed(usage: Usage): Usage {
  const sums = new Map<string, Usage[number]>();
  for (const { article, count } of usage) {
    const key = keyOf(article);
    sums.set(key, { article, count: count + (sums.get(key)?.count ?? 0) });
  }
  return [...sums.values()].filter(({ count }) => count !== 0);
}

export function usageOf(groups: BilledGroup[], nodesOf: (group: BilledGroup) => number = ({ nodes }) => nodes): Usage {
  return summed(groups.flatMap((group) => scaled(group.perNode, nodesOf(group))));
}

export function describeArticle({ type, name: given, payment, gb }: Article): string {
  const name = given || 'a machine of unknown type';
  const what = { machine: name, disk: `${name} disk${gb ? ` of ${gb} GB` : ''}`, fee: `service fee for ${name}` }[type];
  return payment === 'hourly' ? what : `${what} (${payment})`;
}

export const toCents = (amount: number): number => Math.round(amount * 100) / 100 || 0;

/** By currency, which are never added together. */
export function amountsOf(usage: Usage, priceOf: PriceOf): Map<string, number> {
  const amounts = new Map<string, number>();
  for (const { article, count } of usage) {
    const price = priceOf(article);
    if (isPriced(price)) amounts.set(price.currency, (amounts.get(price.currency) ?? 0) + price.hourly * count);
  }
  return amounts;
}

export function unpricedIn(usage: Usage, priceOf: PriceOf): UnpricedView[] {
  const views = usage.flatMap(({ article }) => {
    const price = priceOf(article);
    return isPriced(price) ? [] : [{ type: article.type, item: describeArticle(article), reason: price.reason }];
  });
  return [...new Map(views.map((view) => [view.item, view])).values()];
}
