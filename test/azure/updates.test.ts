import { describe, expect, test } from 'vitest';
import { AUTOSCALE, failedWith, refusedWith, running, succeeded, WORKERS } from './scenes.ts';

describe('resizing', () => {
  test('a new count is a resize, never a PUT, and 2,000 workers are as easy as 5', async () => {
    const { bed, put, inCloud } = await running('spark');
    expect(await put({ [WORKERS]: 2000 })).toMatchObject(succeeded);
    expect(inCloud().nodes.worker_node).toBe(2000);
    expect(bed.writes).toEqual(['Clusters_Resize']);
  });

  test('it is not done while a running cluster already shows the new count', async () => {
    const { put, stored } = await running('spark', { switches: { 'azure.during_operation': 'count' } });
    await put({ [WORKERS]: 5 });
    expect(stored().running).toBeUndefined();
  });

  test.each([
    ['ignored', 'did not last'],
    ['fail', 'InternalServerError'],
  ])('a resize that Azure accepts and that is then %s is a failure', async (outcome, message) => {
    const { put } = await running('spark', { switches: { 'azure.updates': outcome } });
    expect(await put({ [WORKERS]: 5 })).toMatchObject(failedWith(message));
  });

  test('an operation that Azure will not show is followed by reading the cluster', async () => {
    const { bed, put } = await running('spark');
    bed.simulation.faults.push({ action: 'GetAzureAsyncOperationStatus', fault: 'reject', times: 1000, seconds: 0 });
    expect(await put({ [WORKERS]: 5 })).toMatchObject(succeeded);
    expect(bed.writes).toEqual(['Clusters_Resize']);
  });

  test('Kafka cannot shrink, by an edit or to mend drift', async () => {
    const { bed, put, meddle, status } = await running('kafka');
    await expect(put({ [WORKERS]: 3 })).rejects.toMatchObject(refusedWith('cannot remove Kafka brokers'));
    meddle({ nodes: { worker_node: 6 } });
    await bed.sweep();
    expect(await status()).toMatchObject({ phase: 'drifted', drift: [{ path: WORKERS }] });
    expect(bed.writes).toEqual([]);
  });
});

describe('autoscale', () => {
  test("the autoscaler's count is no drift, and an edit to the count sends nothing", async () => {
    const { bed, put, meddle, status } = await running('hadoop');
    meddle({ nodes: { worker_node: 9 } });
    await bed.sweep();
    await put({ [WORKERS]: 5 });
    expect(await status()).toMatchObject({ phase: 'ready', drift: [] });
    expect(bed.writes).toEqual([]);
  });

  test('switching it off comes before the resize to the declared count, which is marked destructive', async () => {
    const { put, plan, meddle, inCloud } = await running('hadoop');
    meddle({ nodes: { worker_node: 9 } });
    expect((await plan({ [AUTOSCALE]: null })).steps).toMatchObject([
      { action: 'Clusters_UpdateAutoScaleConfiguration', destructive: false },
      { action: 'Clusters_Resize', destructive: true },
    ]);
    await put({ [AUTOSCALE]: null });
    expect(inCloud().nodes.worker_node).toBe(3);
  });

  test('it can be switched on, and a ceiling below the present count is destructive', async () => {
    const { put, plan, inCloud } = await running('spark', { edits: { [WORKERS]: 6 } });
    const edits = { [WORKERS]: 3, [AUTOSCALE]: { capacity: { min_instance_count: 3, max_instance_count: 4 } } };
    expect((await plan(edits)).steps).toMatchObject([
      { action: 'Clusters_UpdateAutoScaleConfiguration', destructive: true },
    ]);
    await put(edits);
    expect(inCloud().nodes.worker_node).toBe(4);
  });

  test('one that someone switched on in the portal is not fought', async () => {
    const { bed, put, meddle, status, stored } = await running('spark', { edits: { [WORKERS]: 6 } });
    stored().body.properties.computeProfile.roles[1].autoscale = {
      capacity: { minInstanceCount: 3, maxInstanceCount: 9 },
    };
    meddle({ nodes: { worker_node: 3 } });
    await bed.sweep();
    expect(JSON.stringify(await status())).toContain('Autoscale is on in Azure');
    await expect(put({ [WORKERS]: 8 })).rejects.toMatchObject(refusedWith('declare autoscale here'));
    expect(bed.writes).toEqual([]);
  });
});

describe('secrets', () => {
  test('a new version of the gateway password is rolled out by the next apply', async () => {
    const { bed, put, stored } = await running('spark');
    await bed.api.putSecret('hdinsight-gateway-password', 'Canary-Rotated-2');
    await put();
    expect(stored().body.properties.clusterDefinition.configurations.gateway['restAuthCredential.password']).toBe(
      'Canary-Rotated-2',
    );
    expect(bed.writes).toEqual(['Clusters_UpdateGatewaySettings']);
  });

  test('a rotation whose request is lost is sent again, though no read can show it', async () => {
    const { bed, put } = await running('spark');
    await bed.api.putSecret('hdinsight-gateway-password', 'Canary-Rotated-2');
    bed.simulation.faults.push({
      action: 'Clusters_UpdateGatewaySettings',
      fault: 'lose-request',
      times: 1,
      seconds: 0,
    });
    expect(await put()).toMatchObject(succeeded);
    expect(bed.writes).toEqual(['Clusters_UpdateGatewaySettings']);
  });

  test('a new version of the workspace key alone is sent', async () => {
    const { bed, put, stored } = await running('hbase');
    await bed.api.putSecret('log-analytics-key', 'Canary-Rotated-2');
    await put();
    expect(stored().extensions.clustermonitoring.primaryKey).toBe('Canary-Rotated-2');
  });

  test('a new version of a node password or storage key is a warning and no replacement', async () => {
    const { bed, plan } = await running('kafka');
    for (const secret of ['hdinsight-ssh-password', 'hdinsight-storage-key'])
      await bed.api.putSecret(secret, 'Canary-Rotated-2');
    const { action, warnings } = await plan();
    expect(action).toBe('none');
    expect(warnings.join()).toContain('only used at create');
  });
});

describe('tags', () => {
  test("a change keeps other people's tags and the mark of ownership", async () => {
    const { put, meddle, inCloud } = await running('spark');
    meddle({ tags: { billing: 'données', 'hidden-link:/x': 'Resource' } });
    const { team, ...others } = inCloud().tags;
    await put({ tags: { Team: team, empty: '' } });
    expect(inCloud().tags).toEqual({ ...others, Team: team, empty: '' });
    expect(Object.keys(others)).toHaveLength(3);
  });

  test('a removal that Azure does not make is a failure', async () => {
    const { put } = await running('spark', { switches: { 'azure.tags_patch': 'merges' } });
    expect(await put({ tags: null })).toMatchObject(failedWith('did not last'));
  });
});

describe('edge nodes', () => {
  const script = (file) => [{ name: 'tools', uri: `https://example.com/${file}` }];
  const edge = (file) => ({ vm_size: 'Standard_E4_V3', target_instance_count: 2, install_script_action: script(file) });

  test('adding them waits for the nodes, not for the operation that says Succeeded at once', async () => {
    const { bed, put, stored } = await running('hadoop', { edits: { 'roles.edge_node': null } });
    await put({ 'roles.edge_node': edge('good.sh') });
    expect(stored().applications).toMatchObject([{ state: 'Succeeded' }]);
    expect(bed.writes).toEqual(['Applications_Create']);
  });

  test('ones that failed are reported, and the next apply builds them again', async () => {
    const { bed, put, stored } = await running('hadoop', { edits: { 'roles.edge_node': null } });
    expect(await put({ 'roles.edge_node': edge('fail.sh') })).toMatchObject(failedWith('CustomizationFailedErrorCode'));
    expect(await put({ 'roles.edge_node': edge('good.sh') })).toMatchObject(succeeded);
    expect(stored().applications).toMatchObject([{ state: 'Succeeded' }]);
    expect(bed.writes).toEqual(['Applications_Create', 'Applications_Delete', 'Applications_Create']);
  });

  test('ones that failed are removed when the manifest drops them', async () => {
    const { put, inCloud } = await running('hadoop', { edits: { 'roles.edge_node': null } });
    await put({ 'roles.edge_node': edge('fail.sh') });
    expect(await put()).toMatchObject(succeeded);
    expect(inCloud().nodes.edge_node).toBeUndefined();
  });
});
