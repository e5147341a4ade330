import { expect, test } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { parsed, SMALL, small } from './specs.ts';
import { failureOf, useWire } from './wire.ts';

const wire = useWire();

const SPOT = { 'launch.instance_charge_type': 'SPOTPAID', 'launch.spot_max_price': '0.50' };
const PREPAID = { 'launch.instance_charge_type': 'PREPAID', 'launch.instance_charge_type_prepaid_period': 1 };
const BACKUP = { 'launch.backup_instance_types': ['SA2.LARGE8'] };
/** The small pool's own subnet is in zone 3. */
const IN_ZONE_4 = 'subnet-6qqolfi7';
const READS = [
  'vpc:DescribeSubnets',
  'cvm:DescribeZoneInstanceConfigInfos',
  'cvm:DescribeAccountQuota',
  'as:DescribeAccountLimits',
];

const ask = (edits = {}, rest = {}) =>
  NODE_POOL.shortages(wire.client, { spec: parsed(small(edits)), nodes: { nodes: 2 }, isNew: true, ...rest });
const freeing = (edits, nodes) => ({ frees: { spec: small(edits), nodes: { nodes } } });
const saying = (text) => ({ path: [], message: expect.stringContaining(text) });

test('nothing is short by default, and nothing is written', async () => {
  expect([await ask(), await ask(SPOT), await ask(PREPAID)]).toEqual([[], [], []]);
  expect(wire.writes()).toEqual([]);
});

test('a pool is sold out only when every one of its types is', async () => {
  wire.set('sold_out', 'S5.LARGE8');
  expect(await ask()).toEqual([
    {
      path: ['auto_scaling_config', 'instance_type'],
      message: expect.stringContaining('S5.LARGE8 is sold out or not offered as POSTPAID_BY_HOUR in ap-guangzhou-3;'),
      soldOut: true,
    },
  ]);
  expect(await ask(BACKUP)).toEqual([]);
  expect(await ask({}, freeing({ 'launch.instance_type': 'S6.LARGE8' }, 2))).toMatchObject([{ soldOut: true }]);
});

test('and in every one of its zones', async () => {
  wire.simulation.intercept = (call) => {
    const { run } = call;
    call.run = () => {
      const reply = run();
      for (const offer of reply.body.Response.InstanceTypeQuotaSet ?? []) {
        if (offer.Zone === 'ap-guangzhou-3') offer.Status = 'SOLD_OUT';
      }
      return reply;
    };
  };
  expect(await ask()).toMatchObject([{ soldOut: true }]);
  expect(await ask({ subnet_ids: [...SMALL.subnet_ids, IN_ZONE_4] })).toEqual([]);
});

test('stock is no matter for a pool without nodes, or in a dedicated cluster', async () => {
  wire.set('sold_out', '*');
  expect(await ask({}, { nodes: { nodes: 0 } })).toEqual([]);
  expect(await ask({ 'launch.cdc_id': 'cluster-a1b2c3d4' })).toEqual([]);
});

test('stock can go between the read and the purchase', async () => {
  wire.set('sold_out', '*');
  wire.set('stale_stock', true);
  expect(await ask()).toEqual([]);
  expect((await NODE_POOL.observe(wire.client, await wire.create(SMALL), [])).nodes).toEqual({ nodes: 0 });
});

test.each([
  ['machines', {}, {}, '2 pay-as-you-go machines, and the quota in ap-guangzhou-3 has room for 0'],
  ['vCPUs for spot', SPOT, {}, '8 spot vCPUs'],
  ['a pool that goes first', {}, freeing({}, 2), undefined],
  ['only as much as that pool has', {}, freeing({}, 1), 'room for 1'],
  ["that pool's own vCPUs", SPOT, freeing({ ...SPOT, 'launch.instance_type': 'S5.2XLARGE16' }, 1), undefined],
  ['no pool of another charge type', {}, freeing(SPOT, 2), 'room for 0'],
  ['no pool in another zone', {}, freeing({ subnet_ids: [IN_ZONE_4] }, 2), 'room for 0'],
  ['no prepaid pool', PREPAID, freeing(PREPAID, 2), 'room for 0'],
])('the quota counts %s', async (_, edits, rest, text) => {
  wire.set('short_of', 'quota');
  expect(await ask(edits, rest)).toEqual(text ? [saying(text)] : []);
});

test('only a new pool that frees no other needs room for a scaling group', async () => {
  await wire.create(SMALL);
  wire.set('short_of', 'groups');
  expect(await ask()).toEqual([saying('needs a scaling group, and the account has 1 of the 1')]);
  expect([await ask({}, { isNew: false }), await ask({}, freeing({}, 2))]).toEqual([[], []]);
});

test.each(READS)('a denied %s is named, by a plan and by doctor', async (permission) => {
  wire.set('denied', permission.split(':')[1]);
  expect(await ask()).toEqual([saying(`allow ${permission}`)]);
  expect(await NODE_POOL.missingPermissions(wire.client)).toEqual([expect.stringContaining(`${permission}: `)]);
});

test('a denied read hides no other shortage', async () => {
  wire.set('sold_out', '*');
  wire.set('denied', 'DescribeSubnets');
  expect(await ask()).toMatchObject([{ soldOut: true }, saying('vpc:DescribeSubnets')]);
  wire.set('short_of', 'quota');
  wire.set('denied', 'DescribeZoneInstanceConfigInfos');
  expect(await ask()).toEqual([saying('room for 0'), saying('cvm:DescribeZoneInstanceConfigInfos')]);
});

test('a read that fails is an error, and never passes for stock', async () => {
  wire.simulation.faults.push({ action: 'DescribeZoneInstanceConfigInfos', fault: 'error', times: 1, seconds: 0 });
  expect(await failureOf(ask())).toMatchObject({ class: 'unknown' });
});
