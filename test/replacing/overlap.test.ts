import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../bed/bed.ts';
import { bed, cancel, DELETE, expectAtRest, ids, manifestOf, NEW_TYPE, pools, resource, status } from './pool.ts';
import { built, deleteByHand, FIRST, MANUAL, overlapping, put } from './stages.ts';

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
