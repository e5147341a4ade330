import * as z from 'zod';
import { type Action, action, RpcError } from '../api.ts';
import { flag, integer, invalid } from '../parameters.ts';
import { refuseIfShort } from '../shortage.ts';
import { orderFor } from './instances.ts';
import * as model from './models.ts';
import { renewalOf, SECONDS, submit } from './operations.ts';
import { denied, idleGroup, passes, type Service } from './service.ts';
import { livingGroups } from './state.ts';

const listRequest = z.strictObject({
  ...model.inCluster,
  ...model.paged,
  NodeGroupIds: model.words.optional(),
  NodeIds: model.words.optional(),
  NodeNames: model.words.optional(),
  NodeStates: model.words.optional(),
});

function listNodes(service: Service, request: z.infer<typeof listRequest>): object {
  const cluster = service.cluster(request);
  const nodes = livingGroups(cluster).flatMap(({ view, nodes: members }, subnet) =>
    members.map((node, index) => ({
      ...node,
      NodeGroupId: view.NodeGroupId,
      NodeGroupType: view.NodeGroupType,
      ZoneId: cluster.view.NodeAttributes.ZoneId,
      PrivateIp: `10.${subnet}.${Math.floor(index / 250)}.${(index % 250) + 1}`,
    })),
  );
  const found = nodes.filter(
    (node) =>
      passes(request.NodeGroupIds, node.NodeGroupId) &&
      passes(request.NodeIds, node.NodeId) &&
      passes(request.NodeNames, node.NodeName) &&
      passes(request.NodeStates, node.NodeState),
  );
  return service.page('Nodes', found, request);
}

const increaseRequest = z.strictObject({
  ...model.inGroup,
  IncreaseNodeCount: integer(1, 500),
  MinIncreaseNodeCount: integer(1, 500).optional(),
  PaymentDuration: model.duration.optional(),
  PaymentDurationUnit: model.durationUnit.optional(),
  AutoPayOrder: flag.default(false),
  AutoRenew: flag.default(false),
});

function increaseNodes(service: Service, request: z.infer<typeof increaseRequest>): object {
  const cluster = service.runningCluster(request);
  const { view } = idleGroup(cluster, request.NodeGroupId);
  const prepaid = view.PaymentType === 'Subscription';
  if (view.NodeGroupType === 'MASTER') throw denied('A MASTER group cannot be scaled out.');
  if (prepaid && !(request.PaymentDuration && request.PaymentDurationUnit)) {
    throw new RpcError('MissingParameter', 'PaymentDuration is mandatory for a subscription node group.');
  }
  refuseIfShort(service, [orderFor(service.world, request.RegionId, view, request.IncreaseNodeCount)]);
  const purchase = { groupId: view.NodeGroupId, count: request.IncreaseNodeCount, renewal: renewalOf(request) };
  const least = request.MinIncreaseNodeCount ?? purchase.count;
  return submit(cluster, { type: 'INCREASE_NODES', purchase, least }, service.world, !prepaid || request.AutoPayOrder);
}

const decreaseRequest = z.strictObject({
  ...model.inGroup,
  DecreaseNodeCount: integer(1).optional(),
  NodeIds: model.words.max(500).optional(),
  BatchSize: integer(1).optional(),
  BatchInterval: integer().optional(),
});

function decreaseNodes(service: Service, request: z.infer<typeof decreaseRequest>): object {
  const cluster = service.runningCluster(request);
  const { view, nodes } = idleGroup(cluster, request.NodeGroupId);
  if (!['TASK', 'GATEWAY'].includes(view.NodeGroupType) || view.PaymentType === 'Subscription') {
    throw denied('Only pay-as-you-go TASK and GATEWAY groups can be scaled in.');
  }
  const present = nodes.map(({ NodeId }) => NodeId);
  const { DecreaseNodeCount: count = present.length, NodeIds } = request;
  if (!NodeIds && count >= present.length) throw invalid('DecreaseNodeCount', 'it must be less than the group size');
  const nodeIds = NodeIds ?? present.slice(0, count);
  const stranger = nodeIds.find((id) => !present.includes(id));
  if (stranger) throw invalid('NodeIds', `${stranger} is not in the group`);
  const { BatchSize = nodeIds.length, BatchInterval = 0 } = request;
  const batches = Math.ceil(nodeIds.length / BatchSize) || 1;
  const waits = view.GracefulShutdown && cluster.applications.includes('YARN');
  const each = SECONDS.DECREASE_NODES + (waits ? Number(service.setting('alicloud.decommission_seconds')) : 0);
  const seconds = batches * each + (batches - 1) * BatchInterval;
  return submit(cluster, { type: 'DECREASE_NODES', groupId: view.NodeGroupId, nodeIds, seconds }, service.world);
}

export function nodeActions(service: Service): Record<string, Action> {
  return {
    ListNodes: action(listRequest, (request) => listNodes(service, request)),
    IncreaseNodes: action(increaseRequest, (request) => increaseNodes(service, request)),
    DecreaseNodes: action(decreaseRequest, (request) => decreaseNodes(service, request)),
  };
}
