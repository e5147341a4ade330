import * as z from 'zod';
import { type Action, action, filtered, pageOf } from './action.ts';
import { checkCluster, isCluster } from './clusters.ts';
import { ApiError, refuseIf } from './errors.ts';
import { withLaunchSettings } from './launch.ts';
import { withOmissions } from './omissions.ts';
import * as parameters from './parameters.ts';
import { cancelUnstarted, checkSizes, release, scaleTo } from './scaling.ts';
import {
  forget,
  type Group,
  isGone,
  lifeStateOf,
  newId,
  type Pool,
  poolOf,
  poolsIn,
  poolsOfCluster,
  type Scope,
  secondsFromNow,
  tagsOf,
} from './state.ts';
import { checkTagsExist } from './tags.ts';
import { boughtMachines, clusterView, nodeView, poolView } from './views.ts';

const SECONDS = { create: 30, update: 10, switchAutoscaler: 20, delete: 60 };
const PARAM = 'InvalidParameter.Param';

const inCluster = z.strictObject({ ClusterId: z.string() });
const inPool = inCluster.extend({ NodePoolId: z.string() });

function addressed(scope: Scope, { ClusterId, NodePoolId }: z.infer<typeof inPool>, code: string): Pool {
  checkCluster(ClusterId);
  const pool = poolOf(scope, NodePoolId);
  if (pool?.id === NodePoolId && pool.clusterId === ClusterId) return pool;
  throw new ApiError(code, '[E501001 DBRecordNotFound] record not found');
}

function atRest(
  scope: Scope,
  address: z.infer<typeof inPool>,
  code = 'ResourceUnavailable.NodePoolStateNotNormal',
): Pool {
  const pool = addressed(scope, address, 'FailedOperation.RecordNotFound');
  const state = lifeStateOf(pool, scope.world);
  refuseIf(state !== 'normal', code, `The node pool is ${state}.`);
  return pool;
}

const busyCodeOfScaling = ({ world }: Scope): string | undefined =>
  world.setting('tencentcloud.denies_while_updating') ? 'OperationDenied' : undefined;

function startUpdating(pool: Pool, { world }: Scope): undefined {
  pool.transition = { state: 'updating', until: secondsFromNow(world, SECONDS.update) };
}

function checkSettings(scope: Scope, clusterId: string, settings: Pool['settings'], os: string, self?: Pool): void {
  const { Name, Tags = [], OsCustomizeType } = settings;
  const known = /^(img-|tlinux|ubuntu|centos|tencentos|debian|opencloudos)/i.test(os);
  refuseIf(!known, 'InvalidParameter.OsNotSupport', `The OS ${os} is not supported.`);
  refuseIf(os.startsWith('img-') && OsCustomizeType, PARAM, 'A custom image takes no OsCustomizeType.');
  refuseIf(new Set(Tags.map(({ Key }) => Key)).size < Tags.length, PARAM, 'A tag key is repeated.');
  checkTagsExist(scope, Tags);
  if (!Name || !scope.world.setting('tencentcloud.unique_pool_names')) return;
  const taken = poolsOfCluster(scope, clusterId).some((pool) => pool !== self && pool.settings.Name === Name);
  refuseIf(taken, PARAM, `A node pool called ${Name} already exists.`);
}

function groupFrom(json: string, { world }: Scope): Group {
  const group = parameters.parseParameters(parameters.newGroup, json, PARAM);
  refuseIf(group.AutoScalingGroupName, PARAM, 'AutoScalingGroupName must be empty.');
  const { MinSize, MaxSize, DesiredCapacity = MinSize } = group;
  checkSizes(MinSize, DesiredCapacity, MaxSize);
  refuseIf(
    world.setting('tencentcloud.short_of') === 'groups',
    'FailedOperation.AsCommon',
    'Code=LimitExceeded.AutoScalingGroupLimitExceeded, Message=The account may not have another scaling group.',
  );
  if (!world.setting('tencentcloud.create_keeps_group_settings')) {
    for (const name of ['ProjectId', 'DefaultCooldown', 'TerminationPolicies', 'Zones'] as const) delete group[name];
  }
  return { ...group, DesiredCapacity };
}

const createPool = action(
  parameters.poolSettings.extend({
    ClusterId: z.string(),
    AutoScalingGroupPara: z.string(),
    LaunchConfigurePara: z.string(),
    InstanceAdvancedSettings: parameters.advancedSettings,
    EnableAutoscale: z.boolean(),
    NodePoolOs: z.string().default('tlinux2.4x86_64'),
  }),
  (request, scope) => {
    const { state, world, region } = scope;
    const { ClusterId, AutoScalingGroupPara, LaunchConfigurePara, InstanceAdvancedSettings, ...rest } = request;
    const { EnableAutoscale, NodePoolOs, ...settings } = rest;
    checkCluster(ClusterId, 'ResourceNotFound');
    checkSettings(scope, ClusterId, settings, NodePoolOs);
    const group = groupFrom(AutoScalingGroupPara, scope);
    const { InstanceType, ...given } = parameters.parseParameters(parameters.newLaunch, LaunchConfigurePara, PARAM);
    const needsGroup = world.setting('tencentcloud.create_needs_security_group');
    refuseIf(needsGroup && !given.SecurityGroupIds, PARAM, 'The request is missing `SecurityGroupIds`.');
    const launch = withLaunchSettings({}, given, world);

    const id = newId(state, world, 'np');
    const pool: Pool = {
      id,
      clusterId: ClusterId,
      region,
      groupId: newId(state, world, 'asg'),
      launchId: newId(state, world, 'asc'),
      createdAt: world.now(),
      transition: { state: 'creating', until: secondsFromNow(world, SECONDS.create) },
      autoscaler: { on: EnableAutoscale, settledAt: world.now() },
      os: NodePoolOs,
      settings,
      advanced: InstanceAdvancedSettings,
      group: { ...group, AutoScalingGroupName: `tke-${id}` },
      launch,
      instanceTypes: [InstanceType],
      machines: [],
      activities: [],
    };
    state.pools[id] = pool;
    state.poolIds[pool.groupId] = id;
    state.poolIds[pool.launchId] = id;
    scaleTo(state, world, pool, group.DesiredCapacity);
    return { NodePoolId: id };
  },
);

const modifyPool = action(
  inPool.extend({
    ...parameters.poolSettings.shape,
    ...parameters.scripts,
    MinNodesNum: parameters.size.optional(),
    MaxNodesNum: parameters.size.optional(),
    EnableAutoscale: z.boolean().optional(),
    OsName: z.string().optional(),
  }),
  ({ ClusterId, NodePoolId, ...given }, scope) => {
    const request = withOmissions(scope.world, 'pool', given);
    const pool = atRest(scope, { ClusterId, NodePoolId }, 'OperationDenied');
    const { group, advanced } = pool;
    const { MinNodesNum = group.MinSize, MaxNodesNum = group.MaxSize, OsName = pool.os, ...rest } = request;
    const { UserScript = advanced.UserScript, PreStartUserScript = advanced.PreStartUserScript, ...others } = rest;
    const { EnableAutoscale = pool.autoscaler.on, ...settings } = others;
    checkSizes(MinNodesNum, group.DesiredCapacity, MaxNodesNum);
    checkSettings(scope, ClusterId, settings, OsName, pool);

    for (const name of ['Tags', 'Annotations'] as const) {
      if (given[name]?.length === 0 && !scope.world.setting('tencentcloud.empty_list_clears')) delete settings[name];
    }
    Object.assign(pool.settings, settings);
    Object.assign(group, { MinSize: MinNodesNum, MaxSize: MaxNodesNum });
    Object.assign(advanced, { UserScript, PreStartUserScript });
    pool.os = OsName;
    if (EnableAutoscale !== pool.autoscaler.on) {
      pool.autoscaler = { on: EnableAutoscale, settledAt: secondsFromNow(scope.world, SECONDS.switchAutoscaler) };
    }
    return startUpdating(pool, scope);
  },
);

const deletePools = action(
  inCluster.extend({ NodePoolIds: z.array(z.string()).min(1), KeepInstance: z.boolean() }),
  ({ ClusterId, NodePoolIds, KeepInstance }, scope) => {
    const { state, world } = scope;
    checkCluster(ClusterId, 'ResourceNotFound');
    const isLeft = (id: string): boolean => (poolOf(scope, id)?.transition.state ?? 'deleting') !== 'deleting';
    const ids = world.setting('tencentcloud.repeated_delete_fails') ? NodePoolIds : NodePoolIds.filter(isLeft);
    const pools = ids.map((NodePoolId) => atRest(scope, { ClusterId, NodePoolId }));
    const guarded = pools.some(({ settings }) => settings.DeletionProtection);
    const enforced = world.setting('tencentcloud.enforces_deletion_protection');
    refuseIf(guarded && enforced, 'FailedOperation.CvmDeletionProtection', 'Deletion protection is enabled.');

    for (const pool of Object.values(state.pools)) if (isGone(pool, world)) forget(state, pool);
    for (const pool of pools) {
      cancelUnstarted(state, world, pool);
      release(state, world, pool, pool.machines.splice(0), KeepInstance);
      pool.transition = { state: 'deleting', until: secondsFromNow(world, SECONDS.delete) };
    }
    return undefined;
  },
);

export const TKE_ACTIONS: Record<string, Action> = {
  CreateClusterNodePool: createPool,
  ModifyClusterNodePool: modifyPool,
  DeleteClusterNodePool: deletePools,

  ModifyNodePoolDesiredCapacityAboutAsg: action(
    inPool.extend({ DesiredCapacity: parameters.size }),
    (request, scope) => {
      const pool = atRest(scope, request, busyCodeOfScaling(scope));
      const isUnverified = scope.world.setting('tencentcloud.needs_person') === 'identity';
      refuseIf(isUnverified, 'InternalError.AccountUserNotAuthenticated', "The account's identity is not verified.");
      checkSizes(pool.group.MinSize, request.DesiredCapacity, pool.group.MaxSize);
      scaleTo(scope.state, scope.world, pool, request.DesiredCapacity);
      return undefined;
    },
  ),

  ModifyNodePoolInstanceTypes: action(
    inPool.extend({ InstanceTypes: z.array(z.string()).max(10) }),
    (request, scope) => {
      const pool = atRest(scope, request, busyCodeOfScaling(scope));
      const { InstanceTypes } = request;
      refuseIf(InstanceTypes[0] !== pool.instanceTypes[0], PARAM, 'The major instance type cannot be changed.');
      refuseIf(new Set(InstanceTypes).size < InstanceTypes.length, PARAM, 'An instance type is repeated.');
      pool.instanceTypes = InstanceTypes;
      return startUpdating(pool, scope);
    },
  ),

  DescribeClusterNodePoolDetail: action(inPool, (request, scope) => {
    const old = scope.world.setting('tencentcloud.old_not_found_code');
    const code = old ? 'InternalError.UnexpectedInternal' : 'FailedOperation.NodePoolQueryFailed';
    return { NodePool: poolView(addressed(scope, request, code), scope.world) };
  }),

  DescribeClusterNodePools: action(
    inCluster.extend({ Filters: parameters.filters }),
    ({ ClusterId, Filters }, scope) => {
      const { world } = scope;
      checkCluster(ClusterId);
      const listedUpTo = secondsFromNow(world, -Number(world.setting('list_lag_seconds')));
      const pools = poolsOfCluster(scope, ClusterId).filter(({ createdAt }) => createdAt <= listedUpTo);
      const readers = {
        NodePoolsId: (pool: Pool) => [pool.id],
        NodePoolsName: (pool: Pool) => [pool.settings.Name ?? ''],
        Tags: (pool: Pool) => Object.entries(tagsOf(pool)).map((tag) => tag.join(':')),
      };
      const NodePoolSet = filtered(pools, Filters, readers, PARAM).map((pool) => poolView(pool, world));
      // The real count is reported to ignore the filters.
      return { NodePoolSet, TotalCount: pools.length };
    },
  ),

  DescribeClusterInstances: action(
    inCluster.extend({ Filters: parameters.filters, ...parameters.paging }),
    (request, scope) => {
      checkCluster(request.ClusterId, 'InvalidParameter.ClusterNotFound');
      const readers = {
        'nodepool-id': (pool: Pool) => [pool.id],
        'nodepool-instance-type': () => ['ALL', 'AUTOSCALING_ADDED'],
      };
      const pools = filtered(poolsOfCluster(scope, request.ClusterId), request.Filters, readers, PARAM);
      const nodes = pools.flatMap((pool) => boughtMachines(pool, scope.world).map((machine) => ({ pool, machine })));
      const InstanceSet = pageOf(nodes, request).map(({ pool, machine }) => nodeView(pool, machine, scope.world));
      return { InstanceSet, TotalCount: nodes.length };
    },
  ),

  DescribeClusters: action(
    z.strictObject({ ClusterIds: parameters.ids.default([]), ...parameters.paging }),
    (request, scope) => {
      const asked = request.ClusterIds.length > 0 ? request.ClusterIds : poolsIn(scope).map((pool) => pool.clusterId);
      const clusters = [...new Set(asked)].filter(isCluster);
      const Clusters = pageOf(clusters, request).map((id) => clusterView(id, poolsOfCluster(scope, id), scope.world));
      return { Clusters, TotalCount: clusters.length };
    },
  ),
};
