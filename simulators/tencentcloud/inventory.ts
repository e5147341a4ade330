import type { InventoryItem, InventoryPatch, SimulatedCloud, World } from '../cloud.ts';
import { scaleTo } from './scaling.ts';
import { entry, forget, isGone, isOrdered, type Pool, type State, tagsOf } from './state.ts';

function patchedTags(tags: Record<string, string>, patch: InventoryPatch['tags']): [string, string][] {
  return Object.entries({ ...tags, ...patch }).flatMap(([key, value]) => (value === null ? [] : [[key, value]]));
}

export function inventoryOf(state: State, world: World): Pick<SimulatedCloud, 'inventory' | 'patch' | 'remove'> {
  const poolAt = (id: string): Pool | undefined => entry(state.pools, id.split('#')[1] ?? '');

  const poolItem = (pool: Pool): InventoryItem => ({
    kind: 'tencentcloud_kubernetes_node_pool',
    id: `${pool.clusterId}#${pool.id}`,
    name: pool.settings.Name ?? '',
    tags: tagsOf(pool),
    nodes: { nodes: pool.machines.filter((machine) => isOrdered(machine, world)).length },
  });

  function patchPool(pool: Pool, { tags, nodes = {} }: InventoryPatch): string | undefined {
    if (Object.keys(nodes).some((name) => name !== 'nodes')) return 'A node pool has one group, called nodes.';
    const { nodes: count } = nodes;
    if (count !== undefined) {
      if (count > 2000) return 'A node pool has at most 2000 nodes.';
      // A person in the console would have to move the bounds too.
      pool.group.MinSize = Math.min(pool.group.MinSize, count);
      pool.group.MaxSize = Math.max(pool.group.MaxSize, count);
      scaleTo(state, world, pool, count);
    }
    pool.settings.Tags = patchedTags(tagsOf(pool), tags).map(([Key, Value]) => ({ Key, Value }));
    return undefined;
  }

  return {
    inventory() {
      const pools = Object.values(state.pools).filter((pool) => !isGone(pool, world));
      const kept = Object.values(state.kept).map(({ id, tags }) => ({
        kind: 'tencentcloud_instance',
        id,
        name: id,
        tags,
        nodes: {},
      }));
      return [...pools.map(poolItem), ...kept];
    },

    patch(id, patch) {
      const pool = poolAt(id);
      if (pool) return patchPool(pool, patch);
      const machine = entry(state.kept, id);
      if (!machine || patch.nodes) return 'A machine has no node groups.';
      machine.tags = Object.fromEntries(patchedTags(machine.tags, patch.tags));
      return undefined;
    },

    remove(id) {
      const pool = poolAt(id);
      if (pool) forget(state, pool);
      else delete state.kept[id];
    },
  };
}
