import type { Partly } from '../../../../model/kind.ts';
import type { ClusterApi } from '../api.ts';
import { type GroupFacts, groupIn } from '../facts.ts';
import { readAs } from '../naming.ts';
import { isPrepaid } from '../payment.ts';
import type { GroupReply, NodeReply } from '../replies.ts';
import { type Subscription, subscription } from '../schema/billing.ts';
import type { Spec } from '../schema/cluster.ts';
import { type Group, groupType, nodeGroup } from '../schema/groups.ts';
import { type ScalingPolicy, scalingPolicy } from '../schema/scaling.ts';

interface Reading<Shown, Known> {
  spec: Shown;
  facts: Known;
  notes: string[];
}

const TYPES: string[] = groupType.options;

/** What a group has when the reply leaves a field out. A strategy that is left out is unread. */
const UNSET: Partly<Group> = {
  with_public_ip: false,
  spot_instance_remedy: false,
  graceful_shutdown: false,
};

export interface Scaling {
  /** Otherwise a group that has its declared size, and declares no policy, is not asked for one. */
  everyPolicy: boolean;
  isManaged(): Promise<boolean>;
}

export async function readGroups(
  api: ClusterApi,
  declared: Partly<Spec>[],
  scaling: Scaling,
): Promise<Reading<Partly<Group>[], GroupFacts[]> & { replies: GroupReply[] }> {
  // Nodes first: a resize that starts between the two reads then shows in the group's state.
  const nodes = await api.nodes();
  const rank = ({ NodeGroupType }: GroupReply): number => TYPES.indexOf(NodeGroupType);
  const replies = (await api.groups()).sort(
    (a, b) => rank(a) - rank(b) || a.NodeGroupName.localeCompare(b.NodeGroupName),
  );
  const readings = await Promise.all(
    replies.map((reply) =>
      readGroup(
        api,
        reply,
        nodes.filter(({ NodeGroupId }) => NodeGroupId === reply.NodeGroupId),
        declared,
        scaling,
      ),
    ),
  );
  return {
    spec: readings.map(({ spec }) => spec),
    facts: readings.map(({ facts }) => facts),
    notes: readings.flatMap(({ notes }) => notes),
    replies,
  };
}

async function readGroup(
  api: ClusterApi,
  reply: GroupReply,
  nodes: NodeReply[],
  declared: Partly<Spec>[],
  { everyPolicy, isManaged }: Scaling,
): Promise<Reading<Partly<Group>, GroupFacts>> {
  const { NodeGroupId: id, NodeGroupName: name, NodeGroupType: type } = reply;
  const versions = declared.flatMap((spec) => groupIn(spec, name) ?? []);
  const count = Math.max(nodes.length, reply.RunningNodeCount);
  const declaresPolicy = versions.some((group) => group.auto_scaling_policy);
  const asDeclared = versions.length > 0 && !declaresPolicy && versions.every((group) => group.node_count === count);
  const policy = type === 'TASK' && (everyPolicy || !asDeclared) ? await api.policy(id) : undefined;
  const foreignPolicy = policy !== undefined && versions.length > 0 && !declaresPolicy;

  const settings = settingsOf(reply, versions[0]);
  const mayBeManaged = type === 'TASK' && !isPrepaid(settings) && !policy && !asDeclared;
  const managed = mayBeManaged && (await isManaged());
  const size = managed && versions.length > 0 ? managedSize(versions) : count;
  const stopped = nodes.filter(({ NodeState }) => NodeState === 'Stopped').length;
  const notes = [
    ...(stopped > 0 ? [`Node group ${name} has ${stopped} of its ${count} nodes stopped.`] : []),
    ...(foreignPolicy
      ? [`Node group ${name} has a scaling policy that the manifest lacks, so its size is left alone.`]
      : []),
    ...(managed ? [`Node group ${name} is under managed scaling, so its node_count has no effect.`] : []),
  ];
  return {
    spec: {
      ...settings,
      node_count: foreignPolicy ? undefined : size,
      subscription_config: versions.some((group) => group.subscription_config)
        ? renewalOf(isPrepaid(settings) ? nodes : [])
        : undefined,
      auto_scaling_policy: policy && policyOf(policy),
    },
    facts: {
      id,
      name,
      type,
      prepaid: isPrepaid(settings),
      count,
      nodes,
      activity: activityOf(reply, nodes),
      reason: reply.StateChangeReason,
      autoscaled: policy !== undefined,
      policy,
      managed,
      graceful: settings.graceful_shutdown === true,
    },
    notes,
  };
}

/**
 * The size is unread, and an edit of it is reported as made. Refusing it would block every other edit while a schedule rule
 * sets the size. A new group has no applied size, so it still gets its first nodes.
 */
function managedSize(versions: Partly<Group>[]): number | undefined {
  const sizes = versions.map(({ node_count }) => node_count);
  return new Set(sizes).size > 1 && !sizes.includes(undefined) ? sizes[0] : undefined;
}

/** EMR keeps settings that the group's strategies no longer use, and has no call that clears them. */
function settingsOf(reply: GroupReply, desired: Partly<Group> | undefined): Partly<Group> {
  const group = { ...UNSET, ...readAs(nodeGroup, reply) };
  const ack_config = group.ack_config?.ack_instance_id ? group.ack_config : undefined;
  const pool = group.private_pool_options;
  const { spot_strategy, node_resize_strategy } = { ...desired, ...group };
  return {
    ...group,
    ack_config,
    private_pool_options: (pool?.match_criteria ?? 'None') === 'None' ? undefined : pool,
    system_disk: group.system_disk && diskOf(group.system_disk),
    data_disks: group.data_disks?.map(diskOf),
    instance_types: ack_config ? undefined : group.instance_types,
    spot_bid_prices: spot_strategy === 'SpotWithPriceLimit' ? group.spot_bid_prices : undefined,
    cost_optimized_config: node_resize_strategy === 'COST_OPTIMIZED' ? group.cost_optimized_config : undefined,
  };
}

function diskOf<Disk extends { category?: string }>(disk: Disk): Disk {
  return disk.category === 'cloud_essd' ? disk : { ...disk, performance_level: undefined };
}

/** A rule may come with both triggers, the unused one filled with zeros. */
function policyOf(reply: object): Partly<ScalingPolicy> {
  const { constraints, scaling_rules } = readAs(scalingPolicy, reply);
  return {
    constraints: { min_capacity: 0, max_capacity: 2000, ...constraints },
    scaling_rules: scaling_rules?.map(({ time_trigger, metrics_trigger, ...rule }) =>
      rule.trigger_type === 'TIME_TRIGGER'
        ? { ...rule, time_trigger: { ...time_trigger, end_time: time_trigger?.end_time || undefined } }
        : { ...rule, metrics_trigger },
    ),
  };
}

/** Renewal is set on each node. The group reports its newest node's, which is the likeliest to differ. */
function renewalOf(nodes: NodeReply[]): Partial<Subscription> {
  const newest = nodes.toSorted((a, b) => a.CreateTime - b.CreateTime).at(-1);
  const { auto_renew, auto_renew_duration, auto_renew_duration_unit } = readAs(subscription, newest);
  return auto_renew ? { auto_renew, auto_renew_duration, auto_renew_duration_unit } : { auto_renew };
}

/** No list of group states is published, so all but RUNNING count as busy. */
function activityOf({ NodeGroupState }: GroupReply, nodes: NodeReply[]): string | undefined {
  if (NodeGroupState !== 'RUNNING') return NodeGroupState;
  const moving = nodes.find(({ NodeState }) => NodeState !== 'Running' && NodeState !== 'Stopped');
  return moving && `waiting for a node that is ${moving.NodeState}`;
}
