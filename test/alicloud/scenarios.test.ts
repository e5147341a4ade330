import { expect, test } from 'vitest';
import { SWITCHES } from '../../simulators/alicloud/emr-v2/switches.ts';
import { Bed, HOUR, MINUTE } from '../bed/bed.ts';
import { SUBJECTS } from '../conformance/subjects/alicloud-emr-v2.ts';
import { examplesOf, variantsOf } from './contracts.ts';
import { edited, group, MONTHLY, POLICY, PREPAID, SECRETS, SMALL, script, WITH_SECRETS } from './specs.ts';

const kind = 'alicloud_emrv2_cluster';
const TASK = 'node_groups.task';
const { multiStep } = SUBJECTS[0].scenarios;

const manifestOf = (spec, edits = {}) => ({ kind, name: 'emr', region: 'cn-hangzhou', spec: edited(spec, edits) });
const statusOf = async (bed) => (await bed.api.getResource('emr')).status;
const put = (bed, manifest) => bed.finished(bed.api.putResource('emr', manifest));
const nodesOf = (bed) => bed.simulation.inventory().map(({ nodes }) => nodes);
const stored = (bed) => Object.values(bed.simulation.snapshot.clouds.alicloud['2021-03-20'].clusters)[0];

async function open(switches = {}) {
  const bed = await Bed.open({ shortestWait: 60, sweepSeconds: 0 });
  for (const [name, value] of Object.entries(switches)) bed.simulation.switches.set(name, value);
  return bed;
}

test.each(examplesOf(kind))('the example $name is created, left alone and deleted', async (manifest) => {
  const bed = await open();
  await bed.apply(manifest);
  await bed.sweep();
  expect(await bed.api.plan(manifest.name, manifest)).toMatchObject({ action: 'none', changes: [] });
  await bed.finished(bed.api.deleteResource(manifest.name));
  expect(bed.writes).toEqual(['RunCluster', 'DeleteCluster']);
  expect(nodesOf(bed)).toEqual([]);
});

test.each(variantsOf(SWITCHES))(
  'a life in which the first reply to each write is lost, on variant %# of the cloud',
  async (switches) => {
    const bed = await open({ ...switches, list_lag_seconds: 45 });
    const isFirst = (action) => bed.writes.at(-1) !== action;
    bed.mishap = ({ type, write, label }) =>
      type === 'cloud-call' && write && isFirst(label) ? 'lose-reply' : undefined;
    await bed.apply(manifestOf(SMALL));
    await bed.apply(manifestOf(SMALL, multiStep));
    expect(nodesOf(bed)).toEqual([{ master: 1, core: 2, task: 3, burst: 2 }]);
    expect(stored(bed).scripts).toHaveLength(1);
    await bed.apply(manifestOf(SMALL, { cluster_name: 'renamed', 'node_groups.core.data_disks.0.size': 120 }));
    expect(nodesOf(bed)).toEqual([{ master: 1, core: 2, task: 2 }]);
    expect(await bed.finished(bed.api.deleteResource('emr'))).toMatchObject({ status: 'succeeded' });
    expect(nodesOf(bed)).toEqual([]);
  },
);

test('an unpaid order is shown as such, and the create goes on once it is paid', async () => {
  const bed = await open();
  const manifest = manifestOf(PREPAID, { subscription_config: { ...MONTHLY, auto_pay_order: false } });
  const { operation } = await bed.api.putResource('emr', manifest);
  await bed.advance(20 * MINUTE);
  expect(await bed.api.getOperation('emr', operation.id)).toMatchObject({
    status: 'running',
    message: expect.stringContaining('unpaid'),
  });
  bed.simulation.switches.set('alicloud.orders_paid', true);
  await bed.settle();
  expect(await statusOf(bed)).toMatchObject({ phase: 'ready' });
  expect(bed.writes).toEqual(['RunCluster']);
});

test('an unpaid conversion stops blocking once the edit is taken back', async () => {
  const bed = await open();
  await bed.apply(manifestOf(SMALL));
  const converted = { payment_type: 'Subscription', subscription_config: { ...MONTHLY, auto_pay_order: false } };
  await bed.api.putResource('emr', manifestOf(SMALL, converted));
  await bed.advance(20 * MINUTE);
  await bed.apply(manifestOf(SMALL, { cluster_name: 'renamed' }));
  expect(bed.writes).toEqual(['RunCluster', 'UpdateClusterPaymentType', 'UpdateClusterAttribute']);
});

test('a delete does not wait for an order that nobody pays', async () => {
  const bed = await open();
  await bed.api.putResource('emr', manifestOf(PREPAID, { subscription_config: { ...MONTHLY, auto_pay_order: false } }));
  await bed.advance(2 * HOUR);
  expect(await bed.finished(bed.api.deleteResource('emr'))).toMatchObject({ status: 'succeeded' });
  expect(nodesOf(bed)).toEqual([]);
});

test.each(['START_FAILED', 'TERMINATED_WITH_ERRORS'])(
  'a create that ends in %s gives the reason, and is rebuilt only with consent',
  async (state) => {
    const bed = await open({ 'alicloud.create_ends_as': state });
    expect((await put(bed, manifestOf(SMALL))).error.message).toContain('BootstrapFailure');
    bed.simulation.switches.delete('alicloud.create_ends_as');
    await bed.sweep();
    await expect(put(bed, manifestOf(SMALL))).rejects.toMatchObject({ code: 'needs-replace' });
    expect(bed.writes).toEqual(['RunCluster']);
    await bed.apply(manifestOf(SMALL), { replace: true });
    expect(nodesOf(bed)).toEqual([{ master: 1, core: 2, task: 2 }]);
  },
);

test('a partly filled scale-out fails with its count, and applying again adds the rest', async () => {
  const bed = await open({ 'alicloud.stock': 3 });
  await bed.apply(manifestOf(SMALL));
  const larger = manifestOf(SMALL, { [`${TASK}.node_count`]: 7 });
  expect((await put(bed, larger)).error.message).toMatch(/got 3 of 5 new nodes.*OutOfStock/);
  expect(await statusOf(bed)).toMatchObject({ phase: 'failed', nodes: { actual: { task: 5 } } });
  await bed.apply(larger);
  expect(nodesOf(bed)).toMatchObject([{ task: 7 }]);
});

test('the autoscaler is not fought, by a check or by an apply', async () => {
  const bed = await open();
  const scaled = edited(SMALL, { [`${TASK}.auto_scaling_policy`]: POLICY });
  await bed.apply(manifestOf(scaled));
  const { external_id } = await statusOf(bed);
  bed.simulation.holderOf(external_id).patch(external_id, { nodes: { task: 1 } });
  await bed.sweep();
  expect(await statusOf(bed)).toMatchObject({ phase: 'ready', drift: [] });
  await bed.apply(manifestOf(scaled, { cluster_name: 'renamed', [`${TASK}.node_count`]: 5 }));
  expect(bed.writes).toEqual(['RunCluster', 'UpdateClusterAttribute']);
});

test('a new autoscaled group starts at its node_count, however many calls that takes', async () => {
  const bed = await open();
  await bed.apply(manifestOf(SMALL));
  await bed.apply(manifestOf(SMALL, { 'node_groups.big': group('big', 'TASK', 501, { auto_scaling_policy: {} }) }));
  expect(bed.writes.slice(1)).toEqual(['CreateNodeGroup', 'IncreaseNodes', 'IncreaseNodes', 'PutAutoScalingPolicy']);
  expect(nodesOf(bed)).toMatchObject([{ big: 501 }]);
});

test('mending a deleted script leaves one that somebody added as it is', async () => {
  const bed = await open();
  await bed.apply(manifestOf(SMALL, { bootstrap_scripts: [script('ours')] }));
  Object.assign(stored(bed).scripts[0], { ScriptName: 'theirs', ScriptArgs: 'Canary' });
  await bed.sweep();
  expect(stored(bed).scripts).toMatchObject([{ ScriptName: 'theirs', ScriptArgs: 'Canary' }, { ScriptName: 'ours' }]);
  expect(await statusOf(bed)).toMatchObject({ phase: 'drifted', drift: [{ path: 'bootstrap_scripts.theirs' }] });
  expect(JSON.stringify(bed.table.items)).not.toContain('Canary');
});

test('new versions of secrets are rolled out by the next apply', async () => {
  const bed = await open();
  for (const suffix of ['', ' again']) {
    for (const [name, value] of Object.entries(SECRETS)) await bed.api.putSecret(name, value + suffix);
    await bed.apply(manifestOf(WITH_SECRETS));
  }
  const { configs, scripts } = stored(bed);
  expect([configs.at(-1).ConfigItemValue, scripts[0].ScriptArgs]).toEqual(
    Object.values(SECRETS).map((value) => `${value} again`),
  );
  expect(JSON.stringify([bed.table.items, bed.events, bed.logs])).not.toContain('Canary');
});

test('added prepaid nodes end up with the renewal period of their group', async () => {
  const bed = await open();
  await bed.apply(manifestOf(PREPAID));
  const larger = manifestOf(PREPAID, { 'node_groups.core.node_count': 3 });
  const { steps } = await bed.api.plan('emr', larger);
  await bed.apply(larger);
  expect(stored(bed).groups[1].nodes.map((node) => node.AutoRenewDuration)).toEqual([2, 2, 2]);
  expect(steps.map(({ action }) => action)).toEqual(bed.writes.slice(1));
});
