import type { Partly } from '../../../model/kind.ts';
import type { Demand } from '../ecs/demand.ts';
import { isElastic, startsPrepaid } from './payment.ts';
import type { Spec } from './schema/cluster.ts';

export function demandsOf(spec: Partly<Spec>, nodes: Record<string, number>): Demand[] {
  return (spec.node_groups ?? []).map((group) => {
    const { node_group_name: name = '', spot_strategy = 'NoSpot' } = group;
    const elastic = isElastic(spec, group);
    return {
      path: ['node_groups', name, 'instance_types'],
      count: nodes[name] ?? 0,
      zone: spec.node_attributes?.zone_id,
      // A group on ACK runs as pods, and EMR ignores its types.
      types: group.ack_config ? [] : (group.instance_types ?? []),
      systemDisk: group.system_disk?.category,
      prepaid: startsPrepaid(spec, group),
      spotStrategy: elastic && spot_strategy !== 'NoSpot' ? spot_strategy : undefined,
      fallsBack: group.node_resize_strategy === 'COST_OPTIMIZED',
      reserved: elastic && (group.private_pool_options?.match_criteria ?? 'None') !== 'None',
    };
  });
}
