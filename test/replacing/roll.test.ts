import { describe, expect, test } from 'vitest';
import { HOUR, MINUTE } from '../bed/bed.ts';
import {
  bed,
  cancel,
  expectAtRest,
  machines,
  manifestOf,
  NEW_OS,
  pools,
  purposes,
  REMOVE,
  RESIZE,
  set,
  status,
  untilWrite,
  watchCapacity,
} from './pool.ts';

const TIGHT = { min_size: 3, max_size: 3 };
const AUTOSCALED = { ...TIGHT, enable_auto_scale: true, wait_node_ready: undefined };
const systems = () => pools()[0].machines.map(({ built }) => built.os);
const settings = () => {
  const [{ group, autoscaler }] = pools();
  return [group.MinSize, group.DesiredCapacity, group.MaxSize, autoscaler.on];
};
const ALL_NEW = Array(3).fill(NEW_OS.node_os);

/** Returns the machines, which are all outdated. */
async function outdated(edits = TIGHT, policy = {}, rest = {}) {
  await bed.apply(manifestOf(edits, policy, rest));
  await bed.advance(5 * MINUTE);
  await bed.apply(manifestOf({ ...edits, ...NEW_OS }, policy, rest));
  return machines();
}

/** The first batch has been asked for. */
async function midRoll(edits = AUTOSCALED, policy = {}, rest = {}) {
  const old = await outdated(edits, policy, rest);
  await bed.api.roll('pool');
  await untilWrite(RESIZE);
  return old;
}

describe('outdated nodes', () => {
  test('are announced by the plan, and counted once the edit is applied', async () => {
    await bed.apply(manifestOf());
    const { warnings, destroys } = await bed.api.plan('pool', manifestOf(NEW_OS));
    expect(warnings).toContainEqual(expect.stringMatching(/^3 running nodes will be outdated. "drover roll pool"/));
    expect(destroys).toEqual([]);
    expect((await status()).outdated_nodes).toBe(0);
    await bed.apply(manifestOf(NEW_OS));
    expect((await status()).outdated_nodes).toBe(3);
  });

  test('leave out those that came with the edit, and those that have gone', async () => {
    await bed.apply(manifestOf());
    await bed.apply(manifestOf({ ...NEW_OS, desired_capacity: 5 }));
    expect((await status()).outdated_nodes).toBe(3);
    await bed.apply(manifestOf({ ...NEW_OS, desired_capacity: 3 }));
    expect((await status()).outdated_nodes).toBe(1);
  });

  test('do not come of a label, or of mending drift', async () => {
    const labelled = manifestOf({ labels: { tier: 'a' }, 'launch.system_disk_size': 60 });
    await bed.apply(manifestOf({ 'launch.system_disk_size': 60 }));
    await bed.apply(labelled);
    pools()[0].launch.SystemDisk.DiskSize = 80;
    await bed.advance(15 * MINUTE);
    expect(pools()[0].launch.SystemDisk.DiskSize).toBe(60);
    expect((await status()).outdated_nodes).toBe(0);
    expect(await bed.api.roll('pool')).not.toHaveProperty('operation');
  });

  test('go with their object', async () => {
    await outdated();
    await bed.finished(bed.api.sleep('pool'));
    await bed.finished(bed.api.wake('pool'));
    expect((await status()).outdated_nodes).toBe(0);
  });
});

describe('a roll', () => {
  test.each([
    [1, true],
    [2, true],
    [50, true],
    [1, false],
    [2, false],
  ])('with a surge of %i keeps its capacity, where a removal lowers the number: %s', async (surge, lowers) => {
    set('removal_lowers_desired', lowers);
    await outdated(AUTOSCALED);
    const capacity = watchCapacity();
    const operation = await bed.finished(bed.api.roll('pool', { surge }));
    expect(operation).toMatchObject({ status: 'succeeded', purpose: 'roll' });
    expect(operation.steps.filter(({ action }) => action === REMOVE).length).toBeGreaterThanOrEqual(
      Math.ceil(3 / surge),
    );
    expect(capacity().fewestReady).toBe(3);
    expect(systems()).toEqual(ALL_NEW);
    expect(settings()).toEqual([3, 3, 3, true]);
    expect((await status()).outdated_nodes).toBe(0);
    await expectAtRest();
  });

  test('keeps its capacity and ends, however slowly it follows a cloud that buys removed nodes again', async () => {
    set('removal_lowers_desired', false);
    await outdated(AUTOSCALED, { drain: '15m' });
    bed.machines.shortestWait = 100;
    const capacity = watchCapacity();
    expect(await bed.finished(bed.api.roll('pool'))).toMatchObject({ status: 'succeeded' });
    expect([systems(), settings(), capacity().fewestReady]).toEqual([ALL_NEW, [3, 3, 3, true], 3]);
    expect(bed.simulation.snapshot.clouds.tencentcloud.killedPods ?? 0).toBe(0);
  });

  test('stops on sold-out stock with nothing removed, and a retry goes on', async () => {
    const old = await outdated(AUTOSCALED);
    set('sold_out', '*');
    const operation = await bed.finished(bed.api.roll('pool'));
    expect(operation.error.message).toContain('could not buy');
    expect(operation.warnings).toEqual([expect.stringContaining('S5.LARGE8')]);
    expect(bed.writes).not.toContain(REMOVE);
    expect([machines(), settings()]).toEqual([old, [3, 3, 3, true]]);
    await bed.advance(HOUR);
    expect(await status()).toMatchObject({ phase: 'failed', outdated_nodes: 3, drift: [] });

    set('sold_out', '');
    await bed.finished(bed.api.retry('pool'));
    expect(systems()).toEqual(ALL_NEW);
    await expectAtRest();
  });

  test('that is cancelled gives back the node that it added, and is not taken up again', async () => {
    const old = await midRoll();
    await cancel();
    await bed.settle();
    expect((await purposes()).slice(2)).toEqual(['roll cancelled', 'restore succeeded']);
    expect([machines(), settings()]).toEqual([old, [3, 3, 3, true]]);
    await expectAtRest();
  });

  test('is put back after a release, and that cannot be cancelled', async () => {
    await midRoll();
    await bed.api.holdAll('Freeze');
    await bed.advance(HOUR);
    await cancel();
    const writes = bed.writes.length;
    await bed.advance(HOUR);
    await expect(cancel()).rejects.toThrow('is not cancelled');
    expect(bed.writes).toHaveLength(writes);
    await bed.api.releaseAll();
    await bed.settle();
    expect(settings()).toEqual([3, 3, 3, true]);
  });

  test('is put back by a later check if the cloud refuses that at first', async () => {
    await midRoll();
    await cancel();
    bed.simulation.faults.push({ action: 'ModifyClusterNodePool', fault: 'reject', times: 2, seconds: 0 });
    await bed.advance(HOUR);
    expect(settings()).toEqual([3, 3, 3, true]);
    await expectAtRest();
  });

  test('shows no drift, and is not disturbed by its own manifest or a new setting', async () => {
    await midRoll();
    const same = { ...AUTOSCALED, ...NEW_OS };
    expect(await bed.api.plan('pool', manifestOf(same))).toMatchObject({ action: 'none', destroys: [] });
    await bed.api.putResource('pool', manifestOf(same));
    await bed.apply(manifestOf(same, { drift: 'report' }));
    expect((await purposes()).slice(2)).toEqual(['roll succeeded']);
    expect(systems()).toEqual(ALL_NEW);
    expect((await status()).observed_generation).toBe(3);
  });

  test('is ended by an edit, which starts from the settings as they were', async () => {
    const old = await midRoll();
    const edited = manifestOf({ ...AUTOSCALED, ...NEW_OS, max_size: 9 });
    expect((await bed.api.plan('pool', edited)).warnings).toContainEqual(
      expect.stringContaining('ends the running roll'),
    );
    await bed.apply(edited, { approve: [] });
    expect([machines(), settings()]).toEqual([old, [3, 3, 9, true]]);
    await expectAtRest();
  });

  test.each(['deleteResource', 'sleep'])('gives way to %s', async (request) => {
    await midRoll();
    expect(await bed.finished(bed.api[request]('pool'))).toMatchObject({ status: 'succeeded' });
    expect(pools()).toEqual([]);
  });

  test('is not forgotten before its settings are back', async () => {
    await midRoll();
    await expect(bed.api.deleteResource('pool', { keep: true })).rejects.toThrow('has yet to be put back');
  });

  test('lets a rule that fired meanwhile set its size afterwards', async () => {
    const rules = [
      { at: '0 0 * * *', set: { desired_capacity: 3 } },
      { at: '15 9 * * *', set: { desired_capacity: 5 } },
    ];
    await midRoll({}, {}, { schedule: { rules } });
    await bed.advance(HOUR);
    expect(systems()).toEqual(Array(5).fill(NEW_OS.node_os));
  });

  test('works on an imported pool, and under protection', async () => {
    await bed.apply(manifestOf());
    const { external_id } = await status();
    await bed.finished(bed.api.deleteResource('pool', { keep: true }));
    await bed.apply(manifestOf({}, { protect: true }, { external_id }));
    await bed.apply(manifestOf(NEW_OS, { protect: true }));
    await bed.finished(bed.api.roll('pool'));
    expect(systems()).toEqual(ALL_NEW);
  });

  test('is refused for prepaid machines', async () => {
    await outdated({ 'launch.instance_charge_type': 'PREPAID', 'launch.instance_charge_type_prepaid_period': 1 });
    await expect(bed.api.roll('pool')).rejects.toMatchObject({ code: 'refused', message: /prepaid/ });
  });

  test.each([0, 101, 1.5])('is refused for a surge of %d', async (surge) => {
    await expect(bed.api.roll('pool', { surge })).rejects.toMatchObject({ code: 'bad-request' });
  });
});

describe('policy.roll', () => {
  const ROLLS = { roll: true, surge: 2 };

  test('is in the plan, and in the apply that approves it', async () => {
    await bed.apply(manifestOf(TIGHT, ROLLS));
    const edited = manifestOf({ ...TIGHT, ...NEW_OS }, ROLLS);
    const { steps, destroys } = await bed.api.plan('pool', edited);
    expect(steps.slice(1)).toMatchObject([
      { action: RESIZE, summary: 'Add 3 new nodes to the pool, 2 at a time' },
      { action: REMOVE, destructive: true },
    ]);
    expect(destroys).toMatchObject([{ cause: 'roll', at: null }]);
    const capacity = watchCapacity();
    await bed.apply(edited, { approve: steps.flatMap(({ id }) => id ?? []) });
    expect([systems(), settings(), capacity().fewestReady]).toEqual([ALL_NEW, [3, 3, 3, false], 3]);
    expect(await bed.api.plan('pool', edited)).toMatchObject({ action: 'none' });
  });

  test('rolls nothing that a reviewed plan did not list', async () => {
    await bed.apply(manifestOf(TIGHT, ROLLS));
    const edited = manifestOf({ ...TIGHT, ...NEW_OS }, ROLLS);
    await expect(bed.api.putResource('pool', edited, { approve: [] })).rejects.toThrow('did not list');
    bed.simulation.faults.push({ action: 'DescribeClusterNodePoolDetail', fault: 'throttle', times: 1, seconds: 0 });
    const operation = await bed.finished(bed.api.putResource('pool', edited, { approve: [] }));
    expect(operation.error.message).toContain('Stopped before a roll');
    expect(bed.writes).not.toContain(RESIZE);
  });

  test('rolls what was outdated before it was set, but only in an apply', async () => {
    await outdated();
    await bed.advance(HOUR);
    expect((await status()).outdated_nodes).toBe(3);
    await bed.apply(manifestOf({ ...TIGHT, ...NEW_OS }, ROLLS));
    expect(systems()).toEqual(ALL_NEW);
  });

  test('takes a corrected image in the middle of a roll', async () => {
    await bed.apply(manifestOf(AUTOSCALED, { roll: true }));
    await bed.advance(5 * MINUTE);
    const capacity = watchCapacity();
    await bed.api.putResource('pool', manifestOf({ ...AUTOSCALED, node_os: 'img-bad00000' }, { roll: true }));
    await untilWrite(RESIZE, 2);
    const corrected = manifestOf({ ...AUTOSCALED, ...NEW_OS }, { roll: true });
    const { steps } = await bed.api.plan('pool', corrected);
    await bed.apply(corrected, { approve: steps.flatMap(({ id }) => id ?? []) });
    expect([systems(), settings(), capacity().fewestReady]).toEqual([ALL_NEW, [3, 3, 3, true], 3]);
  });
});
