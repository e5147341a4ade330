import { readdirSync, readFileSync } from 'node:fs';
import { beforeEach, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { NODE_POOL } from '../../lambdas/kinds/tencent-tke/node-pool.ts';
import { SWITCHES } from '../../simulators/tencentcloud/switches.ts';
import { MISSING_CLUSTER } from '../../simulators/tencentcloud/tke.ts';
import { Bed, HOUR, MINUTE } from '../bed/bed.ts';
import { SUBJECTS } from '../conformance/subjects/tencent-tke.ts';
import { REGION, small } from './specs.ts';

const CREATE = 'CreateClusterNodePool';
const MODIFY = 'ModifyClusterNodePool';
const RESIZE = 'ModifyNodePoolDesiredCapacityAboutAsg';
const DELETE = 'DeleteClusterNodePool';

let bed: Bed;
beforeEach(async () => {
  bed = await Bed.open({ sweepSeconds: 0 });
  await bed.api.putSecret('node-password', 'Canary-node-1');
});

const manifestOf = (edits, rest) => ({
  kind: NODE_POOL.name,
  name: 'pool',
  region: REGION,
  spec: small(edits),
  ...rest,
});
const attempt = (edits, rest) => bed.finished(bed.api.putResource('pool', manifestOf(edits, rest)));
const status = async () => (await bed.api.getResource('pool')).status;
const pool = () => Object.values(bed.simulation.snapshot.clouds.tencentcloud.pools)[0];
const sizes = () => [pool().group.MinSize, pool().machines.length, pool().group.MaxSize];
const set = (name, value) => bed.simulation.switches.set(`tencentcloud.${name}`, value);
const inject = (action, fault, seconds = 0) => bed.simulation.faults.push({ action, fault, times: 1, seconds });
const sizedAs = ([min_size, desired_capacity, max_size]) => ({ min_size, desired_capacity, max_size });

/** Returns the writes that it took. */
async function apply(edits, rest) {
  const before = bed.writes.length;
  await bed.apply(manifestOf(edits, rest));
  return bed.writes.slice(before);
}

function meddle(patch) {
  const [{ id }] = bed.simulation.inventory();
  bed.simulation.holderOf(id).patch(id, patch);
}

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

  test('is one call, which carries the project and the rest', async () => {
    const edits = { scaling_group_project_id: 7, labels: { a: 'b' }, 'launch.enhanced_security_service': true };
    expect(await apply(edits)).toEqual([CREATE]);
    expect(pool().group.ProjectId).toBe(7);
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

  test('earlier failures do not fail a later scale-out', async () => {
    await apply();
    set('sold_out', '*');
    expect((await attempt({ desired_capacity: 3 })).status).toBe('failed');
    set('sold_out', '');
    await apply({ desired_capacity: 4 });
    expect(sizes()).toEqual([1, 4, 6]);
  });
});

describe('sizes', () => {
  test('all three change in one apply, up and then down', async () => {
    await apply(sizedAs([1, 2, 3]));
    for (const wanted of [
      [5, 6, 8],
      [0, 1, 2],
    ]) {
      expect(await apply(sizedAs(wanted))).toEqual([MODIFY, RESIZE, MODIFY]);
      expect(sizes()).toEqual(wanted);
    }
  });

  test("the autoscaler's moves are not drift, no other edit resets them, and the user's is applied once", async () => {
    const scaled = { enable_auto_scale: true };
    const enforce = { policy: { drift: 'enforce' } };
    await apply(scaled, enforce);
    meddle({ nodes: { nodes: 5 } });
    await bed.sweep();
    expect(await status()).toMatchObject({ phase: 'ready', drift: [] });
    await apply({ ...scaled, name: 'other', max_size: 9 }, enforce);
    expect(sizes()).toEqual([1, 5, 9]);

    await apply({ ...scaled, desired_capacity: 3 }, enforce);
    expect(sizes()).toEqual([1, 3, 6]);
    meddle({ nodes: { nodes: 4 } });
    await bed.sweep();
    expect(await apply({ ...scaled, desired_capacity: 3 }, enforce)).toEqual([]);
    expect(sizes()).toEqual([1, 4, 6]);
  });

  test('bounds raised by hand are not lowered unasked where that would remove nodes', async () => {
    await apply({ enable_auto_scale: true });
    meddle({ nodes: { nodes: 9 } });
    await bed.sweep();
    expect([(await status()).phase, sizes()]).toEqual(['drifted', [1, 9, 9]]);
    await apply({ enable_auto_scale: true });
    expect(sizes()).toEqual([1, 6, 6]);
  });
});

describe('removals', () => {
  const full = {
    labels: { a: 'b' },
    taints: [{ key: 'k', effect: 'NoSchedule' }],
    tags: { team: 'web' },
    'launch.data_disk': [{ disk_size: 50 }],
  };

  test('the last label, taint, tag and data disk really go, and the ownership tag stays', async () => {
    await apply(full);
    await apply();
    expect(pool().settings).toMatchObject({ Labels: [], Taints: [], Tags: [{ Key: 'drover-owner' }] });
    expect(pool().launch.DataDisks).toBeUndefined();
  });

  test('one that the cloud ignores is a failure, not a success', async () => {
    set('empty_list_clears', false);
    await apply({ annotations: [{ name: 'a', value: 'b' }] });
    expect((await attempt()).error.message).toContain('did not last');
  });
});

describe('enhanced_security_service', () => {
  const flag = 'launch.enhanced_security_service';
  const secured = () => pool().machines.filter(({ agentAt }) => agentAt !== undefined).length;
  const LAUNCH = 'ModifyLaunchConfigurationAttributes';

  test('reaches running nodes both ways, and leaves monitoring as it was', async () => {
    set('modify_resets_services', true);
    const quiet = { wait_node_ready: true, 'launch.enhanced_monitor_service': false };
    await apply(quiet);
    expect(await apply({ ...quiet, [flag]: false })).toEqual(['DeleteMachine', 'DeleteMachine', LAUNCH]);
    expect(secured()).toBe(0);
    expect(await apply(quiet)).toEqual(['InvokeCommand', LAUNCH]);
    expect(secured()).toBe(2);
    expect(pool().launch.EnhancedService.MonitorService).toEqual({ Enabled: false });
  });

  test('an installer that fails is reported, and the edit stays to be made', async () => {
    await apply({ wait_node_ready: true, [flag]: false });
    set('agent_install_fails', true);
    expect((await attempt({ [flag]: true })).error.message).toContain(pool().machines[0].id);
    set('agent_install_fails', false);
    expect(await apply({ [flag]: true })).toEqual(['InvokeCommand', LAUNCH]);
  });
});

test.each([MODIFY, 'ModifyLaunchConfigurationAttributes'])('a throttled %s is tried again', async (action) => {
  await apply();
  inject(action, 'throttle');
  await apply({ labels: { a: 'b' }, 'launch.system_disk_size': 80 });
  expect(pool()).toMatchObject({ settings: { Labels: [{ Name: 'a' }] }, launch: { SystemDisk: { DiskSize: 80 } } });
});

test('prepaid nodes with automatic renewal can give way to on-demand ones', async () => {
  await apply(SUBJECTS[0].bases.prepaid.manifest.spec);
  await apply();
  expect(pool().launch.InstanceChargeType).toBe('POSTPAID_BY_HOUR');
});

test('a script changed behind Drover is drift, and is mended', async () => {
  await apply({ 'node_config.user_data': btoa('echo ours') });
  pool().advanced.UserScript = btoa('echo theirs');
  await bed.sweep();
  expect(atob(pool().advanced.UserScript)).toBe('echo ours');
});

test('the first plan after an import replaces nothing, though some fields cannot be read', async () => {
  const edits = {
    scaling_mode: 'WAKE_UP_STOPPED_SCALING',
    'launch.key_ids': null,
    'launch.password': { secret: 'node-password' },
    'node_config.mount_target': '/data',
  };
  await apply(edits);
  const { external_id } = await status();
  await bed.finished(bed.api.deleteResource('pool', { keep: true }));
  await bed.finished(bed.api.importResource('pool', manifestOf({}, { external_id, spec: undefined })));
  expect((await bed.api.plan('pool', manifestOf(edits))).action).toBe('none');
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

  test('is not sent when protection was turned on in the cloud, even if the API would allow it', async () => {
    set('enforces_deletion_protection', false);
    await apply();
    pool().settings.DeletionProtection = true;
    await expect(remove()).rejects.toMatchObject({ code: 'protected' });
    expect(bed.writes).toEqual([CREATE]);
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
    expect(bed.writes).toEqual([CREATE]);
  });

  test('for a replacement is refused while it would keep the machines', async () => {
    await apply({ delete_keep_instance: null });
    const replacement = manifestOf({ delete_keep_instance: null, 'launch.instance_type': 'S6.LARGE8' });
    const refusal = await bed.api.putResource('pool', replacement, { replace: true }).catch((error) => error);
    expect(JSON.stringify(refusal)).toContain('delete_keep_instance');
    expect(bed.writes).toEqual([CREATE]);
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
