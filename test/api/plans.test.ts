import { expect, test, vi } from 'vitest';
import { planInBatches } from '../../cli/plans/batches.ts';
import { DroverClient } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { TASK_NODES } from '../bed/examples.ts';
import { company, lakeCalled } from '../rules/company.ts';

const wanted = (manifest, options = {}) => ({ name: manifest.name, manifest, ...options });
const toPlan = (document, after = []) => ({ name: document.name, document, after, revive: false });

test('each of many manifests gets the plan or the problem that its own request would', async () => {
  const { bed, risk } = await company();
  for (const name of ['risk-same', 'risk-edited', 'ads-lake'])
    await bed.apply(await lakeCalled(name), { workspace: 'risk' });
  const items = [
    wanted(await lakeCalled('risk-same')),
    wanted(await lakeCalled('risk-same'), { rebuild: true }),
    wanted(await lakeCalled('risk-same'), { workspace: 'risk', onlyChanged: true }),
    wanted(await lakeCalled('risk-edited', { [TASK_NODES]: 1 })),
    wanted(await lakeCalled('risk-edited'), { workspace: 'risk-other' }),
    wanted(await lakeCalled('risk-new')),
    wanted(await lakeCalled('risk-wrong', { [TASK_NODES]: 'many' })),
    wanted(await lakeCalled('ads-lake')),
  ];
  const singly = [];
  for (const { name, manifest, ...options } of items) {
    const outcome = await risk.plan(name, manifest, options).then(
      (plan) => ({ plan }),
      ({ problem }) => ({ problem }),
    );
    singly.push({ name, ...outcome });
  }
  expect((await risk.planMany(items)).items).toEqual(singly);
  expect(singly.map(({ plan, problem }) => plan?.action ?? problem.code)).toEqual([
    'none',
    'replace',
    'none',
    'update',
    'other-workspace',
    'create',
    'invalid',
    'forbidden',
  ]);
});

test('ten manifests read the table no more often than two', async () => {
  const { bed } = await company();
  const manifests = await Promise.all(Array.from({ length: 10 }, (_, index) => lakeCalled(`risk-${index}`)));
  for (const manifest of manifests) await bed.apply(manifest);
  await bed.api.plan(manifests[0].name, manifests[0]);
  const spies = ['get', 'getMany', 'query', 'queryFleet'].map((method) => vi.spyOn(bed.table, method));
  const readsFor = async (count: number) => {
    for (const spy of spies) spy.mockClear();
    await bed.api.planMany(manifests.slice(0, count).map((manifest) => wanted(manifest)));
    return spies.flatMap((spy) => spy.mock.calls).filter(([keys]) => keys.length !== 0).length;
  };
  expect(await readsFor(10)).toBe(await readsFor(2));
});

test('too many manifests, or a name that is none, are refused whole', async () => {
  const { bed } = await company();
  const manifest = await lakeCalled('risk-a');
  const many = bed.api.planMany(Array(LIMITS.batchPlans + 1).fill(wanted(manifest)));
  await expect(many).rejects.toMatchObject({ code: 'invalid', errors: [{ path: 'items' }] });
  const misnamed = bed.api.planMany([{ name: 'a#b', manifest }]);
  await expect(misnamed).rejects.toMatchObject({ errors: [{ pointer: '/items/0/name' }] });
  expect(bed.simulation.calls).toEqual([]);
});

test('the CLI leaves to requests of their own the dependants, what was throttled, and all on an older control plane', async () => {
  const { bed } = await company();
  const [parent, other, dependant] = await Promise.all(['risk-a', 'risk-b', 'risk-c'].map((name) => lakeCalled(name)));
  for (const manifest of [parent, other]) await bed.apply(manifest);
  const manifests = [toPlan(parent), toPlan(other), toPlan(dependant, [parent.name])];
  const planned = async (client) => {
    const outcomes = planInBatches(client, manifests, {});
    return (await Promise.all(manifests.map(({ name }) => outcomes.get(name)))).filter(Boolean).length;
  };
  expect(await planned(bed.api)).toBe(2);
  bed.simulation.faults.push({ action: 'GetCluster', fault: 'throttle', times: 1, seconds: 0 });
  expect(await planned(bed.api)).toBe(1);
  const fetch = async () => Response.json({ message: 'Missing Authentication Token' }, { status: 403 });
  expect(await planned(new DroverClient({ endpoint: '', fetch }))).toBe(0);
});

test('a manifest that is given as text is read as the body of its own request is', async () => {
  const { bed } = await company();
  const text = JSON.stringify(await lakeCalled('risk-a', { 'tags.version': 'N' })).replace('"N"', '5.10');
  const { items } = await bed.api.planMany([{ name: 'risk-a', manifest: text }]);
  expect(JSON.stringify(items[0].plan.changes)).toContain('"5.10"');
});

test('a manifest that is nested too deeply is refused by itself', async () => {
  const { bed } = await company();
  const good = wanted(await lakeCalled('risk-a'));
  const nested = `${'['.repeat(100_000)}${']'.repeat(100_000)}`;
  const body = JSON.stringify({ items: [good, { name: 'risk-b', manifest: { spec: 'N' } }] }).replace('"N"', nested);
  const reply = await bed.fetch('http://bed/v1/plans', { method: 'POST', headers: {}, body });
  expect(JSON.parse(await reply.text()).items).toMatchObject([
    { plan: { action: 'create' } },
    { problem: { code: 'bad-request' } },
  ]);
});

test('a plan that the end of the shared time cut short is to be asked for again', async () => {
  const { bed } = await company();
  const manifest = await lakeCalled('risk-a');
  await bed.apply(manifest);
  const codeOf = async () => (await bed.api.planMany([wanted(manifest)])).items[0].problem.code;
  bed.simulation.faults.push({ action: 'GetCluster', fault: 'lose-request', times: 100, seconds: 0 });
  bed.simulation.calls.length = 0;
  bed.services.timeLeft = () => (bed.simulation.calls.length > 0 ? 0 : 10_000);
  expect(await codeOf()).toBe('unavailable');
});
