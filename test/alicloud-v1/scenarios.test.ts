import { describe, expect, test } from 'vitest';
import { SWITCHES } from '../../simulators/alicloud/emr-v1/switches.ts';
import { examplesOf, variantsOf } from '../alicloud/contracts.ts';
import { HOUR, MINUTE } from '../bed/bed.ts';
import { SUBJECTS } from '../conformance/subjects/alicloud-emr-v1.ts';
import { expectRefused, NAME, running, staged, TASK } from './scenes.ts';
import { config, gatewayOf, group, KIND, MODIFICATION, manifestOf, PREPAID, SMALL } from './specs.ts';

const COUNT = `${TASK}.node_count`;
const CORES = 'host_group.core.node_count';
const BUILT = { master: 1, core: 2, task: 3 };
const succeeded = { status: 'succeeded' };
const failedWith = (pattern) => ({ status: 'failed', error: { message: expect.stringMatching(pattern) } });

test('the examples are created, left alone and deleted', async () => {
  const { bed, nodes } = await staged();
  const examples = examplesOf(KIND);
  for (const manifest of examples) await bed.apply(manifest);
  expect(nodes()).toHaveLength(3);
  await bed.sweep();
  for (const manifest of examples.toReversed()) {
    expect(await bed.api.plan(manifest.name, manifest)).toMatchObject({ action: 'none', changes: [] });
    await bed.finished(bed.api.deleteResource(manifest.name));
  }
  expect([bed.writes.length, nodes()]).toEqual([7, []]);
});

describe.each(variantsOf(SWITCHES))('on variant %# of the cloud', (switches) => {
  test.each(['lose-reply', 'error'])('a life in which the first try of each write meets %s', async (mishap) => {
    const { bed, apply, remove, nodes, stored } = await staged(SMALL, { ...switches, list_lag_seconds: 45 });
    const tried = new Set();
    bed.mishap = ({ type, write, label }) =>
      type === 'cloud-call' && write && !tried.has(label) && tried.add(label) ? mishap : undefined;
    const { multiStep } = SUBJECTS[0].scenarios;
    await apply();
    await apply(multiStep);
    expect([nodes(), stored().groups.length]).toEqual([[{ ...BUILT, spare: 2 }], 4]);
    await apply({ ...multiStep, [COUNT]: 1 });
    expect(nodes()).toEqual([{ ...BUILT, task: 1, spare: 2 }]);
    expect([await remove(), nodes(), tried.size]).toMatchObject([succeeded, [], 8]);
  });

  test('an update ends only once the cluster has settled, and sends nothing into a busy one', async () => {
    const { bed, apply, stored } = await running(SMALL, switches);
    await apply({ [CORES]: 3, [COUNT]: 1, configs: [config('dfs.replication', '3')] });
    expect(stored().operations.map(({ Status }) => Status)).toEqual(Array(4).fill('COMPLETED'));
    expect(bed.writes).toEqual(['ModifyClusterServiceConfig', 'ResizeClusterV2', 'ReleaseClusterHostGroup']);
  });
});

describe('an order that waits for payment', () => {
  const waiting = { status: 'running', message: expect.stringContaining('waits for payment') };
  const MISHAPS = [undefined, 'lose-reply', 'crash-after'];

  async function order({ bed, start, set }, mishap, edits) {
    set('orders', 'unpaid');
    bed.mishap = ({ type, write }) => (type === 'cloud-call' && write ? mishap : undefined);
    const { operation } = await start(edits);
    await bed.advance(30 * MINUTE);
    expect(await bed.api.getOperation(NAME, operation.id)).toMatchObject(waiting);
    return operation;
  }

  test.each(MISHAPS)('for a cluster says so, and is built once it is paid (%s)', async (mishap) => {
    const scene = await staged(PREPAID);
    await order(scene, mishap);
    scene.set('orders', 'paid');
    await scene.bed.settle();
    expect([(await scene.status()).phase, scene.bed.writes]).toEqual(['ready', ['CreateClusterV2']]);
  });

  test.each(MISHAPS)('for nodes is placed once, through a cancel, a check and more applies (%s)', async (mishap) => {
    const scene = await running(PREPAID);
    const { bed, start, apply, set, nodes } = scene;
    await bed.api.cancel(NAME, (await order(scene, mishap, { [CORES]: 4 })).id);
    await bed.advance(4 * HOUR);
    await bed.sweep();
    await expect(start({ [CORES]: 4 })).rejects.toThrow('waits for payment');
    set('orders', 'paid');
    await apply({ [CORES]: 4 });
    expect([bed.writes, nodes()]).toEqual([['ResizeClusterV2'], [{ ...BUILT, core: 4 }]]);
  });

  test('is not placed again when someone cancels it', async () => {
    const scene = await running(PREPAID);
    const { id } = await order(scene, undefined, { [CORES]: 4 });
    scene.set('orders', 'cancelled');
    await scene.bed.settle();
    await scene.bed.sweep();
    expect(await scene.bed.api.getOperation(NAME, id)).toMatchObject({ status: 'failed' });
    expect(scene.bed.writes).toEqual(['ResizeClusterV2']);
  });

  test('that someone else placed keeps Drover from ordering', async () => {
    const scene = await running(PREPAID);
    scene.stored().unpaid.push({ type: 'RESIZE_CLUSTER', purchases: [] });
    await expectRefused(scene, { [CORES]: 4 }, CORES, /waits for payment/);
  });

  test('does not hold up a delete', async () => {
    const scene = await staged(PREPAID);
    await order(scene);
    expect([await scene.remove(), scene.nodes()]).toMatchObject([succeeded, []]);
  });
});

describe('a release', () => {
  test('is forced, and the plan says so', async () => {
    const { bed, remove, sent } = await running();
    const { steps, warnings } = await bed.api.planDelete(NAME);
    expect([steps[0].summary, warnings[0]]).toEqual([
      expect.stringMatching('by force'),
      expect.stringMatching('forced'),
    ]);
    await remove();
    expect(sent('ReleaseCluster')).toMatchObject([{ ForceRelease: 'true' }]);
  });

  test('that EMR refuses is reported with its code, and the resource stays', async () => {
    const { bed, remove, stored, status } = await running();
    await bed.apply(manifestOf(gatewayOf(stored().Id), 'by-id'));
    expect(await remove()).toMatchObject(failedWith(/Cluster.Cannot.Release.*must be released first/));
    expect(await status()).toMatchObject({ phase: 'failed' });
  });

  test('that fails late gives the reason, and can be tried again', async () => {
    const { remove, set, nodes } = await running(SMALL, { 'alicloud.v1_release_fails': true });
    expect(await remove()).toMatchObject(failedWith(/RELEASE_FAILED.*ReleaseEcsFailed/));
    set('release_fails', false);
    expect([await remove(), nodes()]).toMatchObject([succeeded, []]);
  });
});

test('a create that fails gives the reason, and is rebuilt only with consent', async () => {
  const { put, apply, set, nodes } = await staged(SMALL, { 'alicloud.v1_create_fails': true });
  expect(await put()).toMatchObject(failedWith(/CREATE_FAILED.*BootstrapFailure/));
  set('create_fails', false);
  await expect(put()).rejects.toMatchObject({ code: 'needs-replace' });
  await apply({}, { replace: true });
  expect(nodes()).toEqual([BUILT]);
});

describe('host groups', () => {
  test('a partly filled scale-out fails with its count, and applying again adds the rest', async () => {
    const { put, apply, nodes } = await running(SMALL, { 'alicloud.v1_stock': 3 });
    expect(await put({ [COUNT]: 8 })).toMatchObject(failedWith(/got 3 of 5 new nodes.*NoStock/));
    await apply({ [COUNT]: 8 });
    expect(nodes()).toEqual([{ ...BUILT, task: 8 }]);
  });

  test('the chosen instances go, and a list that is spent is not sent again', async () => {
    const { apply, plan, idsIn } = await running();
    const [first, second, third] = idsIn('task');
    const chosen = { [`${TASK}.instance_list`]: JSON.stringify([first]) };
    await apply({ ...chosen, [COUNT]: 2 });
    expect(idsIn('task')).toEqual([second, third]);
    expect((await plan({ ...chosen, [COUNT]: 1 })).warnings.join()).toContain('names no node');
    await apply({ ...chosen, [COUNT]: 1 });
    expect(idsIn('task')).toEqual([second]);
  });

  test('lost nodes are bought again, and extra ones are only reported', async () => {
    const { bed, meddle, nodes, status } = await running();
    meddle({ nodes: { core: 1, task: 5 } });
    await bed.sweep();
    expect(nodes()).toEqual([{ ...BUILT, task: 5 }]);
    expect(await status()).toMatchObject({ phase: 'drifted', drift: [{ path: COUNT }] });
  });

  test("EMR's own auto scaling is not fought", async () => {
    const { bed, meddle } = await running(SMALL, { 'alicloud.v1_autoscaling': true });
    meddle({ nodes: { task: 1 } });
    await bed.sweep();
    expect(bed.writes).toEqual([]);
  });

  test('one that is removed is emptied, and is used again if it comes back', async () => {
    const { bed, apply, nodes } = await running();
    await apply({ [TASK]: null });
    expect(nodes()).toEqual([{ ...BUILT, task: 0 }]);
    await apply();
    expect([bed.writes, nodes()]).toEqual([['ReleaseClusterHostGroup', 'ResizeClusterV2'], [BUILT]]);
  });

  test('a new one that is slow to be listed is waited for, and not skipped', async () => {
    const { bed, apply, nodes } = await running();
    bed.simulation.switches.set('list_lag_seconds', 100);
    await apply({ 'host_group.tas': group('tas', 'TASK', 1) });
    expect([bed.writes, nodes()]).toEqual([['CreateClusterHostGroup', 'ResizeClusterV2'], [{ ...BUILT, tas: 1 }]]);
  });

  test('those with no name or the same name are imported under their ids, and resized by them', async () => {
    const { bed, stored } = await running({ ...SMALL, host_group: [...SMALL.host_group, group('twin', 'TASK', 1)] });
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    const { groups, Id } = stored();
    groups[1].HostGroupName = '';
    groups[3].HostGroupName = 'task';
    await bed.finished(bed.api.importResource(NAME, manifestOf(undefined, NAME, { external_id: Id })));
    const { spec } = await bed.api.getResource(NAME);
    const ids = groups.map(({ HostGroupId }) => HostGroupId);
    expect(spec.host_group.map(({ host_group_name }) => host_group_name)).toEqual(ids.with(0, 'master'));
    spec.host_group[1].node_count = 4;
    spec.host_group[3].node_count = 2;
    await bed.apply(manifestOf(spec));
    expect(groups.map(({ nodes }) => nodes.length)).toEqual([1, 4, 3, 2]);
  });
});

describe('service configuration', () => {
  test('reaches one group, one node or a gateway, as it is told', async () => {
    const { bed, apply, stored, idsIn } = await running();
    const [cluster, [node]] = [stored(), idsIn('task')];
    await bed.apply(manifestOf(gatewayOf({ ref: NAME }), 'gateway'));
    const group_id = cluster.groups[1].HostGroupId;
    for (const scope of [{ group_id }, { host_instance_id: node }, { gateway_cluster_id_list: [stored().Id] }]) {
      await apply({ modify_cluster_service_config: { ...MODIFICATION, ...scope } });
    }
    const scopesIn = ({ configs }) => configs.filter(({ key }) => key === 'our.queue').map(({ scope }) => scope);
    expect([scopesIn(cluster), scopesIn(stored())]).toEqual([[group_id, node, undefined], [undefined]]);
  });

  test('is mended when someone changes a declared item, and only then', async () => {
    const { bed, stored } = await running({ ...SMALL, modify_cluster_service_config: MODIFICATION });
    stored().configs.push({ ...stored().configs[0], key: 'theirs' });
    await bed.sweep();
    expect(bed.writes).toEqual([]);
    stored().configs[0].value = '1';
    await bed.advance(HOUR);
    await bed.sweep();
    expect(stored().configs.map(({ value }) => value)).toEqual(['86400', '86400', 'etl']);
  });
});

test.each([undefined, SMALL])(
  'an import keeps no password that a bootstrap action was given (spec %#)',
  async (spec) => {
    const { bed, stored } = await running();
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    stored().settings.BootstrapAction = ['--quiet', '--password Canary'].map((Arg, at) => ({
      Name: `n${at}`,
      Path: 'oss://a/b',
      Arg,
    }));
    await bed.finished(bed.api.importResource(NAME, manifestOf(spec, NAME, { external_id: stored().Id })));
    await bed.sweep();
    const resource = await bed.api.getResource(NAME);
    expect(resource.spec.bootstrap_action?.map(({ arg }) => arg)).toEqual(spec ? undefined : ['--quiet', undefined]);
    expect(resource.status.phase).toBe('ready');
    expect(JSON.stringify([bed.table.items, bed.events, bed.logs])).not.toContain('Canary');
  },
);

test("another account's cluster is an error, and never taken for a missing one", async () => {
  const { bed } = await staged();
  const imported = bed.api.importResource(NAME, manifestOf(undefined, NAME, { external_id: 'C-FOREIGN1' }));
  await expect(imported).rejects.toThrow('User.OtherUserResource.NotAllow');
});
