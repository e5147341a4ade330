import { describe, expect, test } from 'vitest';
import { vmSizeOf } from '../../clouds/azure/hdinsight/vm-sizes.ts';
import { familyOf, SIZES } from '../../simulators/azure/catalogue.ts';
import { declared, EXAMPLES, useAzure } from './rig.ts';

const azure = useAzure();

const set = (name, value) => azure.simulation.switches.set(`azure.${name}`, value);

async function ask({ kind, spec }, nodes = kind.declaredNodes(spec), frees = undefined) {
  const found = await kind.shortages(await azure.connect({ writable: false }), { spec, nodes, isNew: true, frees });
  expect(found.filter(({ soldOut }) => soldOut)).toEqual([]);
  return found.map(({ message }) => message);
}

// The families are those of a reply that the tests of Azure's CLI recorded.
test.each([
  ['Standard_E8_V3', 8, 'standardEv3Family'],
  ['Standard_E16s_v3', 16, 'StandardEsV3Family'],
  ['Standard_E64is_v3', 64, 'standardEISv3Family'],
  ['Standard_E4ads_v5', 4, 'StandardEadsV5Family'],
  ['Standard_D4a_v4', 4, 'StandardDaV4Family'],
  ['Standard_D12_v2', 4, 'StandardDV2Family'],
  ['Standard_DS4_v2', 8, 'StandardDsV2Family'],
  ['Standard_D13', 8, 'StandardDFamily'],
  ['Standard_A2m_v2', 2, 'StandardAV2Family'],
  ['Large', 4, 'StandardAV2Family'],
  ['A6', 4, 'standardA0_A7Family'],
  ['Standard_F4', 4, 'standardFFamily'],
])('%s has %i cores of %s', (size, cores, family) => {
  expect(vmSizeOf(size)).toEqual({ cores, family: family.toLowerCase() });
});

test("every size of the simulator's catalogue is read alike from its name", () => {
  expect(SIZES.map(([name]) => [name, vmSizeOf(name)])).toEqual(
    SIZES.map(([name, cores]) => [name, { cores, family: familyOf(name).toLowerCase() }]),
  );
});

test.each(EXAMPLES)('%s costs one read', async (name) => {
  expect(await ask(await declared(name))).toEqual([]);
  expect(azure.actions()).toEqual(['Locations_ListUsages']);
});

test('a size that is not known is not counted', async () => {
  const cluster = await declared('spark', ({ roles }) => Object.assign(roles.worker_node, { vm_size: 'Medium' }));
  set('core_quota', 1);
  expect(await ask(cluster, { worker_node: 3 })).toEqual([]);
});

describe.each([
  ['core_quota', 46, 'cores, and 8 of the 46'],
  ['family_quota', 40, 'cores of standardEv3Family, and 8 of the 40'],
])('where %s leaves room for one worker', (name, limit, words) => {
  test('two are too many', async () => {
    set(name, limit);
    const cluster = await azure.build('spark');
    expect(await ask(cluster, { worker_node: 1 })).toEqual([]);
    expect(await ask(cluster, { worker_node: 2 })).toEqual([expect.stringContaining(`need 16 ${words}`)]);
    await expect(azure.send(cluster, 'resize', { workers: 5 })).rejects.toThrow('does not have cores left');
  });

  test('a second cluster fits only in place of one in the same region', async () => {
    set(name, limit);
    const cluster = await azure.build('spark');
    const old = await azure.observe(cluster);
    expect(await ask(cluster)).toHaveLength(1);
    expect(await ask(cluster, undefined, old)).toEqual([]);
    expect(await ask(cluster, undefined, { ...old, spec: { ...old.spec, location: 'eastus' } })).toHaveLength(1);
  });
});

test('a denied read is a warning, and doctor names it', async () => {
  set('denied_action', 'Locations_ListUsages');
  const cluster = await declared('spark');
  const named = [expect.stringContaining('Microsoft.HDInsight/locations/usages/read')];
  expect(await ask(cluster)).toEqual(named);
  expect(await cluster.kind.missingPermissions(await azure.connect())).toEqual(named);
});
