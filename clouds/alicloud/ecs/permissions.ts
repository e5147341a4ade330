/** Drover goes on without ECS's reads, so that a policy written before it made them keeps working. */
import { CloudError } from '../../../model/cloud.ts';
import type { AlicloudClient } from '../client/client.ts';
import { DENIED, isRefusal } from '../client/errors.ts';
import { isOnSale, type Offer, readQuotas, readVcpus } from './api.ts';
import { readQuote } from './prices.ts';

/** What is lost without each. */
const LOSSES: Record<string, string> = {
  DescribeAccountAttributes: 'the vCPU quota is not checked before nodes are bought',
  DescribeAvailableResource: 'stock is not checked, so a replacement may delete a cluster that cannot be built again',
  DescribeInstanceTypes: "the nodes' vCPUs are not known, so the quota is not checked",
  DescribePrice: 'nodes and disks have no price, unless the price file gives one',
};

/** Any will do to try a permission. */
const SOME_OFFER: Offer = {
  ZoneId: undefined,
  InstanceType: 'ecs.g7.xlarge',
  InstanceChargeType: 'PostPaid',
  SpotStrategy: undefined,
  SystemDiskCategory: undefined,
};

/** What a refused read leaves unknown. Any other error is thrown again. */
export function whatIsUnknown(error: unknown): string {
  if (!(error instanceof CloudError) || !isRefusal(error)) throw error;
  const { action, code } = error.failure;
  const cause = DENIED.test(code) ? `the account lacks ecs:${action}` : `${action} failed with ${code}`;
  return `${cause}: ${LOSSES[action]}`;
}

export async function missingEcsPermissions(client: AlicloudClient): Promise<string[]> {
  const reads = await Promise.allSettled([
    readQuotas(client, undefined),
    isOnSale(client, SOME_OFFER),
    readVcpus(client, [SOME_OFFER.InstanceType]),
    readQuote(client, { type: 'disk', name: 'cloud_essd', payment: 'hourly', gb: 80 }),
  ]);
  return reads.flatMap((read) => {
    if (read.status === 'fulfilled') return [];
    const error: unknown = read.reason;
    if (!(error instanceof CloudError) || !isRefusal(error)) throw error;
    const { action, code } = error.failure;
    return DENIED.test(code) ? [`ecs:${action}: ${LOSSES[action]}`] : [];
  });
}
