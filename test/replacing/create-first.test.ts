import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../bed/bed.ts';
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

const FIRST = { replace: 'create_first' };
const MANUAL = { ...FIRST, overlap: 'manual' };
const put = (edits, policy, rest) => bed.api.putResource('pool', manifestOf(edits, policy, rest), { replace: true });
const deleteByHand = (id) => {
  const item = bed.simulation.inventory().find((each) => id.endsWith(each.id));
  bed.simulation.holderOf(item.id).remove(item.id);
};

async function built(policy = FIRST, rest = {}) {
  await bed.apply(manifestOf({}, policy, rest));
  return ids()[0];
}

async function overlapping(policy = MANUAL, rest = {}) {
  const old = await built(policy, rest);
  await bed.apply(manifestOf(NEW_TYPE, policy, rest), { replace: true });
  return { old, fresh: ids()[1] };
}

async function building(policy = FIRST) {
  const old = await built(policy);
  await put(NEW_TYPE, policy);
  await untilWrite(CREATE, 2);
  return old;
}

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
    const policy = { ...MANUAL };
    await put({}, policy);
    await untilWrite(CREATE);
    const plan = await bed.api.plan('pool', manifestOf(NEW_TYPE, policy));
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

describe('the old object stays', () => {
  test('while the nodes of the new one are not ready', async () => {
    const { fresh } = await overlapping({ ...FIRST, overlap: '1h' });
    for (const machine of pools()[1].machines) machine.readyAt = bed.clock.now + 3 * HOUR * 1000;
    await expect(bed.api.promote('pool')).rejects.toThrow('0 of 3 nodes are ready');
    await bed.advance(2.9 * HOUR);
    expect(ids()).toHaveLength(2);
    await bed.advance(HOUR);
    expect(ids()).toEqual([fresh]);
  });

  test('if an autoscaler has emptied the new one', async () => {
    const scaled = { min_size: 0, enable_auto_scale: true, wait_node_ready: undefined };
    await built();
    await bed.apply(manifestOf({ ...NEW_TYPE, ...scaled }, { ...FIRST, overlap: '1h' }), { replace: true });
    const { id } = bed.simulation.inventory()[1];
    bed.simulation.holderOf(id).patch(id, { nodes: { nodes: 0 } });
    await bed.advance(2 * HOUR);
    await bed.settle();
    expect([ids().length, (await status()).message]).toEqual([2, expect.stringContaining('has no nodes')]);
  });

  test('if the new one is declared without nodes', async () => {
    await built();
    await expect(put({ ...NEW_TYPE, min_size: 0, desired_capacity: 0 }, FIRST)).rejects.toThrow('no nodes');
  });

  test('for an hour after protection has stopped its delete, and the plan says until when', async () => {
    await built();
    await put(NEW_TYPE, FIRST);
    await bed.until(() => bed.records[0].replacement?.stage === 'overlap');
    await bed.finished(put(NEW_TYPE, { ...FIRST, protect: true }));
    await bed.advance(DAY);
    expect((await bed.api.plan('pool', manifestOf(NEW_TYPE, FIRST))).destroys).toMatchObject([{ cause: 'promote' }]);
    await put(NEW_TYPE, FIRST);
    await bed.advance(50 * MINUTE);
    expect(ids()).toHaveLength(2);
    await bed.advance(HOUR);
    expect(ids()).toHaveLength(1);
  });
});

describe('an abort', () => {
  test.each([
    { ttl: '5h' },
    {
      schedule: {
        rules: [
          { at: '0 8 * * *', state: 'present' },
          { at: '0 20 * * *', state: 'absent' },
        ],
      },
    },
  ])('does not bring back %j', async (rest) => {
    const old = await built(MANUAL, rest);
    await bed.apply(manifestOf(NEW_TYPE, { ...MANUAL, drift: 'report' }), { replace: true });
    await bed.finished(bed.api.abort('pool'));
    await bed.advance(DAY);
    expect([ids(), (await resource()).policy.drift]).toEqual([[old], 'report']);
  });

  test('drops an expiry that the old spec would refuse', async () => {
    await bed.apply(manifestOf({ delete_keep_instance: true }));
    await bed.apply(manifestOf(NEW_TYPE, MANUAL, { ttl: '5h' }), { replace: true });
    await bed.finished(bed.api.abort('pool'));
    expect((await resource()).ttl).toBeUndefined();
  });

  test.each([
    [{ deletion_protection: true }, {}],
    [{ delete_keep_instance: true }, {}],
    [{}, { on_delete: 'keep' }],
  ])('is refused where the new object has %j %j', async (edits, policy) => {
    await overlapping();
    await bed.apply(manifestOf({ ...NEW_TYPE, ...edits }, { ...MANUAL, ...policy }));
    await expect(bed.api.abort('pool')).rejects.toThrow('The new object cannot be deleted');
  });

  test('is refused while a delete of the old object may land', async () => {
    const { fresh } = await overlapping();
    bed.simulation.faults.push({ action: DELETE, fault: 'late', times: 1, seconds: 3000 });
    await bed.api.promote('pool');
    await bed.advance(MINUTE);
    await cancel();
    await bed.settle();
    await expect(bed.api.abort('pool')).rejects.toThrow('A delete of the old object has been sent');
    await bed.advance(2 * HOUR);
    expect(ids()).toEqual([fresh]);
  });

  test('of a build is refused if the old object has gone', async () => {
    deleteByHand(await building());
    await expect(bed.api.abort('pool')).rejects.toThrow('the old object no longer exists');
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

describe('an overlap', () => {
  test('that is manual lasts for days with no execution, and both objects are known', async () => {
    const { old, fresh } = await overlapping();
    const tasks = [];
    bed.ended = (name) => tasks.push(name);
    await bed.advance(DAY);
    expect(new Set(tasks)).toEqual(new Set(['sweep', 'check']));
    expect(await status()).toMatchObject({
      phase: 'ready',
      external_id: fresh,
      message: expect.stringContaining(old),
      replacement: { stage: 'overlap', promotes_at: null, old: { external_id: old, nodes: { nodes: 3 } } },
    });
    expect(await bed.api.diagnose('tencentcloud', 'default')).toMatchObject({
      orphans: [],
      replacements: [{ resource: 'pool', old: { external_id: old }, new: { external_id: fresh } }],
    });
    const thief = { ...manifestOf(), name: 'thief', external_id: old };
    await expect(bed.api.importResource('thief', thief)).rejects.toThrow('already managed as pool');
  });

  test('ends with a promotion, and the history names both objects', async () => {
    const { old, fresh } = await overlapping();
    expect(await bed.finished(bed.api.promote('pool'))).toMatchObject({ purpose: 'promote', status: 'succeeded' });
    expect(ids()).toEqual([fresh]);
    const { items } = await bed.api.listResourceHistory('pool');
    expect(items.slice(0, 3)).toMatchObject([
      { event: 'clear', summary: `The old object ${old} is gone.` },
      { event: 'promote' },
      { event: 'hand-over', summary: `Moved from ${old} to the new object ${fresh}.` },
    ]);
    await expect(bed.api.promote('pool')).rejects.toThrow('nothing to promote');
    await expectAtRest();
  });

  test('ends with an abort, which goes back to the old object and manifest', async () => {
    await bed.apply(manifestOf({ delete_keep_instance: true }));
    const before = await resource();
    await bed.apply(manifestOf(NEW_TYPE, MANUAL), { replace: true });
    await bed.finished(bed.api.abort('pool'));
    const { spec, policy, status: was } = before;
    expect(await resource()).toMatchObject({ spec, status: { external_id: was.external_id, outputs: was.outputs } });
    expect((await resource()).policy).toEqual(policy);
    expect(ids()).toEqual([was.external_id]);
    expect(bed.simulation.snapshot.clouds.tencentcloud.kept).toEqual({});
    expect(await bed.api.plan('pool', manifestOf({ delete_keep_instance: true }))).toMatchObject({ action: 'none' });
    await expectAtRest();
  });

  test('ends by the clock, which an edit may move and a plan announces', async () => {
    const { fresh } = await overlapping({ ...FIRST, overlap: '2h' });
    const longer = manifestOf(NEW_TYPE, { ...FIRST, overlap: '5h' });
    expect((await bed.api.plan('pool', longer)).destroys).toMatchObject([{ cause: 'promote', at: expect.any(String) }]);
    await bed.apply(longer);
    await bed.advance(4.9 * HOUR);
    expect(ids()).toHaveLength(2);
    await bed.advance(15 * MINUTE);
    expect(ids()).toEqual([fresh]);
  });

  test('waits out a hold', async () => {
    const { fresh } = await overlapping({ ...FIRST, overlap: '1h' });
    await bed.api.holdAll('Freeze');
    await bed.advance(3 * HOUR);
    expect(ids()).toHaveLength(2);
    await bed.api.releaseAll();
    await bed.advance(10 * MINUTE);
    expect(ids()).toEqual([fresh]);
  });

  test.each(['protect', 'paused'])('outlasts policy.%s by an hour', async (setting) => {
    const policy = { ...FIRST, overlap: '1h' };
    const { fresh } = await overlapping(policy);
    await bed.apply(manifestOf(NEW_TYPE, { ...policy, [setting]: true }));
    await bed.advance(3 * HOUR);
    await bed.apply(manifestOf(NEW_TYPE, policy));
    await bed.advance(50 * MINUTE);
    expect(ids()).toHaveLength(2);
    await bed.advance(20 * MINUTE);
    expect(ids()).toEqual([fresh]);
  });

  test.each(['promote', 'abort'])('of a protected resource refuses %s', async (ending) => {
    await overlapping();
    await bed.apply(manifestOf(NEW_TYPE, { ...MANUAL, protect: true }));
    await expect(bed.api[ending]('pool')).rejects.toMatchObject({ code: 'protected' });
  });

  test('keeps the old object if the new one has gone, and an abort goes back to it', async () => {
    const { old, fresh } = await overlapping({ ...FIRST, overlap: '1h' });
    deleteByHand(fresh);
    await bed.advance(3 * HOUR);
    expect(ids()).toEqual([old]);
    await bed.settle();
    await expect(bed.api.promote('pool')).rejects.toThrow('the new object no longer exists');
    await bed.finished(bed.api.abort('pool'));
    expect(await status()).toMatchObject({ external_id: old });
    await expectAtRest();
  });

  test('refuses an abort if the old object has gone, and is over at the next check', async () => {
    const { old } = await overlapping();
    deleteByHand(old);
    await expect(bed.api.abort('pool')).rejects.toThrow('the old object no longer exists');
    await bed.advance(10 * MINUTE);
    expect((await status()).replacement).toBeUndefined();
  });

  test('whose promotion is cancelled waits for a person', async () => {
    await overlapping({ ...FIRST, overlap: '1h' });
    await bed.api.holdAll('Freeze');
    await bed.api.promote('pool');
    await bed.advance(MINUTE);
    await cancel();
    await bed.api.releaseAll();
    await bed.advance(3 * HOUR);
    expect(ids()).toHaveLength(2);
    expect(await status()).toMatchObject({ phase: 'ready', replacement: { stage: 'overlap', promotes_at: null } });
  });

  test('of 0 tries the delete of the old object again, and the apply counts as done', async () => {
    await built();
    bed.simulation.faults.push({ action: DELETE, fault: 'reject', times: 2, seconds: 0 });
    expect(await bed.finished(put(NEW_TYPE, FIRST))).toMatchObject({ status: 'failed' });
    expect(await status()).toMatchObject({ observed_generation: 2, replacement: { stage: 'promoted' } });
    await bed.advance(HOUR);
    expect(ids()).toHaveLength(1);
    await expectAtRest();
  });

  test('lets edits and scheduled sizes reach the new object, and refuses a third', async () => {
    const schedule = {
      rules: [
        { at: '0 12 * * *', set: { desired_capacity: 5 } },
        { at: '0 0 * * *', set: { desired_capacity: 3 } },
      ],
    };
    await overlapping(MANUAL, { schedule });
    await bed.advance(4 * HOUR);
    expect(pools().map(({ machines }) => machines.length)).toEqual([3, 5]);
    await expect(put({}, MANUAL, { schedule })).rejects.toThrow('"drover promote pool" or "drover abort pool"');
    await bed.finished(bed.api.abort('pool'));
    await bed.advance(15 * MINUTE);
    expect(pools().map(({ machines }) => machines.length)).toEqual([5]);
  });

  test.each([
    ['a delete', {}, () => bed.api.deleteResource('pool')],
    ['a sleep', {}, () => bed.api.sleep('pool')],
    ['an expiry', { ttl: '5h' }, () => undefined],
    [
      'a sleep rule',
      {
        schedule: {
          rules: [
            { at: '0 8 * * *', state: 'present' },
            { at: '0 13 * * *', state: 'absent' },
          ],
        },
      },
      () => undefined,
    ],
  ])('ends with %s, which takes both objects', async (_, rest, request) => {
    await overlapping(MANUAL, rest);
    expect((await bed.api.planDelete('pool')).destroys).toHaveLength(2);
    await request();
    await bed.advance(6 * HOUR);
    expect(ids()).toEqual([]);
    expect(bed.table.items.filter(({ pk }) => pk.startsWith('claim#'))).toEqual([]);
  });

  test('is left whole by a forget, which names both objects', async () => {
    const { old, fresh } = await overlapping();
    const { kept } = await bed.finished(bed.api.deleteResource('pool', { keep: true }));
    expect(kept).toEqual([fresh, old]);
    expect(bed.table.items.filter(({ pk }) => pk.startsWith('claim#'))).toEqual([]);
  });

  test('goes along with a rename', async () => {
    const { old } = await overlapping();
    await bed.apply({ ...manifestOf(NEW_TYPE, MANUAL), name: 'moved', renamed_from: 'pool' });
    expect(await bed.finished(bed.api.abort('moved'))).toMatchObject({ status: 'succeeded' });
    expect(ids()).toEqual([old]);
  });
});
