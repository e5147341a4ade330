import type { BilledGroup, Billing } from '../../../model/billing.ts';
import type { Partly } from '../../../model/kind.ts';
import type { AlicloudClient } from '../client/client.ts';
import { articlesOf, LEAVES_OUT } from '../ecs/articles.ts';
import { ecsPrices } from '../ecs/prices.ts';
import { isPrepaid } from './facts.ts';
import type { Spec } from './schema/cluster.ts';

function groupsOf(spec: Partly<Spec>): BilledGroup[] {
  return (spec.host_group ?? []).map((group) => ({
    name: group.host_group_name ?? '',
    nodes: group.node_count ?? 0,
    perNode: articlesOf({
      type: group.instance_type,
      payment: isPrepaid(spec, group) ? 'prepaid' : 'hourly',
      zone: spec.zone_id,
      systemDisk: { category: group.sys_disk_type, size: group.sys_disk_capacity },
      dataDisks: [{ category: group.disk_type, size: group.disk_capacity, count: group.disk_count }],
    }),
  }));
}

export const BILLING: Billing<Spec, AlicloudClient> = { groupsOf, pricesOf: ecsPrices, leavesOut: LEAVES_OUT };
