import * as z from 'zod';
import { type Article, HOURS_PER_MONTH, type Price, type Unpriced } from '../../../model/billing.ts';
import { CloudError } from '../../../model/cloud.ts';
import type { AlicloudClient } from '../client/client.ts';
import { ECS_API } from '../client/endpoints.ts';
import { DENIED, isRefusal } from '../client/errors.ts';
import type { Parameters } from '../client/parameters.ts';
import { wrapped } from '../client/wrapped.ts';

/** `TradePrice` is what is paid. `DiscountPrice` is the amount taken off. */
const part = z.object({ Resource: z.string().optional(), TradePrice: z.coerce.number().optional() });
const quote = z.object({
  Currency: z.string().regex(/^[A-Z]{3}$/),
  TradePrice: z.coerce.number(),
  DetailInfos: wrapped('DetailInfo', part),
});
const reply = z.object({ PriceInfo: z.object({ Price: quote }) });

type Quote = z.infer<typeof quote>;

const articleTerms = z.record(z.string(), z.string()).default({});

function requestFor({ type, name, payment, gb, terms: given }: Article): Parameters {
  const terms = articleTerms.parse(given);
  const DataDisk =
    type === 'disk' ? [{ Category: name, Size: gb, PerformanceLevel: terms.performance_level }] : undefined;
  if (DataDisk && payment !== 'prepaid') return { ResourceType: 'disk', DataDisk, PriceUnit: 'Hour' };
  return {
    ResourceType: 'instance',
    InstanceType: DataDisk ? terms.instance_type : name,
    SystemDisk: { Category: terms.system_disk },
    DataDisk,
    PriceUnit: payment === 'prepaid' ? 'Month' : 'Hour',
    // A bid only caps the market price.
    SpotStrategy: payment === 'spot' ? 'SpotAsPriceGo' : undefined,
    ZoneId: terms.zone,
  };
}

/** The article's share of a quote. Undefined where that is not itemised. */
function shareOf({ type, payment }: Article, { TradePrice, DetailInfos }: Quote): number | undefined {
  const priceOf = (name: string): number | undefined =>
    DetailInfos.find(({ Resource }) => Resource === name)?.TradePrice;
  if (type === 'disk') return payment === 'prepaid' ? priceOf('dataDisk') : TradePrice;
  // All but the system disk, so that local disks count under whatever name they are listed.
  const systemDisk = priceOf('systemDisk');
  return systemDisk === undefined ? undefined : Number((TradePrice - systemDisk).toFixed(8));
}

export async function readQuote(client: AlicloudClient, article: Article): Promise<Quote> {
  return (await client.call(ECS_API, 'DescribePrice', requestFor(article), reply)).PriceInfo.Price;
}

async function priceOf(client: AlicloudClient, article: Article): Promise<Price | Unpriced> {
  if (!article.name) return { reason: 'its group names no ECS instance type' };
  if (article.type === 'fee') return { reason: "no API returns EMR's service fee; the price file can give it" };
  if (article.type === 'disk' && !article.gb) return { reason: 'its size is not known' };
  try {
    const found = await readQuote(client, article);
    const amount = shareOf(article, found);
    if (amount === undefined) return { reason: 'ECS did not itemise the price of the instance and its disks' };
    if (amount <= 0) return { reason: 'ECS quoted nothing for it' };
    return { currency: found.Currency, hourly: article.payment === 'prepaid' ? amount / HOURS_PER_MONTH : amount };
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    if (isRefusal(error, DENIED)) return { reason: 'the account lacks ecs:DescribePrice' };
    return { reason: `DescribePrice failed with ${error.failure.code}` };
  }
}

/** One call for each distinct article, since ECS refuses a whole quote for one part that it cannot price. */
export function ecsPrices(client: AlicloudClient, articles: Article[]): Promise<(Price | Unpriced)[]> {
  const answers = new Map<string, Promise<Price | Unpriced>>();
  return Promise.all(
    articles.map((article) => {
      const key = JSON.stringify(article);
      const answer = answers.get(key) ?? priceOf(client, article);
      answers.set(key, answer);
      return answer;
    }),
  );
}
