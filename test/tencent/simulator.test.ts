import { describe, expect, test, vi } from 'vitest';
import { createRequest } from '../../clouds/tencentcloud/tke/requests.ts';
import { MISSING_CLUSTER } from '../../simulators/tencentcloud/clusters.ts';
import { parsed, SMALL, small } from './specs.ts';
import { failureOf, useWire } from './wire.ts';

const wire = useWire();
const codeOf = async (action, request) => (await failureOf(wire.client.call(action, request))).code;
const detail = async (address) => (await wire.client.call('DescribeClusterNodePoolDetail', address)).NodePool;
const remove = ({ ClusterId, NodePoolId }, KeepInstance) =>
  wire.client.call('DeleteClusterNodePool', { ClusterId, NodePoolIds: [NodePoolId], KeepInstance });

describe('signatures', () => {
  async function signedByTheSdk() {
    wire.simulation.intercept = vi.fn();
    await wire.client.call('DescribeClusters', { Limit: 1 });
    return wire.simulation.intercept.mock.lastCall[1];
  }

  test.each([
    ['body', (request) => ({ ...request, body: '{"Limit":2}' }), 'AuthFailure.SignatureFailure'],
    ['host', (request) => ({ ...request, url: new URL('http://localhost/') }), 'AuthFailure.SignatureFailure'],
    [
      'timestamp',
      (request) => ({ ...request, headers: { ...request.headers, 'x-tc-timestamp': '1700000000' } }),
      'AuthFailure.SignatureExpire',
    ],
    [
      'authorization',
      (request) => ({ ...request, headers: { ...request.headers, authorization: 'SKIP' } }),
      'AuthFailure.InvalidAuthorization',
    ],
  ])('a request whose %s was altered is refused inside HTTP 200', async (_, alter, Code) => {
    const { reply } = wire.simulation.answer(alter(await signedByTheSdk()));
    expect(reply).toMatchObject({
      status: 200,
      body: { Response: { Error: { Code }, RequestId: expect.any(String) } },
    });
  });

  test('an unknown key id is named as such', async () => {
    const client = await wire.connect({ credential: { secret_id: 'AKIDother' } });
    expect((await failureOf(client.call('DescribeClusters', {}))).code).toBe('AuthFailure.SecretIdNotFound');
  });
});

describe('a create is refused', () => {
  const valid = () => createRequest(parsed(SMALL), undefined, undefined);
  const inside = (name, members) => ({ [name]: JSON.stringify({ ...JSON.parse(valid()[name]), ...members }) });

  test.each([
    ['with an unknown parameter', { ClientToken: 't' }, 'UnknownParameter'],
    ['with a tag that the account lacks', { Tags: [{ Key: 'a', Value: 'b' }] }, 'InvalidParameter.Param'],
    ['without a required one', { EnableAutoscale: undefined }, 'MissingParameter'],
    ['with an object where a JSON string is due', { AutoScalingGroupPara: {} }, 'InvalidParameterValue'],
    ['in the missing cluster', { ClusterId: MISSING_CLUSTER }, 'ResourceNotFound'],
    ['with an unknown OS', { NodePoolOs: 'plan9' }, 'InvalidParameter.OsNotSupport'],
    ['with a group name', inside('AutoScalingGroupPara', { AutoScalingGroupName: 'g' }), 'InvalidParameter.Param'],
    ['with sizes out of order', inside('AutoScalingGroupPara', { DesiredCapacity: 7 }), 'InvalidParameterValue.Size'],
    [
      'with an image in the launch string',
      inside('LaunchConfigurePara', { ImageId: 'img-1' }),
      'InvalidParameter.Param',
    ],
    ['as spot with no price', inside('LaunchConfigurePara', { InstanceChargeType: 'SPOTPAID' }), 'MissingParameter'],
  ])('%s', async (_, edit, code) => {
    expect(await codeOf('CreateClusterNodePool', { ...valid(), ...edit })).toBe(code);
    expect(wire.simulation.inventory()).toEqual([]);
  });
});

test('the same create twice makes two pools, unless names are unique', async () => {
  await wire.create(SMALL);
  await wire.create(SMALL);
  wire.simulation.switches.set('tencentcloud.unique_pool_names', true);
  expect((await failureOf(wire.create(SMALL))).message).toContain('already exists');
  expect(wire.simulation.inventory()).toHaveLength(2);
});

test('the pool is normal before its machines are bought, and they are bought before they are ready', async () => {
  const { address } = await wire.create(SMALL, { seconds: 0 });
  const seen = [];
  for (const seconds of [0, 35, 30, 120]) {
    wire.wait(seconds);
    const { LifeState, NodeCountSummary: counts } = await detail(address);
    seen.push([LifeState, counts.AutoscalingAdded.Total, counts.AutoscalingAdded.Normal]);
  }
  expect(seen).toEqual([
    ['creating', 0, 0],
    ['normal', 0, 0],
    ['normal', 2, 0],
    ['normal', 2, 2],
  ]);
});

test('sizes that break min <= desired <= max are refused, not clamped', async () => {
  const { address } = await wire.create(SMALL);
  expect(await codeOf('ModifyClusterNodePool', { ...address, MinNodesNum: 3, Name: 'x' })).toBe(
    'InvalidParameterValue.Size',
  );
  expect(await codeOf('ModifyNodePoolDesiredCapacityAboutAsg', { ...address, DesiredCapacity: 7 })).toBe(
    'InvalidParameterValue.Size',
  );
  expect(await detail(address)).toMatchObject({ Name: 'workers', MinNodesNum: 1, DesiredNodesNum: 2 });
});

test('a modify is denied while the last one is running', async () => {
  const { address } = await wire.create(SMALL);
  await wire.client.call('ModifyClusterNodePool', { ...address, Name: 'one' });
  expect(await codeOf('ModifyClusterNodePool', { ...address, Name: 'two' })).toBe('OperationDenied');
});

test('the primary instance type cannot change', async () => {
  const { address } = await wire.create(SMALL);
  expect(await codeOf('ModifyNodePoolInstanceTypes', { ...address, InstanceTypes: ['S6.LARGE8'] })).toBe(
    'InvalidParameter.Param',
  );
});

test('a pool is not seen from another region', async () => {
  const { address } = await wire.create(SMALL);
  const elsewhere = await wire.connect({ region: 'ap-shanghai' });
  expect((await elsewhere.call('DescribeClusterNodePools', { ClusterId: address.ClusterId })).NodePoolSet).toEqual([]);
});

test.each([
  [true, ['tencentcloud_instance', 'tencentcloud_instance']],
  [false, []],
])('a delete with KeepInstance %s leaves %j in the inventory', async (keep, kinds) => {
  const { address } = await wire.create(SMALL);
  await remove(address, keep);
  expect((await detail(address)).LifeState).toBe('deleting');
  wire.wait(120);
  expect(wire.simulation.inventory().map(({ kind }) => kind)).toEqual(kinds);
  expect(await codeOf('DescribeClusterNodePoolDetail', address)).toBe('FailedOperation.NodePoolQueryFailed');
});

test('a kept machine can be tagged and removed from outside', async () => {
  const { address } = await wire.create(small({ desired_capacity: 1 }));
  await remove(address, true);
  wire.wait(120);
  const [{ id }] = wire.simulation.inventory();
  wire.simulation.holderOf(id).patch(id, { tags: { 'drover-owner': null, state: 'spare' } });
  expect(wire.simulation.inventory()[0].tags).toEqual({ state: 'spare' });
  wire.simulation.holderOf(id).remove(id);
  expect(wire.simulation.inventory()).toEqual([]);
});

test('nodes come 20 to a page unless asked, and never more than 100', async () => {
  const { address } = await wire.create(small({ max_size: 30, desired_capacity: 25 }));
  const { ClusterId } = address;
  expect((await wire.client.call('DescribeClusterInstances', { ClusterId })).InstanceSet).toHaveLength(20);
  expect(await codeOf('DescribeClusterInstances', { ClusterId, Limit: 101 })).toBe('InvalidParameterValue');
});

test('the twenty-first call in a second is throttled while rate limits are on', async () => {
  wire.simulation.switches.set('rate_limits', true);
  for (let call = 0; call < 20; call++) await wire.client.call('DescribeClusters', {});
  expect(await codeOf('DescribeClusters', {})).toBe('RequestLimitExceeded');
});

test('a cluster has every member that the Terraform provider reads without checking', async () => {
  wire.simulation.intercept = vi.fn();
  await wire.client.call('DescribeClusters', { ClusterIds: [SMALL.cluster_id] });
  const [cluster] = wire.simulation.answer(wire.simulation.intercept.mock.lastCall[1]).reply.body.Response.Clusters;
  const texts = ['ClusterOs', 'ClusterVersion', 'ClusterDescription', 'ClusterName', 'ClusterStatus', 'ClusterType'];
  expect(cluster).toMatchObject({
    ...Object.fromEntries(texts.map((name) => [name, expect.any(String)])),
    ProjectId: 0,
    ClusterNodeNum: 0,
    ClusterNetworkSettings: { VpcId: expect.stringMatching(/^vpc-/), Ipvs: false },
  });
  expect(JSON.parse(cluster.Property)).toHaveProperty('NetworkType');
});
