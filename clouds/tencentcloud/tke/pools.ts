import { CloudError } from '../../../model/cloud.ts';
import { type Found, OWNER_TAG, type Target } from '../../../model/kind.ts';
import type { TencentClient } from '../client/client.ts';
import { allPages } from '../client/pages.ts';
import type { NodePool } from '../client/replies.ts';

export interface PoolAddress {
  ClusterId: string;
  NodePoolId: string;
}

export function addressOf({ externalId }: Target): PoolAddress {
  const [ClusterId = '', NodePoolId = ''] = externalId.split('#');
  return { ClusterId, NodePoolId };
}

export const externalIdOf = ({ ClusterId, NodePoolId }: PoolAddress): string => `${ClusterId}#${NodePoolId}`;

export const ownerOf = (pool: NodePool): string | undefined => pool.Tags.find(({ Key }) => Key === OWNER_TAG)?.Value;

/** TKE has no code that only means "gone". Each of these can mean that, or a fault. */
const PERHAPS_GONE = /NotFound|NodePoolQueryFailed|UnexpectedInternal/;

const isPerhapsGone = (error: unknown): boolean => error instanceof CloudError && PERHAPS_GONE.test(error.failure.code);

export async function clusterExists(client: TencentClient, clusterId: string): Promise<boolean> {
  const { Clusters } = await client.call('DescribeClusters', { ClusterIds: [clusterId] });
  return Clusters.some(({ ClusterId }) => ClusterId === clusterId);
}

export async function livingPools(client: TencentClient, ClusterId: string): Promise<NodePool[]> {
  try {
    const { NodePoolSet } = await client.call('DescribeClusterNodePools', { ClusterId });
    return NodePoolSet.filter(({ LifeState }) => LifeState !== 'deleted');
  } catch (error) {
    if (isPerhapsGone(error) && !(await clusterExists(client, ClusterId))) return [];
    throw error;
  }
}

/** Undefined only if the cluster's list agrees that the pool is gone. */
export async function readPool(client: TencentClient, address: PoolAddress): Promise<NodePool | undefined> {
  try {
    const { NodePool } = await client.call('DescribeClusterNodePoolDetail', address);
    if (NodePool && NodePool.LifeState !== 'deleted') return NodePool;
  } catch (error) {
    if (!isPerhapsGone(error)) throw error;
  }
  const pools = await livingPools(client, address.ClusterId);
  return pools.find(({ NodePoolId }) => NodePoolId === address.NodePoolId);
}

export async function listPools(client: TencentClient, clusterId: string | undefined): Promise<Found[]> {
  const clusters = clusterId
    ? [{ ClusterId: clusterId }]
    : await allPages(async (page) => (await client.call('DescribeClusters', page)).Clusters);
  const found: Found[] = [];
  for (const { ClusterId } of clusters) {
    for (const pool of await livingPools(client, ClusterId)) {
      const externalId = externalIdOf({ ClusterId, NodePoolId: pool.NodePoolId });
      found.push({ externalId, name: pool.Name, owner: ownerOf(pool) });
    }
  }
  return found;
}

/** Matched here, because TKE's tag filter is `key:value` and does not say how it reads a second colon. */
export async function findPools(client: TencentClient, owner: string, clusterId?: string): Promise<Target[]> {
  const pools = await listPools(client, clusterId);
  return pools.filter((pool) => pool.owner === owner).map(({ externalId }) => ({ externalId }));
}
