import { beforeEach, expect } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { Bed } from '../bed/bed.ts';
import { REGION, small } from '../tencent/specs.ts';

export const CREATE = 'CreateClusterNodePool';
export const DELETE = 'DeleteClusterNodePool';
export const REMOVE = 'DeleteClusterInstances';
export const RESIZE = 'ModifyNodePoolDesiredCapacityAboutAsg';
export const NEW_TYPE = { 'launch.instance_type': 'S6.LARGE8' };
export const NEW_OS = { node_os: 'tlinux3.1x86_64' };

/** A fresh control plane for each test of the importing file, which sweeps as a deployed one does. */
export let bed: Bed;
beforeEach(async () => {
  bed = await Bed.open();
});

export const manifestOf = (edits = {}, policy = {}, rest = {}) => ({
  kind: NODE_POOL.name,
  name: 'pool',
  region: REGION,
  spec: small({ desired_capacity: 3, wait_node_ready: true, ...edits }),
  policy,
  ...rest,
});

export const resource = () => bed.api.getResource('pool');
export const status = async () => (await resource()).status;
export const set = (name, value) => bed.simulation.switches.set(`tencentcloud.${name}`, value);
export const pools = () =>
  Object.values(bed.simulation.snapshot.clouds.tencentcloud.pools).filter(
    ({ transition }) => transition.state !== 'deleting',
  );
export const ids = () => pools().map(({ clusterId, id }) => `${clusterId}#${id}`);
export const machines = () => pools().flatMap((pool) => pool.machines.map(({ id }) => id));
export const readyNodes = () =>
  pools().flatMap((pool) => pool.machines.filter(({ readyAt }) => readyAt <= bed.clock.now)).length;
export const untilWrite = (action, times = 1) =>
  bed.until(() => bed.writes.filter((each) => each === action).length >= times);
export const cancel = async () => bed.api.cancel('pool', (await status()).operation);
export const purposes = async () =>
  (await bed.api.listOperations('pool')).items.map(({ purpose, status }) => `${purpose} ${status}`).reverse();

/** Returns a function that gives the fewest ready nodes and the most pools since. */
export function watchCapacity() {
  const seen = { fewestReady: readyNodes(), mostPools: pools().length };
  bed.ended = () => {
    seen.fewestReady = Math.min(seen.fewestReady, readyNodes());
    seen.mostPools = Math.max(seen.mostPools, pools().length);
  };
  return () => seen;
}

/** No write follows in an hour, and nothing is amiss. */
export async function expectAtRest() {
  const writes = bed.writes.length;
  await bed.advance(3600);
  expect(bed.writes.slice(writes)).toEqual([]);
  expect(await status()).toMatchObject({ phase: 'ready', drift: [], operation: null });
}
