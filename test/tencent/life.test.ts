import { readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { MISSING_CLUSTER } from '../../simulators/tencentcloud/clusters.ts';
import { SWITCHES } from '../../simulators/tencentcloud/switches.ts';
import { HOUR, MINUTE } from '../bed/bed.ts';
import { SUBJECTS } from '../conformance/subjects/tencent-tke.ts';

import {
  apply,
  attempt,
  BUILD,
  bed,
  CREATE,
  DELETE,
  inject,
  MODIFY,
  manifestOf,
  meddle,
  pool,
  RESIZE,
  set,
  sizedAs,
  sizes,
  status,
} from './pool-bed.ts';

test.each(readdirSync('examples/tencent'))('the example %s is built, stays put and is removed', async (file) => {
  const manifest = parse(readFileSync(`examples/tencent/${file}`, 'utf8'));
  await bed.apply(manifest);
  expect(pool().machines).toHaveLength(manifest.spec.desired_capacity);
  expect((await bed.api.plan(manifest.name, manifest)).action).toBe('none');
  await bed.finished(bed.api.deleteResource(manifest.name));
  expect(bed.simulation.inventory()).toEqual([]);
});

describe('a create', () => {
  const backups = { 'launch.backup_instance_types': ['S6.LARGE8'], enable_auto_scale: true };

  test("needs no further call for labels, services or the group's defaults", async () => {
    const edits = { default_cooldown: 300, labels: { a: 'b' }, 'launch.enhanced_security_service': true };
    expect(await apply(edits)).toEqual(BUILD);
  });

  test.each([true, false])('sets the project before it buys a node (a create keeps it: %s)', async (keeps) => {
    set('create_keeps_group_settings', keeps);
    const edits = { scaling_group_project_id: 7, default_cooldown: 0, zones: ['ap-guangzhou-3'] };
    expect(await apply(edits)).toEqual([...BUILD, 'ModifyAutoScalingGroup', RESIZE, MODIFY]);
    expect(pool().group).toMatchObject({ ProjectId: 7, DefaultCooldown: 0, Zones: edits.zones });
    expect(sizes()).toEqual([1, 2, 6]);
  });

  test.each([{}, { policy: { ignore: ['desired_capacity'] } }])(
    'buys its first nodes from the backup types: %j',
    async (rest) => {
      set('sold_out', 'S5.LARGE8');
      await apply(backups, rest);
      expect(sizes()).toEqual([1, 2, 6]);
      expect(pool().activities.filter(({ soldOut }) => soldOut)).toEqual([]);
      expect(pool().autoscaler.on).toBe(true);
    },
  );

  test('with backup types and no desired_capacity grows to min_size', async () => {
    await apply({ ...backups, desired_capacity: null, min_size: 3 });
    expect(sizes()).toEqual([3, 3, 6]);
  });

  test('that fails after its first call keeps the id, and is resumed', async () => {
    inject('ModifyNodePoolInstanceTypes', 'reject');
    expect((await attempt(backups)).status).toBe('failed');
    expect((await status()).external_id).toBe(bed.simulation.inventory()[0].id);
    expect(await apply(backups)).not.toContain(CREATE);
    expect(sizes()).toEqual([1, 2, 6]);
  });

  test.each(['lose-response', 'lose-request', 'late', 'error'])(
    'makes one pool after %s, though lists lag',
    async (fault) => {
      bed.simulation.switches.set('list_lag_seconds', 45);
      inject(CREATE, fault, 100);
      await apply();
      await bed.advance(HOUR);
      expect(bed.simulation.inventory().map(({ id }) => id)).toEqual([(await status()).external_id]);
    },
  );

  test('in a cluster that does not exist sends nothing', async () => {
    const outcome = await attempt({ cluster_id: MISSING_CLUSTER }).catch((error) => error);
    expect(JSON.stringify(outcome)).toContain('there is no cluster cls-missing0');
    expect(bed.writes).toEqual([]);
  });

  test('that is refused with its whole request echoed shows no password', async () => {
    inject(CREATE, 'reject');
    const operation = await attempt({ 'launch.key_ids': null, 'launch.password': { secret: 'node-password' } });
    expect(operation.error.message).toContain('InvalidParameter.Param');
    expect(JSON.stringify([operation, bed.table.items, bed.events, bed.logs])).not.toContain('Canary');
  });
});

describe('readiness', () => {
  const readyNodes = () => pool().machines.filter(({ readyAt }) => readyAt <= bed.clock.now).length;

  test('is waited for only when asked', async () => {
    await apply();
    expect(readyNodes()).toBe(0);
    await apply({ wait_node_ready: true, desired_capacity: 4 });
    expect(readyNodes()).toBe(4);
  });

  test('is immediate for an empty pool', async () => {
    expect((await attempt({ wait_node_ready: true, min_size: 0, desired_capacity: 0 })).status).toBe('succeeded');
  });

  test.each([
    [50, 'succeeded'],
    [51, 'failed'],
  ])('with 2 of 4 nodes and a tolerance of %i, the apply has %s', async (scale_tolerance, outcome) => {
    await apply();
    set('sold_out', '*');
    expect((await attempt({ wait_node_ready: true, scale_tolerance, desired_capacity: 4 })).status).toBe(outcome);
  });

  test.each([
    [{}, false],
    [{ wait_node_ready: true }, true],
    [{ retry_policy: 'NO_RETRY' }, false],
    [{ retry_policy: 'INCREMENTAL_INTERVALS' }, true],
  ])("a pool whose machines never arrive fails with the activity's message: %j", async (edits, oldestFirst) => {
    set('sold_out', '*');
    set('activities_oldest_first', oldestFirst);
    const started = bed.clock.now;
    expect((await attempt(edits)).error.message).toContain('The instance type S5.LARGE8 is sold out.');
    expect(bed.clock.now - started).toBeLessThan(10 * MINUTE * 1000);
    await bed.finished(bed.api.deleteResource('pool'));
    expect(bed.simulation.inventory()).toEqual([]);
  });

  test('a pool left without machines is not passed as applied, and is filled once they can be had', async () => {
    set('sold_out', 'S5.LARGE8');
    await attempt();
    expect((await status()).nodes).toEqual({ actual: { nodes: 0 }, desired: { nodes: 2 } });
    expect((await attempt()).error.message).toContain('sold out');
    expect(await apply({ 'launch.backup_instance_types': ['S6.LARGE8'] })).toEqual([
      'ModifyNodePoolInstanceTypes',
      RESIZE,
    ]);
    expect(sizes()).toEqual([1, 2, 6]);
  });

  test('nor is it passed as applied where a rule sets its size', async () => {
    const schedule = { rules: [{ at: '0 0 * * *', set: { desired_capacity: 3 } }] };
    const manifest = { ...(await manifestOf()), schedule };
    set('sold_out', '*');
    await expect(bed.apply(manifest)).rejects.toThrow('sold out');
    await expect(bed.apply(manifest)).rejects.toThrow('sold out');
  });

  test('a pool left without machines can be told to stop asking for them', async () => {
    set('sold_out', '*');
    await attempt();
    await apply({ min_size: 0, desired_capacity: 0 });
    expect(pool().group.DesiredCapacity).toBe(0);
  });

  test('earlier failures do not fail a later scale-out', async () => {
    await apply();
    set('sold_out', '*');
    expect((await attempt({ desired_capacity: 3 })).status).toBe('failed');
    set('sold_out', '');
    await apply({ desired_capacity: 4 });
    expect(sizes()).toEqual([1, 4, 6]);
  });
});

describe('a delete', () => {
  const remove = () => bed.finished(bed.api.deleteResource('pool'));

  test.each([undefined, 'lose-response'])(
    'keeps the machines by default, and the history lists them (fault: %s)',
    async (fault) => {
      await apply({ delete_keep_instance: null });
      const machines = pool().machines.map(({ id }) => id);
      expect((await bed.api.planDelete('pool')).warnings.join()).toContain('keep their bill');
      if (fault) inject(DELETE, fault);
      expect(await remove()).toMatchObject({ status: 'succeeded', kept: machines });
      expect(bed.simulation.inventory().map(({ id }) => id)).toEqual(machines);
    },
  );

  test('that keeps machines waits for those being bought, so that it can list them', async () => {
    await apply({ delete_keep_instance: true, enable_auto_scale: true });
    meddle({ nodes: { nodes: 5 } });
    expect((await remove()).kept).toEqual(bed.simulation.inventory().map(({ id }) => id));
    expect(bed.simulation.inventory()).toHaveLength(5);
  });

  test('is not sent when protection was turned on in the cloud, even if the API would allow it', async () => {
    set('enforces_deletion_protection', false);
    await apply();
    pool().settings.DeletionProtection = true;
    await expect(remove()).rejects.toMatchObject({ code: 'protected' });
    expect(bed.writes).toEqual(BUILD);
  });

  test('is not sent while machines from a prepaid past remain', async () => {
    await apply({ 'launch.instance_charge_type': 'PREPAID', 'launch.instance_charge_type_prepaid_period': 1 });
    await apply();
    await expect(remove()).rejects.toThrow('prepaid');
    expect(bed.writes).not.toContain(DELETE);
  });

  test('of a pool that is already gone succeeds', async () => {
    await apply();
    const { external_id } = await status();
    bed.simulation.holderOf(external_id).remove(external_id);
    expect((await remove()).status).toBe('succeeded');
    expect(bed.writes).toEqual(BUILD);
  });

  test('for a replacement is refused while it would keep the machines', async () => {
    await apply({ delete_keep_instance: null });
    const replacement = manifestOf({ delete_keep_instance: null, 'launch.instance_type': 'S6.LARGE8' });
    const refusal = await bed.api.putResource('pool', replacement, { replace: true }).catch((error) => error);
    expect(JSON.stringify(refusal)).toContain('delete_keep_instance');
    expect(bed.writes).toEqual(BUILD);
  });
});

test('a pool lives its whole life with every unconfirmed behaviour reversed', async () => {
  for (const [name, { unconfirmed }] of Object.entries(SWITCHES)) {
    if (unconfirmed) bed.simulation.switches.set(name, unconfirmed[0]);
  }
  const first = { ...SUBJECTS[0].bases.group.manifest.spec, 'node_config.user_data': btoa('echo one') };
  for (const edits of [first, { ...first, zones: ['ap-guangzhou-4'], ...sizedAs([7, 8, 9]) }]) {
    await apply(edits);
    expect((await bed.api.plan('pool', manifestOf(edits))).action).toBe('none');
  }
  expect(pool().group).toMatchObject({ ProjectId: 1001, DesiredCapacity: 8, Zones: ['ap-guangzhou-4'] });
  await bed.finished(bed.api.deleteResource('pool'));
  expect(bed.simulation.inventory()).toEqual([]);
});

test('a growth that was sold out is asked for again by the next apply, though the pool has other nodes', async () => {
  await apply();
  set('sold_out', '*');
  expect(await attempt({ desired_capacity: 3 })).toMatchObject({ status: 'failed' });
  set('sold_out', '');
  await apply({ desired_capacity: 3 });
  expect(pool().machines).toHaveLength(3);
});
