/** The public price list, which Azure serves at prices.azure.com to anyone. */
import type { Call, WireReply, WireRequest, World } from '../cloud.ts';
import { realSize, regionCalled, SIZES } from './catalogue.ts';
import { retryAfter } from './operations.ts';
import { ok } from './replies.ts';
import { CURRENCY, DISK_PRICES, nodePrice } from './tariff.ts';

const ACTION = 'RetailPrices_List';

type Row = Record<string, string | number | boolean>;

/** The names that a filter may use, and the field of a row that each stands for. */
const FILTERS = new Map([
  ...['serviceName', 'armRegionName', 'armSkuName', 'meterName', 'productName', 'skuName'].map(
    (name): [string, string] => [name, name],
  ),
  ['priceType', 'type'],
]);

const refusal = (status: number, Code: string, Message: string): WireReply => ({
  status,
  body: { Error: { Code, Message } },
});

/** The list has its own names for three series, and one meter for both versions of a D size. */
function skuOf(size: string): string {
  const [series = '', version] = size.replace('Standard_', '').split('_');
  const isOldD = /^D\d+$/.test(series) && (version ?? 'v2') === 'v2';
  if (isOldD) return `Standard_Dv2${series.slice(1)}`;
  return `Standard_${[series, ...(version ? [version] : [])].join(version === 'v4' ? ' ' : '_')}`;
}

function rowsIn(armRegionName: string, world: World): Row[] {
  const region = regionCalled(armRegionName);
  // Filter values are case-sensitive.
  if (region?.replaceAll(' ', '').toLowerCase() !== armRegionName) return [];
  const row = (skuName: string, price: number, more: Row): Row => ({
    currencyCode: CURRENCY,
    tierMinimumUnits: 0,
    retailPrice: price,
    unitPrice: price,
    armRegionName,
    location: region,
    effectiveStartDate: '2024-01-01T00:00:00Z',
    meterName: skuName,
    skuName,
    serviceName: 'HDInsight',
    serviceFamily: 'Analytics',
    type: 'Consumption',
    isPrimaryMeterRegion: true,
    ...more,
  });
  const unpriced = String(world.setting('azure.unpriced_sizes')).split(',').map(realSize);
  const withheld = SIZES.filter(([size]) => unpriced.includes(realSize(size))).map(([size]) => skuOf(size));
  const prices = new Map(SIZES.map(([size]) => [skuOf(size), nodePrice(size, region)]));
  const nodes = [...prices].flatMap(([armSkuName, price]) => {
    const name = armSkuName.replace('Standard_', '').replace('_', ' ');
    const node = { armSkuName, productName: `HDInsight ${name.charAt(0)} Series`, unitOfMeasure: '1 Hour' };
    const devTest = row(name, price / 2, { ...node, type: 'DevTestConsumption' });
    return withheld.includes(armSkuName) ? [devTest] : [devTest, row(name, price, node)];
  });
  const storage = { armSkuName: '', productName: 'HDInsight Storage', unitOfMeasure: '1/Month' };
  const disks = Object.entries(DISK_PRICES)
    .filter(([name]) => !unpriced.includes(name.toLowerCase()))
    .map(([name, price]) => row(name, price, { ...storage, meterName: `${name} Disk` }));
  return [...nodes, ...disks];
}

/** By a row's field. Only `eq` and `and` are understood. */
function conditionsIn(filter: string): Map<string, string> | undefined {
  const conditions = new Map<string, string>();
  for (const condition of filter.split(' and ')) {
    const [, name = '', value = ''] = /^(\w+) eq '((?:[^']|'')*)'$/.exec(condition) ?? [];
    const field = FILTERS.get(name);
    if (!field) return undefined;
    conditions.set(field, value.replaceAll("''", "'"));
  }
  return conditions;
}

function listPrices(url: URL, world: World): WireReply {
  if (world.setting('azure.denied_action') === ACTION) return refusal(403, 'Forbidden', 'The request was blocked.');
  const conditions = conditionsIn(url.searchParams.get('$filter') ?? '');
  const region = conditions?.get('armRegionName');
  // Azure does without a region, and lists them all.
  if (!conditions || !region) return refusal(400, 'BadRequest', 'Invalid OData parameters supplied');
  const rows = rowsIn(region, world).filter((row) => [...conditions].every(([field, value]) => row[field] === value));
  const start = Number(url.searchParams.get('$skip'));
  const end = start + Number(world.setting('azure.price_page_size'));
  const next = new URL(url);
  next.searchParams.set('$skip', String(end));
  const Items = rows.slice(start, end);
  return ok({
    BillingCurrency: CURRENCY,
    CustomerEntityId: 'Default',
    CustomerEntityType: 'Retail',
    Items,
    NextPageLink: end < rows.length ? next.href : null,
    Count: Items.length,
  });
}

export function recognisePrices({ method, url }: WireRequest, world: World): Call | undefined {
  if (method !== 'GET' || url.pathname !== '/api/retail/prices') return undefined;
  const faults = {
    throttle: { ...refusal(429, 'TooManyRequests', 'Too many requests.'), headers: retryAfter(10, world) },
    error: refusal(500, 'InternalServerError', 'An internal error occurred.'),
    reject: refusal(400, 'BadRequest', `The request was rejected: ${url.search}`),
  };
  return { action: ACTION, write: false, run: () => listPrices(url, world), fail: (fault) => faults[fault] };
}
