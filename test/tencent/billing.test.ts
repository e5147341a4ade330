import { describe, expect, test } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { TENCENTCLOUD } from '../../simulators/tencentcloud/index.ts';
import { parsed, SMALL, small } from './specs.ts';
import { useWire } from './wire.ts';

const wire = useWire();
const { groupsOf, pricesOf } = NODE_POOL.billing;

const HOUR = 3_600_000;
const SPOT = { 'launch.instance_charge_type': 'SPOTPAID', 'launch.spot_max_price': '0.50' };
const prepaidFor = (months) => ({
  'launch.instance_charge_type': 'PREPAID',
  'launch.instance_charge_type_prepaid_period': months,
});
const DISKS = {
  'launch.system_disk_type': 'CLOUD_SSD',
  'launch.data_disk': [
    { disk_size: 100 },
    { disk_size: 100 },
    { disk_size: 0 },
    { disk_type: 'CLOUD_HSSD', disk_size: 500, throughput_performance: 100 },
  ],
};

const machines = () => Object.values(wire.state().pools).flatMap((pool) => pool.machines);

/** The simulator's own figure, some hours after the clock of these tests starts. */
function billed(hours = 1) {
  const now = () => Date.parse('2026-03-01T00:00:00Z') + hours * HOUR;
  const { currency, amount } = TENCENTCLOUD[0].open(wire.state(), { now }).hourlyCost();
  expect(currency).toBe('CNY');
  return amount;
}

async function estimated(spec) {
  const [{ nodes, perNode }] = groupsOf(spec);
  const prices = await pricesOf(
    wire.client,
    perNode.map(({ article }) => article),
  );
  expect(prices).toEqual(perNode.map(() => ({ currency: 'CNY', hourly: expect.any(Number) })));
  return nodes * perNode.reduce((sum, { count }, index) => sum + count * prices[index].hourly, 0);
}

describe('what a pool is billed for', () => {
  test('is the primary type and each disk that is bought; those of a spot machine are paid by the hour', () => {
    const spec = parsed(small({ ...SPOT, ...DISKS, 'launch.backup_instance_types': ['SA2.LARGE8'] }));
    const disk = { type: 'disk', payment: 'hourly' };
    expect(groupsOf(spec)).toStrictEqual([
      {
        name: 'nodes',
        nodes: 2,
        perNode: [
          { article: { type: 'machine', name: 'S5.LARGE8', payment: 'spot' }, count: 1 },
          { article: { ...disk, name: 'CLOUD_SSD', gb: 50 }, count: 1 },
          { article: { ...disk, name: 'CLOUD_PREMIUM', gb: 100 }, count: 2 },
          { article: { ...disk, name: 'CLOUD_HSSD', gb: 500, terms: { throughput: 100 } }, count: 1 },
        ],
      },
    ]);
  });

  test('has a range while the autoscaler is on, as it is by default', () => {
    const spec = small({ enable_auto_scale: null, desired_capacity: null });
    expect(groupsOf(spec)).toMatchObject([{ nodes: 1, range: { least: 1, most: 6 } }]);
  });

  test('includes a machine whose type is not known, which is unpriced', async () => {
    const [{ perNode }] = groupsOf({ desired_capacity: 2 });
    expect(await pricesOf(wire.client, [perNode[0].article])).toEqual([{ reason: 'its instance type is not known' }]);
  });
});

test.each([
  ['the defaults', {}],
  ['data disks', DISKS],
  ['spot machines', { ...SPOT, ...DISKS }],
  ['a prepaid period that has no effect', { 'launch.instance_charge_type_prepaid_period': 12 }],
  ...[1, 6, 12, 24, 36].map((months) => [`a prepaid period of ${months}`, { ...prepaidFor(months), ...DISKS }]),
])("with %s, the declared and the observed spec both come to the simulator's bill", async (_, edits) => {
  const declared = parsed(small(edits));
  const { spec: observed } = await NODE_POOL.observe(wire.client, await wire.create(small(edits)), [declared]);

  expect(JSON.stringify(groupsOf(observed))).toBe(JSON.stringify(groupsOf(declared)));
  expect(await estimated(declared)).toBeCloseTo(billed(), 6);
  expect(await estimated(observed)).toBeCloseTo(billed(), 6);
});

describe("the simulator's bill", () => {
  test('starts when a machine is bought, and asking for it changes nothing', async () => {
    await wire.create(SMALL);
    const before = structuredClone(wire.state());
    expect([billed(0), billed(1) > 0, billed(-1)]).toEqual([0, true, 0]);
    expect(wire.state()).toEqual(before);
  });

  test('goes by what each machine was bought with', async () => {
    const { address } = await wire.create(SMALL);
    const [{ launchId }] = Object.values(wire.state().pools);
    const SystemDisk = { DiskSize: 200 };
    await wire.client.call('ModifyLaunchConfigurationAttributes', { LaunchConfigurationId: launchId, SystemDisk });
    await wire.client.call('ModifyNodePoolDesiredCapacityAboutAsg', { ...address, DesiredCapacity: 3 });

    const newer = small({ desired_capacity: 1, 'launch.system_disk_size': 200 });
    expect(billed()).toBeCloseTo((await estimated(SMALL)) + (await estimated(newer)), 6);
  });

  test.each([true, false])('goes on after a delete only if the machines are kept: %s', async (KeepInstance) => {
    const { ClusterId, NodePoolId } = (await wire.create(small(DISKS))).address;
    const before = billed();
    await wire.client.call('DeleteClusterNodePool', { ClusterId, NodePoolIds: [NodePoolId], KeepInstance });
    expect(billed()).toBe(KeepInstance ? before : 0);
  });

  test('falls below the estimate as a machine with tiered prices ages', async () => {
    const spec = small({ 'launch.instance_type': 'S2.LARGE8' });
    await wire.create(spec);
    expect(billed(95)).toBeCloseTo(await estimated(spec), 6);
    expect(billed(97)).toBeLessThan(billed(95));
    expect(billed(361)).toBeLessThan(billed(97));
  });

  test('covers machines that an earlier release saved', async () => {
    await wire.create(small(DISKS));
    const before = billed();
    for (const machine of machines()) {
      delete machine.order;
      delete machine.built;
    }
    expect(billed()).toBe(before);
  });
});
