import { describe, expect, test } from 'vitest';
import { EMR_V2_CLUSTER as kind } from '../../clouds/alicloud/emr-v2/cluster.ts';
import { said } from './cases.ts';
import { useCloud } from './cloud.ts';
import { Cluster, recordRequests } from './cluster.ts';
import { edited, ON_ACK, PREPAID, SMALL } from './specs.ts';

const cloud = useCloud();

const TASK = 'node_groups.task';
const READS = ['DescribeAccountAttributes', 'DescribeAvailableResource', 'DescribeInstanceTypes'];
const SPOT = edited(SMALL, { [`${TASK}.spot_strategy`]: 'SpotAsPriceGo' });

const set = (name, value) => cloud.simulation.switches.set(`alicloud.${name}`, value);
const ask = (spec, nodes = kind.declaredNodes(spec), frees = undefined) =>
  kind.shortages(cloud.client, { spec, nodes, isNew: true, frees });
const actions = () => cloud.simulation.calls.map(({ action }) => action).sort();

test('a cluster whose groups are alike costs three reads', async () => {
  expect(await ask(SMALL)).toEqual([]);
  expect(actions()).toEqual(READS);
});

test('nothing is asked for pods or for no nodes, and no quota for prepaid ones', async () => {
  await ask(ON_ACK, { pods: 2, master: 0 });
  await ask(PREPAID, { core: 1 });
  expect(actions()).toEqual(['DescribeAvailableResource']);
});

test("stock is asked for in ECS's words", async () => {
  const requests = recordRequests(cloud);
  await ask(SPOT, { task: 1 });
  await ask(PREPAID, { core: 1 });
  const offer = { ZoneId: 'cn-hangzhou-i', InstanceType: 'ecs.g7.xlarge', SystemDiskCategory: 'cloud_essd' };
  expect(requests.filter(({ Action }) => Action === 'DescribeAvailableResource')).toMatchObject([
    { ...offer, InstanceChargeType: 'PostPaid', SpotStrategy: 'SpotAsPriceGo' },
    { ...offer, InstanceChargeType: 'PrePaid' },
  ]);
});

describe.each([true, false])('where ECS lists sold-out types: %s', (lists) => {
  test.each([
    ['short_of', 'stock'],
    ['stock', 0],
    ['sold_out_types', 'ecs.g7.xlarge,ecs.g6.xlarge'],
  ])('%s at %s is sold out', async (name, value) => {
    set('lists_sold_out_types', lists);
    set(name, value);
    const message = expect.stringContaining('ecs.g7.xlarge or ecs.g6.xlarge is on sale in cn-hangzhou-i');
    expect(await ask(SMALL, { task: 1 })).toEqual([
      { path: ['node_groups', 'task', 'instance_types'], message, soldOut: true },
    ]);
  });

  test('a later type that is on sale is named, and bought', async () => {
    set('lists_sold_out_types', lists);
    set('sold_out_types', 'ecs.g7.xlarge');
    expect(await ask(SMALL, { task: 1 })).toEqual([
      { path: expect.anything(), message: expect.stringContaining('would be ecs.g6.xlarge') },
    ]);
    expect(cloud.stored(await cloud.build(SMALL)).groups[0].nodes[0].InstanceType).toBe('ecs.g6.xlarge');
  });
});

test('a group with a private pool is not sold out with the public stock', async () => {
  set('short_of', 'stock');
  const spec = edited(SMALL, { [`${TASK}.private_pool_options`]: { match_criteria: 'Open' } });
  expect(await ask(spec, { task: 1 })).toEqual([
    { path: expect.anything(), message: expect.stringContaining('private pool') },
  ]);
});

test('a spot group that goes by cost may take pay-as-you-go nodes', async () => {
  set('short_of', 'stock');
  const requests = recordRequests(cloud);
  await ask(edited(SPOT, { [`${TASK}.node_resize_strategy`]: 'COST_OPTIMIZED' }), { task: 1 });
  expect(requests.slice(0, 2).map(({ SpotStrategy }) => SpotStrategy)).toEqual(['SpotAsPriceGo', undefined]);
});

test('stock can go between the question and the purchase', async () => {
  set('sold_out_types', 'ecs.g7.xlarge,ecs.g6.xlarge');
  set('stock_looks_available', true);
  expect(await ask(SMALL)).toEqual([]);
  await expect(cloud.build(SMALL)).rejects.toThrow('ResourceNotEnough');
});

describe.each([false, true])('with 20 of 28 vCPUs in use (the quota names its zone: %s)', (zonal) => {
  async function running() {
    set('quota_names_zone', zonal);
    set('vcpu_quota', 28);
    return Cluster.create(cloud, SMALL);
  }

  test('two more nodes fit, and three do not', async () => {
    const cluster = await running();
    expect(await ask(SMALL, { task: 2 })).toEqual([]);
    expect(await ask(SMALL, { task: 3 })).toEqual([
      { path: [], message: expect.stringContaining("need 12 pay-as-you-go vCPUs, and 8 of the account's 28") },
    ]);
    await expect(cluster.apply({ [`${TASK}.node_count`]: 5 })).rejects.toThrow('QuotaExceeded');
  });

  test('spot nodes have a quota of their own', async () => {
    await running();
    expect(await ask(SPOT, { task: 7 })).toEqual([]);
    expect(said(await ask(SPOT, { task: 8 }))).toEqual([expect.stringContaining('32 spot vCPUs')]);
  });

  test('a second cluster fits only in place of the first', async () => {
    const old = await (await running()).observe('delete');
    const larger = edited(SMALL, { [`${TASK}.instance_types`]: ['ecs.g7.4xlarge'] });
    expect(await ask(SMALL)).toHaveLength(1);
    expect(await ask(SMALL, undefined, old)).toEqual([]);
    expect(said(await ask(larger, undefined, old))).toEqual([expect.stringMatching(/need 44 .* 28 .* is gone/)]);
  });

  test('a quota that is spent shows in spite of what a delete frees', async () => {
    const old = await (await running()).observe('delete');
    set('short_of', 'quota');
    expect(said(await ask(SMALL, undefined, old))).toEqual([expect.stringContaining('vCPUs')]);
  });
});

describe('a denied read', () => {
  test.each([...READS, READS.join()])('of %s is named once, in a plan and for doctor', async (denied) => {
    set('denied_actions', denied);
    const permissions = denied.split(',').map((action) => expect.stringContaining(`ecs:${action}:`));
    const found = await ask(SMALL);
    expect(said(found).sort()).toEqual(permissions);
    expect(found.filter(({ soldOut }) => soldOut)).toEqual([]);
    expect(await kind.missingPermissions(cloud.client)).toEqual(permissions);
  });

  test.each([
    ['DescribeAccountAttributes', 'stock', 'is on sale'],
    ['DescribeAvailableResource', 'quota', 'vCPUs'],
  ])('of %s hides no want of %s', async (denied, what, words) => {
    set('denied_actions', denied);
    set('short_of', what);
    expect(said(await ask(SMALL, { task: 1 }))).toContainEqual(expect.stringContaining(words));
  });
});
