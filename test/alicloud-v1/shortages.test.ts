import { expect, test } from 'vitest';
import { EMR_V1_CLUSTER as kind } from '../../clouds/alicloud/emr-v1/cluster.ts';
import { said } from '../alicloud/cases.ts';
import { useCloud } from '../alicloud/cloud.ts';
import { PREPAID, SMALL } from './specs.ts';

const cloud = useCloud();

const set = (name, value) => cloud.simulation.switches.set(`alicloud.${name}`, value);
const ask = (spec, nodes, frees = undefined) => kind.shortages(cloud.client, { spec, nodes, isNew: true, frees });

async function build(desired) {
  const target = { externalId: '' };
  const context = { client: cloud.client, desired, target, owner: 'owner', token: desired.name, reveal: String };
  const [{ step, input }] = kind.planCreate(desired).steps;
  const { externalId } = await kind.steps[step].send(context, input);
  cloud.wait(10);
  return kind.observe(cloud.client, { externalId }, [desired], 'delete');
}

test.each([
  ['short_of', 'stock'],
  ['v1_stock', 0],
  ['sold_out_types', SMALL.host_group[1].instance_type],
])('%s at %s is sold out, for the groups that buy', async (name, value) => {
  expect(await ask(SMALL, { core: 1 })).toEqual([]);
  set(name, value);
  expect(await ask(SMALL, { core: 1 })).toEqual([
    { path: ['host_group', 'core', 'instance_type'], message: expect.stringContaining(SMALL.zone_id), soldOut: true },
  ]);
});

test('a cluster that fills the quota can be built again only in its own place', async () => {
  const nodes = kind.declaredNodes(SMALL);
  set('vcpu_quota', 1);
  const [{ message }] = await ask(SMALL, nodes);
  set('vcpu_quota', Number(message.match(/need (\d+)/)[1]));
  const old = await build(SMALL);

  expect(said(await ask(SMALL, nodes))).toEqual([expect.stringContaining('and 0 of')]);
  expect(await ask(SMALL, nodes, old)).toEqual([]);
  expect(await ask(PREPAID, { master: 1, core: 2 })).toEqual([]);
  await expect(build({ ...SMALL, name: 'second' })).rejects.toThrow('QuotaExceeded');
});

test('a denied read is a warning, and doctor names it', async () => {
  set('denied_actions', 'DescribeAvailableResource');
  const named = expect.stringContaining('ecs:DescribeAvailableResource');
  expect(await ask(SMALL, kind.declaredNodes(SMALL))).toEqual([{ path: [], message: named }]);
  expect(await kind.missingPermissions(cloud.client)).toEqual([named]);
});
