import type { Footprint, Partly } from '../../../model/kind.ts';
import { isPrepaid } from './payment.ts';
import type { Spec } from './schema/cluster.ts';
import { type Group, isAutoscaled } from './schema/groups.ts';
import { MOST_CAPACITY } from './schema/scaling.ts';

function mostNodesOf(group: Partly<Group>): number {
  const { node_count = 0, auto_scaling_policy: policy } = group;
  return isAutoscaled(group) ? Math.max(node_count, policy?.constraints?.max_capacity ?? MOST_CAPACITY) : node_count;
}

const floorOf = (group: Partly<Group>): number => group.auto_scaling_policy?.constraints?.min_capacity ?? 0;

export function footprint(spec: Partly<Spec>): Footprint {
  const groups = spec.node_groups ?? [];
  return {
    mostNodes: Object.fromEntries(groups.map((group) => [group.node_group_name, mostNodesOf(group)])),
    floors: Object.fromEntries(groups.filter(isAutoscaled).map((group) => [group.node_group_name, floorOf(group)])),
    // A group on ACK runs as pods, and EMR ignores its types.
    instanceTypes: groups.flatMap((group) => (group.ack_config ? [] : (group.instance_types ?? []))),
    publicIp: groups.some((group) => group.with_public_ip),
    prepaid: [spec, ...groups].some(isPrepaid),
  };
}
