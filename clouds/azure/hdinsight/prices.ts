/** Finds each article's meter in Azure's retail prices. */
import { type Article, HOURS_PER_MONTH, type Price, type Unpriced } from '../../../model/billing.ts';
import { CloudError } from '../../../model/cloud.ts';
import type { AzureClient } from '../client/client.ts';
import type { Meter } from '../client/retail-prices.ts';
import { isOpaqueAlias, resolvedSize } from './spelling.ts';

const HOURS_IN: Record<string, number> = { '1 Hour': 1, '1/Hour': 1, '1/Month': HOURS_PER_MONTH };

/** The price list has `Standard_Dv23` for `Standard_D3` and `Standard_D3_v2`, and a space before `v4`. */
function listedName(size: string): string {
  return size.replace(/^standard_d([1-5]|1[1-4])(_v2)?$/, 'standard_dv2$1').replace(/_v4$/, ' v4');
}

function metersFor({ type, name }: Article, meters: Meter[]): Meter[] {
  if (type === 'disk') return meters.filter(({ meterName }) => meterName === `${name} Disk`);
  const named = (sku: string): Meter[] => meters.filter(({ armSkuName }) => armSkuName.toLowerCase() === sku);
  const size = resolvedSize(name);
  const respelled = named(listedName(size));
  return respelled.length > 0 ? respelled : named(size);
}

function isListPrice({ type, tierMinimumUnits, retailPrice }: Meter): boolean {
  return type === 'Consumption' && tierMinimumUnits === 0 && retailPrice > 0;
}

function priceIn(meters: Meter[], article: Article): Price | Unpriced {
  const prices = metersFor(article, meters.filter(isListPrice)).flatMap((meter) => {
    const hours = HOURS_IN[meter.unitOfMeasure];
    return hours ? { currency: meter.currencyCode, hourly: meter.retailPrice / hours } : [];
  });
  // Should a size have several meters, an estimate had better be too high.
  const [highest] = prices.sort((a, b) => b.hourly - a.hourly);
  return highest ?? { reason: `Azure's price list does not have it for HDInsight in ${article.location}` };
}

export function pricesOf(client: AzureClient, articles: Article[]): Promise<(Price | Unpriced)[]> {
  const regions = new Map<string, Promise<Meter[]>>();

  async function priceOf(article: Article): Promise<Price | Unpriced> {
    const { name, location } = article;
    if (!name) return { reason: 'its size is not known' };
    if (!location) return { reason: 'its location is not known' };
    if (isOpaqueAlias(name)) return { reason: 'Azure does not publish which size this alias stands for' };
    const meters = regions.get(location) ?? client.meters('HDInsight', location);
    regions.set(location, meters);
    try {
      return priceIn(await meters, article);
    } catch (error) {
      if (!(error instanceof CloudError)) throw error;
      return { reason: `${error.failure.action} failed with ${error.failure.code}` };
    }
  }

  return Promise.all(articles.map(priceOf));
}
