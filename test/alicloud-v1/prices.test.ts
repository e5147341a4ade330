import { expect, test } from 'vitest';
import { EMR_V1_API } from '../../clouds/alicloud/client/endpoints.ts';
import { EMR_V1_CLUSTER as kind } from '../../clouds/alicloud/emr-v1/cluster.ts';
import { ALICLOUD } from '../../simulators/alicloud/index.ts';
import { byName, charged, estimate } from '../alicloud/bills.ts';
import { useCloud } from '../alicloud/cloud.ts';
import { group, MASTER, PREPAID, SMALL } from './specs.ts';

const cloud = useCloud(EMR_V1_API);
const { groupsOf } = kind.billing;

const bill = (now = cloud.now()) => charged(cloud.simulation, ALICLOUD[0], now).amount;

async function build(desired) {
  const target = { externalId: '' };
  const context = { client: cloud.client, desired, target, owner: 'owner', token: desired.name, reveal: String };
  const [{ step, input }] = kind.planCreate(desired).steps;
  const { externalId } = await kind.steps[step].send(context, input);
  cloud.wait(10);
  return externalId;
}

const ON_LOCAL_DISKS = {
  ...SMALL,
  host_group: [MASTER, group('core', 'CORE', 2, { instance_type: 'ecs.d2s.5xlarge', disk_type: 'local_disk' })],
};

test.each([
  ['pay-as-you-go', SMALL],
  ['prepaid', PREPAID],
  ['local-disk', ON_LOCAL_DISKS],
])('a %s cluster costs what the simulator charges, as declared and as observed', async (_, spec) => {
  const observed = await kind.observe(cloud.client, { externalId: await build(spec) }, [spec]);
  const groups = groupsOf(observed.spec);
  expect(byName(groups)).toEqual(byName(groupsOf(spec)));
  expect(Object.fromEntries(groups.map(({ name, nodes }) => [name, nodes]))).toEqual(observed.nodes);
  expect(bill()).toBeGreaterThan(0);
  for (const each of [spec, observed.spec]) expect(await estimate(kind, cloud.client, each)).toBeCloseTo(bill(), 5);
});

test('the case of a type makes no other article', () => {
  const shouted = { ...MASTER, instance_type: 'ECS.G6.XLARGE', disk_type: 'CLOUD_ESSD', sys_disk_type: 'CLOUD_ESSD' };
  expect(groupsOf({ host_group: [shouted] })).toEqual(groupsOf({ host_group: [MASTER] }));
});

test('the bill stops at the end of a release, and changes no state', async () => {
  await cloud.call('ReleaseCluster', { Id: await build(SMALL) });
  const before = structuredClone(cloud.simulation.snapshot);
  expect([bill(cloud.now() + 600_000), bill() > 0]).toEqual([0, true]);
  expect(cloud.simulation.snapshot).toEqual(before);
});
