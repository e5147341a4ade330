/** ECS's DescribePrice, for instances and disks. */
import * as z from 'zod';
import type { World } from '../cloud.ts';
import { RpcError } from './api.ts';
import type { Instances } from './market.ts';
import { integer, word } from './parameters.ts';
import { currencyOf, diskListPrice, instanceListPrice, paidFor, rounded } from './tariff.ts';

const Category = z.enum(['cloud', 'cloud_efficiency', 'cloud_ssd', 'cloud_essd']);
const PerformanceLevel = z.enum(['PL0', 'PL1', 'PL2', 'PL3']).optional();

export const priceRequest = z.strictObject({
  RegionId: word,
  ZoneId: word.optional(),
  ResourceType: z.enum(['instance', 'disk']).default('instance'),
  InstanceType: word.optional(),
  SystemDisk: z
    .strictObject({
      Category: Category.default('cloud_efficiency'),
      Size: integer(1, 2048).default(20),
      PerformanceLevel,
    })
    .prefault({}),
  DataDisk: z
    .array(z.strictObject({ Category, Size: integer(1, 32_768), PerformanceLevel }))
    .max(4)
    .default([]),
  PriceUnit: z.enum(['Hour', 'Month']).default('Hour'),
  Period: integer(1, 9).default(1),
  Amount: integer(1, 1000).default(1),
  SpotStrategy: z.enum(['NoSpot', 'SpotWithPriceLimit', 'SpotAsPriceGo']).default('NoSpot'),
});

type Request = z.infer<typeof priceRequest>;

/** List prices, by the name that a quote's details give each part. */
type Parts = Record<string, number>;

const sum = (amounts: number[]): number => rounded(amounts.reduce((total, amount) => total + amount, 0));

function billingOf({ PriceUnit, SpotStrategy }: Request): Instances['billing'] {
  if (PriceUnit === 'Month') return 'prepaid';
  return SpotStrategy === 'NoSpot' ? 'postpaid' : 'spot';
}

function dataDiskParts(request: Request): Parts {
  const prices = request.DataDisk.map((disk) => diskListPrice(disk, billingOf(request)));
  return prices.length > 0 ? { dataDisk: sum(prices) } : {};
}

function diskParts(request: Request): Parts {
  if (request.DataDisk.length === 0) {
    throw new RpcError('InvalidDiskCategory.Missing', 'DataDisk.1.Category is mandatory for a disk.', 404);
  }
  if (request.PriceUnit !== 'Hour') {
    throw new RpcError('InvalidPriceUnit.ValueNotSupported', 'A disk by itself is priced by the hour.');
  }
  return dataDiskParts(request);
}

function instanceParts(request: Request): Parts {
  if (!request.InstanceType) throw new RpcError('InvalidInstanceType.Missing', 'InstanceType is mandatory.', 404);
  const instanceType = instanceListPrice(request.InstanceType, billingOf(request));
  if (instanceType === undefined) {
    throw new RpcError('InvalidInstanceType.ValueNotSupported', 'The specified InstanceType does not exist.');
  }
  const systemDisk = diskListPrice(request.SystemDisk, billingOf(request));
  return { image: 0, instanceType, systemDisk, ...dataDiskParts(request) };
}

function figuresOf(listPrices: number[]): object {
  const [OriginalPrice, TradePrice] = [sum(listPrices), sum(listPrices.map(paidFor))];
  return { OriginalPrice, DiscountPrice: rounded(OriginalPrice - TradePrice), TradePrice };
}

export function describePrice(world: World, request: Request): object {
  const { ResourceType, InstanceType, DataDisk, PriceUnit, Period, Amount } = request;
  if (PriceUnit === 'Hour' && Period !== 1) throw new RpcError('InvalidPeriod', 'The specified period is not valid.');
  const unpriced = String(world.setting('alicloud.unpriced_types')).toLowerCase().split(',');
  const asked = [InstanceType, ...DataDisk.map((disk) => disk.Category)];
  if (asked.some((name) => name && unpriced.includes(name.toLowerCase()))) {
    throw new RpcError('PriceNotFound', 'The price of the resource is not available now.');
  }
  const each = ResourceType === 'disk' ? diskParts(request) : instanceParts(request);
  const parts = Object.entries(each).map(([Resource, price]) => ({ Resource, price: price * Period * Amount }));
  const DetailInfo = parts.map(({ Resource, price }) => ({ Resource, ...figuresOf([price]), SubRules: { Rule: [] } }));
  const Price = {
    ...figuresOf(parts.map(({ price }) => price)),
    Currency: currencyOf(world),
    ...(ResourceType === 'instance' && world.setting('alicloud.itemises_prices') && { DetailInfos: { DetailInfo } }),
  };
  return { PriceInfo: { Price, Rules: { Rule: [] } } };
}
