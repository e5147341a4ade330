import { describe, expect, test } from 'vitest';
import { EMR_V2_CLUSTER as kind } from '../../clouds/alicloud/emr-v2/cluster.ts';
import { ALICLOUD } from '../../simulators/alicloud/index.ts';
import { byName, charged, estimate } from './bills.ts';
import { useCloud } from './cloud.ts';
import { group, ON_ACK, POLICY, PREPAID, SMALL } from './specs.ts';

const cloud = useCloud();
const { groupsOf, pricesOf } = kind.billing;

const set = (name, value) => cloud.simulation.switches.set(`alicloud.${name}`, value);
const bill = (now = cloud.now()) => charged(cloud.simulation, ALICLOUD[0], now);
const articlesOf = (spec) => groupsOf(spec)[0].perNode.map(({ article }) => article);
const ask = (spec) => pricesOf(cloud.client, articlesOf(spec));
const only = (more) => ({ ...SMALL, node_groups: [group('task', 'TASK', 2, more)] });

const PRICED = { currency: 'CNY', hourly: expect.any(Number) };
const FEE = { reason: expect.stringContaining('the price file can give it') };

const MIXED = {
  ...SMALL,
  node_groups: [
    group('master', 'MASTER', 1, {
      data_disks: [{ category: 'cloud_essd', size: 500, performance_level: 'PL2', count: 3 }],
    }),
    group('core', 'CORE', 2, {
      instance_types: ['ecs.d2s.5xlarge'],
      data_disks: [{ category: 'local_hdd_pro', size: 7300, count: 8 }],
    }),
    group('spot', 'TASK', 4, {
      spot_strategy: 'SpotAsPriceGo',
      system_disk: { category: 'cloud_efficiency', size: 60 },
    }),
    group('scaled', 'TASK', 2, { auto_scaling_policy: POLICY }),
  ],
};

test.each([
  ['pay-as-you-go', SMALL],
  ['prepaid', PREPAID],
  ['mixed', MIXED],
])('a %s cluster costs what the simulator charges, as declared and as observed', async (_, spec) => {
  const observed = await kind.observe(cloud.client, { externalId: await cloud.build(spec) }, [spec]);
  const groups = groupsOf(observed.spec);
  expect(byName(groups)).toEqual(byName(groupsOf(spec)));
  expect(Object.fromEntries(groups.map(({ name, nodes }) => [name, nodes]))).toEqual(observed.nodes);
  expect(bill().amount).toBeGreaterThan(0);
  for (const each of [spec, observed.spec])
    expect(await estimate(kind, cloud.client, each)).toBeCloseTo(bill().amount, 5);
});

test('only a group with a scaling policy has a range', () => {
  expect(groupsOf(MIXED).map(({ range }) => range)).toEqual([undefined, undefined, undefined, { least: 1, most: 20 }]);
});

test('a group without a type is listed, and is unpriced rather than free', async () => {
  const incomplete = { node_groups: [{ node_group_name: 'task' }] };
  for (const spec of [incomplete, { node_groups: ON_ACK.node_groups.slice(1) }]) {
    expect(await ask(spec)).toEqual([{ reason: expect.any(String) }]);
  }
  expect([groupsOf({}), cloud.simulation.calls]).toEqual([[], []]);
});

test('a machine costs its trade price without the system disk, and equal disks take one call', async () => {
  expect(await ask(SMALL)).toEqual([
    { currency: 'CNY', hourly: 0.9504 },
    { currency: 'CNY', hourly: 0.144 },
    { currency: 'CNY', hourly: 0.144 },
    FEE,
  ]);
  expect(cloud.simulation.calls.map(({ action }) => action)).toEqual(['DescribePrice', 'DescribePrice']);
});

test('a spot machine is priced in its zone, and its disks as pay-as-you-go', () => {
  const [machine, ...disks] = articlesOf(only({ spot_strategy: 'SpotWithPriceLimit' })).slice(0, 3);
  expect(machine).toMatchObject({ payment: 'spot', terms: { zone: 'cn-hangzhou-i' } });
  expect(disks).toEqual(articlesOf(SMALL).slice(1, 3));
});

test("the currency is the reply's", async () => {
  set('currency', 'USD');
  expect([(await ask(SMALL))[0].currency, bill().currency]).toEqual(['USD', 'USD']);
});

describe('what cannot be priced spoils nothing else', () => {
  test.each([
    ['unpriced_types', 'ecs.g7.xlarge', 'PriceNotFound'],
    ['itemises_prices', false, 'did not itemise'],
  ])('with %s at %s', async (name, value, words) => {
    set(name, value);
    expect(await ask(SMALL)).toEqual([{ reason: expect.stringContaining(words) }, PRICED, PRICED, FEE]);
  });

  test.each(['throttle', 'error', 'reject', 'lose-response'])('after the fault %s', async (fault) => {
    cloud.simulation.intercept = (_call, { body }) => (body.includes('InstanceType') ? { fault } : undefined);
    expect(await ask(SMALL)).toEqual([
      { reason: expect.stringContaining('DescribePrice failed') },
      PRICED,
      PRICED,
      FEE,
    ]);
  });
});

test('a denied call leaves all unpriced, and doctor names it', async () => {
  set('denied_actions', 'DescribePrice');
  const named = expect.stringContaining('ecs:DescribePrice');
  expect(await ask(SMALL)).toEqual([...Array(3).fill({ reason: named }), FEE]);
  expect(await kind.missingPermissions(cloud.client)).toEqual([named]);
});

test('the bill runs from a create to the end of the delete, and changes no state', async () => {
  const start = cloud.now();
  await cloud.call('DeleteCluster', { ClusterId: await cloud.build(SMALL) });
  const before = structuredClone(cloud.simulation.snapshot);
  const moments = [start - 1, cloud.now() + 600_000, cloud.now()];
  expect(moments.map((now) => bill(now).amount > 0)).toEqual([false, false, true]);
  expect(cloud.simulation.snapshot).toEqual(before);
});
