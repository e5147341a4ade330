import * as z from 'zod';
import { type Action, action } from '../api.ts';
import { inCluster } from '../emr-v2/models.ts';
import { passes } from '../emr-v2/service.ts';
import { flag, integer, json, word } from '../parameters.ts';
import { refuseIfShort } from '../shortage.ts';
import { orderFor } from './instances.ts';
import * as model from './models.ts';
import { placeOrder, start } from './operations.ts';
import { illegal, requireGroup, type Service } from './service.ts';
import type { Cluster, Group } from './state.ts';
import { listedGroup } from './views.ts';

export function checkTerms(chargeType: string, period: number | undefined): void {
  if ((chargeType === 'PrePaid') !== (period !== undefined))
    throw illegal('Period goes with PrePaid, and only with it.');
}

/** Nothing keeps names apart. */
export function addGroup(
  service: Service,
  cluster: Cluster,
  settings: Omit<Group, 'HostGroupId' | 'nodes' | 'listedAt'>,
): Group {
  const digits = service.world.hex(16).toUpperCase();
  const HostGroupId = service.setting('alicloud.v1_numeric_group_ids')
    ? Number.parseInt(digits.slice(0, 10), 16)
    : `G-${digits}`;
  const group = { ...settings, HostGroupId, nodes: [], listedAt: service.listedAt() };
  cluster.groups.push(group);
  return group;
}

const createRequest = z.strictObject({
  ...inCluster,
  HostGroupName: word,
  HostGroupType: model.groupType,
  PayType: model.chargeType.optional(),
  VswitchId: word.optional(),
});

const resizeRequest = z.strictObject({
  ...inCluster,
  AutoPayOrder: flag.default(false),
  HostGroup: z.array(
    model.order.extend({ HostGroupId: word, HostGroupName: word.optional(), ClusterId: word.optional() }),
  ),
});

const releaseRequest = z.strictObject({
  ...inCluster,
  HostGroupId: word,
  InstanceIdList: json(z.array(word).min(1)).optional(),
  ReleaseNumber: integer(1).optional(),
  EnableGracefulDecommission: flag.default(false),
  DecommissionTimeout: integer(1).default(3600),
});

/** `NodeCount` is the number to add. Every request is an order of its own, however many wait for payment. */
function resize(service: Service, request: z.infer<typeof resizeRequest>): object {
  const cluster = service.idleCluster(request.RegionId, request.ClusterId);
  const orders = request.HostGroup.map(({ HostGroupId, HostGroupName: _, ClusterId: __, NodeCount, ...order }) => {
    const group = requireGroup(cluster, HostGroupId);
    if (order.HostGroupType !== group.HostGroupType) throw illegal(`The host group is of type ${group.HostGroupType}.`);
    const ChargeType = order.ChargeType ?? group.ChargeType;
    if (group.nodes.length > 0 && ChargeType !== group.ChargeType)
      throw illegal(`The host group is ${group.ChargeType}.`);
    checkTerms(ChargeType, order.Period);
    return { group, settings: { order, ChargeType }, purchase: { groupId: HostGroupId, count: NodeCount } };
  });
  const instances = orders.map(({ settings, purchase }) =>
    orderFor(request.RegionId, settings.order.InstanceType, settings.ChargeType, purchase.count),
  );
  refuseIfShort(service, instances);
  for (const { group, settings } of orders) Object.assign(group, settings);
  const purchases = orders.map(({ purchase }) => purchase);
  const prepaid = orders.some(({ group }) => group.ChargeType === 'PrePaid');
  placeOrder(cluster, { type: 'RESIZE_CLUSTER', purchases }, { prepaid, autoPay: request.AutoPayOrder }, service.world);
  return { ClusterId: cluster.Id };
}

function release(service: Service, request: z.infer<typeof releaseRequest>): object {
  const cluster = service.idleCluster(request.RegionId, request.ClusterId);
  const group = requireGroup(cluster, request.HostGroupId);
  if (group.HostGroupType !== 'TASK' || group.ChargeType === 'PrePaid') {
    throw illegal('Only pay-as-you-go TASK nodes can be released.');
  }
  if (request.EnableGracefulDecommission && cluster.settings.ClusterType !== 'HADOOP') {
    throw illegal('Only a HADOOP cluster decommissions gracefully.');
  }
  const all = new Set(group.nodes.map(({ InstanceId }) => InstanceId));
  const byNumber = request.ReleaseNumber ? [...all].slice(0, request.ReleaseNumber) : undefined;
  const listWins = service.setting('alicloud.v1_release_goes_by') === 'list';
  const instanceIds = listWins ? (request.InstanceIdList ?? byNumber) : (byNumber ?? request.InstanceIdList);
  if (!instanceIds?.every((id) => all.has(id))) throw illegal('The instances are not in the host group.');
  const graceSeconds = request.EnableGracefulDecommission ? request.DecommissionTimeout : undefined;
  start(cluster, { type: 'RELEASE_HOSTS', instanceIds, graceSeconds }, service.world);
  return {};
}

export function groupActions(service: Service): Record<string, Action> {
  const listing = z.strictObject({ ...inCluster, ...model.paged });
  const groupFilter = { HostGroupId: word.optional(), HostGroupName: word.optional(), HostGroupType: word.optional() };
  return {
    CreateClusterHostGroup: action(createRequest, ({ RegionId, ClusterId, HostGroupName, HostGroupType, PayType }) => {
      const cluster = service.idleCluster(RegionId, ClusterId);
      const ChargeType = PayType ?? cluster.settings.ChargeType;
      return { HostGroupId: addGroup(service, cluster, { HostGroupName, HostGroupType, ChargeType }).HostGroupId };
    }),

    ResizeClusterV2: action(resizeRequest, (request) => resize(service, request)),

    ReleaseClusterHostGroup: action(releaseRequest, (request) => release(service, request)),

    ListClusterHostGroup: action(listing.extend(groupFilter), (request) => {
      const cluster = service.cluster(request.RegionId, request.ClusterId);
      const groups = cluster.groups.filter(
        (group) =>
          group.listedAt <= service.world.now() &&
          group.HostGroupName.includes(request.HostGroupName ?? '') &&
          passes(request.HostGroupId, String(group.HostGroupId)) &&
          passes(request.HostGroupType, group.HostGroupType),
      );
      const { items, ...page } = service.page(groups, request);
      const HostGroup = items.map((group) => listedGroup(service, cluster, group));
      return { ...page, Total: groups.length, HostGroupList: { HostGroup } };
    }),

    ListClusterOperation: action(listing, (request) => {
      const { operations } = service.cluster(request.RegionId, request.ClusterId);
      const { items, ...page } = service.page(operations.toReversed(), request);
      const ClusterOperation = items.map(({ OperationId, Status, StartTime, Comment = '', work }) => ({
        OperationId,
        OperationName: work.type,
        Status,
        Percentage: Status === 'COMPLETED' ? '100' : '50',
        StartTime: String(StartTime),
        Comment,
      }));
      return { ...page, TotalCount: operations.length, ClusterOperationList: { ClusterOperation } };
    }),
  };
}
