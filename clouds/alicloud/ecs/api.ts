/** EMR's nodes are ECS instances, and only ECS knows their stock and quota. */

import * as z from 'zod';
import { inBatches } from '../../../model/batches.ts';
import type { AlicloudClient } from '../client/client.ts';
import { ECS_API } from '../client/endpoints.ts';
import { wrapped } from '../client/wrapped.ts';

/** The most types that one DescribeInstanceTypes takes. */
const TYPES_A_CALL = 10;

const QUOTAS = ['postpaid', 'spot'] as const;
export type QuotaName = (typeof QUOTAS)[number];

export interface Quota {
  limit: number;
  used: number;
  /** Unset where it holds for the region. */
  zone: string | undefined;
}

export interface Offer {
  ZoneId: string | undefined;
  InstanceType: string;
  InstanceChargeType: 'PrePaid' | 'PostPaid';
  SpotStrategy: string | undefined;
  /** Left out, ECS assumes `cloud_efficiency`, which newer types cannot have. */
  SystemDiskCategory: string | undefined;
}

const supported = z.object({ Value: z.string(), Status: z.string().optional(), StatusCategory: z.string().optional() });
const resource = z.object({ SupportedResources: wrapped('SupportedResource', supported) });
const zone = z.object({ AvailableResources: wrapped('AvailableResource', resource) });
const stock = z.object({ AvailableZones: wrapped('AvailableZone', zone) });

const value = z.object({ Value: z.coerce.string().optional(), ZoneId: z.string().optional() });
const attribute = z.object({ AttributeName: z.string(), AttributeValues: wrapped('ValueItem', value) });
const attributes = z.object({ AccountAttributeItems: wrapped('AccountAttributeItem', attribute) });

const instanceType = z.object({ InstanceTypeId: z.string(), CpuCoreCount: z.number() });
const instanceTypes = z.object({ InstanceTypes: wrapped('InstanceType', instanceType) });

/** A type that the zone does not sell at all is missing from the reply. */
export async function isOnSale(client: AlicloudClient, offer: Offer): Promise<boolean> {
  const parameters = { DestinationResource: 'InstanceType', ...offer };
  const { AvailableZones } = await client.call(ECS_API, 'DescribeAvailableResource', parameters, stock);
  return AvailableZones.flatMap(({ AvailableResources }) => AvailableResources)
    .flatMap(({ SupportedResources }) => SupportedResources)
    .filter(({ Value }) => Value.toLowerCase() === offer.InstanceType.toLowerCase())
    .some(({ Status, StatusCategory }) => Status !== 'SoldOut' && !StatusCategory?.endsWith('WithoutStock'));
}

/** In vCPUs. Prepaid instances have no such attribute. */
export async function readQuotas(client: AlicloudClient, ZoneId: string | undefined): Promise<Map<QuotaName, Quota>> {
  const nameOf = (part: string, quota: QuotaName): string => `${part}-${quota}-instance-vcpu-count`;
  const AttributeName = QUOTAS.flatMap((quota) => [nameOf('max', quota), nameOf('used', quota)]);
  const reply = await client.call(ECS_API, 'DescribeAccountAttributes', { ZoneId, AttributeName }, attributes);
  const itemOf = (name: string): z.infer<typeof value> | undefined =>
    reply.AccountAttributeItems.find((item) => item.AttributeName === name)?.AttributeValues.find(
      (item) => item.Value && (!item.ZoneId || item.ZoneId === ZoneId),
    );
  const quotas = new Map<QuotaName, Quota>();
  for (const quota of QUOTAS) {
    const [max, used] = [itemOf(nameOf('max', quota)), itemOf(nameOf('used', quota))];
    if (max) quotas.set(quota, { limit: Number(max.Value), used: Number(used?.Value ?? 0), zone: max.ZoneId });
  }
  return quotas;
}

/** By type. One that ECS does not know is left out. */
export async function readVcpus(client: AlicloudClient, types: string[]): Promise<Map<string, number>> {
  const distinct = [...new Set(types)];
  const vcpus = new Map<string, number>();
  for (const InstanceTypes of inBatches(distinct, TYPES_A_CALL)) {
    // This action takes no region.
    const parameters = { RegionId: undefined, InstanceTypes };
    const reply = await client.call(ECS_API, 'DescribeInstanceTypes', parameters, instanceTypes);
    for (const { InstanceTypeId, CpuCoreCount } of reply.InstanceTypes) vcpus.set(InstanceTypeId, CpuCoreCount);
  }
  return vcpus;
}
