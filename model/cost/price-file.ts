/** The file of an operator's own prices: negotiated rates, and what no cloud's call returns. */
import * as z from 'zod';
import { CLOUD_NAMES } from '../accounts.ts';
import { type Article, HOURS_PER_MONTH, PAYMENTS, type Price, type Unpriced } from '../billing.ts';
import type { Finding } from '../manifest/coerce.ts';
import { checkAgainst } from '../manifest/spec-checks.ts';
import { matches } from '../rules/callers.ts';
import { own } from '../spec/paths.ts';
import { isPriced } from './usage.ts';

const currency = z
  .string()
  .refine((code) => Intl.supportedValuesOf('currency').includes(code), 'must be a currency code such as USD or CNY');
const amount = z.number().min(0).optional();
const pattern = z.string().min(1).optional();

const entry = z.strictObject({
  cloud: z.enum(CLOUD_NAMES),
  account: pattern,
  region: pattern,
  payment: z.enum(PAYMENTS).optional(),
  machine: pattern,
  disk: pattern,
  fee: pattern,
  hourly: amount,
  monthly: amount,
  monthly_per_gb: amount,
  currency: currency.optional(),
  /** Percent off the cloud's own price. */
  discount: z.number().min(0).max(100).optional(),
});

export const priceFile = z.strictObject({
  /** Figures are given in it, as far as `rates` allows. */
  currency: currency.optional(),
  /** What one unit of each other currency is worth in that. */
  rates: z.record(currency, z.number().positive()).optional(),
  prices: z.array(entry).max(2000).default([]),
});

export type PriceFile = z.infer<typeof priceFile>;
type Entry = z.infer<typeof entry>;

export interface Market {
  cloud: string;
  account: string;
  region?: string;
}

const TYPES = ['machine', 'disk', 'fee'] as const;
const NARROWING = ['account', 'region', 'payment'] as const;
const AMOUNTS = ['hourly', 'monthly', 'monthly_per_gb', 'discount'] as const;

function faultOf(given: Entry, file: PriceFile): string | undefined {
  const types = TYPES.filter((type) => given[type] !== undefined);
  if (AMOUNTS.filter((each) => given[each] !== undefined).length !== 1) return `needs one of ${AMOUNTS.join(', ')}`;
  if (types.length > 1) return `names ${types.join(' and ')}; give each an entry of its own`;
  if (given.fee && given.cloud !== 'alicloud') return `is a fee, which ${given.cloud} does not have`;
  if (given.discount !== undefined) {
    if (given.discount > 0 && given.discount < 1) return 'has a discount below 1; write 12 for 12%';
    if (given.currency) return 'is a discount, which has no currency';
    return given.fee ? 'is a discount on a fee, which has no list price; give the fee itself' : undefined;
  }
  if (types.length === 0) return `needs one of ${TYPES.join(', ')}, to say what it is the price of`;
  if (given.monthly_per_gb !== undefined && !given.disk) return 'has monthly_per_gb, which is for a disk';
  return (given.currency ?? file.currency) ? undefined : 'needs a currency, here or at the top of the file';
}

/** The likely slip is a discount on everything above the prices that were negotiated. */
function whyUnreachable(entries: Entry[], index: number): string | undefined {
  const later = entries[index];
  const hides = (earlier: Entry): boolean =>
    earlier.cloud === later?.cloud &&
    TYPES.every((type) => earlier[type] === undefined) &&
    NARROWING.every((field) => earlier[field] === undefined || earlier[field] === later[field]);
  const isHidden = !later?.fee && entries.slice(0, index).some(hides);
  return isHidden ? 'never counts, since a discount on everything comes first; move it above that' : undefined;
}

/** The file may be used only if there is no finding. */
export function checkPriceFile(given: unknown): { file: PriceFile; findings: Finding[] } {
  const { value, findings, typed } = checkAgainst(priceFile, given, 'NAME');
  const file = value as PriceFile;
  if (!typed) return { file, findings };
  if (file.rates && !file.currency) findings.push({ pointer: ['rates'], message: 'needs the currency to convert to' });
  if (file.currency && (file.rates?.[file.currency] ?? 1) !== 1)
    findings.push({ pointer: ['rates', file.currency], message: "is the file's own currency, which needs no rate" });
  for (const [index, each] of file.prices.entries()) {
    const message = faultOf(each, file) ?? whyUnreachable(file.prices, index);
    if (message) findings.push({ pointer: ['prices', index], message });
  }
  return { file, findings };
}

/** Azure ignores case in its names, and spaces in its locations. */
const withoutCaseOrSpaces = (text: string): string => text.toLowerCase().replaceAll(' ', '');

function covers(given: Entry, market: Market, article: Article): boolean {
  const fits = (wanted: string | undefined, text = ''): boolean =>
    wanted === undefined || matches(withoutCaseOrSpaces(wanted), withoutCaseOrSpaces(text));
  const type = TYPES.find((each) => given[each] !== undefined);
  return (
    given.cloud === market.cloud &&
    fits(given.account, market.account) &&
    fits(given.region, article.location ?? market.region) &&
    fits(given.payment, article.payment) &&
    (type === undefined ? article.type !== 'fee' : type === article.type && fits(given[type], article.name)) &&
    (given.monthly_per_gb === undefined || article.gb !== undefined)
  );
}

const entryFor = (file: PriceFile | undefined, market: Market, article: Article): Entry | undefined =>
  file?.prices.find((each) => covers(each, market, article));

/** Whether the cloud has to be asked. */
export function needsListPrice(file: PriceFile | undefined, market: Market, article: Article): boolean {
  const found = entryFor(file, market, article);
  return !found || found.discount !== undefined;
}

function beforeConversion(
  file: PriceFile,
  market: Market,
  article: Article,
  listed: Price | Unpriced,
): Price | Unpriced {
  const found = entryFor(file, market, article);
  if (!found) return listed;
  const { discount, hourly, monthly, monthly_per_gb = 0 } = found;
  if (discount !== undefined)
    return isPriced(listed) ? { ...listed, hourly: listed.hourly * (1 - discount / 100) } : listed;
  const perHour = hourly ?? (monthly ?? monthly_per_gb * (article.gb ?? 0)) / HOURS_PER_MONTH;
  return { currency: found.currency ?? file.currency ?? '', hourly: perHour };
}

/** What is paid for an article: by the first entry that covers it, and in the file's currency where it has a rate. */
export function pricePaid(
  file: PriceFile | undefined,
  market: Market,
  article: Article,
  listed: Price | Unpriced,
): Price | Unpriced {
  if (!file) return listed;
  const price = beforeConversion(file, market, article, listed);
  if (!isPriced(price) || !file.currency || price.currency === file.currency) return price;
  const rate = own(file.rates ?? {}, price.currency);
  return rate === undefined ? price : { currency: file.currency, hourly: price.hourly * rate };
}
