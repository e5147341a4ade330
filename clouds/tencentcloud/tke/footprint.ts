import type { Footprint, Partly } from '../../../model/kind.ts';
import type { Spec } from './schema.ts';

/** Without `desired_capacity`, a pool keeps whatever size it has within its bounds, even with the autoscaler off. */
function mostNodesOf({ enable_auto_scale, desired_capacity, max_size = 0 }: Partly<Spec>): number {
  return enable_auto_scale === false ? (desired_capacity ?? max_size) : max_size;
}

export function footprint(spec: Partly<Spec>): Footprint {
  const launch = spec.auto_scaling_config ?? {};
  return {
    mostNodes: { nodes: mostNodesOf(spec) },
    floors: spec.enable_auto_scale === false ? {} : { nodes: spec.min_size ?? 0 },
    instanceTypes: [launch.instance_type ?? [], launch.backup_instance_types ?? []].flat(),
    // Tencent would give an address to any node with bandwidth, but a create sends false where the spec is silent.
    publicIp: launch.public_ip_assigned === true,
    prepaid: launch.instance_charge_type === 'PREPAID' || launch.internet_charge_type === 'BANDWIDTH_PREPAID',
  };
}
