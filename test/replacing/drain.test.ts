import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../bed/bed.ts';
import {
  bed,
  cancel,
  DELETE,
  expectAtRest,
  ids,
  machines,
  manifestOf,
  NEW_OS,
  NEW_TYPE,
  pools,
  purposes,
  REMOVE,
  set,
  status,
  watchCapacity,
} from './pool.ts';

const DRAIN = { drain: '15m' };
const FIRST = { ...DRAIN, replace: 'create_first' };
const put = (edits, policy = DRAIN, options = {}) => bed.api.putResource('pool', manifestOf(edits, policy), options);
const cordoned = () => pools().flatMap((pool) => pool.machines.filter((machine) => machine.cordoned));
const harmedPods = () => {
  const { killedPods = 0, interruptedPods = 0 } = bed.simulation.snapshot.clouds.tencentcloud;
  return killedPods + interruptedPods;
};

const REMOVALS = {
  'a shrink': (policy) => put({ desired_capacity: 1 }, policy),
  'a roll': (policy) => put(NEW_OS, { ...policy, roll: true }),
  'a replacement': (policy) => put(NEW_TYPE, policy, { replace: true }),
  'a create-first replacement': (policy) => put(NEW_TYPE, { ...policy, replace: 'create_first' }, { replace: true }),
  'a sleep': () => bed.api.sleep('pool'),
  'a delete': () => bed.api.deleteResource('pool'),
};

describe.each(Object.entries(REMOVALS))('%s', (_, remove) => {
  test('evicts every pod first', async () => {
    await bed.apply(manifestOf({}, DRAIN));
    expect(await bed.finished(remove(DRAIN))).toMatchObject({ status: 'succeeded' });
    expect([harmedPods(), cordoned()]).toEqual([0, []]);
  });

  test('kills pods without the setting', async () => {
    await bed.apply(manifestOf());
    await bed.finished(remove({}));
    expect(harmedPods()).toBeGreaterThan(0);
  });

  test('names a budget that blocks, and leaves the nodes as they were', async () => {
    await bed.apply(manifestOf({}, DRAIN));
    const before = machines();
    set('budget_blocks', true);
    const { id } = (await remove(DRAIN)).operation;
    await bed.advance(12 * MINUTE);
    expect((await status()).message).toMatch(/disruption budget/i);
    await bed.settle();
    const { error } = await bed.api.getOperation('pool', id);
    expect(error.message).toMatch(/^The drain did not end within 15m\..*disruption budget.*No node was removed/is);
    expect(machines()).toEqual(expect.arrayContaining(before));
    expect([harmedPods(), cordoned()]).toEqual([0, []]);
  });
});

test('a plan lists the drain, or says that there is none', async () => {
  await bed.apply(manifestOf());
  const without = await bed.api.plan('pool', manifestOf({ desired_capacity: 1 }));
  const drained = await bed.api.plan('pool', manifestOf({ desired_capacity: 1 }, DRAIN));
  const undrained = expect.stringContaining('Pods are not drained');
  expect(without.warnings).toContainEqual(undrained);
  expect((await bed.api.planDelete('pool')).warnings).toContainEqual(undrained);
  expect(drained.warnings).not.toContainEqual(undrained);
  expect(drained.steps.map(({ summary }) => summary)).toEqual([
    'Cordon the nodes that are to go',
    'Evict their pods, for up to 15m',
    'Shrink from 3 to 1 nodes',
  ]);
});

test.each([true, false])(
  'a reviewed shrink ends at its size, where a removal lowers the number: %s',
  async (lowers) => {
    set('removal_lowers_desired', lowers);
    await bed.apply(manifestOf({}, DRAIN));
    const smaller = manifestOf({ desired_capacity: 1 }, DRAIN);
    const { steps } = await bed.api.plan('pool', smaller);
    await bed.apply(smaller, { approve: steps.flatMap(({ id }) => id ?? []) });
    await expectAtRest();
    expect([machines().length, harmedPods()]).toEqual([1, 0]);
  },
);

test('a shrink ends, however slowly it follows a cloud that buys removed nodes again', async () => {
  set('removal_lowers_desired', false);
  await bed.apply(manifestOf({}, DRAIN));
  bed.machines.shortestWait = 300;
  const seen = watchCapacity();
  await bed.apply(manifestOf({ desired_capacity: 1 }, DRAIN));
  expect([machines().length, cordoned(), harmedPods(), seen().fewestReady]).toEqual([1, [], 0, 1]);
  expect(bed.writes).toContain('RemoveInstances');
});

test('a budget that allows one eviction at a time is waited for', async () => {
  await bed.apply(manifestOf({}, DRAIN));
  set('budget_allows_one', true);
  await bed.apply(manifestOf({ desired_capacity: 1 }, DRAIN));
  expect([machines().length, harmedPods()]).toEqual([1, 0]);
});

test('a drain may take longer than the deadline of its operation', async () => {
  await bed.apply(manifestOf({}, { drain: '3h' }, { timeouts: { delete: '10m' } }));
  set('budget_blocks', true);
  const request = bed.api.deleteResource('pool');
  await request;
  await bed.advance(HOUR);
  set('budget_blocks', false);
  expect(await bed.finished(request)).toMatchObject({ status: 'succeeded' });
});

test('a node that somebody else has cordoned stays so', async () => {
  await bed.apply(manifestOf({}, DRAIN));
  const [theirs] = pools()[0].machines;
  theirs.cordoned = true;
  set('budget_blocks', true);
  await bed.finished(put({ desired_capacity: 1 }));
  expect(cordoned()).toEqual([theirs]);
});

describe('a drain that is blocked', () => {
  async function blocked() {
    await bed.apply(manifestOf({}, DRAIN));
    set('budget_blocks', true);
    await put({ desired_capacity: 1 });
    await bed.advance(3 * MINUTE);
    expect(cordoned()).toHaveLength(2);
  }

  test('is undone by a cancel', async () => {
    await blocked();
    await cancel();
    await bed.settle();
    expect([machines().length, cordoned()]).toEqual([3, []]);
  });

  test('is undone by taking the edit back', async () => {
    await blocked();
    await bed.apply(manifestOf({}, DRAIN));
    expect([await purposes(), cordoned()]).toEqual([['create succeeded', 'update succeeded'], []]);
  });

  test('gets its whole time again after a hold', async () => {
    await blocked();
    await bed.api.holdAll('Freeze');
    await bed.advance(HOUR);
    await bed.api.releaseAll();
    await bed.advance(10 * MINUTE);
    set('budget_blocks', false);
    await bed.settle();
    expect(machines()).toHaveLength(1);
  });
});

test('a sleep whose drain runs out is tried again', async () => {
  await bed.apply(manifestOf({}, DRAIN));
  set('budget_blocks', true);
  await bed.finished(bed.api.sleep('pool'));
  set('budget_blocks', false);
  await bed.advance(HOUR);
  expect([(await status()).phase, harmedPods()]).toEqual(['asleep', 0]);
});

test('an abort gives pods to the old nodes again before it drains the new ones', async () => {
  await bed.apply(manifestOf({}, FIRST));
  const old = ids();
  set('budget_blocks', true);
  await put(NEW_TYPE, FIRST, { replace: true });
  await bed.until(() => cordoned().length === 3);
  const request = bed.api.abort('pool');
  await request;
  await bed.until(() => pools()[1].machines.some((machine) => machine.cordoned));
  expect(pools()[0].machines.filter((machine) => machine.cordoned)).toEqual([]);
  set('budget_blocks', false);
  expect(await bed.finished(request)).toMatchObject({ status: 'succeeded' });
  expect(ids()).toEqual(old);
});

test('an abort drains the new pool, though the old manifest had no such setting', async () => {
  await bed.apply(manifestOf({}, { on_delete: 'keep' }));
  const old = ids();
  await bed.apply(manifestOf(NEW_TYPE, { ...FIRST, overlap: 'manual' }), { replace: true });
  await bed.finished(bed.api.abort('pool'));
  expect([ids(), harmedPods()]).toEqual([old, 0]);
});

describe('while the drain of the old pool is blocked', () => {
  async function promoting() {
    await bed.apply(manifestOf({}, FIRST));
    set('budget_blocks', true);
    await put(NEW_TYPE, FIRST, { replace: true });
    await bed.until(() => cordoned().length === 3);
  }

  test('an edit does not wait for it', async () => {
    await promoting();
    await put({ ...NEW_TYPE, desired_capacity: 5 }, FIRST);
    await bed.advance(10 * MINUTE);
    expect(pools().map((pool) => pool.machines.length)).toEqual([3, 5]);
  });

  test('the old nodes are not left cordoned by an apply that comes just as an edit ends', async () => {
    await promoting();
    await put({ ...NEW_TYPE, max_size: 9 }, { ...FIRST, overlap: 'manual' });
    await bed.until(() => bed.machines.running.some(({ next }) => next?.state === 'Finish'));
    await put({ ...NEW_TYPE, max_size: 9 }, { ...FIRST, overlap: 'manual', drift: 'report' });
    await bed.until(() => bed.machines.running.length === 0);
    expect(cordoned()).toEqual([]);
  });

  test('a plan lists the delete that is to come, and a manual overlap takes it back', async () => {
    await promoting();
    await bed.settle();
    expect((await bed.api.plan('pool', manifestOf(NEW_TYPE, FIRST))).destroys).toMatchObject([{ cause: 'promote' }]);
    await bed.advance(10 * MINUTE);
    await put(NEW_TYPE, { replace: 'create_first', overlap: 'manual' });
    await bed.advance(2 * HOUR);
    expect([ids().length, harmedPods(), cordoned()]).toEqual([2, 0, []]);
    await expectAtRest();
  });
});

test('a reviewed shrink may remove more nodes than one call takes', async () => {
  await bed.apply(manifestOf({ max_size: 200, desired_capacity: 130 }, DRAIN));
  const smaller = manifestOf({ max_size: 200, desired_capacity: 10 }, DRAIN);
  const { steps } = await bed.api.plan('pool', smaller);
  await bed.apply(smaller, { approve: steps.flatMap(({ id }) => id ?? []) });
  expect([machines().length, harmedPods()]).toEqual([10, 0]);
});

test('a cluster that cannot be reached is warned of, and loses no node', async () => {
  await bed.apply(manifestOf({}, DRAIN));
  set('no_public_endpoint', true);
  const { warnings } = await bed.api.plan('pool', manifestOf({ desired_capacity: 1 }, DRAIN));
  expect(warnings).toContainEqual(expect.stringContaining('The drain would fail'));
  expect(await bed.finished(put({ desired_capacity: 1 }))).toMatchObject({ status: 'failed' });
  expect(bed.writes.filter((action) => action === REMOVE || action === DELETE)).toEqual([]);
});
