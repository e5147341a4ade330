import { beforeEach, expect, test } from 'vitest';
import { bed, inject, manifestOf } from './pool-bed.ts';

const NAMES = ['a', 'b', 'c'];

const actions = () => bed.simulation.calls.map(({ action }) => action);
const statuses = async () => (await bed.api.listResources()).items.map(({ status }) => status);

beforeEach(async () => {
  for (const name of NAMES) await bed.apply(manifestOf({ name }, { name }));
  await bed.sweep();
  await bed.sweep();
  bed.simulation.calls.length = 0;
});

test('the pools of one cluster are looked at in three calls', async () => {
  await bed.sweep();
  expect(actions()).toEqual(['DescribeClusterNodePools', 'DescribeAutoScalingGroups', 'DescribeLaunchConfigurations']);
});

test("one pool's failed read does not fail the others", async () => {
  const [, poolId] = (await statuses())[0].external_id.split('#');
  inject('DescribeClusterNodePools', 'throttle');
  bed.mishap = ({ body }) => (body?.includes(poolId) ? 'error' : undefined);
  await bed.sweep();

  expect((await statuses()).filter(({ message }) => message?.includes('The last check failed'))).toHaveLength(1);
});

test.each(['reject', 'throttle'])('after a %s of a shared call, each pool is read alone', async (fault) => {
  inject('DescribeAutoScalingGroups', fault);
  await bed.sweep();

  expect(actions().filter((action) => action === 'DescribeClusterNodePoolDetail')).toHaveLength(NAMES.length);
  expect((await statuses()).map(({ phase, message }) => [phase, message])).toEqual(NAMES.map(() => ['ready', null]));
});
