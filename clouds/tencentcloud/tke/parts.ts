/** What Auto Scaling keeps for a pool: its scaling group and its launch configuration. */
import type { TencentClient } from '../client/client.ts';
import { PAGE_SIZE } from '../client/pages.ts';
import type { LaunchConfiguration, ScalingGroup } from '../client/replies.ts';
import type { PoolParts } from './observed-spec.ts';
import { type PoolAddress, readPool } from './pools.ts';

/** For up to a page of ids. With none, Auto Scaling would list them all. */
export async function readGroups(client: TencentClient, AutoScalingGroupIds: string[]): Promise<ScalingGroup[]> {
  if (AutoScalingGroupIds.length === 0) return [];
  return (await client.call('DescribeAutoScalingGroups', { AutoScalingGroupIds, Limit: PAGE_SIZE }))
    .AutoScalingGroupSet;
}

export async function readLaunches(
  client: TencentClient,
  LaunchConfigurationIds: string[],
): Promise<LaunchConfiguration[]> {
  if (LaunchConfigurationIds.length === 0) return [];
  const reply = await client.call('DescribeLaunchConfigurations', { LaunchConfigurationIds, Limit: PAGE_SIZE });
  return reply.LaunchConfigurationSet;
}

export const readGroup = async (client: TencentClient, id: string | undefined): Promise<ScalingGroup | undefined> =>
  (await readGroups(client, id ? [id] : []))[0];

export const readLaunch = async (
  client: TencentClient,
  id: string | undefined,
): Promise<LaunchConfiguration | undefined> => (await readLaunches(client, id ? [id] : []))[0];

export async function readParts(client: TencentClient, address: PoolAddress): Promise<PoolParts | undefined> {
  const pool = await readPool(client, address);
  if (!pool) return undefined;
  const [group, launch] = await Promise.all([
    readGroup(client, pool.AutoscalingGroupId),
    readLaunch(client, pool.LaunchConfigurationId),
  ]);
  return { clusterId: address.ClusterId, pool, group, launch };
}
