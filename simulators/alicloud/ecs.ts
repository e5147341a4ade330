/** The reads of ECS that tell of stock, quota and prices. */
import * as z from 'zod';
import type { World } from '../cloud.ts';
import { action, type SimulatedApi } from './api.ts';
import { type Fleet, isSoldOut, vcpuLimit, vcpusIn, vcpusOf } from './market.ts';
import { word } from './parameters.ts';
import { describePrice, priceRequest } from './quotes.ts';
import { defaultZone } from './vpc.ts';

const stockRequest = z.strictObject({
  RegionId: word,
  ZoneId: word.optional(),
  DestinationResource: z.literal('InstanceType'),
  // ECS does without it, and lists every type. The simulator has no such list.
  InstanceType: word,
  InstanceChargeType: z.enum(['PrePaid', 'PostPaid']).optional(),
  SpotStrategy: z.enum(['NoSpot', 'SpotWithPriceLimit', 'SpotAsPriceGo']).optional(),
  SystemDiskCategory: z.enum(['cloud', 'cloud_efficiency', 'cloud_ssd', 'cloud_essd', 'cloud_auto']).optional(),
});

function showsStock(world: World, type: string): boolean {
  if (world.setting('alicloud.stock_looks_available')) return true;
  const isEmpty = ['alicloud.stock', 'alicloud.v1_stock'].some((name) => Number(world.setting(name)) === 0);
  return !isEmpty && world.setting('alicloud.short_of') !== 'stock' && !isSoldOut(world, type);
}

function describeStock(world: World, { RegionId, ZoneId, InstanceType }: z.infer<typeof stockRequest>): object {
  const available = showsStock(world, InstanceType);
  if (!available && !world.setting('alicloud.lists_sold_out_types')) return {};
  const status = available
    ? { Status: 'Available', StatusCategory: 'WithStock' }
    : { Status: 'SoldOut', StatusCategory: 'WithoutStock' };
  const resource = {
    Type: 'InstanceType',
    SupportedResources: { SupportedResource: [{ Value: InstanceType, ...status }] },
  };
  const zone = { RegionId, ZoneId: ZoneId ?? defaultZone(RegionId), ...status };
  return { AvailableZones: { AvailableZone: [{ ...zone, AvailableResources: { AvailableResource: [resource] } }] } };
}

const attributesRequest = z.strictObject({
  RegionId: word,
  ZoneId: word.optional(),
  AttributeName: z.array(z.string().regex(/^(max|used)-(postpaid|spot)-instance-vcpu-count$/)).max(8),
});

function describeAttributes(world: World, fleet: Fleet, request: z.infer<typeof attributesRequest>): object {
  const ZoneId = world.setting('alicloud.quota_names_zone') ? request.ZoneId : undefined;
  const AccountAttributeItem = request.AttributeName.map((AttributeName) => {
    const billing = AttributeName.includes('spot') ? 'spot' : 'postpaid';
    const used = vcpusIn(fleet(), { region: request.RegionId, billing });
    const Value = String(AttributeName.startsWith('max') ? vcpuLimit(world) : used);
    return { AttributeName, AttributeValues: { ValueItem: [{ Value, ZoneId }] } };
  });
  return { AccountAttributeItems: { AccountAttributeItem } };
}

function describeTypes({ InstanceTypes }: { InstanceTypes: string[] }): object {
  const all = InstanceTypes.map((InstanceTypeId) => ({ InstanceTypeId, CpuCoreCount: vcpusOf(InstanceTypeId) }));
  return { InstanceTypes: { InstanceType: all.filter(({ CpuCoreCount }) => CpuCoreCount) }, NextToken: '' };
}

export const ECS: SimulatedApi = {
  version: '2014-05-26',
  switches: {
    'alicloud.sold_out_types': { default: '', about: 'Instance types that cannot be bought, separated by commas.' },
    'alicloud.stock_looks_available': {
      default: false,
      about: 'ECS reports every type as on sale, though purchases fail as the other switches say.',
    },
    'alicloud.vcpu_quota': {
      default: 0,
      about: 'Pay-as-you-go vCPUs allowed in each region, and as many spot ones; 0 is no limit.',
    },
    'alicloud.lists_sold_out_types': {
      default: true,
      about: 'A type without stock is listed as SoldOut, rather than left out.',
      unconfirmed: [false],
    },
    'alicloud.quota_names_zone': {
      default: false,
      about: 'A vCPU quota comes with the zone that was asked about.',
      unconfirmed: [true],
    },
    'alicloud.unpriced_types': {
      default: '',
      about: 'Instance types and disk categories that DescribePrice has no price for, separated by commas.',
    },
    'alicloud.currency': {
      default: 'CNY',
      about: 'The currency of quotes and the bill. The international site has USD.',
    },
    'alicloud.itemises_prices': { default: true, about: "An instance's quote lists its parts in DetailInfos." },
  },
  emptyState: () => ({}),

  open: (_state, world, fleet) => ({
    actions: {
      DescribeAvailableResource: action(stockRequest, (request) => describeStock(world, request)),
      DescribeAccountAttributes: action(attributesRequest, (request) => describeAttributes(world, fleet, request)),
      DescribeInstanceTypes: action(z.strictObject({ InstanceTypes: z.array(word).min(1).max(10) }), describeTypes),
      DescribePrice: action(priceRequest, (request) => describePrice(world, request)),
    },
    inventory: () => [],
    patch: () => undefined,
    remove: () => undefined,
  }),
};
