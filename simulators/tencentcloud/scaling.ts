import type { World } from '../cloud.ts';
import { refuseIf } from './errors.ts';
import { countLostPods } from './kubernetes/workload.ts';
import { orderOf } from './launch.ts';
import {
  type Activity,
  entry,
  isOrdered,
  type Machine,
  newId,
  type Pool,
  type State,
  secondsFromNow,
  tagsOf,
} from './state.ts';
import { isLegalOnMachine } from './tags.ts';

const SECONDS = { buy: 45, join: 150, remove: 30, failedAttempt: 20, notice: 60 };
const ATTEMPTS: Record<string, number> = { NO_RETRY: 1, IMMEDIATE_RETRY: 5, INCREMENTAL_INTERVALS: 10 };

const SHORTAGES: Record<string, Activity['refusal']> = {
  quota: { Code: 'LimitExceeded.InstanceQuota', Message: 'The account may not have this many instances.' },
  balance: { Code: 'InvalidAccount.InsufficientBalance', Message: 'The account cannot pay for the instances.' },
};

export function checkSizes(min: number, desired: number, max: number): void {
  const message = `The sizes must keep min (${min}) <= desired (${desired}) <= max (${max}).`;
  refuseIf(min > desired || desired > max, 'InvalidParameterValue.Size', message);
}

/** Starts the activities that bring the group to this many machines. Their outcome is fixed now, and shows in time. */
export function scaleTo(state: State, world: World, pool: Pool, desired: number): void {
  pool.group.DesiredCapacity = desired;
  cancelUnstarted(state, world, pool);
  const missing = desired - pool.machines.length;
  if (missing > 0) scaleOut(state, world, pool, missing);
  if (missing < 0) scaleIn(state, world, pool, -missing);
}

export function cancelUnstarted(state: State, world: World, pool: Pool): void {
  pool.activities = pool.activities.filter(({ startAt }) => startAt <= world.now());
  for (const machine of pool.machines) if (!isOrdered(machine, world)) delete state.poolIds[machine.id];
  pool.machines = pool.machines.filter((machine) => isOrdered(machine, world));
}

/** For machines that went without a new desired number. Auto Scaling takes a while to notice. */
export function refillLater(state: State, world: World, pool: Pool): void {
  cancelUnstarted(state, world, pool);
  const noticedAt = secondsFromNow(world, SECONDS.notice);
  const had = pool.machines.length;
  const missing = pool.group.DesiredCapacity - had;
  if (missing > 0) scaleOut(state, { ...world, now: () => noticedAt }, pool, missing);
  for (const machine of pool.machines.slice(had)) machine.orderedAt = noticedAt;
}

export function isSoldOut(world: World, instanceType: string): boolean {
  const unavailable = String(world.setting('tencentcloud.sold_out')).split(',');
  return unavailable.includes(instanceType) || unavailable.includes('*');
}

function whyNoPurchase(world: World, pool: Pool): Pick<Activity, 'soldOut' | 'refusal'> | undefined {
  const refusal = entry(SHORTAGES, String(world.setting('tencentcloud.short_of')));
  if (refusal) return { refusal };
  if (!Object.values(tagsOf(pool)).every(isLegalOnMachine)) {
    return { refusal: { Code: 'CallCvmError', Message: 'InvalidParameter: tag value contains illegal characters.' } };
  }
  const soldOut = pool.instanceTypes.every((type) => isSoldOut(world, type));
  return soldOut ? { soldOut: pool.instanceTypes } : undefined;
}

function scaleOut(state: State, world: World, pool: Pool, count: number): void {
  const failure = whyNoPurchase(world, pool);
  const attempts = failure ? (ATTEMPTS[pool.group.RetryPolicy ?? 'IMMEDIATE_RETRY'] ?? 1) : 1;
  const seconds = failure ? SECONDS.failedAttempt : SECONDS.buy;
  for (let attempt = 0; attempt < attempts; attempt++) {
    pool.activities.push({
      id: `asa-${world.hex(8)}`,
      type: 'SCALE_OUT',
      count,
      startAt: secondsFromNow(world, attempt * seconds),
      endAt: secondsFromNow(world, (attempt + 1) * seconds),
      ...failure,
    });
  }
  for (let bought = 0; !failure && bought < count; bought++) buyMachine(state, world, pool);
}

function buyMachine(state: State, world: World, pool: Pool): void {
  const id = newId(state, world, 'ins');
  const readyAt = secondsFromNow(world, SECONDS.join);
  const secured = pool.launch.EnhancedService?.SecurityService?.Enabled ?? true;
  state.poolIds[id] = pool.id;
  pool.machines.push({
    id,
    uuid: `${id.slice(4)}-0000-4000-8000-${world.hex(12)}`,
    chargeType: pool.launch.InstanceChargeType ?? 'POSTPAID_BY_HOUR',
    boughtAt: secondsFromNow(world, SECONDS.buy),
    readyAt,
    ...(secured && { agentAt: readyAt }),
    ...(pool.advanced.Unschedulable ? { cordoned: true, pods: [] } : {}),
    order: orderOf(pool.launch),
    built: {
      os: pool.os,
      instanceType: pool.instanceTypes.find((type) => !isSoldOut(world, type)) ?? '',
      disksGoWithIt: (pool.launch.DataDisks ?? []).map((disk) => disk.DeleteWithInstance ?? false),
    },
  });
}

function scaleIn(state: State, world: World, pool: Pool, count: number): void {
  const newestFirst = pool.group.TerminationPolicies?.[0] === 'NEWEST_INSTANCE';
  release(state, world, pool, pool.machines.splice(newestFirst ? -count : 0, count), false);
  const times = { startAt: world.now(), endAt: secondsFromNow(world, SECONDS.remove) };
  pool.activities.push({ id: `asa-${world.hex(8)}`, type: 'SCALE_IN', count, ...times });
}

/** Machines that leave a pool are destroyed, unless they are to be kept or are prepaid. */
export function release(state: State, world: World, pool: Pool, machines: Machine[], keep: boolean): void {
  for (const machine of machines) {
    countLostPods(state, world, machine);
    delete state.poolIds[machine.id];
    if (keep || machine.chargeType === 'PREPAID') {
      state.kept[machine.id] = { ...machine, region: pool.region, tags: tagsOf(pool) };
    }
  }
}
