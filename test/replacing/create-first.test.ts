import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../bed/bed.ts';
import {
  bed,
  CREATE,
  cancel,
  DELETE,
  expectAtRest,
  ids,
  manifestOf,
  NEW_TYPE,
  pools,
  purposes,
  resource,
  set,
  status,
  untilWrite,
  watchCapacity,
} from './pool.ts';
import { building, built, FIRST, MANUAL, put } from './stages.ts';

/** The stock call still offers the type, so that it is the build that fails. */
function sellOutUnseen() {
  set('sold_out', 'S6.LARGE8');
  set('stale_stock', true);
}

describe('a replacement that creates first', () => {
  test('plans the create before the delete, and still needs consent', async () => {
    await built();
    const plan = await bed.api.plan('pool', manifestOf(NEW_TYPE, FIRST));
    expect(plan).toMatchObject({ action: 'replace', creates_first: true, destroys: [{ cause: 'replace', at: null }] });
    expect(plan.warnings).toContainEqual(expect.stringContaining('the same name'));
    expect(plan.steps.map(({ action }) => action)).toEqual([CREATE, DELETE]);
    await expect(bed.api.putResource('pool', manifestOf(NEW_TYPE, FIRST))).rejects.toMatchObject({
      code: 'needs-replace',
    });
  });

  test.each([true, undefined])('keeps every node ready throughout, with wait_node_ready %s', async (wait) => {
    const old = await built();
    const capacity = watchCapacity();
    const operation = await bed.apply(manifestOf({ ...NEW_TYPE, wait_node_ready: wait }, FIRST), { replace: true });
    expect(operation.steps.map(({ action }) => action)).toEqual([CREATE, DELETE]);
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
    expect(ids()).toEqual([(await status()).external_id]);
    expect(ids()).not.toContain(old);
    expect(await status()).toMatchObject({ observed_generation: 2 });
    expect((await status()).replacement).toBeUndefined();
    expect(bed.table.items.filter(({ pk }) => pk.startsWith('claim#'))).toHaveLength(1);
    await expectAtRest();
  });

  test('shows the old id and outputs until the new object is ready', async () => {
    const old = await building();
    const { outputs } = await status();
    await bed.advance(MINUTE);
    expect(await status()).toMatchObject({
      external_id: old,
      outputs,
      replacement: { stage: 'building', old: { external_id: old }, new: { external_id: ids()[1] } },
    });
  });

  test('takes --rebuild too', async () => {
    await built();
    const capacity = watchCapacity();
    await bed.apply(manifestOf({}, FIRST), { rebuild: true });
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
    expect(ids()).toHaveLength(1);
  });

  test('destroys the old machines when the same apply is the one that stops keeping them', async () => {
    await bed.apply(manifestOf({ delete_keep_instance: true }));
    await bed.apply(manifestOf(NEW_TYPE, FIRST), { replace: true });
    expect(bed.simulation.snapshot.clouds.tencentcloud.kept).toEqual({});
  });

  test('clears away a build that fails, and a retry then succeeds', async () => {
    const old = await built();
    sellOutUnseen();
    const capacity = watchCapacity();
    const operation = await bed.finished(put(NEW_TYPE, FIRST));
    expect(operation.error.message).toContain('could not buy');
    expect(await purposes()).toEqual(['create succeeded', 'replace failed', 'abort succeeded']);
    await bed.advance(HOUR);
    expect(ids()).toEqual([old]);
    expect(await status()).toMatchObject({ phase: 'failed', external_id: old, observed_generation: 1 });

    set('sold_out', '');
    expect(await bed.finished(bed.api.retry('pool'))).toMatchObject({ status: 'succeeded' });
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
  });

  test('goes on with policy.retry, one new object at a time', async () => {
    const old = await built();
    sellOutUnseen();
    const capacity = watchCapacity();
    await put(NEW_TYPE, { ...FIRST, retry: '1d' });
    await bed.advance(HOUR);
    set('sold_out', '');
    await bed.advance(2 * HOUR);
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
    expect(ids()).not.toContain(old);
    await expectAtRest();
  });

  test('takes a corrected manifest while the failed build is still being cleared away', async () => {
    await built();
    sellOutUnseen();
    const capacity = watchCapacity();
    await put(NEW_TYPE, FIRST);
    await untilWrite(DELETE);
    await bed.apply(manifestOf({ 'launch.instance_type': 'SA2.LARGE8' }, FIRST), { replace: true });
    expect(pools().map(({ instanceTypes }) => instanceTypes)).toEqual([['SA2.LARGE8']]);
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
  });

  test.each([
    ['a scaling group of the same name', { scaling_group_name: 'workers' }, {}, 'scaling_group_name'],
    ['a new object that could not be deleted', {}, { deletion_protection: true }, 'deletion_protection'],
  ])('is refused for %s', async (_, both, added, path) => {
    await bed.apply(manifestOf(both, FIRST));
    await expect(put({ ...both, ...added, ...NEW_TYPE }, FIRST)).rejects.toMatchObject({
      code: 'refused',
      errors: [{ path }],
    });
  });

  test('has nothing to keep of an object that was never ready', async () => {
    await put({}, MANUAL);
    await untilWrite(CREATE);
    const plan = await bed.api.plan('pool', manifestOf(NEW_TYPE, MANUAL));
    expect([plan.action, plan.creates_first]).toEqual(['replace', undefined]);
  });
});

describe('consent to creating first', () => {
  test('is not used to delete first by a retry under another policy', async () => {
    const old = await built();
    sellOutUnseen();
    await bed.finished(put(NEW_TYPE, { ...FIRST, retry: '6h' }));
    const capacity = watchCapacity();
    await bed.api.putResource('pool', manifestOf(NEW_TYPE, { retry: '6h' }));
    await bed.advance(2 * HOUR);
    expect([ids()[0], capacity().fewestReady]).toEqual([old, 3]);
  });

  test('nor by an edit that joins the operation', async () => {
    await built();
    await bed.api.holdAll('Freeze');
    await put(NEW_TYPE, FIRST);
    expect(await bed.api.plan('pool', manifestOf(NEW_TYPE))).toMatchObject({ creates_first: true });
    await put(NEW_TYPE, {});
    const capacity = watchCapacity();
    await bed.api.releaseAll();
    await bed.settle();
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
  });
});

describe('while the new object is being built', () => {
  test('a cancel leaves the old object, and clears the new one away', async () => {
    const old = await building();
    await cancel();
    await bed.advance(HOUR);
    expect(ids()).toEqual([old]);
    expect(await purposes()).toEqual(['create succeeded', 'replace cancelled', 'abort succeeded']);
  });

  test('the cancel of a delete is still reported once the new object is cleared away', async () => {
    const old = await building();
    await bed.api.deleteResource('pool');
    await cancel();
    await bed.settle();
    expect(ids()).toEqual([old]);
    expect(await status()).toMatchObject({ unfinished: { work: 'delete', cancelled: true } });
  });

  test('an abort also takes the manifest back', async () => {
    const old = await building();
    await bed.finished(bed.api.abort('pool'));
    expect(ids()).toEqual([old]);
    expect(await resource()).toMatchObject({ spec: manifestOf().spec, status: { observed_generation: 3 } });
    await expectAtRest();
  });

  test('an edit in place reaches the new object only', async () => {
    await building(MANUAL);
    await bed.apply(manifestOf({ ...NEW_TYPE, desired_capacity: 4 }, MANUAL));
    expect(pools().map(({ machines }) => machines.length)).toEqual([3, 4]);
  });

  test('an edit that needs yet another object starts again', async () => {
    await building();
    const capacity = watchCapacity();
    await bed.apply(manifestOf({ 'launch.instance_type': 'SA2.LARGE8' }, FIRST));
    expect(pools().map(({ instanceTypes }) => instanceTypes)).toEqual([['SA2.LARGE8']]);
    expect(capacity()).toEqual({ fewestReady: 3, mostPools: 2 });
  });

  test('the old manifest, applied again, gives the new object up and says so', async () => {
    const old = await building();
    const { destroys } = await bed.api.plan('pool', manifestOf({}, FIRST));
    expect(destroys).toMatchObject([{ summary: expect.stringContaining('Deletes the new object') }]);
    await bed.apply(manifestOf({}, FIRST));
    expect(ids()).toEqual([old]);
    await expectAtRest();
  });

  test('protection stops it', async () => {
    const old = await building();
    await bed.finished(put(NEW_TYPE, { ...FIRST, protect: true }));
    expect(ids()).toEqual([old]);
  });

  test.each(['deleteResource', 'sleep'])('%s removes both', async (request) => {
    await building();
    expect(await bed.finished(bed.api[request]('pool'))).toMatchObject({ status: 'succeeded' });
    await bed.advance(HOUR);
    expect(ids()).toEqual([]);
  });

  test('a promotion is refused', async () => {
    await building(MANUAL);
    await expect(bed.api.promote('pool')).rejects.toThrow('not ready yet');
  });
});
