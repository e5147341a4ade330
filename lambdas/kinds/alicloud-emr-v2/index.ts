import type { Family } from '../kind.ts';

export const EMR_V2: Family = {
  kinds: { alicloud_emrv2_cluster: async () => (await import('./cluster.ts')).EMR_V2_CLUSTER },
};
