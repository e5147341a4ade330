/** What Kubernetes' controllers do with the one Deployment that every simulated cluster runs. */
import { createHash } from 'node:crypto';
import type { World } from '../../cloud.ts';
import { type Machine, type Pod, poolsOfCluster, type Scope, type State, secondsFromNow } from '../state.ts';

export interface Cluster extends Scope {
  id: string;
}

export const WORKLOAD = 'web';
export const GRACE_SECONDS = 30;
const START_SECONDS = 20;

/** A machine is a Node from when it is ready. */
export const nodesOf = (cluster: Cluster): Machine[] =>
  poolsOfCluster(cluster, cluster.id)
    .flatMap((pool) => pool.machines)
    .filter(({ readyAt }) => readyAt <= cluster.world.now());

export function podsOf({ id, readyAt, pods }: Machine, world: World): Pod[] {
  const all = pods ?? [{ name: `${WORKLOAD}-${id.slice(4)}`, readyAt }];
  return all.filter(({ goneAt = Infinity }) => world.now() < goneAt);
}

const replicasOn = (machine: Machine, world: World): Pod[] =>
  podsOf(machine, world).filter(({ mirror, goneAt }) => !mirror && goneAt === undefined);

const keyOf = ({ region, id }: Cluster): string => `${region} ${id}`;

const pendingIn = (cluster: Cluster): string[] => cluster.state.pendingPods?.[keyOf(cluster)] ?? [];

/** Puts each waiting pod on the emptiest schedulable node. It runs before every request, in place of a timer. */
export function schedule(cluster: Cluster): void {
  const { state, world } = cluster;
  const pending = pendingIn(cluster);
  const open = pending.length > 0 ? nodesOf(cluster).filter(({ cordoned }) => !cordoned) : [];
  if (open.length === 0) return;
  const load = (machine: Machine): number => replicasOn(machine, world).length;
  for (const name of pending) {
    const emptiest = open.reduce((best, each) => (load(each) < load(best) ? each : best));
    emptiest.pods = [...podsOf(emptiest, world), { name, readyAt: secondsFromNow(world, START_SECONDS) }];
  }
  delete state.pendingPods?.[keyOf(cluster)];
}

/** What the workload's disruption budget says against one more eviction, if anything. */
export function whyNoEviction(cluster: Cluster): string | undefined {
  const { world } = cluster;
  const blocks = world.setting('tencentcloud.budget_blocks');
  if (!blocks && !world.setting('tencentcloud.budget_allows_one')) return undefined;
  const placed = nodesOf(cluster).flatMap((machine) => replicasOn(machine, world));
  const healthy = placed.filter(({ readyAt }) => readyAt <= world.now()).length;
  const needed = placed.length + pendingIn(cluster).length - (blocks ? 0 : 1);
  if (healthy > needed) return undefined;
  return `The disruption budget ${WORKLOAD} needs ${needed} healthy pods and has ${healthy} currently`;
}

/** The pod starts its grace period, and its successor is made at once. */
export function evict(cluster: Cluster, machine: Machine, { name, mirror }: Pod): void {
  const { state, world } = cluster;
  const goneAt = secondsFromNow(world, GRACE_SECONDS);
  machine.pods = podsOf(machine, world).map((pod) => (pod.name === name ? { ...pod, goneAt } : pod));
  if (mirror) return;
  const successor = `${WORKLOAD}-${createHash('sha256').update(name).digest('hex').slice(0, 10)}`;
  state.pendingPods = { ...state.pendingPods, [keyOf(cluster)]: [...pendingIn(cluster), successor] };
  schedule(cluster);
}

/** For a machine that leaves its cluster. */
export function countLostPods(state: State, world: World, machine: Machine): void {
  const pods = machine.readyAt <= world.now() ? podsOf(machine, world).filter(({ mirror }) => !mirror) : [];
  for (const { goneAt } of pods) {
    const count = goneAt === undefined ? 'killedPods' : 'interruptedPods';
    state[count] = (state[count] ?? 0) + 1;
  }
}
