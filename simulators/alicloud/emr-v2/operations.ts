import type { World } from '../../cloud.ts';
import { typeToBuy } from '../market.ts';
import {
  type Cluster,
  type Group,
  groupById,
  livingGroups,
  type Node,
  type Operation,
  type Purchase,
  type Reason,
  type Renewal,
  type Work,
} from './state.ts';

export const SECONDS: Record<Work['type'], number> = {
  CREATE_CLUSTER: 480,
  INCREASE_NODES: 240,
  DECREASE_NODES: 150,
  INCREASE_DISK_SIZE: 90,
  CONVERT_PAYMENT: 45,
  UPDATE_CONFIGS: 20,
  DELETE_CLUSTER: 120,
};

const UNPAID: Reason = { Code: 'AccountException', Message: 'The order has not been paid.' };
const SCRIPT_FAILED: Reason = { Code: 'BootstrapFailure', Message: 'A bootstrap action exited with status 1.' };
const NODE_STUCK: Reason = { Code: 'NodeFailure', Message: 'An instance could not be released.' };

/** Accepts long-running work. Nothing happens for an order that is not paid. */
export function submit(cluster: Cluster, work: Work, world: World, paid = true): { OperationId: string } {
  const operation: Operation = {
    OperationId: `op-${world.hex(16)}`,
    OperationState: String(world.setting('alicloud.unpaid_operation_state')),
    CreateTime: world.now(),
    work,
  };
  if (operation.OperationState === 'HUMAN_PROCESSING') operation.StateChangeReason = UNPAID;
  cluster.operations.push(operation);
  if (paid) begin(cluster, operation, world);
  return { OperationId: operation.OperationId };
}

/** Brings a cluster up to the present. */
export function advance(cluster: Cluster, world: World): void {
  for (const operation of cluster.operations) {
    if (operation.EndTime !== undefined) continue;
    if (operation.StartTime === undefined && world.setting('alicloud.orders_paid')) begin(cluster, operation, world);
    if (operation.StartTime === undefined) continue;
    const { work } = operation;
    const span = (('seconds' in work ? work.seconds : undefined) ?? SECONDS[work.type]) * 1000;
    const elapsed = world.now() - operation.StartTime;
    if (cluster.view.ClusterState === 'STARTING' && elapsed > span * 0.6) cluster.view.ClusterState = 'BOOTSTRAPPING';
    if (elapsed < span) continue;
    operation.EndTime = operation.StartTime + span;
    Object.assign(operation, { OperationState: 'COMPLETED' }, finish(cluster, work, world));
  }
}

export function launch(
  group: Group,
  count: number,
  NodeState: Node['NodeState'],
  world: World,
  renewal: Renewal = {},
): void {
  const nodes = Array.from({ length: count }, (_, index) => ({
    NodeId: `i-${world.hex(20)}`,
    NodeName: `${group.view.NodeGroupName}-${group.launched + index + 1}`,
    NodeState,
    InstanceType: typeToBuy(world, group.view.InstanceTypes),
    CreateTime: world.now(),
    ...renewal,
  }));
  group.nodes.push(...nodes);
  group.launched += count;
}

export function terminate(cluster: Cluster, state: string, reason: Reason, world: World): void {
  Object.assign(cluster.view, { ClusterState: state, StateChangeReason: reason });
  Object.assign(cluster, { groups: [], configs: [], scripts: [], applications: [] });
  for (const operation of cluster.operations.filter(({ EndTime }) => EndTime === undefined)) {
    Object.assign(operation, { OperationState: 'TERMINATED', EndTime: world.now() });
  }
}

function buy(cluster: Cluster, { groupId, count, renewal }: Purchase, world: World): void {
  const group = groupById(cluster, groupId);
  if (!group) return;
  group.view.NodeGroupState = 'INCREASING';
  launch(group, count, 'Pending', world, group.view.PaymentType === 'Subscription' ? renewal : {});
}

function begin(cluster: Cluster, operation: Operation, world: World): void {
  Object.assign(operation, { OperationState: 'IN_PROGRESS', StartTime: world.now(), StateChangeReason: undefined });
  const { work } = operation;
  const group = 'groupId' in work ? groupById(cluster, work.groupId) : undefined;
  if (work.type === 'CREATE_CLUSTER') {
    for (const purchase of work.purchases) buy(cluster, purchase, world);
  } else if (work.type === 'INCREASE_NODES') {
    const stock = Number(world.setting('alicloud.stock'));
    const { count } = work.purchase;
    if (stock < count) work.shortage = `The zone has stock for ${stock} of the ${count} instances.`;
    const part = world.setting('alicloud.short_stock_adds') === 'minimum' ? work.least : stock;
    const whenShort = stock < work.least ? 0 : part;
    buy(cluster, { ...work.purchase, count: stock < count ? whenShort : count }, world);
  } else if (work.type === 'DECREASE_NODES' && group) {
    const leaving = new Set(work.nodeIds);
    group.view.NodeGroupState = 'DECREASING';
    for (const node of group.nodes.filter(({ NodeId }) => leaving.has(NodeId))) node.NodeState = 'Stopping';
  } else if (work.type === 'INCREASE_DISK_SIZE' && group) {
    group.view.NodeGroupState = 'RESIZING';
  } else if (work.type === 'DELETE_CLUSTER') {
    cluster.view.ClusterState = 'TERMINATING';
  }
}

/** Returns how many nodes came up. */
function settle(group: Group | undefined, reason?: Reason): number {
  if (!group) return 0;
  const arrived = group.nodes.filter(({ NodeState }) => NodeState === 'Pending');
  for (const node of arrived) node.NodeState = 'Running';
  group.nodes = group.nodes.filter(({ NodeState }) => NodeState !== 'Stopping');
  Object.assign(group.view, { NodeGroupState: 'RUNNING', StateChangeReason: reason });
  return arrived.length;
}

/** Returns the operation's outcome, unless it simply completed. */
function finish(cluster: Cluster, work: Work, world: World): Partial<Operation> | undefined {
  switch (work.type) {
    case 'CREATE_CLUSTER':
      return finishCreate(cluster, work.endsAs, world);
    case 'INCREASE_NODES': {
      const reason = work.shortage ? { Code: 'OutOfStock', Message: work.shortage } : undefined;
      const arrived = settle(groupById(cluster, work.purchase.groupId), reason);
      return reason && { OperationState: arrived > 0 ? 'PARTIAL_COMPLETED' : 'FAILED', StateChangeReason: reason };
    }
    case 'DECREASE_NODES':
      settle(groupById(cluster, work.groupId));
      return undefined;
    case 'INCREASE_DISK_SIZE': {
      const group = groupById(cluster, work.groupId);
      for (const disk of group?.view.DataDisks ?? []) disk.Size = work.size;
      settle(group);
      return undefined;
    }
    case 'CONVERT_PAYMENT':
      if (work.terms) Object.assign(cluster.view, { PaymentType: 'Subscription', SubscriptionConfig: work.terms });
      for (const group of livingGroups(cluster).filter(({ view }) => work.groupIds.includes(view.NodeGroupId))) {
        group.view.PaymentType = 'Subscription';
        for (const node of group.nodes) Object.assign(node, renewalOf({ AutoRenew: work.autoRenew }));
      }
      return undefined;
    case 'UPDATE_CONFIGS':
      return undefined;
    case 'DELETE_CLUSTER':
      if (world.setting('alicloud.delete_fails')) return fail(cluster, 'TERMINATE_FAILED', NODE_STUCK);
      terminate(cluster, 'TERMINATED', { Code: 'UserRequest', Message: 'Released by the user.' }, world);
      return undefined;
  }
}

function finishCreate(cluster: Cluster, state: string, world: World): Partial<Operation> | undefined {
  for (const group of cluster.groups) settle(group);
  if (state === 'TERMINATED_WITH_ERRORS') terminate(cluster, state, SCRIPT_FAILED, world);
  if (state !== 'RUNNING') return fail(cluster, state, SCRIPT_FAILED);
  cluster.view.ClusterState = state;
  return undefined;
}

function fail(cluster: Cluster, state: string, reason: Reason): Partial<Operation> {
  Object.assign(cluster.view, { ClusterState: state, StateChangeReason: reason });
  return { OperationState: 'FAILED', StateChangeReason: reason };
}

/** Renewal as the cloud reports it: the period shows only while renewal is on, and is a month unless given. */
export function renewalOf({
  AutoRenew = false,
  AutoRenewDuration = 1,
  AutoRenewDurationUnit = 'Month',
}: Renewal = {}): Renewal {
  if (!AutoRenew) return { AutoRenew, AutoRenewDuration: undefined, AutoRenewDurationUnit: undefined };
  return { AutoRenew, AutoRenewDuration, AutoRenewDurationUnit };
}
