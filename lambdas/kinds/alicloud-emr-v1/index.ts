import type { Family } from '../kind.ts';

export const EMR_V1: Family = {
  kinds: { alicloud_emr_cluster: async () => (await import('./cluster.ts')).EMR_V1_CLUSTER },
};
