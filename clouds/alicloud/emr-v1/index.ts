import type { Family } from '../../../model/family.ts';

export const EMR_V1: Family = {
  name: 'alicloud-emr-v1',
  cloud: 'alicloud',
  surveySize: 200,
  loadPermissions: async () => (await import('./least-permissions.ts')).PERMISSIONS,
  kinds: [
    {
      name: 'alicloud_emr_cluster',
      title: 'EMR v1',
      loadKind: async () => (await import('./cluster.ts')).EMR_V1_CLUSTER,
      loadStarter: async () => (await import('./starter.ts')).starter,
      loadDialect: async () => (await import('./dialect.ts')).DIALECT,
      loadTrialRecipe: async () => (await import('./trial.ts')).recipe,
    },
  ],
};
