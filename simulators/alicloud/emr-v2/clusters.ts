import { createHash } from 'node:crypto';
import * as z from 'zod';
import { type Action, action, RpcError } from '../api.ts';
import { flag, invalid, json, word } from '../parameters.ts';
import { refuseIfShort } from '../shortage.ts';
import { changedConfigs, install } from './applications.ts';
import { addGroup, groupView } from './groups.ts';
import { orderFor } from './instances.ts';
import { managedPolicyOf } from './managed-scaling.ts';
import * as model from './models.ts';
import { renewalOf, submit } from './operations.ts';
import { addScripts } from './scripts.ts';
import { denied, passes, type Service, wrongState } from './service.ts';
import { type Cluster, isBilled, livingGroups, type Purchase } from './state.ts';
import { setTags } from './tags.ts';

const TOKEN_LIFE_MS = 30 * 60_000;

/** The cloud stores the strategy, not its text, and so writes it back in its own way. */
const logStrategy = json(
  z.strictObject({ open: z.array(z.string()).default([]), close: z.array(z.string()).default([]) }),
).transform(({ open, close }) => JSON.stringify({ close: close.toSorted(), open: open.toSorted() }));

const runRequest = z.strictObject({
  ...model.inRegion,
  ClientToken: word.max(64).optional(),
  ClusterName: model.clusterName,
  ClusterType: z.enum(['DATALAKE', 'OLAP', 'DATAFLOW', 'DATASERVING', 'CUSTOM']),
  ReleaseVersion: z.string().regex(/^EMR-\d+\.\d+\.\d+$/),
  Description: z.string().optional(),
  PaymentType: model.paymentType.default('PayAsYouGo'),
  SubscriptionConfig: json(model.subscription).optional(),
  DeployMode: z.enum(['NORMAL', 'HA']).default('NORMAL'),
  SecurityMode: z.enum(['NORMAL', 'KERBEROS']).default('NORMAL'),
  DeletionProtection: flag.default(false),
  LogCollectStrategy: logStrategy.prefault('{"open":["all"]}'),
  ResourceGroupId: word.default('rg-default'),
  NodeAttributes: json(model.nodeAttributes),
  Applications: json(
    z
      .array(z.strictObject({ ApplicationName: word }))
      .min(1)
      .max(100),
  ),
  ApplicationConfigs: json(z.array(model.applicationConfig).max(1000)).optional(),
  NodeGroups: json(z.array(model.groupConfig).min(1).max(100)),
  BootstrapScripts: json(z.array(model.script)).optional(),
  Tags: json(z.array(model.tag)).optional(),
});

type RunRequest = z.infer<typeof runRequest>;

function runCluster(service: Service, request: RunRequest): object {
  const { state, world } = service;
  const key = request.ClientToken && `${request.RegionId} ${request.ClientToken}`;
  const digest = createHash('sha256').update(JSON.stringify(request)).digest('hex');
  const earlier = key ? state.tokens[key] : undefined;
  if (earlier && world.now() - earlier.at < TOKEN_LIFE_MS) {
    if (earlier.digest === digest || !service.setting('alicloud.refuses_changed_token')) return earlier.reply;
    throw new RpcError('IdempotentParameterMismatch', 'The client token was used with other parameters.');
  }
  const reply = build(service, request);
  if (key) state.tokens[key] = { at: world.now(), digest, reply };
  return reply;
}

function build(service: Service, request: RunRequest): { ClusterId: string; OperationId: string } {
  const { world } = service;
  const { ClientToken: _, Applications, ApplicationConfigs, NodeGroups, BootstrapScripts, Tags, ...settings } = request;
  checkLayout(request);
  const { KeyPairName, MasterRootPassword } = request.NodeAttributes;
  if (!KeyPairName && !MasterRootPassword && service.setting('alicloud.create_needs_login')) {
    throw invalid('NodeAttributes', 'it has neither KeyPairName nor MasterRootPassword');
  }
  const order = NodeGroups.map(({ PaymentType = request.PaymentType, NodeCount = 0, ...group }) =>
    orderFor(world, request.RegionId, { ...group, PaymentType }, NodeCount),
  );
  refuseIfShort(service, order);
  const ClusterId = `c-${world.hex(16)}`;
  const terms = request.PaymentType === 'Subscription' ? request.SubscriptionConfig : undefined;
  const cluster: Cluster = {
    view: {
      ...settings,
      ClusterId,
      ClusterState: 'STARTING',
      SubscriptionConfig: terms && { ...terms, ...renewalOf(terms), AutoPayOrder: undefined },
      NodeAttributes: { ...request.NodeAttributes, MasterRootPassword: '' },
      Tags: [{ Key: 'acs:emr:clusterId', Value: ClusterId }],
      CreateTime: world.now(),
    },
    listedAt: service.listedAt(),
    applications: [],
    configs: [],
    scripts: [],
    groups: [],
    operations: [],
  };
  let paid = !terms || terms.AutoPayOrder === true;
  const purchases = NodeGroups.map((config): Purchase => {
    const { view } = addGroup(cluster, config, world, world.now());
    const groupTerms = config.SubscriptionConfig ?? terms;
    if (view.PaymentType === 'Subscription' && !groupTerms?.AutoPayOrder) paid = false;
    return { groupId: view.NodeGroupId, count: config.NodeCount ?? 0, renewal: renewalOf(groupTerms) };
  });
  install(
    cluster,
    Applications.map(({ ApplicationName }) => ApplicationName),
    ApplicationConfigs ?? [],
  );
  addScripts(cluster, BootstrapScripts ?? [], world);
  setTags(cluster, Tags ?? []);
  service.state.clusters[ClusterId] = cluster;
  const endsAs = String(service.setting('alicloud.create_ends_as'));
  return { ClusterId, ...submit(cluster, { type: 'CREATE_CLUSTER', purchases, endsAs }, world, paid) };
}

function checkLayout({ NodeGroups, DeployMode, PaymentType, SubscriptionConfig }: RunRequest): void {
  const masters = NodeGroups.filter(({ NodeGroupType }) => NodeGroupType === 'MASTER');
  if (masters.length !== 1) throw invalid('NodeGroups', 'a cluster has one MASTER group');
  if ((masters[0]?.NodeCount ?? 0) < (DeployMode === 'HA' ? 3 : 1)) throw invalid('NodeGroups', 'too few masters');
  if (PaymentType === 'Subscription' && !SubscriptionConfig) {
    throw new RpcError('MissingParameter', 'SubscriptionConfig is mandatory for a subscription.');
  }
}

const listRequest = z.strictObject({
  ...model.inRegion,
  ...model.paged,
  ClusterName: word.optional(),
  ClusterIds: model.words.max(100).optional(),
  ClusterStates: model.words.optional(),
  ClusterTypes: model.words.optional(),
  PaymentTypes: model.words.optional(),
  ResourceGroupId: word.optional(),
  Tags: z.array(model.tag).max(20).default([]),
});

function listClusters(service: Service, request: z.infer<typeof listRequest>): object {
  const found = service
    .clusters()
    .filter(
      ({ view, listedAt }) =>
        listedAt <= service.world.now() &&
        view.RegionId === request.RegionId &&
        view.ClusterName.includes(request.ClusterName ?? '') &&
        passes(request.ClusterIds, view.ClusterId) &&
        passes(request.ClusterStates, view.ClusterState) &&
        passes(request.ClusterTypes, view.ClusterType) &&
        passes(request.PaymentTypes, view.PaymentType) &&
        passes(request.ResourceGroupId, view.ResourceGroupId) &&
        request.Tags.every((wanted) =>
          view.Tags.some(({ Key, Value }) => Key === wanted.Key && Value === wanted.Value),
        ),
    );
  const summaries = found.map(({ view }) => {
    const { NodeAttributes, SubscriptionConfig, DeployMode, SecurityMode, RegionId, LogCollectStrategy, ...summary } =
      view;
    return summary;
  });
  return service.page('Clusters', summaries, request);
}

function deleteCluster(service: Service, cluster: Cluster): object {
  const unpaid = cluster.operations[0]?.StartTime === undefined;
  const starting = ['STARTING', 'BOOTSTRAPPING'].includes(cluster.view.ClusterState);
  if (!isBilled(cluster) || cluster.view.ClusterState === 'TERMINATING' || (starting && !unpaid)) {
    throw wrongState(cluster);
  }
  if (cluster.view.DeletionProtection) throw denied('The cluster has deletion protection.');
  if (cluster.groups.some(({ view, nodes }) => view.PaymentType === 'Subscription' && nodes.length > 0)) {
    throw denied('The cluster exists nonempty pre-paid nodeGroups.');
  }
  return submit(cluster, { type: 'DELETE_CLUSTER' }, service.world);
}

export function clusterActions(service: Service): Record<string, Action> {
  const inCluster = z.strictObject(model.inCluster);
  return {
    RunCluster: { ...action(runRequest, (request) => runCluster(service, request)), postOnly: true },
    ListClusters: action(listRequest, (request) => listClusters(service, request)),
    GetCluster: action(inCluster, (request) => ({ Cluster: service.cluster(request).view })),
    DeleteCluster: action(inCluster, (request) => deleteCluster(service, service.cluster(request))),

    GetClusterCloneMeta: action(inCluster, (request) => {
      const cluster = service.installedCluster(request);
      const managed = managedPolicyOf(service, cluster);
      const ClusterCloneMeta = {
        ...cluster.view,
        Applications: cluster.applications.map((ApplicationName) => ({ ApplicationName })),
        ApplicationConfigs: changedConfigs(cluster),
        BootstrapScripts: cluster.scripts,
        NodeGroups: livingGroups(cluster).map((group) => groupView(service, cluster, group)),
        ScalingPolicies: [
          ...livingGroups(cluster).flatMap(({ view: { NodeGroupId }, policy }) =>
            policy ? { ...policy, NodeGroupId, ScalingPolicyType: 'AUTO' } : [],
          ),
          ...(managed ? [{ ...managed, ScalingPolicyType: 'MANAGED' }] : []),
        ],
      };
      return { ClusterCloneMeta };
    }),

    UpdateClusterAttribute: action(
      inCluster.extend({
        ClusterName: model.clusterName.optional(),
        Description: z.string().optional(),
        DeletionProtection: flag.optional(),
        LogCollectStrategy: logStrategy.optional(),
      }),
      (request) => void Object.assign(service.runningCluster(request).view, request),
    ),

    GetOperation: action(inCluster.extend({ OperationId: word }), (request) => {
      const found = service.cluster(request).operations.find(({ OperationId }) => OperationId === request.OperationId);
      if (!found) throw new RpcError('NotFound.Operation', `The operation ${request.OperationId} does not exist.`);
      const { work, ...operation } = found;
      return { Operation: { ...operation, ClusterId: request.ClusterId, OperationType: work.type } };
    }),
  };
}
