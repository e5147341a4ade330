import type { Partly } from '../../../model/kind.ts';
import type { Demand } from '../ecs/demand.ts';
import { isPrepaid } from './facts.ts';
import type { Spec } from './schema/cluster.ts';

export function demandsOf(spec: Partly<Spec>, nodes: Record<string, number>): Demand[] {
  return (spec.host_group ?? []).map((group) => {
    const { host_group_name: name = '', instance_type: type } = group;
    return {
      path: ['host_group', name, 'instance_type'],
      count: nodes[name] ?? 0,
      zone: spec.zone_id,
      // This version of EMR may write a type in upper case, and ECS does not.
      types: type ? [type.toLowerCase()] : [],
      systemDisk: group.sys_disk_type?.toLowerCase(),
      prepaid: isPrepaid(spec, group),
    };
  });
}
