import * as z from 'zod';
import { type Edit, field, fixed, inPlace } from '../../../../model/spec/fields.ts';
import { asBlock, asList, type Block } from '../../../../model/spec/paths.ts';
import { ackConfig } from './ack.ts';
import { ONE_WAY_CONVERSION, paymentType, subscription } from './billing.ts';
import { type ScalingPolicy, scalingPolicy } from './scaling.ts';
import { text } from './values.ts';

const reason =
  'EMR cannot change this on an existing group; put it back, add a group under another name, or replace the cluster with --rebuild';

export const groupType = z.enum(['MASTER', 'CORE', 'TASK', 'GATEWAY', 'MASTER-EXTEND']);

export function canShrink(type: unknown): boolean {
  return type === 'TASK' || type === 'GATEWAY';
}

function refusesResize({ from, to, parent }: Edit): string | undefined {
  if (parent.node_group_type === 'MASTER') return `EMR cannot resize a MASTER group; it has ${from} nodes`;
  if (Number(to) >= Number(from) || canShrink(parent.node_group_type)) return undefined;
  return `EMR shrinks only TASK and GATEWAY groups; this ${parent.node_group_type} group has ${from} nodes`;
}

function refusesDiskSize({ from, to, parent }: Edit): string | undefined {
  if (String(parent.category).startsWith('local')) return `a local disk has the size of its instance type, ${from} GB`;
  return Number(to) < Number(from) ? `a disk cannot shrink; it has ${from} GB` : undefined;
}

const performanceLevel = fixed(z.enum(['PL0', 'PL1', 'PL2', 'PL3']).optional(), 'The level of a `cloud_essd` disk.', {
  reason,
  read: 'sometimes',
  resetsTo: 'PL1',
});

const diskCount = fixed(z.int().min(1).optional(), 'How many such disks each node has.', {
  reason,
  read: 'sometimes',
  resetsTo: 1,
});

const systemDisk = z.strictObject({
  category: field(z.enum(['cloud_essd', 'cloud_efficiency', 'cloud_ssd']), 'The type of disk.'),
  size: field(z.int().min(1), 'Its size in GB.'),
  performance_level: performanceLevel,
  count: diskCount,
});

const dataDisk = z.strictObject({
  category: field(
    z.enum(['cloud_efficiency', 'cloud_ssd', 'cloud_essd', 'cloud', 'local_hdd_pro', 'local_disk', 'local_ssd_pro']),
    'The type of disk.',
  ),
  size: inPlace(z.int().min(1), 'The size of each disk in GB. Cloud disks can grow.', { refuses: refusesDiskSize }),
  performance_level: performanceLevel,
  count: diskCount,
});

const bid = z.strictObject({
  instance_type: field(text, 'One of the instance types of the group.'),
  bid_price: field(
    z.number().positive().multipleOf(0.001, 'has at most three decimals'),
    'The most to pay for an hour.',
  ),
});

const costOptimized = z.strictObject({
  on_demand_base_capacity: field(z.int().min(0).max(1000), 'How many nodes are pay-as-you-go before any is spot.'),
  on_demand_percentage_above_base_capacity: field(z.int().min(0).max(100), 'The pay-as-you-go share of the rest.'),
  spot_instance_pools: field(z.int().min(0).max(10), 'Over how many of the cheapest types spot nodes are spread.'),
});

const privatePool = z.strictObject({
  match_criteria: field(
    z.enum(['Open', 'Target', 'None']).optional(),
    'Whether nodes come from any open pool that matches, from `private_pool_ids`, or from none.',
    { resetsTo: 'None' },
  ),
  private_pool_ids: field(z.array(text).optional(), 'The pools, for `Target`.', { unordered: true }),
});

/** Modules write an empty policy into every group. Only a TASK group can be scaled, so on another it asks for nothing. */
export function hasIdlePolicy({ node_group_type, auto_scaling_policy }: Block): boolean {
  const { scaling_rules, constraints } = asBlock(auto_scaling_policy);
  const isEmpty = asList(scaling_rules).length === 0 && Object.keys(asBlock(constraints)).length === 0;
  return node_group_type !== 'TASK' && auto_scaling_policy !== undefined && isEmpty;
}

export const isAutoscaled = (group: Block): boolean => group.auto_scaling_policy !== undefined && !hasIdlePolicy(group);

export const nodeGroup = z.strictObject({
  node_group_name: field(text.max(128), 'Unique in the cluster. Another name means another group.'),
  node_group_type: fixed(groupType, 'The role of its nodes.', { reason }),
  node_count: inPlace(z.int().min(0).max(2000), 'How many nodes it has or, under a scaling policy, starts with.', {
    read: 'sometimes',
    refuses: refusesResize,
    autoscaled: {
      when: isAutoscaled,
      edits: 'starting-value',
    },
  }),
  instance_types: inPlace(
    z.array(text).max(100).optional(),
    'ECS types for new nodes, the most wanted first. Required unless the group runs on ACK.',
    { read: 'sometimes' },
  ),
  system_disk: fixed(systemDisk.optional(), 'Required unless the group runs on ACK.', { reason, read: 'sometimes' }),
  data_disks: fixed(
    z.array(dataDisk).max(1, 'EMR takes one entry; use its count for more disks').optional(),
    'One entry. Required unless the group runs on ACK.',
    { reason, read: 'sometimes' },
  ),
  vswitch_ids: fixed(z.array(text).max(20).optional(), 'The vSwitches of its nodes.', { reason, unordered: true }),
  additional_security_group_ids: fixed(z.array(text).max(2).optional(), "Security groups besides the cluster's.", {
    reason,
    unordered: true,
  }),
  with_public_ip: fixed(z.boolean().optional(), 'Gives each node a public address.', { reason, resetsTo: false }),
  deployment_set_strategy: fixed(
    z.enum(['NONE', 'CLUSTER', 'NODE_GROUP']).optional(),
    'Spreads the nodes of the cluster, or of this group, over physical hosts.',
    { reason, read: 'sometimes', resetsTo: 'NONE' },
  ),
  payment_type: inPlace(
    paymentType.optional(),
    "How its nodes are billed. A new group takes the cluster's. It converts to `Subscription` only.",
    ONE_WAY_CONVERSION,
  ),
  subscription_config: inPlace(subscription.optional(), "Terms for this group in place of the cluster's.", {
    resetsTo: {},
  }),
  spot_strategy: inPlace(
    z.enum(['NoSpot', 'SpotWithPriceLimit', 'SpotAsPriceGo']).optional(),
    'Whether new nodes are spot instances. For pay-as-you-go TASK groups.',
    { read: 'sometimes', resetsTo: 'NoSpot' },
  ),
  spot_bid_prices: inPlace(z.array(bid).max(100).optional(), 'The limits for `SpotWithPriceLimit`.', {
    key: 'instance_type',
  }),
  spot_instance_remedy: inPlace(z.boolean().optional(), 'Replaces a spot node that is about to be reclaimed.', {
    resetsTo: false,
  }),
  node_resize_strategy: inPlace(
    z.enum(['PRIORITY', 'COST_OPTIMIZED']).optional(),
    'Whether new nodes are chosen by the order of `instance_types` or by price.',
    { read: 'sometimes', resetsTo: 'PRIORITY' },
  ),
  cost_optimized_config: inPlace(costOptimized.optional(), 'The mix of nodes under `COST_OPTIMIZED`.', {
    refuses: ({ to, parent }) =>
      to === undefined && parent.node_resize_strategy === 'COST_OPTIMIZED'
        ? 'EMR cannot clear this; keep it, or set node_resize_strategy to PRIORITY'
        : undefined,
  }),
  private_pool_options: fixed(
    privatePool.optional(),
    'Draws the nodes of a pay-as-you-go TASK group from capacity reservations or elasticity assurances.',
    { reason, read: 'sometimes', resetsTo: {} },
  ),
  graceful_shutdown: inPlace(z.boolean().optional(), 'Lets running work finish before a node is removed.', {
    resetsTo: false,
  }),
  auto_scaling_policy: inPlace(
    scalingPolicy.optional(),
    "Hands the size of a pay-as-you-go TASK group to EMR's autoscaler.",
    { presenceCounts: true },
  ),
  ack_config: inPlace(ackConfig.optional(), 'Runs the nodes as pods on an ACK cluster.', {
    refuses: () => 'a group cannot move between ECS and ACK; add a group under another name',
  }),
});

export type Group = z.infer<typeof nodeGroup>;

/** The policy that EMR is to be given. */
export const activePolicy = (group: Group): ScalingPolicy | undefined =>
  hasIdlePolicy(group) ? undefined : group.auto_scaling_policy;
