import { describe, expect, test } from 'vitest';
import { SWITCHES } from '../../simulators/azure/switches.ts';
import { NETWORK } from './bases.ts';
import { EXAMPLES } from './rig.ts';
import { failedWith, refusedWith, running, staged, succeeded, WORKERS } from './scenes.ts';

const BIGGER = { 'roles.worker_node.vm_size': 'Standard_E16_V3' };

test.each(EXAMPLES)('the %s example is built as declared, and applying it again does nothing', async (example) => {
  const { bed, put, plan, status, inCloud } = await running(example);
  expect(await plan()).toMatchObject({ action: 'none', changes: [] });
  expect(await put()).toBeUndefined();
  expect(inCloud().nodes).toEqual((await status()).nodes.desired);
  expect(bed.writes).toEqual([]);
});

describe('creating', () => {
  test('a create that fails late keeps its id and shows why', async () => {
    const { put, status, inCloud } = await staged('spark', { switches: { 'azure.fail_create': true } });
    expect(await put()).toMatchObject(failedWith('FailedToConnectWithClusterErrorCode'));
    expect(await status()).toMatchObject({ phase: 'failed', external_id: inCloud().id });
  });

  test('the failed cluster can be deleted', async () => {
    const { bed, name, put } = await staged('hadoop', { switches: { 'azure.fail_create': true } });
    await put();
    expect(await bed.finished(bed.api.deleteResource(name))).toMatchObject(succeeded);
    expect(bed.simulation.inventory()).toEqual([]);
  });

  test('the failed cluster is replaced only with consent', async () => {
    const { bed, put } = await staged('spark', { switches: { 'azure.fail_create': true } });
    await put();
    bed.simulation.switches.clear();
    await expect(put()).rejects.toMatchObject({ code: 'needs-replace' });
    expect(await put({}, { replace: true })).toMatchObject(succeeded);
    expect(bed.writes).toEqual(['Clusters_Create', 'Clusters_Delete', 'Clusters_Create']);
  });

  test.each(['lose-response', 'lose-request', 'late'])('a create that meets %s leaves one cluster', async (fault) => {
    const { bed, put } = await staged('spark');
    bed.simulation.faults.push({ action: 'Clusters_Create', fault, times: 1, seconds: 90 });
    expect(await put()).toMatchObject(succeeded);
    expect(bed.writes).toEqual(['Clusters_Create']);
  });

  test('a delete during the build waits for it', async () => {
    const { bed, name, manifest } = await staged('spark');
    await bed.api.putResource(name, manifest);
    await bed.advance(120);
    expect(await bed.finished(bed.api.deleteResource(name))).toMatchObject(succeeded);
    expect(bed.simulation.inventory()).toEqual([]);
  });
});

describe('a name that is not ours', () => {
  test("another customer's is refused", async () => {
    const { bed, put } = await staged('spark', { edits: { name: 'taken-already' } });
    await expect(put()).rejects.toMatchObject(refusedWith('names are unique across Azure'));
    expect(bed.writes).toEqual([]);
  });

  test('a cluster of that name in the same group is neither adopted nor touched', async () => {
    const { bed, name, put } = await running('spark');
    await bed.finished(bed.api.deleteResource(name, { keep: true }));
    await expect(put()).rejects.toMatchObject(refusedWith('import that cluster'));
    expect(bed.writes).toEqual([]);
  });

  test.each(['ignored', 'conflict'])(
    'one that appears just before the PUT, which is %s, is left alone',
    async (answer) => {
      const theirs = structuredClone((await running('spark')).stored());
      theirs.body.tags = { owner: 'someone else' };
      const { bed, name, put, stored } = await staged('spark', { switches: { 'azure.put_on_existing': answer } });
      bed.mishap = ({ label }) => {
        if (label !== 'Clusters_Create') return;
        bed.simulation.snapshot.clouds.azure.clusters[`${theirs.name}.azurehdinsight.net`] = structuredClone(theirs);
      };
      expect(await put()).toMatchObject(failedWith('names are unique across Azure'));
      expect(await bed.finished(bed.api.deleteResource(name))).toMatchObject(succeeded);
      expect(stored()).toEqual(theirs);
    },
  );

  test('a cluster rebuilt under our name by someone else survives our delete', async () => {
    const { bed, name, stored } = await running('spark');
    stored().clusterId = 'f'.repeat(32);
    expect(await bed.finished(bed.api.deleteResource(name))).toMatchObject(succeeded);
    expect(bed.writes).toEqual([]);
  });
});

describe('replacing', () => {
  test.each([
    ['a VM size that is not on offer', { 'roles.worker_node.vm_size': 'Standard_A7' }, 'InvalidDocumentErrorCode'],
    ['a resource group that does not exist', { resource_group_name: 'missing-group' }, 'create it first'],
    ['a region that does not exist', { location: 'Atlantis' }, 'LocationNotAvailable'],
    ['a name that is taken', { name: 'taken-already' }, 'unique across Azure'],
  ])('nothing is deleted for %s', async (_title, edits, message) => {
    const { bed, put } = await running('spark');
    await expect(put(edits, { replace: true })).rejects.toMatchObject(refusedWith(message));
    expect(bed.writes).toEqual([]);
  });

  test.each([
    ['gateway.password', 'Canary-1a', '10 characters'],
    ['gateway.password', 'Canary-1 "quoted"', 'cannot hold a quote'],
    ['roles.head_node.password', 'Canary-no-digit', 'with a digit'],
    ['roles.worker_node.password', 'Canary1NoSymbol', 'a symbol'],
    ['roles.zookeeper_node.password', 'CANARY-1-UPPER', 'both cases'],
  ])('nothing is deleted when %s is %s', async (path, value, message) => {
    const { bed, put } = await running('spark');
    await bed.api.putSecret('weak', value);
    const refusal = await put({ ...BIGGER, [path]: { secret: 'weak' } }, { replace: true }).catch((error) => error);
    expect(refusal).toMatchObject({ status: 422, errors: [{ path, message: expect.stringContaining(message) }] });
    expect(refusal.message).not.toContain(value);
    expect(bed.writes).toEqual([]);
  });

  test("the old cluster's cores count towards the quota for the new one", async () => {
    const { put } = await running('spark', { switches: { 'azure.core_quota': 62 } });
    await expect(put({ ...BIGGER, [WORKERS]: 4 }, { replace: true })).rejects.toMatchObject(refusedWith('cores left'));
    expect(await put(BIGGER, { replace: true })).toMatchObject(succeeded);
  });

  test('the create follows the 404 of the old cluster', async () => {
    const { bed, put } = await running('spark');
    await put(BIGGER, { replace: true });
    const calls = bed.simulation.calls.map(({ action, status }) => `${action} ${status}`);
    const between = calls.slice(calls.indexOf('Clusters_Delete 202'), calls.indexOf('Clusters_Create 200'));
    expect(between).toContain('Clusters_Get 404');
    expect(bed.writes).toEqual(['Clusters_Delete', 'Clusters_Create']);
  });

  test('validation is sent no secret and is no write', async () => {
    const { bed, plan } = await staged('interactive-query');
    const bodies = [];
    bed.simulation.intercept = (_call, { body }) => void bodies.push(body);
    expect(await plan()).toMatchObject({ action: 'create' });
    expect(bodies.join()).toContain('restAuthCredential.password');
    expect(bodies.join()).not.toContain('Canary');
    expect(bed.writes).toEqual([]);
  });

  test('a changed script is neither ignored nor a rebuild without consent', async () => {
    const scripts = (file) => ({
      'roles.worker_node.script_actions': [{ name: 'setup', uri: `https://example.com/${file}` }],
    });
    const { bed, put } = await running('spark', { edits: scripts('one.sh') });
    await expect(put(scripts('two.sh'))).rejects.toMatchObject({
      code: 'needs-replace',
      message: expect.stringContaining('script_actions'),
    });
    expect(bed.writes).toEqual([]);
  });
});

test('the plan of a delete says what is lost, and does not promise a free subnet', async () => {
  const inNetwork = ['head_node', 'worker_node', 'zookeeper_node', 'kafka_management_node'].flatMap((role) => [
    [`roles.${role}.virtual_network_id`, NETWORK],
    [`roles.${role}.subnet_id`, `${NETWORK}/subnets/nodes`],
  ]);
  const { bed, name } = await running('kafka', { edits: Object.fromEntries(inNetwork) });
  expect((await bed.api.planDelete(name)).warnings).toEqual([
    expect.stringContaining("topic's data"),
    expect.stringContaining('hold its subnet'),
  ]);
});

const UNCONFIRMED = Object.entries(SWITCHES).flatMap(([name, { unconfirmed = [] }]) =>
  unconfirmed.map((value) => [name, value]),
);

test.each(UNCONFIRMED)(
  'a whole life succeeds with %s set to %s, though each kind of write loses a reply',
  async (setting, value) => {
    const { bed, name, put, plan, inCloud } = await staged('hadoop', { switches: { [setting]: value } });
    for (const action of [
      'Clusters_Create',
      'Clusters_Resize',
      'Applications_Create',
      'Applications_Delete',
      'Clusters_Delete',
    ]) {
      bed.simulation.faults.push({ action, fault: 'lose-response', times: 1, seconds: 0 });
    }
    const edits = { 'roles.worker_node.autoscale': null, [WORKERS]: 7, 'roles.edge_node.target_instance_count': 2 };
    expect(await put()).toMatchObject(succeeded);
    expect(await put(edits)).toMatchObject(succeeded);
    expect(inCloud().nodes).toMatchObject({ worker_node: 7, edge_node: 2 });
    expect(await plan(edits)).toMatchObject({ action: 'none' });
    expect(await bed.finished(bed.api.deleteResource(name))).toMatchObject(succeeded);
    expect({ left: bed.simulation.inventory(), unused: bed.simulation.faults }).toEqual({ left: [], unused: [] });
  },
);
