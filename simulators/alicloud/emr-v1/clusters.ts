import * as z from 'zod';
import { type Action, action, RpcError } from '../api.ts';
import { inRegion, tag, words } from '../emr-v2/models.ts';
import { passes } from '../emr-v2/service.ts';
import { flag, word } from '../parameters.ts';
import { refuseIfShort } from '../shortage.ts';
import { vSwitchIn } from '../vpc.ts';
import { servicesOf, setItem } from './configs.ts';
import { addGroup, checkTerms } from './groups.ts';
import { orderFor } from './instances.ts';
import * as model from './models.ts';
import { placeOrder, start } from './operations.ts';
import { illegal, type Service } from './service.ts';
import type { Cluster } from './state.ts';
import { setTags } from './tags.ts';
import { describedCluster, listedCluster, statusOf } from './views.ts';

const TOKEN_LIFE_MS = 30 * 60_000;

function checkNetwork({ RegionId, ZoneId, NetType, VpcId, VSwitchId }: model.CreateRequest): void {
  if (!ZoneId.startsWith(RegionId)) throw illegal(`The zone ${ZoneId} is not in ${RegionId}.`);
  if (NetType === 'classic') return;
  const vSwitch = vSwitchIn(RegionId, VSwitchId ?? '');
  if (!vSwitch || vSwitch.VpcId !== VpcId || vSwitch.ZoneId !== ZoneId)
    throw illegal('The vSwitch is not in that VPC and zone.');
}

function checkLayout(request: model.CreateRequest): void {
  const nodes = (type: string): number =>
    request.HostGroup.reduce((sum, group) => sum + (group.HostGroupType === type ? group.NodeCount : 0), 0);
  if (request.ClusterType === 'GATEWAY') return;
  if (nodes('MASTER') < (request.HighAvailabilityEnable ? 2 : 1)) throw illegal('There are too few MASTER nodes.');
  if (nodes('CORE') < 2) throw illegal('There are too few CORE nodes.');
  if (request.MetaStoreType === 'user_rds' && !request.MetaStoreConf) throw illegal('MetaStoreConf is missing.');
  const flags = [request.HighAvailabilityEnable, request.UseLocalMetaDb, request.IsOpenPublicIp];
  if (request.ClusterType === 'KAFKA' && flags.includes(undefined)) throw illegal('A KAFKA cluster needs every flag.');
}

function parentOf(
  service: Service,
  { ClusterType, RegionId, RelatedClusterId }: model.CreateRequest,
): Cluster | undefined {
  if (ClusterType !== 'GATEWAY') return undefined;
  if (!RelatedClusterId) throw illegal('A GATEWAY cluster needs RelatedClusterId.');
  const parent = service.cluster(RegionId, RelatedClusterId);
  if (parent.Status !== 'IDLE') throw illegal(`The related cluster is ${parent.Status}.`);
  return parent;
}

function build(service: Service, request: model.CreateRequest): string {
  const { world } = service;
  const { ClientToken: _, MasterPwd: __, MetaStoreConf: ___, HostGroup, Config, Tag, ...settings } = request;
  checkNetwork(request);
  checkLayout(request);
  checkTerms(request.ChargeType, request.Period);
  const instances = HostGroup.map(({ InstanceType, ChargeType = request.ChargeType, NodeCount }) =>
    orderFor(request.RegionId, InstanceType, ChargeType, NodeCount),
  );
  refuseIfShort(service, instances);
  const parent = parentOf(service, request);
  const Id = `C-${world.hex(16).toUpperCase()}`;
  const cluster: Cluster = {
    Id,
    Status: 'WAIT_FOR_PAY',
    CreateTime: world.now(),
    settings: { ...settings, SecurityGroupId: settings.SecurityGroupId ?? `sg-${world.hex(20)}` },
    listedAt: service.listedAt(),
    services: [...(parent?.services ?? servicesOf(request))],
    gatewayIds: [],
    groups: [],
    launched: 0,
    configs: [],
    tags: [{ Key: 'acs:emr:clusterId', Value: Id }],
    operations: [],
    unpaid: [],
  };
  setTags(cluster, Tag);
  for (const { ServiceName, FileName, ConfigKey, ConfigValue } of Config) {
    setItem(cluster, { service: ServiceName, file: FileName, key: ConfigKey, value: ConfigValue });
  }
  const purchases = HostGroup.map(({ HostGroupName, NodeCount, ...order }) => {
    const { HostGroupType, ChargeType = request.ChargeType } = order;
    checkTerms(ChargeType, order.Period);
    const group = addGroup(service, cluster, { HostGroupName, HostGroupType, ChargeType, order });
    return { groupId: String(group.HostGroupId), count: NodeCount };
  });
  const fails = Boolean(service.setting('alicloud.v1_create_fails'));
  const prepaid = cluster.groups.some(({ ChargeType }) => ChargeType === 'PrePaid');
  placeOrder(cluster, { type: 'CREATE_CLUSTER', purchases, fails }, { prepaid, autoPay: request.AutoPayOrder }, world);
  service.state.clusters[Id] = cluster;
  parent?.gatewayIds.push(Id);
  return Id;
}

function create(service: Service, request: model.CreateRequest): object {
  const { state, world } = service;
  const key = request.ClientToken && `${request.RegionId} ${request.ClientToken}`;
  const earlier = key && service.setting('alicloud.v1_honours_tokens') ? state.tokens[key] : undefined;
  if (earlier && world.now() - earlier.at < TOKEN_LIFE_MS) return { ClusterId: earlier.ClusterId };
  const ClusterId = build(service, request);
  if (key) state.tokens[key] = { at: world.now(), ClusterId };
  return { ClusterId };
}

function release(service: Service, cluster: Cluster): object {
  if (cluster.Status === 'RELEASING' || cluster.Status === 'RELEASED') {
    throw new RpcError('Cluster.Cannot.Release', `The cluster is ${cluster.Status}.`);
  }
  if (cluster.groups.some(({ ChargeType, nodes }) => ChargeType === 'PrePaid' && nodes.length > 0)) {
    throw new RpcError('Prepaid.Cluster.Cannot.Release', 'A prepaid cluster cannot be released.');
  }
  const [gateway] = service.gatewaysOf(cluster);
  if (gateway && service.setting('alicloud.v1_gateway_blocks_release')) {
    throw new RpcError('Cluster.Cannot.Release', `The gateway ${gateway.Id} must be released first.`);
  }
  start(
    cluster,
    { type: 'RELEASE_CLUSTER', fails: Boolean(service.setting('alicloud.v1_release_fails')) },
    service.world,
  );
  return {};
}

const listRequest = z.strictObject({
  ...inRegion,
  ...model.paged,
  Name: word.optional(),
  StatusList: words.optional(),
  ClusterTypeList: words.optional(),
  ResourceGroupId: word.optional(),
  VpcId: word.optional(),
  Tag: z.array(tag).default([]),
});

/** The filter by name matches any part of a name. */
function isListed(service: Service, cluster: Cluster, request: z.infer<typeof listRequest>): boolean {
  const { settings, tags, listedAt } = cluster;
  return (
    settings.RegionId === request.RegionId &&
    listedAt <= service.world.now() &&
    settings.Name.includes(request.Name ?? '') &&
    passes(request.StatusList, statusOf(service, cluster)) &&
    passes(request.ClusterTypeList, settings.ClusterType) &&
    passes(request.ResourceGroupId, settings.ResourceGroupId) &&
    passes(request.VpcId, settings.VpcId) &&
    request.Tag.every((wanted) => tags.some(({ Key, Value }) => Key === wanted.Key && Value === wanted.Value))
  );
}

export function clusterActions(service: Service): Record<string, Action> {
  const one = z.strictObject(model.byId);
  return {
    CreateClusterV2: action(model.createRequest, (request) => create(service, request)),

    DescribeClusterV2: action(one, ({ RegionId, Id }) => ({
      ClusterInfo: describedCluster(service, service.cluster(RegionId, Id)),
    })),

    ListClusters: action(listRequest, (request) => {
      const clusters = service.clusters().filter((cluster) => isListed(service, cluster, request));
      const { items, ...page } = service.page(clusters, request);
      const ClusterInfo = items.map((cluster) => listedCluster(service, cluster));
      return { ...page, TotalCount: clusters.length, Clusters: { ClusterInfo } };
    }),

    ModifyClusterName: action(one.extend({ Name: model.clusterName }), ({ RegionId, Id, Name }) => {
      service.cluster(RegionId, Id).settings.Name = Name;
      return {};
    }),

    ReleaseCluster: action(one.extend({ ForceRelease: flag.optional() }), ({ RegionId, Id }) =>
      release(service, service.cluster(RegionId, Id)),
    ),
  };
}
