import type { Footprint, Partly } from '../../../model/kind.ts';
import { ROLES } from './cluster-types.ts';
import type { Worker } from './roles-schema.ts';
import type { ClusterSpec } from './schema.ts';

/** The autoscaler's bounds, or the counts that it sets by the clock. */
export function autoscaledCounts({ autoscale }: Partly<Worker> = {}): number[] {
  const { capacity, recurrence } = autoscale ?? {};
  const byTheClock = (recurrence?.schedule ?? []).map((entry) => entry.target_instance_count);
  return [capacity?.min_instance_count, capacity?.max_instance_count, ...byTheClock].flatMap((count) => count ?? []);
}

export function footprint({ roles = {}, network }: Partly<ClusterSpec>): Footprint {
  const inCluster = ROLES.filter(({ argument }) => roles[argument]);
  const autoscaled = autoscaledCounts(roles.worker_node);
  const mostWorkers = Math.max(roles.worker_node?.target_instance_count ?? 0, ...autoscaled);
  return {
    mostNodes: {
      ...Object.fromEntries(inCluster.map(({ argument, count }) => [argument, count ?? mostWorkers])),
      ...(roles.edge_node && { edge_node: roles.edge_node.target_instance_count ?? 0 }),
    },
    floors: autoscaled.length > 0 ? { worker_node: Math.min(...autoscaled) } : {},
    instanceTypes: Object.values(roles).flatMap((role) => role?.vm_size ?? []),
    // The HTTPS gateway and SSH are public even in a virtual network. Only an outbound cluster goes without.
    publicIp: network?.connection_direction !== 'Outbound',
    prepaid: false,
  };
}
