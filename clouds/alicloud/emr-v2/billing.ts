import type { Article, BilledGroup, Billing } from '../../../model/billing.ts';
import type { Partly } from '../../../model/kind.ts';
import type { AlicloudClient } from '../client/client.ts';
import { articlesOf, LEAVES_OUT } from '../ecs/articles.ts';
import { ecsPrices } from '../ecs/prices.ts';
import { isElastic, startsPrepaid } from './payment.ts';
import type { Spec } from './schema/cluster.ts';
import { type Group, isAutoscaled } from './schema/groups.ts';
import { MOST_CAPACITY } from './schema/scaling.ts';

function paymentOf(spec: Partly<Spec>, group: Partly<Group>): Article['payment'] {
  if (startsPrepaid(spec, group)) return 'prepaid';
  return isElastic(spec, group) && (group.spot_strategy ?? 'NoSpot') !== 'NoSpot' ? 'spot' : 'hourly';
}

function billedGroup(spec: Partly<Spec>, group: Partly<Group>): BilledGroup {
  const { min_capacity = 0, max_capacity = MOST_CAPACITY } = group.auto_scaling_policy?.constraints ?? {};
  return {
    name: group.node_group_name ?? '',
    nodes: group.node_count ?? 0,
    ...(isAutoscaled(group) && { range: { least: min_capacity, most: max_capacity } }),
    perNode: articlesOf({
      // A group on ACK runs as pods, and EMR ignores its types.
      type: group.ack_config ? undefined : group.instance_types?.[0],
      payment: paymentOf(spec, group),
      zone: spec.node_attributes?.zone_id,
      systemDisk: group.system_disk,
      dataDisks: group.data_disks ?? [],
    }),
  };
}

export const BILLING: Billing<Spec, AlicloudClient> = {
  groupsOf: (spec) => (spec.node_groups ?? []).map((group) => billedGroup(spec, group)),
  pricesOf: ecsPrices,
  leavesOut: LEAVES_OUT,
};
