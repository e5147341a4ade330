import type { Footprint, Partly } from '../../../model/kind.ts';
import { hasPrepaidNodes } from './facts.ts';
import type { Spec } from './schema/cluster.ts';

export function footprint(spec: Partly<Spec>): Footprint {
  const groups = spec.host_group ?? [];
  return {
    mostNodes: Object.fromEntries(groups.map((group) => [group.host_group_name, group.node_count ?? 0])),
    floors: {},
    instanceTypes: groups.flatMap((group) => group.instance_type ?? []),
    publicIp: spec.is_open_public_ip === true,
    prepaid: hasPrepaidNodes(spec),
  };
}
