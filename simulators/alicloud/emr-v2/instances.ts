/** A cluster's nodes as ECS sees them. */
import type { World } from '../../cloud.ts';
import { type Instances, typeToBuy } from '../market.ts';
import { preview } from '../preview.ts';
import type { GroupConfig } from './models.ts';
import { advance } from './operations.ts';
import { type Cluster, livingGroups } from './state.ts';

type Terms = Pick<GroupConfig, 'PaymentType' | 'SpotStrategy' | 'InstanceTypes'>;

function billingOf({ PaymentType, SpotStrategy }: Terms): Instances['billing'] {
  if (PaymentType === 'Subscription') return 'prepaid';
  return SpotStrategy === 'NoSpot' ? 'postpaid' : 'spot';
}

export function orderFor(world: World, region: string, group: Terms, count: number): Instances {
  return { region, type: typeToBuy(world, group.InstanceTypes), billing: billingOf(group), count };
}

export function instancesOf(cluster: Cluster): Instances[] {
  const region = cluster.view.RegionId;
  return livingGroups(cluster).flatMap(({ view, nodes }) => {
    // A group on ACK runs as pods, which have no disks of ECS.
    const disks = view.AckConfig ? [] : [view.SystemDisk ?? [], view.DataDisks ?? []].flat();
    return nodes.map(({ InstanceType: type }) => ({ region, type, billing: billingOf(view), count: 1, disks }));
  });
}

export function billedInstancesOf(cluster: Cluster, world: World): Instances[] {
  if (cluster.view.CreateTime > world.now()) return [];
  const isAtRest = cluster.operations.every(({ EndTime }) => EndTime !== undefined);
  return instancesOf(isAtRest ? cluster : preview(cluster, world, advance));
}
