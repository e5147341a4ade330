import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { parse } from 'yaml';
import { checkPriceFile, needsListPrice, pricePaid } from '../../../model/cost/price-file.ts';

const MARKET = { cloud: 'alicloud', account: 'prod', region: 'cn-hangzhou' };
const MACHINE = { type: 'machine', name: 'ecs.g7.xlarge', payment: 'hourly' } as const;
const DISK = { type: 'disk', name: 'cloud_essd', payment: 'hourly', gb: 730 } as const;
const FEE = { ...MACHINE, type: 'fee' } as const;
const LISTED = { currency: 'CNY', hourly: 2 };

const fileOf = (...entries) => ({ currency: 'CNY', prices: entries.map((each) => ({ cloud: 'alicloud', ...each })) });

it.each([
  ['an hourly price', [{ machine: 'ecs.g7.xlarge', hourly: 1 }], MACHINE, 1],
  ['a monthly price', [{ machine: 'ECS.G7.*', monthly: 365 }], MACHINE, 0.5],
  ['a price by size', [{ disk: 'cloud_essd', monthly_per_gb: 3 }], DISK, 3],
  ['a discount on everything', [{ discount: 25 }], DISK, 1.5],
  ['no discount on a fee', [{ discount: 25 }, { fee: '*', hourly: 1 }], FEE, 1],
  ['the first entry that fits', [{ machine: 'ecs.g7.*', hourly: 1 }, { discount: 10 }], MACHINE, 1],
  ['no entry of another account', [{ account: 'dev', discount: 25 }], MACHINE, 2],
  ['no entry of another region', [{ region: 'cn-beijing', discount: 25 }], MACHINE, 2],
  ['no entry of another payment', [{ payment: 'spot', discount: 25 }], MACHINE, 2],
  ['no entry of another cloud', [{ cloud: 'azure', discount: 25 }], MACHINE, 2],
  ["no machine's price for its fee", [{ machine: '*', hourly: 1 }], FEE, 2],
])('takes %s', (_, entries, article, hourly) => {
  const { file, findings } = checkPriceFile(fileOf(...entries));
  expect(findings).toEqual([]);
  expect(pricePaid(file, MARKET, article, LISTED)).toEqual({ currency: 'CNY', hourly });
});

it('needs the cloud for a discount, which leaves the unpriced unpriced', () => {
  const { file } = checkPriceFile(fileOf({ machine: '*', hourly: 1 }, { discount: 10 }));
  expect([MACHINE, DISK].map((article) => needsListPrice(file, MARKET, article))).toEqual([false, true]);
  expect(pricePaid(file, MARKET, DISK, { reason: 'none' })).toEqual({ reason: 'none' });
});

it.each([
  [fileOf({ machine: 'x' }), 'needs one of hourly'],
  [fileOf({ machine: 'x', hourly: 1, monthly: 2 }), 'needs one of hourly'],
  [fileOf({ hourly: 1 }), 'what it is the price of'],
  [fileOf({ machine: 'x', disk: 'y', hourly: 1 }), 'an entry of its own'],
  [fileOf({ machine: 'x', monthly_per_gb: 1 }), 'for a disk'],
  [fileOf({ fee: 'x', discount: 1 }), 'give the fee itself'],
  [fileOf({ machine: 'x', hourly: -1 }), '0'],
  [fileOf({ machine: 'x', hourly: '0,5' }), 'number'],
  [fileOf({ machine: 'x', hourley: 1 }), 'hourly'],
  [{ prices: [{ cloud: 'azure', machine: 'x', hourly: 1 }] }, 'needs a currency'],
  [{ currency: 'RMB' }, 'USD or CNY'],
  [fileOf({ discount: 0.12 }), 'write 12 for 12%'],
  [fileOf({ cloud: 'azure', fee: '*', hourly: 1 }), 'azure does not have'],
  [fileOf({ discount: 10 }, { machine: 'x', hourly: 1 }), 'move it above'],
  [{ currency: 'USD', rates: { USD: 2 } }, 'own currency'],
  [{ rates: { CNY: 0.14 } }, 'the currency to convert to'],
])('refuses %j', (given, words) => {
  expect(checkPriceFile(given).findings.map(({ message }) => message)).toContainEqual(expect.stringContaining(words));
});

it('accepts the example', () => {
  expect(checkPriceFile(parse(readFileSync('examples/fleet/prices.yaml', 'utf8'))).findings).toEqual([]);
});
