/** A cluster's nodes as ECS sees them. */
import type { Instances } from '../market.ts';
import type { Cluster } from './state.ts';

export function orderFor(region: string, type: string | undefined, chargeType: string, count: number): Instances {
  return { region, type, billing: chargeType === 'PrePaid' ? 'prepaid' : 'postpaid', count };
}

export function instancesOf({ settings, groups }: Cluster): Instances[] {
  return groups.map(({ order, ChargeType, nodes }) =>
    orderFor(settings.RegionId, order?.InstanceType, ChargeType, nodes.length),
  );
}
