import { describe, expect, test } from 'vitest';
import { EMR_V2_CLUSTER as kind } from '../../clouds/alicloud/emr-v2/cluster.ts';
import { policyRequest } from '../../clouds/alicloud/emr-v2/requests.ts';
import { savePolicy } from '../../clouds/alicloud/emr-v2/saved-policy.ts';
import { useCloud } from './cloud.ts';
import { Cluster, recordRequests } from './cluster.ts';
import { edited, group, LOAD_RULE, ON_ACK, POLICY, PREPAID, SMALL } from './specs.ts';

const cloud = useCloud();
const { rolling } = kind;

const TASK = 'node_groups.task';
const SCALED = edited(SMALL, { [`${TASK}.auto_scaling_policy`]: POLICY });
const PREPAID_TASK = edited(PREPAID, { [`${TASK}.payment_type`]: 'Subscription' });

const set = (name, value) => cloud.simulation.switches.set(`alicloud.${name}`, value);
const storedTask = ({ target }) => cloud.stored(target.externalId).groups.at(-1);
const policyOf = (cluster) => structuredClone({ ...storedTask(cluster).policy, ScalingPolicyId: undefined });
const writes = () => cloud.simulation.calls.filter(({ write }) => write).map(({ action }) => action);

describe('an edit', () => {
  const TYPES = ['ecs.g8i.xlarge'];
  test.each([
    ['the types of a TASK group', SMALL, { [`${TASK}.instance_types`]: TYPES }, 'task'],
    ['its spot strategy', SMALL, { [`${TASK}.spot_strategy`]: 'SpotAsPriceGo' }, 'task'],
    ['a setting that reaches every node', SMALL, { [`${TASK}.graceful_shutdown`]: true }, undefined],
    ['the types of a CORE group', SMALL, { 'node_groups.core.instance_types': TYPES }, undefined],
    ['the types of a prepaid group', PREPAID_TASK, { [`${TASK}.instance_types`]: TYPES }, undefined],
  ])('of %s outdates only what can be rolled', async (_what, spec, edits, outdated) => {
    const { steps } = await (await Cluster.create(cloud, spec)).plan(edits);
    expect(steps.map(({ outdates }) => outdates)).toEqual([outdated]);
  });
});

describe('a roll', () => {
  test('leaves nodes of the new type, and every setting as it was', async () => {
    const cluster = await Cluster.create(cloud, SCALED);
    await cluster.apply({ [`${TASK}.instance_types`]: ['ecs.g8i.xlarge'] });
    const policy = policyOf(cluster);
    cloud.simulation.calls.length = 0;

    await cluster.roll('task');

    expect(writes()).toEqual([
      'RemoveAutoScalingPolicy',
      'UpdateNodeGroupAttributes',
      'IncreaseNodes',
      'DecreaseNodes',
      'UpdateNodeGroupAttributes',
      'PutAutoScalingPolicy',
    ]);
    const { Nodes } = await cloud.call('ListNodes', { ClusterId: cluster.target.externalId });
    const types = Nodes.filter((node) => node.NodeGroupType === 'TASK').map((node) => node.InstanceType);
    expect(types).toEqual(['ecs.g8i.xlarge', 'ecs.g8i.xlarge']);
    expect(policyOf(cluster)).toEqual(policy);
    expect(storedTask(cluster).view.GracefulShutdown).toBe(false);
    expect(await cluster.changes()).toEqual([]);
  });

  test.each(['nothing', 'blank', 'error'])('puts back a policy from the console (no policy is %s)', async (reply) => {
    set('missing_policy_reply', reply);
    const cluster = await Cluster.create(cloud, SMALL);
    const address = { ClusterId: cluster.target.externalId, NodeGroupId: storedTask(cluster).view.NodeGroupId };
    await cloud.call('PutAutoScalingPolicy', { ...address, ...policyRequest({ scaling_rules: [LOAD_RULE] }) });
    const policy = policyOf(cluster);
    await cluster.roll('task');
    expect(writes()).toContain('RemoveAutoScalingPolicy');
    expect(policyOf(cluster)).toEqual(policy);
  });

  test.each([
    ['it is on already', { [`${TASK}.graceful_shutdown`]: true }],
    ['the cluster has no YARN', { applications: ['HADOOP-COMMON', 'HDFS'] }],
  ])('leaves graceful decommission alone where %s', async (_why, edits) => {
    await (await Cluster.create(cloud, edited(SMALL, edits))).roll('task');
    expect(writes()).toEqual(['RunCluster', 'IncreaseNodes', 'DecreaseNodes']);
  });

  test('that leaves extra nodes raises the maximum to hold them', async () => {
    const spec = edited(SCALED, { [`${TASK}.auto_scaling_policy.constraints.max_capacity`]: 2 });
    const cluster = await Cluster.create(cloud, spec);
    const before = await cluster.observe('roll');
    await cluster.run({ steps: [...rolling.prepare(before, 'task', 3), rolling.resize(before, 'task', 3, 'a')] });
    const putBack = async () =>
      rolling.putBack(await cluster.observe('roll'), 'task', rolling.settingsOf(before, 'task'));
    await cluster.run({ steps: await putBack() });
    expect(policyOf(cluster).Constraints).toEqual({ MinCapacity: 1, MaxCapacity: 3 });
    expect(await putBack()).toEqual([]);
  });
});

test('a saved policy keeps what the schema lacks, and drops what only pads the reply', () => {
  const TimeTrigger = { LaunchTime: '01:30', StartTime: 1_800_000_000_000, TimeZone: 'Asia/Shanghai' };
  const rule = { RuleName: 'night', TriggerType: 'TIME_TRIGGER', Novel: 7 };
  const Constraints = { MinCapacity: 0, MaxCapacity: 9, MaxOnDemandCapacity: 4 };
  const padded = { ...rule, TimeTrigger: { ...TimeTrigger, EndTime: 0, RecurrenceType: '' }, MetricsTrigger: {} };
  const declared = [3, 2].map((minimum) => ({ rule_name: 'night', min_adjustment_value: minimum }));
  expect(savePolicy({ ScalingPolicyId: 'asp-1', Constraints, ScalingRules: [padded] }, declared)).toStrictEqual({
    Constraints,
    ScalingRules: [{ ...rule, MinAdjustmentValue: 2, TimeTrigger }],
  });
});

describe('a step whose reply is lost', () => {
  test('is absent until it lands, and done afterwards', async () => {
    const cluster = await Cluster.create(cloud, SCALED);
    const saved = rolling.settingsOf(await cluster.observe('roll'), 'task');
    const [oldest] = await cluster.nodesIn('task');
    const plans = [
      (observed) => rolling.prepare(observed, 'task', 3),
      (observed) => [rolling.resize(observed, 'task', 3, 'a')],
      (observed) => [rolling.remove(observed, 'task', [oldest.id])],
      (observed) => rolling.putBack(observed, 'task', saved),
    ];
    for (const plan of plans) {
      for (const step of plan(await cluster.observe('roll'))) {
        expect(await cluster.poll(step, undefined), step.summary).toEqual({ state: 'absent' });
        await cluster.send(step);
        cloud.wait(10);
        expect(await cluster.poll(step, undefined), step.summary).toEqual({ state: 'done' });
      }
    }
  });

  test('is waited for while its nodes start, which are listed last and not as ready', async () => {
    const cluster = await Cluster.create(cloud, SMALL);
    const step = rolling.resize(await cluster.observe('roll'), 'task', 3, 'a');
    await cluster.send(step);
    expect(await cluster.poll(step, undefined)).toMatchObject({ state: 'pending' });
    expect((await cluster.nodesIn('task')).map(({ ready }) => ready)).toEqual([true, true, false]);
    expect(rolling.sizeOf(await cluster.observe('roll'), 'task')).toEqual({ asked: 3, buying: true });
  });
});

test('a batch that the zone cannot fill buys nothing', async () => {
  const cluster = await Cluster.create(cloud, SMALL);
  set('stock', 1);
  const step = rolling.resize(await cluster.observe('roll'), 'task', 4, 'a');
  const receipt = await cluster.send(step);
  cloud.wait(10);
  expect(await cluster.poll(step, receipt)).toEqual({ state: 'failed', reason: expect.stringContaining('OutOfStock') });
  expect(cluster.inventory.nodes.task).toBe(2);
});

test('a lower size is not sent, since EMR has no purchase to take back', async () => {
  const cluster = await Cluster.create(cloud, SMALL);
  const step = rolling.resize(await cluster.observe('roll'), 'task', 1, 'a');
  await expect(cluster.send(step)).rejects.toMatchObject({ failure: { class: 'busy' } });
  expect(writes()).toEqual(['RunCluster']);
});

test('nodes go ten at a time, and each batch waits for YARN', async () => {
  set('decommission_seconds', 3600);
  const spec = edited(SMALL, { [TASK]: group('task', 'TASK', 13, { graceful_shutdown: true }) });
  const cluster = await Cluster.create(cloud, spec);
  const ids = (await cluster.nodesIn('task')).slice(0, 11).map(({ id }) => id);
  const step = rolling.remove(await cluster.observe('roll'), 'task', ids);
  const requests = recordRequests(cloud);

  const receipt = await cluster.send(step);

  expect(step).toMatchObject({ destructive: true, removes: { ids } });
  expect(requests.at(-1)).toMatchObject({ BatchSize: '10', BatchInterval: '120' });
  cloud.wait(120);
  expect(await cluster.poll(step, receipt)).toEqual({ state: 'pending' });
  cloud.wait(10);
  expect(await cluster.poll(step, receipt)).toEqual({ state: 'done' });
});

describe.each(['roll', 'delete'])('a read for a %s', (purpose) => {
  test.each([
    ['task', SMALL, {}, undefined],
    ['core', SMALL, {}, /only TASK groups/],
    ['other', SMALL, {}, /no node group/],
    ['task', PREPAID_TASK, {}, /prepaid/],
    ['pods', ON_ACK, {}, /ACK/],
    ['task', SMALL, { managed_scaling: true }, /cannot pause/],
    ['task', SCALED, { managed_scaling: true }, /cannot pause/],
    ['task', SMALL, { denied_actions: 'GetManagedScalingPolicy,GetClusterCloneMeta' }, /allow emr:GetManaged/],
  ])('shows whether %s can be rolled (%#)', async (name, spec, switches, why) => {
    const cluster = await Cluster.create(cloud, spec);
    for (const [each, value] of Object.entries(switches)) set(each, value);
    expect(rolling.whyNot(await cluster.observe(purpose), name, spec)).toEqual(why && expect.stringMatching(why));
  });
});
