import { type Found, type Health, OWNER_TAG, type Partly, type Target } from '../../../../model/kind.ts';
import type { AlicloudClient } from '../../client/client.ts';
import { splitTags } from '../../client/tags.ts';
import { ClusterApi, listClusters } from '../api.ts';
import { type GroupFacts, hasPrepaidNodes, type Observed } from '../facts.ts';
import type { ClusterReply } from '../replies.ts';
import { metaStoreType, type Spec } from '../schema/cluster.ts';
import { actionsOf } from './actions.ts';
import { readConfigs } from './configs.ts';
import { glanceOf } from './glance.ts';
import { deletedEmptyGroups, existingGroups, groupFacts } from './groups.ts';

/** RUNNING means that the cluster is running jobs. An ABNORMAL one may recover, so it does not count as broken. */
const IN_SERVICE = ['IDLE', 'RUNNING', 'ABNORMAL'];
const FAILED = ['CREATE_FAILED', 'RELEASE_FAILED'];

export const UNPAID_ORDER = 'an order waits for payment; pay or cancel it in the Alibaba Cloud console';

export function describeStatus({ Status, FailReason }: ClusterReply): string {
  const why = [FailReason?.ErrorCode, FailReason?.ErrorMsg].filter(Boolean).join(': ');
  return `the cluster is ${Status}${why && ` (${why})`}`;
}

function healthOf(cluster: ClusterReply, groups: GroupFacts[]): Health {
  if (cluster.Status === 'WAIT_FOR_PAY') return { state: 'busy', reason: UNPAID_ORDER };
  if (FAILED.includes(cluster.Status)) return { state: 'broken', reason: describeStatus(cluster) };
  if (!IN_SERVICE.includes(cluster.Status)) return { state: 'busy', reason: describeStatus(cluster) };
  const active = groups.find(({ activity }) => activity);
  return active ? { state: 'busy', reason: `host group ${active.name} is ${active.activity}` } : { state: 'ready' };
}

/** Values outside the schema's ranges are kept as the cloud has them. */
function settingsOf(cluster: ClusterReply): Partly<Spec> {
  const { SoftwareInfo } = cluster;
  const isGateway = SoftwareInfo.ClusterType === 'GATEWAY';
  return {
    name: cluster.Name,
    cluster_type: SoftwareInfo.ClusterType,
    emr_ver: SoftwareInfo.EmrVer,
    high_availability_enable: cluster.HighAvailabilityEnable,
    eas_enable: cluster.EasEnable,
    deposit_type: cluster.DepositType,
    related_cluster_id: cluster.RelateClusterInfo?.ClusterId,
    zone_id: cluster.ZoneId,
    vswitch_id: cluster.VSwitchId,
    security_group_id: cluster.SecurityGroupId,
    user_defined_emr_ecs_role: cluster.UserDefinedEmrEcsRole,
    use_local_metadb: cluster.LocalMetaDb,
    meta_store_type: isGateway ? undefined : metaStoreType.safeParse(cluster.MetaStoreType?.toLowerCase()).data,
    charge_type: cluster.ChargeType,
    period: cluster.ChargeType === 'PrePaid' ? cluster.Period : undefined,
  } as Partly<Spec>;
}

/** EMR does not say which services are optional, so only the declared ones are reported. */
function optionalSoftware(declared: Partly<Spec>[], services: string[]): string[] | undefined {
  const names = new Set(declared.flatMap((spec) => spec.option_software_list ?? []).map((name) => name.toUpperCase()));
  return names.size > 0 && services.length > 0 ? services.filter((name) => names.has(name)) : undefined;
}

/** No reply names the resource group, but the list can be asked whether the cluster is in a given one. */
async function resourceGroupOf(
  api: ClusterApi,
  { Name }: ClusterReply,
  declared: Partly<Spec>[],
): Promise<string | undefined> {
  for (const ResourceGroupId of new Set(declared.flatMap((spec) => spec.resource_group_id ?? []))) {
    if (await api.listing({ Name, ResourceGroupId })) return ResourceGroupId;
  }
  return undefined;
}

function notesOf(cluster: ClusterReply, unpaidOrder: boolean): string[] {
  const notes = [
    cluster.Status === 'ABNORMAL' && describeStatus(cluster),
    cluster.BootstrapFailed && 'a bootstrap action failed; see the Alibaba Cloud console',
    unpaidOrder && UNPAID_ORDER,
  ];
  return notes.filter((note) => typeof note === 'string');
}

function outputsOf(cluster: ClusterReply, groups: GroupFacts[]): Observed['outputs'] {
  const masterIds = groups.filter(({ settings }) => settings.host_group_type === 'MASTER').map(({ id }) => id);
  const masters = cluster.HostGroupList.filter(({ HostGroupId }) => masterIds.includes(HostGroupId));
  const addresses = masters.flatMap(({ Nodes }) => Nodes.flatMap(({ InnerIp }) => InnerIp ?? []));
  return {
    cluster_id: cluster.Id,
    ...(cluster.VpcId && { vpc_id: cluster.VpcId }),
    ...(addresses.length > 0 && { master_private_ips: addresses.join(',') }),
    ...Object.fromEntries(groups.map(({ name, id }) => [`host_group_id.${name}`, id])),
  };
}

export async function observe(
  client: AlicloudClient,
  target: Target,
  declared: Partly<Spec>[],
): Promise<Observed | undefined> {
  const api = new ClusterApi(client, target);
  const cluster = await api.cluster();
  if (!cluster) return undefined;
  const services = cluster.SoftwareInfo.Softwares.map(({ Name }) => Name.toUpperCase());
  const [groupReplies, tagList, resourceGroup] = await Promise.all([
    api.groups(),
    api.tags(),
    resourceGroupOf(api, cluster, declared),
  ]);
  const groups = groupFacts(cluster, groupReplies);
  const configs = IN_SERVICE.includes(cluster.Status) ? await readConfigs(api, declared, { services, groups }) : {};
  const existing = existingGroups(groups, declared);
  const actions = actionsOf(cluster, declared);
  const { tags, owner } = splitTags(tagList, OWNER_TAG);
  const spec: Partly<Spec> = {
    ...settingsOf(cluster),
    ...configs,
    bootstrap_action: actions.spec,
    option_software_list: optionalSoftware(declared, services),
    host_group: [
      ...existing.map(({ name, count, settings }) => ({ host_group_name: name, node_count: count, ...settings })),
      ...deletedEmptyGroups(groups, declared),
    ],
    resource_group_id: resourceGroup,
    tags,
  };
  const listsAllNodes = groups.every(({ count }, index) => count === groupReplies[index]?.NodeCount);
  const mayOwe = [spec, ...declared].some(hasPrepaidNodes);
  const unpaidOrder = mayOwe && (await api.listing({ Name: cluster.Name }))?.HasUncompletedOrder === true;
  return {
    spec,
    facts: {
      status: cluster.Status,
      groups,
      services,
      gatewayIds: cluster.GatewayClusterInfoList.map(({ ClusterId }) => ClusterId),
      autoscaled: cluster.AutoScalingEnable,
      unpaidOrder,
      actions: cluster.BootstrapActionList.map(({ Name = '', Arg }) => ({ name: Name, hasArguments: Boolean(Arg) })),
      declared,
    },
    health: healthOf(cluster, groups),
    owner,
    outputs: outputsOf(cluster, existing),
    nodes: Object.fromEntries(existing.map(({ name, count }) => [name, count])),
    notes: [...notesOf(cluster, unpaidOrder), ...actions.notes],
    glance: listsAllNodes ? glanceOf(cluster.Status, tagList, groupReplies) : undefined,
  };
}

async function unreleasedClusters(client: AlicloudClient, filter: { Tag?: object[] }): Promise<Found[]> {
  const clusters = await listClusters(client, filter);
  return clusters
    .filter(({ Status }) => Status !== 'RELEASED')
    .map(({ Id, Name, Tags }) => ({ externalId: Id, name: Name, owner: splitTags(Tags, OWNER_TAG).owner }));
}

export async function find(client: AlicloudClient, owner: string): Promise<Target[]> {
  const tagged = await unreleasedClusters(client, { Tag: [{ Key: OWNER_TAG, Value: owner }] });
  return tagged.filter((found) => found.owner === owner).map(({ externalId }) => ({ externalId }));
}

export function list(client: AlicloudClient): Promise<Found[]> {
  return unreleasedClusters(client, {});
}
