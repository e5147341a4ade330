import type { Family } from '../../../model/family.ts';

export const TKE: Family = {
  name: 'tencent-tke',
  cloud: 'tencentcloud',
  surveySize: 200,
  loadPermissions: async () => (await import('./least-permissions.ts')).PERMISSIONS,
  kinds: [
    {
      name: 'tencentcloud_kubernetes_node_pool',
      title: 'TKE node pool',
      loadKind: async () => (await import('./node-pool.ts')).NODE_POOL,
      loadStarter: async () => (await import('./starter.ts')).starter,
      loadDialect: async () => (await import('./dialect.ts')).DIALECT,
      loadTrialRecipe: async () => (await import('./trial.ts')).recipe,
    },
  ],
};
