import type { World } from '../cloud.ts';

/** A copy of a cluster as it is at `world.now()`. Neither the cluster nor the seeded generator moves. */
export function preview<Cluster>(
  cluster: Cluster,
  world: World,
  advance: (cluster: Cluster, world: World) => void,
): Cluster {
  const copy = structuredClone(cluster);
  advance(copy, { ...world, hex: (length) => '0'.repeat(length) });
  return copy;
}
