import * as z from 'zod';
import { type Action, action, filtered, pageOf } from './action.ts';
import { ApiError, refuseIf } from './errors.ts';
import { withLaunchSettings } from './launch.ts';
import { launchKept, withOmissions } from './omissions.ts';
import { filters, groupSettings, ids, launchSettings, paging } from './parameters.ts';
import { release } from './scaling.ts';
import { entry, type Pool, poolOf, poolsIn, type Scope } from './state.ts';
import { activityView, boughtMachines, groupView, launchView } from './views.ts';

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

/** States of a group that only a person can end. */
const BLOCKED: Record<string, string> = {
  project: 'ResourceUnavailable.ProjectInconsistent',
  launch_configuration: 'ResourceUnavailable.LaunchConfigurationStatusAbnormal',
};

const describeActivities = action(
  z.strictObject({ Filters: filters, StartTime: z.iso.datetime({ precision: 0 }).optional(), ...paging }),
  (request, scope) => {
    const { world } = scope;
    const groupIds = request.Filters.find(({ Name }) => Name === 'auto-scaling-group-id')?.Values;
    const earliest = request.StartTime ? Date.parse(request.StartTime) : 0;
    const started = holders(scope, GROUP, groupIds)
      .flatMap((pool) => pool.activities.map((activity) => ({ pool, activity })))
      .filter(({ activity: { startAt } }) => earliest <= startAt && startAt <= world.now());
    const found = filtered(
      started,
      request.Filters,
      { 'auto-scaling-group-id': ({ pool }) => [pool.groupId], 'activity-type': ({ activity }) => [activity.type] },
      'InvalidParameterValue.Filter',
    );
    const ordered = world.setting('tencentcloud.activities_oldest_first') ? found : found.toReversed();
    const ActivitySet = pageOf(ordered, request).map(({ pool, activity }) => activityView(pool, activity, world));
    return { ActivitySet, TotalCount: found.length };
  },
);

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

  DescribeAutoScalingActivities: describeActivities,

  ModifyAutoScalingGroup: action(
    groupSettings.extend({ AutoScalingGroupId: z.string() }),
    ({ AutoScalingGroupId, ...settings }, scope) => {
      const pool = holder(scope, GROUP, AutoScalingGroupId);
      const blocked = entry(BLOCKED, String(scope.world.setting('tencentcloud.needs_person')));
      if (blocked) throw new ApiError(blocked, 'The scaling group cannot be modified as it is.');
      const { AutoScalingGroupName: name } = settings;
      const isRival = (other: Pool): boolean => other !== pool && other.group.AutoScalingGroupName === name;
      const taken = name && holders(scope, GROUP, undefined).some(isRival);
      refuseIf(taken, 'InvalidParameterValue.GroupNameDuplicated', `A scaling group called ${name} already exists.`);
      Object.assign(pool.group, withOmissions(scope.world, 'group', settings));
      return undefined;
    },
  ),

  RemoveInstances: action(
    z.strictObject({ AutoScalingGroupId: z.string(), InstanceIds: z.array(z.string()).min(1) }),
    ({ AutoScalingGroupId, InstanceIds }, scope) => {
      const { state, world } = scope;
      const pool = holder(scope, GROUP, AutoScalingGroupId);
      const going = boughtMachines(pool, world).filter(({ id }) => InstanceIds.includes(id));
      refuseIf(
        going.length < InstanceIds.length,
        'ResourceNotFound.InstancesNotInAutoScalingGroup',
        'An instance is not in the scaling group.',
      );
      refuseIf(
        pool.group.DesiredCapacity - going.length < pool.group.MinSize,
        'ResourceInsufficient.AutoScalingGroupBelowMinSize',
        'The group would fall below its minimum.',
      );
      pool.machines = pool.machines.filter((machine) => !going.includes(machine));
      release(state, world, pool, going, false);
      pool.group.DesiredCapacity -= going.length;
      return { ActivityId: `asa-${world.hex(8)}` };
    },
  ),

  ModifyLaunchConfigurationAttributes: action(
    launchSettings.extend({ LaunchConfigurationId: z.string() }),
    ({ LaunchConfigurationId, ...settings }, scope) => {
      const pool = holder(scope, LAUNCH, LaunchConfigurationId);
      pool.launch = withLaunchSettings(launchKept(scope.world, pool.launch), settings, scope.world);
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
