import * as z from 'zod';
import { type Action, action, filtered, pageOf } from './action.ts';
import { ApiError, refuseIf } from './errors.ts';
import { withLaunchSettings } from './launch.ts';
import { filters, groupSettings, ids, launchSettings, paging } from './parameters.ts';
import { type Pool, poolOf, poolsIn, type Scope } from './state.ts';
import { activityView, groupView, launchView } from './views.ts';

interface Part {
  id: RegExp;
  malformed: string;
  missing: string;
}

const GROUP: Part = {
  id: /^asg-[a-z0-9]{8}$/,
  malformed: 'InvalidParameterValue.InvalidAutoScalingGroupId',
  missing: 'ResourceNotFound.AutoScalingGroupNotFound',
};

const LAUNCH: Part = {
  id: /^asc-[a-z0-9]{8}$/,
  malformed: 'InvalidParameterValue.InvalidLaunchConfigurationId',
  missing: 'ResourceNotFound.LaunchConfigurationIdNotFound',
};

/** A pool's group and launch configuration go at the start of its deletion, before the pool does. */
function holders(scope: Scope, part: Part, wanted: string[] | undefined): Pool[] {
  for (const id of wanted ?? []) refuseIf(!part.id.test(id), part.malformed, `The id ${id} is malformed.`);
  const pools = wanted ? wanted.flatMap((id) => poolOf(scope, id) ?? []) : poolsIn(scope);
  return pools.filter(({ transition }) => transition.state !== 'deleting');
}

function holder(scope: Scope, part: Part, id: string): Pool {
  const [pool] = holders(scope, part, [id]);
  if (!pool) throw new ApiError(part.missing, `${id} was not found.`);
  return pool;
}

const clear = z.boolean().optional();

export const AUTO_SCALING_ACTIONS: Record<string, Action> = {
  DescribeAutoScalingGroups: action(
    z.strictObject({ AutoScalingGroupIds: ids.optional(), ...paging }),
    (request, scope) => {
      const pools = holders(scope, GROUP, request.AutoScalingGroupIds);
      const AutoScalingGroupSet = pageOf(pools, request).map((pool) => groupView(pool, scope.world));
      return { AutoScalingGroupSet, TotalCount: pools.length };
    },
  ),

  DescribeLaunchConfigurations: action(
    z.strictObject({ LaunchConfigurationIds: ids.optional(), ...paging }),
    (request, scope) => {
      const pools = holders(scope, LAUNCH, request.LaunchConfigurationIds);
      return { LaunchConfigurationSet: pageOf(pools, request).map(launchView), TotalCount: pools.length };
    },
  ),

  DescribeAutoScalingActivities: action(z.strictObject({ Filters: filters, ...paging }), (request, scope) => {
    const { world } = scope;
    const candidates = holders(
      scope,
      GROUP,
      request.Filters.find(({ Name }) => Name === 'auto-scaling-group-id')?.Values,
    );
    const readers = { 'auto-scaling-group-id': (pool: Pool) => [pool.groupId] };
    const started = filtered(candidates, request.Filters, readers, 'InvalidParameterValue.Filter').flatMap((pool) =>
      pool.activities.filter(({ startAt }) => startAt <= world.now()).map((each) => activityView(pool, each, world)),
    );
    const ordered = world.setting('tencentcloud.activities_oldest_first') ? started : started.toReversed();
    return { ActivitySet: pageOf(ordered, request), TotalCount: started.length };
  }),

  ModifyAutoScalingGroup: action(
    groupSettings.extend({ AutoScalingGroupId: z.string() }),
    ({ AutoScalingGroupId, ...settings }, scope) => {
      const pool = holder(scope, GROUP, AutoScalingGroupId);
      const { AutoScalingGroupName: name } = settings;
      const isRival = (other: Pool): boolean => other !== pool && other.group.AutoScalingGroupName === name;
      const taken = name && holders(scope, GROUP, undefined).some(isRival);
      refuseIf(taken, 'InvalidParameterValue.GroupNameDuplicated', `A scaling group called ${name} already exists.`);
      Object.assign(pool.group, settings);
      return undefined;
    },
  ),

  ModifyLaunchConfigurationAttributes: action(
    launchSettings.extend({ LaunchConfigurationId: z.string() }),
    ({ LaunchConfigurationId, ...settings }, scope) => {
      const pool = holder(scope, LAUNCH, LaunchConfigurationId);
      pool.launch = withLaunchSettings(pool.launch, settings, scope.world);
      return undefined;
    },
  ),

  ClearLaunchConfigurationAttributes: action(
    z.strictObject({
      LaunchConfigurationId: z.string(),
      ClearDataDisks: clear,
      ClearHostNameSettings: clear,
      ClearInstanceNameSettings: clear,
    }),
    (request, scope) => {
      const { launch } = holder(scope, LAUNCH, request.LaunchConfigurationId);
      for (const name of ['DataDisks', 'HostNameSettings', 'InstanceNameSettings'] as const) {
        if (request[`Clear${name}`]) delete launch[name];
      }
      return undefined;
    },
  ),
};
