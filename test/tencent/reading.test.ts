import { describe, expect, test } from 'vitest';
import { ACTIONS } from '../../clouds/tencentcloud/client/actions.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { CloudError } from '../../model/cloud.ts';
import { diff } from '../../model/spec/diff.ts';
import { MISSING_CLUSTER } from '../../simulators/tencentcloud/clusters.ts';
import { SUBJECTS } from '../conformance/subjects/tencent-tke.ts';
import { findingsOf, parsed, SHAPE, SMALL, small } from './specs.ts';
import { failureOf, useWire } from './wire.ts';

const wire = useWire();
const observe = (pool, client = wire.client) => NODE_POOL.observe(client, pool, []);
const JOINED = ['DescribeClusterNodePoolDetail', 'DescribeAutoScalingGroups', 'DescribeLaunchConfigurations'];

/** The client, with a fixed reply or error code for some actions. */
function overriding(answers) {
  const call = async (action, request) => {
    const answer = answers[action];
    if (typeof answer === 'string') throw new CloudError({ class: 'unknown', action, code: answer, message: 'failed' });
    return answer ? ACTIONS[action].reply.parse(answer) : wire.client.call(action, request);
  };
  return { ...wire.client, call };
}

async function changesAfterCreating(spec) {
  const desired = parsed(spec);
  const observed = await NODE_POOL.observe(wire.client, await wire.create(spec), [desired]);
  return diff(SHAPE, { desired, applied: desired, observed: observed.spec });
}

test('a routine check takes three reads, however many nodes there are', async () => {
  const spec = small({ max_size: 2000, desired_capacity: 2000, delete_keep_instance: true });
  const pool = await wire.create(spec);
  wire.simulation.calls.length = 0;
  await NODE_POOL.observe(wire.client, pool, [parsed(spec)]);
  expect(wire.simulation.calls.map(({ action }) => action).sort()).toEqual(JOINED.toSorted());
});

test('a delete learns all 2,000 machines', async () => {
  const spec = parsed(small({ max_size: 2000, desired_capacity: 2000, delete_keep_instance: true }));
  const observed = await NODE_POOL.observe(wire.client, await wire.create(spec), [spec], 'delete');
  expect(new Set(NODE_POOL.planDelete(spec, observed).kept).size).toBe(2000);
});

describe.each(['throttle', 'error', 'lose-response'])('with the fault %s', (fault) => {
  test.each(JOINED)('on %s the read fails, and the next one works', async (action) => {
    const pool = await wire.create(SMALL);
    wire.simulation.faults.push({ action, fault, times: 1 });
    expect(await failureOf(observe(pool))).toMatchObject({
      action,
      class: fault === 'throttle' ? 'throttled' : 'unknown',
    });
    expect((await observe(pool)).health.state).toBe('ready');
  });
});

describe('absence', () => {
  test.each([false, true])('is confirmed by the list (older error code: %s)', async (old) => {
    wire.simulation.switches.set('tencentcloud.old_not_found_code', old);
    const pool = await wire.create(SMALL);
    wire.simulation.holderOf(pool.externalId).remove(pool.externalId);
    expect(await observe(pool)).toBeUndefined();
    expect(wire.simulation.calls.at(-1).action).toBe('DescribeClusterNodePools');
  });

  test.each(['InternalError.UnexpectedInternal', 'FailedOperation.NodePoolQueryFailed'])(
    'is not inferred from %s',
    async (code) => {
      const pool = await wire.create(SMALL);
      expect((await observe(pool, overriding({ DescribeClusterNodePoolDetail: code }))).spec.name).toBe('workers');
      const bothFail = overriding({ DescribeClusterNodePoolDetail: code, DescribeClusterNodePools: code });
      expect((await failureOf(observe(pool, bothFail))).code).toBe(code);
    },
  );

  test('of the whole cluster is confirmed too, and stops a create early', async () => {
    expect(await observe({ externalId: `${MISSING_CLUSTER}#np-380ay1o8` })).toBeUndefined();
    expect(wire.simulation.calls.at(-1).action).toBe('DescribeClusters');
    expect(await NODE_POOL.preflight(wire.client, parsed(small({ cluster_id: MISSING_CLUSTER })))).toEqual([
      { path: ['cluster_id'], message: 'there is no cluster cls-missing0 in ap-guangzhou' },
    ]);
  });

  test('of the scaling group makes the pool broken', async () => {
    const client = overriding({ DescribeAutoScalingGroups: { AutoScalingGroupSet: [] } });
    expect((await observe(await wire.create(SMALL), client)).health).toMatchObject({ state: 'broken' });
  });
});

test('null and empty members are read as unset', async () => {
  const pool = await wire.create(SMALL);
  const { NodePool } = await wire.client.call('DescribeClusterNodePoolDetail', pool.address);
  const launch = { InstanceType: 'S5.LARGE8', InstanceTypes: [], EnhancedService: null, SystemDisk: null };
  const client = overriding({
    DescribeClusterNodePoolDetail: {
      NodePool: { ...NodePool, NodeCountSummary: null, GPUArgs: null, ExtraArgs: null },
    },
    DescribeLaunchConfigurations: { LaunchConfigurationSet: [launch] },
  });
  expect(await observe(pool, client)).toMatchObject({
    spec: { auto_scaling_config: { instance_type: 'S5.LARGE8', enhanced_security_service: true } },
    outputs: { node_count: 0 },
  });
});

test('a pool is found by its tag alone, never by its name', async () => {
  const ours = await wire.create(SMALL, { owner: 'plane:pool:1' });
  await wire.create(SMALL, { owner: 'plane:pool:10' });
  await wire.create(small({ cluster_id: 'cls-other' }), { owner: 'plane:other:1' });
  expect(await NODE_POOL.find(wire.client, 'plane:pool:1', SMALL.cluster_id)).toEqual([
    { externalId: ours.externalId },
  ]);
  expect(await NODE_POOL.list(wire.client, undefined)).toHaveLength(3);
});

test('imports at the same time each get a whole, valid spec', async () => {
  const specs = Object.values(SUBJECTS[0].bases).map(({ manifest }) => manifest.spec);
  const pools = await Promise.all(specs.map((spec) => wire.create(spec)));
  const observed = await Promise.all(pools.map((pool) => observe(pool)));
  expect(observed.flatMap(({ spec }) => findingsOf(spec, false))).toEqual([]);

  const given = SUBJECTS[0].bases.gpu.manifest.spec;
  const { mount_target: _, ...readable } = given.node_config;
  expect(observed[specs.indexOf(given)].spec.node_config).toEqual(readable);
});

test('gpu_args with only mig_enable is read back', async () => {
  const pool = await wire.create(small({ 'node_config.gpu_args': { mig_enable: true } }));
  expect((await observe(pool)).spec.node_config.gpu_args).toEqual({ mig_enable: true });
});

test.each([
  ['an empty gpu_args', { 'node_config.gpu_args': { mig_enable: false, driver: {} } }],
  ['the default graph path', { 'node_config.docker_graph_path': '/var/lib/docker' }],
  ['a custom image', { node_os: 'img-a1b2c3d4', node_os_type: 'GENERAL' }],
  ['an empty label and tag', { labels: { bare: '' }, tags: { bare: '' }, min_size: 0, desired_capacity: 0 }],
])('%s is no change once created', async (_, edits) => {
  expect(await changesAfterCreating(small(edits))).toEqual([]);
});

describe.each([false, true])('with scripts returned as text: %s', (asText) => {
  test.each([
    ['an ordinary script', Buffer.from('#!/bin/sh\necho 你好\n').toString('base64')],
    ['wrapped base64', `${btoa('echo one; '.repeat(20)).replace(/.{76}/g, '$&\r\n')}\n`],
    ['a script that looks like base64', btoa('sync')],
  ])('%s is no change once created', async (_, script) => {
    wire.simulation.switches.set('tencentcloud.scripts_as_text', asText);
    expect(await changesAfterCreating(small({ 'node_config.user_data': script }))).toEqual([]);
  });
});
