import type * as z from 'zod';
import type { Role, World } from '../cloud.ts';
import type { advancedSettings, launchSettings, newGroup, poolSettings } from './parameters.ts';

/** A pod of the one simulated workload. */
export interface Pod {
  name: string;
  readyAt: number;
  /** The end of its grace period, once it has been evicted. */
  goneAt?: number;
  /** The kubelet runs it from a file, so it belongs to no workload. */
  mirror?: boolean;
}

export interface Disk {
  type: string;
  gb: number;
  /** Extra throughput, in MB/s. */
  throughput: number;
}

/** What a machine's bill depends on, besides its type and charge type. */
export interface Order {
  /** The system disk first. */
  disks: Disk[];
  /** How long it was paid for, if it is prepaid. */
  months: number;
}

export interface Machine {
  id: string;
  /** Starts with the id's own digits. */
  uuid: string;
  chargeType: string;
  boughtAt: number;
  readyAt: number;
  /** When its security agent came, or will come, online. */
  agentAt?: number;
  /** What it was bought with. Missing from data that was saved before rolls were simulated. */
  built?: { os: string; instanceType: string; disksGoWithIt: boolean[] };
  /** Missing from data that was saved before prices were simulated. */
  order?: Order;
  /** When Auto Scaling will start to buy it, where it has yet to notice that a machine is missing. */
  orderedAt?: number;
  cordoned?: boolean;
  /** Without it, the machine has the one pod that it started with. */
  pods?: Pod[];
}

export interface Activity {
  id: string;
  type: 'SCALE_OUT' | 'SCALE_IN';
  count: number;
  startAt: number;
  endAt: number;
  /** The instance types that could not be had, if it fails. */
  soldOut?: string[];
  /** Why CVM would sell no machine of any type. */
  refusal?: { Code: string; Message: string };
}

export type LaunchSettings = z.infer<typeof launchSettings>;
export type Group = z.infer<typeof newGroup> & { DesiredCapacity: number };

export interface Pool {
  id: string;
  clusterId: string;
  region: string;
  groupId: string;
  launchId: string;
  createdAt: number;
  /** It is `normal` from `until` on, or gone if it was deleting. */
  transition: { state: 'creating' | 'updating' | 'deleting'; until: number };
  autoscaler: { on: boolean; settledAt: number };
  os: string;
  settings: z.infer<typeof poolSettings>;
  advanced: z.infer<typeof advancedSettings>;
  group: Group;
  launch: LaunchSettings;
  instanceTypes: string[];
  /** Oldest first, with those that are still being bought. */
  machines: Machine[];
  activities: Activity[];
}

export interface State {
  pools: Record<string, Pool>;
  /** The pool of each scaling group, launch configuration and machine. */
  poolIds: Record<string, string>;
  /** Machines that have outlived their pool. */
  kept: Record<string, Machine & { region: string; tags: Record<string, string> }>;
  /** The account's tags, used or not. Missing from data that was saved before tags were simulated. */
  tags?: { key: string; value: string }[];
  invocations: Record<string, { endAt: number; fails: boolean }>;
  /** Workload pods whose machine left its cluster before they were evicted. */
  killedPods?: number;
  /** Evicted pods whose machine left before their grace period ended. */
  interruptedPods?: number;
  /** For each cluster, the names of the pods that wait for a schedulable node. */
  pendingPods?: Record<string, string[]>;
}

/** What one request can see. */
export interface Scope {
  state: State;
  world: World;
  region: string;
  /** Of a keyless caller. */
  role?: Role;
}

export const secondsFromNow = (world: World, seconds: number): number => world.now() + seconds * 1000;

export const isGone = ({ transition }: Pool, world: World): boolean =>
  transition.state === 'deleting' && transition.until <= world.now();

export function lifeStateOf({ transition }: Pool, world: World): string {
  return world.now() < transition.until ? transition.state : 'normal';
}

export const tagsOf = ({ settings }: Pool): Record<string, string> =>
  Object.fromEntries((settings.Tags ?? []).map(({ Key, Value }) => [Key, Value]));

export function entry<Value>(record: Record<string, Value>, id: string): Value | undefined {
  return Object.hasOwn(record, id) ? record[id] : undefined;
}

/** By its own id, or that of one of its parts. */
export function poolOf({ state, world, region }: Scope, id: string): Pool | undefined {
  const pool = entry(state.pools, entry(state.poolIds, id) ?? id);
  return pool?.region === region && !isGone(pool, world) ? pool : undefined;
}

export function poolsIn({ state, world, region }: Scope): Pool[] {
  return Object.values(state.pools).filter((pool) => pool.region === region && !isGone(pool, world));
}

export const poolsOfCluster = (scope: Scope, id: string): Pool[] =>
  poolsIn(scope).filter((pool) => pool.clusterId === id);

export const isOrdered = ({ orderedAt = 0 }: Machine, world: World): boolean => orderedAt <= world.now();

export function forget(state: State, pool: Pool): void {
  for (const id of [pool.groupId, pool.launchId, ...pool.machines.map((machine) => machine.id)])
    delete state.poolIds[id];
  delete state.pools[pool.id];
}

export function newId({ pools, poolIds, kept }: State, world: World, prefix: string): string {
  for (;;) {
    const id = `${prefix}-${world.hex(8)}`;
    if (!(id in pools || id in poolIds || id in kept)) return id;
  }
}
