/** Asks CVM what machines cost, and CBS what disks cost. */
import { type Article, HOURS_PER_MONTH, type Price, type Unpriced } from '../../../model/billing.ts';
import { CloudError } from '../../../model/cloud.ts';
import { ACTIONS, type Action, type Reply } from '../client/actions.ts';
import type { TencentClient } from '../client/client.ts';
import { isDenied } from '../client/failures.ts';

/** What an article's price depends on, besides its name, payment and size. */
export interface Terms {
  /** How long a prepaid article is paid for. */
  months?: number;
  /** A disk's extra throughput, in MB/s. */
  throughput?: number;
  /** It runs in a Cloud Dedicated Cluster. */
  dedicated?: boolean;
}

type Offer = Reply<'DescribeZoneInstanceConfigInfos'>['InstanceTypeQuotaSet'][number];
type OffersOf = (instanceType: string) => Promise<Offer[]>;

const CHARGE_TYPES = { hourly: 'POSTPAID_BY_HOUR', spot: 'SPOTPAID', prepaid: 'PREPAID' } as const;
const MOST_FILTER_VALUES = 100;

const termsOf = ({ terms = {} }: Article): Terms => terms;

/** The first that is a price. Tencent sends 0 or null for an amount that does not apply. */
const firstOf = (...amounts: (number | string | undefined)[]): number | undefined =>
  amounts.map(Number).find((amount) => amount > 0 && Number.isFinite(amount));

function whyNotAsked(article: Article): string | undefined {
  const { type, name, gb } = article;
  if (type === 'fee') return 'Tencent has no call for a fee';
  if (termsOf(article).dedicated) return 'a dedicated cluster is paid for as a whole';
  if (type === 'machine') return name ? undefined : 'its instance type is not known';
  if (name.startsWith('LOCAL_')) return 'Tencent quotes no local disk by itself';
  return gb ? undefined : 'its size is not known';
}

/** Reads all the types in one call. If that is refused each is read alone, so one bad type cannot fail the rest. */
function offersTogether(client: TencentClient, machines: Article[]): OffersOf {
  const types = [...new Set(machines.map(({ name }) => name))];
  const charges = [...new Set(machines.map(({ payment }) => CHARGE_TYPES[payment]))];
  const calls = new Map<string, Promise<Offer[]>>();

  function read(Values: string[]): Promise<Offer[]> {
    const Filters = [
      { Name: 'instance-type', Values },
      { Name: 'instance-charge-type', Values: charges },
    ];
    const offers =
      calls.get(Values.join()) ??
      client.call('DescribeZoneInstanceConfigInfos', { Filters }).then((reply) => reply.InstanceTypeQuotaSet);
    calls.set(Values.join(), offers);
    return offers;
  }

  return async (type) => {
    const start = Math.floor(types.indexOf(type) / MOST_FILTER_VALUES) * MOST_FILTER_VALUES;
    const offers = await read(types.slice(start, start + MOST_FILTER_VALUES)).catch((error: unknown) =>
      error instanceof CloudError && error.failure.class === 'refused' ? read([type]) : Promise.reject(error),
    );
    return offers.filter(({ InstanceType }) => InstanceType === type);
  };
}

/** The `Discount` amounts are what is paid, not what is taken off. */
function hourlyRateIn({ Price: price }: Offer, article: Article): number | undefined {
  // A spot offer's `UnitPrice` may be the pay-as-you-go price.
  if (article.payment === 'spot') return firstOf(price.UnitPriceDiscount);
  // This is the first tier, which is the only one that every machine reaches.
  if (article.payment === 'hourly') return firstOf(price.UnitPriceDiscount, price.UnitPrice);
  const { months = 1 } = termsOf(article);
  const monthOf = (period: number, total = 0): number => (months >= period ? total / period : 0);
  const monthly = firstOf(
    monthOf(36, price.DiscountPriceThreeYear),
    monthOf(12, price.DiscountPriceOneYear),
    price.DiscountPrice,
    price.OriginalPrice,
  );
  return monthly && monthly / HOURS_PER_MONTH;
}

/** Auto Scaling chooses the zone, so the dearest counts. A zone without stock counts only if no other has a price. */
async function machineRate(offersOf: OffersOf, article: Article): Promise<number | undefined> {
  const offers = (await offersOf(article.name)).filter(
    ({ InstanceChargeType }) => InstanceChargeType === CHARGE_TYPES[article.payment],
  );
  const dearest = (among: Offer[]): number => Math.max(...among.map((offer) => hourlyRateIn(offer, article) ?? 0));
  return firstOf(dearest(offers.filter(({ Status }) => Status !== 'SOLD_OUT')), dearest(offers));
}

async function diskRate(client: TencentClient, article: Article): Promise<number | undefined> {
  const { months = 1, throughput } = termsOf(article);
  const isPrepaid = article.payment === 'prepaid';
  const { DiskPrice: price } = await client.call('InquiryPriceCreateDisks', {
    DiskType: article.name,
    DiskSize: article.gb ?? 0,
    ThroughputPerformance: throughput,
    DiskChargeType: isPrepaid ? 'PREPAID' : 'POSTPAID_BY_HOUR',
    DiskChargePrepaid: isPrepaid ? { Period: months } : undefined,
  });
  // The plain amounts are rounded to 0.01, which is most of what a small disk costs an hour.
  if (!isPrepaid) return firstOf(price.UnitPriceDiscountHigh, price.UnitPriceDiscount, price.UnitPrice);
  const total = firstOf(price.DiscountPriceHigh, price.DiscountPrice, price.OriginalPrice);
  return total && total / months / HOURS_PER_MONTH;
}

function whyFailed(action: Action, error: unknown): string {
  if (isDenied(error)) return `the account may not call ${ACTIONS[action].product}:${action}`;
  return error instanceof Error ? error.message : String(error);
}

export function pricesOf(client: TencentClient, articles: Article[]): Promise<(Price | Unpriced)[]> {
  // No reply names its currency, so it is taken to be the one that the account's site bills in.
  const currency = client.international ? 'USD' : 'CNY';
  const machines = articles.filter((article) => article.type === 'machine' && !whyNotAsked(article));
  const offersOf = offersTogether(client, machines);

  async function priceOf(article: Article): Promise<Price | Unpriced> {
    const reason = whyNotAsked(article);
    if (reason) return { reason };
    const isMachine = article.type === 'machine';
    try {
      const hourly = await (isMachine ? machineRate(offersOf, article) : diskRate(client, article));
      return hourly ? { currency, hourly } : { reason: `Tencent quotes none for it in ${client.region}` };
    } catch (error) {
      return { reason: whyFailed(isMachine ? 'DescribeZoneInstanceConfigInfos' : 'InquiryPriceCreateDisks', error) };
    }
  }

  return Promise.all(articles.map(priceOf));
}
