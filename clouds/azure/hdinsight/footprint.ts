import type { Footprint, Partly } from '../../../model/kind.ts';
import { ROLES } from './cluster-types.ts';
import type { Worker } from './roles-schema.ts';
import type { ClusterSpec } from './schema.ts';

function mostWorkers({ target_instance_count = 0, autoscale }: Partly<Worker> = {}): number {
  const byTheClock = (autoscale?.recurrence?.schedule ?? []).map((entry) => entry.target_instance_count ?? 0);
  return Math.max(target_instance_count, autoscale?.capacity?.max_instance_count ?? 0, ...byTheClock);
}

export function footprint({ roles = {}, network }: Partly<ClusterSpec>): Footprint {
  const inCluster = ROLES.filter(({ argument }) => roles[argument]);
  return {
    mostNodes: {
      ...Object.fromEntries(
        inCluster.map(({ argument, count }) => [argument, count ?? mostWorkers(roles.worker_node)]),
      ),
      ...(roles.edge_node && { edge_node: roles.edge_node.target_instance_count ?? 0 }),
    },
    instanceTypes: Object.values(roles).flatMap((role) => role?.vm_size ?? []),
    // The HTTPS gateway and SSH are public even in a virtual network. Only an outbound cluster goes without.
    publicIp: network?.connection_direction !== 'Outbound',
    prepaid: false,
  };
}
