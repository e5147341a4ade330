import { describe, expect, test } from 'vitest';
import { TENCENT_CLOUD } from '../../clouds/tencentcloud/client/client.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { diff } from '../../model/spec/diff.ts';
import { parsed, SHAPE, SMALL, small } from './specs.ts';
import { failureOf, useWire } from './wire.ts';

const wire = useWire();
const { rolling, readiness } = NODE_POOL;
const DONE = { state: 'done' };
const PREPAID = { 'launch.instance_charge_type': 'PREPAID', 'launch.instance_charge_type_prepaid_period': 1 };

const observe = (target, declared = []) => NODE_POOL.observe(wire.client, target, declared, 'roll');
const idsIn = async (target) => (await rolling.list(wire.client, target)).map(({ id }) => id);
const sizeOf = async (target) => rolling.sizeOf(await observe(target), 'nodes');
const poolOf = (target) => wire.state().pools[target.address.NodePoolId];
const resize = async (target, to) => wire.send(target, rolling.resize(await observe(target), 'nodes', to, 'batch'));
const remove = async (target, ids) => wire.send(target, rolling.remove(await observe(target), 'nodes', ids));

/** Plans again after each step, and returns their summaries. */
async function follow(target, plan) {
  const summaries = [];
  for (;;) {
    const [step] = plan(await observe(target));
    if (!step) return summaries;
    expect(await wire.poll(target, step)).toEqual({ state: 'absent' });
    const poll = await wire.send(target, step);
    expect(await poll()).toMatchObject({ state: 'pending' });
    wire.wait(60);
    expect(await poll()).toEqual(DONE);
    summaries.push(step.summary);
  }
}

function removalRequests() {
  const requests = [];
  wire.simulation.intercept = ({ action }, { body }) => {
    if (action === 'DeleteClusterInstances') requests.push(JSON.parse(body));
  };
  return requests;
}

test.each([true, false])('a whole roll renews every node where a removal lowers the number: %s', async (lowers) => {
  wire.set('removal_lowers_desired', lowers);
  const spec = small({ enable_auto_scale: true, min_size: 2, max_size: 2 });
  const target = await wire.create(spec);
  await wire.edit(target, spec, { ...spec, node_os: 'tlinux3.1x86_64' });
  const saved = rolling.settingsOf(await observe(target), 'nodes');

  expect(await follow(target, (pool) => rolling.prepare(pool, 'nodes', 3))).toEqual([
    'Turn the autoscaler off for the roll',
    'Widen the bounds to 2–3 nodes',
  ]);
  for (const old of await idsIn(target)) {
    const grown = await resize(target, 3);
    wire.wait(200);
    expect(await grown()).toEqual(DONE);
    expect(await (await remove(target, [old]))()).toEqual(DONE);
  }
  expect(await sizeOf(target)).toEqual({ asked: lowers ? 2 : 3, buying: false });
  if (!lowers) expect(await (await resize(target, 2))()).toEqual(DONE);
  expect(await follow(target, (pool) => rolling.putBack(pool, 'nodes', saved))).toEqual([
    'Set the bounds to 2–2 nodes',
    'Turn the autoscaler back on',
  ]);

  wire.wait(3600);
  const { InstanceSet } = wire.simulation.answer(await lastRequest(target)).reply.body.Response;
  expect(InstanceSet).toMatchObject(Array(2).fill({ OsName: 'tlinux3.1x86_64', InstanceType: 'S5.LARGE8' }));
});

/** The DescribeInstances of a read for a roll, since the client drops the members that it does not use. */
async function lastRequest(target) {
  let last = null;
  wire.simulation.intercept = ({ action }, request) => {
    if (action === 'DescribeInstances') last = request;
  };
  await observe(target);
  return last;
}

test('the list is oldest first, with nodes that are still joining', async () => {
  const target = await wire.create(SMALL);
  await resize(target, 3);
  wire.wait(60);
  poolOf(target).machines.reverse();
  expect((await rolling.list(wire.client, target)).map(({ ready }) => ready)).toEqual([true, true, false]);
});

test('the maximum stays wide enough for nodes that are left over', async () => {
  const target = await wire.create(small({ desired_capacity: 4 }));
  const steps = rolling.putBack(await observe(target), 'nodes', { autoscaler: false, max: 3 });
  expect(steps).toMatchObject([{ input: { min: 1, max: 4 } }]);
});

describe('a resize', () => {
  test('fails with the reason when stock is out, and not for the failures of an earlier one', async () => {
    const target = await wire.create(SMALL);
    wire.set('sold_out', '*');
    const first = await resize(target, 3);
    wire.wait(30);
    expect(await first()).toMatchObject({ state: 'pending' });
    wire.wait(100);
    expect(await first()).toEqual({ state: 'failed', reason: expect.stringMatching(TENCENT_CLOUD.shortage) });
    expect(await sizeOf(target)).toEqual({ asked: 3, buying: false });
    expect(await (await resize(target, 2))()).toEqual(DONE);

    wire.set('sold_out', '');
    const step = rolling.resize(await observe(target), 'nodes', 3, 'again');
    await wire.send(target, step);
    expect(await wire.poll(target, step, undefined)).toMatchObject({ state: 'pending' });
  });

  test('goes by the number that Tencent holds for a pool that could buy nothing', async () => {
    wire.set('sold_out', '*');
    const observed = await observe(await wire.create(SMALL), [SMALL]);
    expect(observed.spec.desired_capacity).toBe(0);
    expect(rolling.sizeOf(observed, 'nodes')).toEqual({ asked: 2, buying: false });
  });

  test.each([
    ['is being bought', 70],
    ['has been bought', 300],
  ])('is not lowered past a machine that %s since the plan', async (_, seconds) => {
    wire.set('removal_lowers_desired', false);
    const target = await wire.create(SMALL);
    await remove(target, (await idsIn(target)).slice(0, 1));
    const step = rolling.resize(await observe(target), 'nodes', 1, 'end');
    wire.wait(seconds);
    expect((await sizeOf(target)).buying).toBe(seconds === 70);
    expect(await failureOf(wire.send(target, step))).toMatchObject({ class: 'busy', code: 'PoolHasChanged' });
  });
});

describe('a removal', () => {
  test('is announced, and is safe to repeat', async () => {
    const target = await wire.create(small({ desired_capacity: 3 }));
    const [first, ...rest] = await idsIn(target);
    const step = rolling.remove(await observe(target), 'nodes', [first]);
    expect(step).toMatchObject({ destructive: true, removes: { ids: [first] }, covers: [] });
    expect(await wire.poll(target, step)).toEqual({ state: 'absent' });
    await wire.send(target, step);
    expect(await (await wire.send(target, step))()).toEqual(DONE);
    expect([await idsIn(target), (await sizeOf(target)).asked]).toEqual([rest, 2]);
    expect(wire.state().killedPods).toBe(1);
  });

  test("never takes another pool's machine", async () => {
    const [target, other] = [await wire.create(SMALL), await wire.create(SMALL)];
    await remove(target, (await idsIn(other)).slice(0, 1));
    expect(await idsIn(other)).toHaveLength(2);
  });

  test('takes a node that is still joining', async () => {
    const target = await wire.create(SMALL, { seconds: 60 });
    expect(await (await remove(target, (await idsIn(target)).slice(0, 1)))()).toEqual(DONE);
  });

  test('is refused below the minimum', async () => {
    const target = await wire.create(SMALL);
    expect(await failureOf(remove(target, await idsIn(target)))).toMatchObject({ class: 'refused' });
  });

  test('fails for the machines that TKE could not remove, be they some or all', async () => {
    const target = await wire.create(small({ min_size: 0 }));
    const [stuck, free] = await idsIn(target);
    wire.set('stuck_machines', stuck);
    expect(await (await remove(target, [stuck, free]))()).toEqual({
      state: 'failed',
      reason: expect.stringContaining(`remove ${stuck},`),
    });
    expect(await failureOf(remove(target, [stuck]))).toMatchObject({ class: 'refused', code: 'FailedInstanceIds' });
  });

  test.each([
    [[true, true], 'terminate'],
    [[true, false], 'retain'],
    [[], 'retain'],
  ])('with disks that were bought to go with their machine %j has them %s', async (flags, DeleteMode) => {
    const disksOf = (each) => ({
      'launch.data_disk': each.map((flag) => ({ disk_size: 50, delete_with_instance: flag })),
    });
    const target = await wire.create(small(disksOf(flags)));
    await wire.edit(target, small(disksOf(flags)), small(disksOf([true])));
    const requests = removalRequests();
    await remove(target, (await idsIn(target)).slice(0, 1));
    expect(requests).toMatchObject([{ ResourceDeleteOptions: [{ ResourceType: 'CBS', DeleteMode }] }]);
  });

  test('lets a prepaid machine leave in a step of its own, and never destroys it', async () => {
    const target = await wire.create(small({ min_size: 0 }));
    const [prepaid, hourly] = await idsIn(target);
    const stale = rolling.remove(await observe(target), 'nodes', [prepaid, hourly]);
    poolOf(target).machines.find(({ id }) => id === prepaid).chargeType = 'PREPAID';
    const requests = removalRequests();
    expect(await failureOf(wire.send(target, stale))).toMatchObject({ class: 'busy' });
    await remove(target, [prepaid, hourly]);
    await remove(target, [prepaid]);
    expect(requests).toMatchObject([
      { InstanceIds: [hourly], InstanceDeleteMode: 'terminate' },
      { InstanceIds: [prepaid], InstanceDeleteMode: 'retain' },
    ]);
    expect(Object.keys(wire.state().kept)).toEqual([prepaid]);
  });

  test('takes as many as one call does', async () => {
    const target = await wire.create(small({ desired_capacity: 150, max_size: 150 }));
    expect(rolling.remove(await observe(target), 'nodes', await idsIn(target)).removes.ids).toHaveLength(100);
  });
});

test('prepaid machines are not rolled, and none is bought by a roll', async () => {
  const [hourly, prepaid] = [await wire.create(SMALL), await wire.create(small(PREPAID))];
  expect(rolling.whyNot(await observe(hourly), 'nodes', SMALL)).toBeUndefined();
  expect(rolling.whyNot(await observe(hourly), 'nodes', small(PREPAID))).toMatch(/would be prepaid/);
  expect(rolling.whyNot(await observe(prepaid), 'nodes', SMALL)).toMatch(/2 prepaid machines/);
});

describe('readiness', () => {
  test('waits for every node', async () => {
    const target = await wire.create(SMALL, { seconds: 60 });
    expect(readiness(await observe(target, [SMALL]))).toEqual({ state: 'pending', note: '0 of 2 nodes are ready' });
    wire.wait(100);
    expect(readiness(await observe(target, [SMALL]))).toEqual(DONE);
  });

  test.each([
    [undefined, 'failed'],
    [51, 'failed'],
    [50, 'done'],
  ])('with half the nodes sold out and a tolerance of %s is %s', async (scale_tolerance, state) => {
    const target = await wire.create(SMALL);
    wire.set('sold_out', '*');
    await resize(target, 4);
    wire.wait(600);
    expect(readiness(await observe(target, [{ scale_tolerance }]))).toMatchObject({ state });
  });

  test('needs one node whatever the tolerance, unless none is wanted', async () => {
    wire.set('sold_out', '*');
    const [stalled, empty] = [await wire.create(SMALL), await wire.create(small({ min_size: 0, desired_capacity: 0 }))];
    expect(readiness(await observe(stalled, [{ ...SMALL, scale_tolerance: 0 }]))).toMatchObject({ state: 'failed' });
    expect(readiness(await observe(empty))).toEqual(DONE);
  });
});

test('two pools cannot share the name of a scaling group', () => {
  const live = { scaling_group_name: 'workers' };
  expect(NODE_POOL.overlapRules(small(live), live)).toMatchObject([{ path: ['scaling_group_name'] }]);
  expect(NODE_POOL.overlapRules(small({ scaling_group_name: 'workers-2' }), live)).toEqual([]);
  expect(NODE_POOL.overlapRules(SMALL, {})).toEqual([]);
});

describe('a planned step', () => {
  async function stepsFor(edits) {
    const [applied, desired] = [parsed(small({ 'launch.host_name': 'worker' })), parsed(small(edits))];
    if (!('launch.host_name' in edits)) desired.auto_scaling_config.host_name = 'worker';
    const observed = await NODE_POOL.observe(wire.client, await wire.create(applied), [desired, applied]);
    const changes = diff(SHAPE, { desired, applied, observed: observed.spec });
    return NODE_POOL.plan({ desired, applied, observed, changes }).steps;
  }

  test.each([
    [{ node_os: 'tlinux3.1x86_64' }, true],
    [{ 'node_config.user_data': 'ZWNobwo=' }, true],
    [{ 'launch.system_disk_size': 100 }, true],
    [{ 'launch.host_name': null }, true],
    [{ 'launch.enhanced_security_service': false, 'launch.system_disk_size': 100 }, true],
    [{ 'launch.enhanced_security_service': false }, false],
    [{ 'launch.backup_instance_types': ['SA2.LARGE8'] }, false],
    [{ labels: { tier: 'batch' } }, false],
  ])('for %j outdates the nodes: %s', async (edits, outdates) => {
    const steps = await stepsFor(edits);
    expect(steps).not.toEqual([]);
    expect(steps.flatMap((step) => step.outdates ?? [])).toEqual(outdates ? ['nodes'] : []);
  });

  test('says which nodes it removes', async () => {
    expect(await stepsFor({ desired_capacity: 1 })).toMatchObject([{ removes: { group: 'nodes', downTo: 1 } }]);
    expect((await stepsFor({ desired_capacity: 3 }))[0].removes).toBeUndefined();
    const target = await wire.create(SMALL);
    const observed = await NODE_POOL.observe(wire.client, target, [], 'delete');
    const [{ removes }] = NODE_POOL.planDelete(parsed(small({ delete_keep_instance: true })), observed).steps;
    expect(removes.ids.toSorted()).toEqual(await idsIn(target));
  });
});
