import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { Bed } from '../bed/bed.ts';
import { needFiles } from '../prerequisites.ts';
import { PASSWORD } from './rig.ts';
import { AUTOSCALE, refusedWith, running, staged, WORKERS } from './scenes.ts';

async function planOfCase(context, name) {
  const file = `../shared/cases/${name}.yaml`;
  needFiles(context, file);
  const manifest = parse(readFileSync(file, 'utf8'));
  const bed = await Bed.open({ sweepSeconds: 0 });
  for (const secret of ['demo-password', 'demo-key']) await bed.api.putSecret(secret, PASSWORD);
  return () => bed.api.plan(manifest.name, manifest);
}

test('the case of an older VM size is planned as a create', async (context) => {
  const plan = await planOfCase(context, 'older-vm-size');
  expect(await plan()).toMatchObject({ action: 'create', warnings: [] });
});

test('the case of a privatelink host is refused', async (context) => {
  const plan = await planOfCase(context, 'privatelink-storage-host');
  await expect(plan()).rejects.toMatchObject(refusedWith('refuses a privatelink host'));
});

test.each([
  ['a new version of its secret', 'hdinsight-gateway-password'],
  ['another secret', 'other'],
])('a weak gateway password in %s is refused, and the cluster stays ready', async (_title, secret) => {
  const { bed, plan, put, status } = await running('spark');
  await bed.api.putSecret(secret, 'Canary');
  const edits = { 'gateway.password': { secret } };
  await expect(plan(edits)).rejects.toMatchObject(refusedWith('10 characters'));
  await expect(put(edits)).rejects.toMatchObject(refusedWith('10 characters'));
  expect([bed.writes, (await status()).phase]).toEqual([[], 'ready']);
});

test('an edge node size that Azure does not offer is refused before the cluster is built', async () => {
  const { bed, plan, put } = await staged('hadoop', { edits: { 'roles.edge_node.vm_size': 'Standard_E5_V3' } });
  await expect(plan()).rejects.toMatchObject(refusedWith('does not offer Standard_E5_V3'));
  await expect(put()).rejects.toMatchObject(refusedWith('does not offer Standard_E5_V3'));
  expect(bed.writes).toEqual([]);
});

describe('destroys', () => {
  const ceiling = { [WORKERS]: 3, [AUTOSCALE]: { capacity: { min_instance_count: 3, max_instance_count: 4 } } };
  const shrink = (text) => ({ cause: 'shrink', at: null, summary: expect.stringContaining(text) });

  test.each([
    ['fewer workers', { [WORKERS]: 4 }, [shrink('removes 2')]],
    ['an autoscale ceiling below the present count', ceiling, [shrink('removes 2')]],
    ['no edge nodes', { 'roles.edge_node': null }, [shrink('Remove 1 edge node')]],
    ['edge nodes of another size', { 'roles.edge_node.vm_size': 'Standard_E8_V3' }, [shrink('Remove 1 edge node')]],
    ['more workers', { [WORKERS]: 8 }, []],
  ])('of an edit to %s', async (_title, edits, destroys) => {
    const { plan } = await running('hadoop', { edits: { [AUTOSCALE]: null, [WORKERS]: 6 } });
    expect((await plan(edits)).destroys).toEqual(destroys);
  });

  test.each([
    [`${AUTOSCALE}.capacity.max_instance_count`, 10, 4, ['20:00']],
    ['roles.edge_node.vm_size', 'Standard_E4_V3', 'Standard_E8_V3', ['20:00', '08:00']],
  ])('names the rules that remove nodes through %s', async (path, morning, evening, times) => {
    const { bed, name, manifest } = await running('hadoop');
    const rules = [
      { at: '0 8 * * *', set: { [path]: morning } },
      { at: '0 20 * * *', set: { [path]: evening } },
    ];
    const { destroys } = await bed.api.plan(name, { ...manifest, schedule: { rules } });
    expect(destroys.flatMap(({ at }) => at?.slice(11, 16) ?? [])).toEqual(times);
  });

  test("gives the time of a schedule's shrink", async () => {
    const { bed, name, manifest } = await running('spark');
    const rules = [
      { at: '0 8 * * *', set: { [WORKERS]: 6 } },
      { at: '0 20 * * *', set: { [WORKERS]: 3 } },
    ];
    const { destroys } = await bed.api.plan(name, { ...manifest, schedule: { timezone: 'UTC', rules } });
    expect(destroys).toEqual([
      { ...shrink('from 6 to 3'), new: true, at: expect.stringContaining('2027-01-04T20:00:00') },
    ]);
  });
});
