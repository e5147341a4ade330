/** A cluster's nodes as ECS sees them. */
import type { World } from '../../cloud.ts';
import type { Instances } from '../market.ts';
import { preview } from '../preview.ts';
import { advance } from './operations.ts';
import { type Cluster, runningOperation } from './state.ts';

export function orderFor(region: string, type: string | undefined, chargeType: string, count: number): Instances {
  return { region, type, billing: chargeType === 'PrePaid' ? 'prepaid' : 'postpaid', count };
}

export function instancesOf({ settings, groups }: Cluster): Instances[] {
  return groups.map(({ order, ChargeType, nodes }) => ({
    ...orderFor(settings.RegionId, order?.InstanceType, ChargeType, nodes.length),
    disks: order && [
      { Category: order.SysDiskType, Size: order.SysDiskCapacity },
      { Category: order.DiskType, Size: order.DiskCapacity, Count: order.DiskCount },
    ],
  }));
}

export function billedInstancesOf(cluster: Cluster, world: World): Instances[] {
  if (cluster.CreateTime > world.now()) return [];
  const isAtRest = !runningOperation(cluster) && cluster.unpaid.length === 0;
  return instancesOf(isAtRest ? cluster : preview(cluster, world, advance));
}
