import { describe, expect, test } from 'vitest';
import { SUBJECTS } from '../conformance/subjects/tencent-tke.ts';

import {
  apply,
  attempt,
  bed,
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
