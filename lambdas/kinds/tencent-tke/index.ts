import type { Family } from '../kind.ts';

export const TKE: Family = {
  kinds: { tencentcloud_kubernetes_node_pool: async () => (await import('./node-pool.ts')).NODE_POOL },
};
