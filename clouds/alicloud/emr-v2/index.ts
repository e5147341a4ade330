import type { Family } from '../../../model/family.ts';

export const EMR_V2: Family = {
  name: 'alicloud-emr-v2',
  cloud: 'alicloud',
  surveySize: 200,
  loadPermissions: async () => (await import('./least-permissions.ts')).PERMISSIONS,
  kinds: [
    {
      name: 'alicloud_emrv2_cluster',
      title: 'EMR v2',
      loadKind: async () => (await import('./cluster.ts')).EMR_V2_CLUSTER,
      loadStarter: async () => (await import('./starter.ts')).starter,
      loadDialect: async () => (await import('./dialect.ts')).DIALECT,
      loadTrialRecipe: async () => (await import('./trial.ts')).recipe,
    },
  ],
};
