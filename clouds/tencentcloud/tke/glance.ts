import { inBatches } from '../../../model/batches.ts';
import type { Glance, Target } from '../../../model/kind.ts';
import { readEach } from '../../kit/glancing.ts';
import type { TencentClient } from '../client/client.ts';
import { PAGE_SIZE } from '../client/pages.ts';
import type { NodePool } from '../client/replies.ts';
import { readGroups, readLaunches } from './parts.ts';
import { addressOf, externalIdOf, livingPools } from './pools.ts';

/** Few enough to stay under 20 calls a second, if a call takes a tenth of one. */
const CALLS_AT_ONCE = 2;

export function glanceOf(pool: NodePool): Glance {
  const { LifeState, AutoscalingGroupStatus, MinNodesNum, MaxNodesNum, DesiredNodesNum, NodeCountSummary } = pool;
  return {
    states: [LifeState, AutoscalingGroupStatus],
    nodes: [MinNodesNum, MaxNodesNum, DesiredNodesNum, NodeCountSummary],
    tags: Object.fromEntries(pool.Tags.map(({ Key, Value }) => [Key, Value])),
    labels: Object.fromEntries(pool.Labels.map(({ Name, Value }) => [Name, Value])),
  };
}

/** A pool is broken once its scaling group or its launch configuration is gone, which TKE's own list does not show. */
async function withBothParts<Pool extends NodePool>(client: TencentClient, pools: Pool[]): Promise<Pool[]> {
  const groups = await readGroups(
    client,
    pools.flatMap((pool) => pool.AutoscalingGroupId ?? []),
  );
  const launches = await readLaunches(
    client,
    pools.flatMap((pool) => pool.LaunchConfigurationId ?? []),
  );
  return pools.filter(
    (pool) =>
      groups.some(({ AutoScalingGroupId }) => AutoScalingGroupId === pool.AutoscalingGroupId) &&
      launches.some(({ LaunchConfigurationId }) => LaunchConfigurationId === pool.LaunchConfigurationId),
  );
}

export async function glanceAt(client: TencentClient, targets: Target[]): Promise<Map<string, Glance>> {
  const wanted = new Set(targets.map(({ externalId }) => externalId));
  const clusters = [...new Set(targets.map((target) => addressOf(target).ClusterId))];
  const poolsOf = async (ClusterId: string): Promise<(NodePool & Target)[]> =>
    (await livingPools(client, ClusterId)).map((pool) => ({
      ...pool,
      externalId: externalIdOf({ ...pool, ClusterId }),
    }));
  const listed = await readEach(clusters, poolsOf, CALLS_AT_ONCE);
  const pools = listed.flat().filter(({ externalId }) => wanted.has(externalId));
  const whole = await readEach(inBatches(pools, PAGE_SIZE), (batch) => withBothParts(client, batch));
  return new Map(whole.flat().map((pool) => [pool.externalId, glanceOf(pool)]));
}
