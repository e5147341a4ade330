import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { startSimulators } from '../../simulators/server.ts';
import { PATIENT, SPEED, sandbox, startPlane, userOf } from './plane.ts';

const scratch = mkdtempSync(join(tmpdir(), 'drover e2e '));
afterAll(() => rmSync(scratch, { recursive: true }));

async function droverLocal(data) {
  const args = ['bin/drover.js', 'local', '--json', '--port', '0', '--speed', `${SPEED}`, '--data', data];
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(child, 'exit');
  const kill = () => {
    child.kill('SIGKILL');
    return exited;
  };
  onTestFinished(kill);
  for await (const line of createInterface({ input: child.stdout })) {
    const { url, clouds_url: cloudsUrl } = JSON.parse(line);
    return { ...userOf({ url, cloudsUrl }), kill };
  }
  throw new Error('drover local ended without serving.');
}

/** Kills the stack when the cloud has taken a write, and Drover has not yet heard so. */
async function killDuring(stack, action, request) {
  await stack.sim('faults', 'POST', { action, fault: 'delay', seconds: 3000 });
  const started = await request();
  await expect.poll(stack.writes, PATIENT).toContain(action);
  await stack.kill();
  return started;
}

test('after kill -9 in a create and again in a scale-out, a restart on the same data converges', async () => {
  const data = join(scratch, 'killed');
  const first = await droverLocal(data);
  await first.client.putSecret('kept', 'value');
  const creating = await killDuring(first, 'RunCluster', () => first.client.putResource('emr-sandbox', sandbox(2)));

  const second = await droverLocal(data);
  await second.succeeds(creating);
  const scaling = await killDuring(second, 'IncreaseNodes', () => second.client.putResource('emr-sandbox', sandbox(5)));

  const third = await startPlane({ data });
  onTestFinished(third.close);
  await third.succeeds(scaling);
  expect(await third.sim('inventory')).toMatchObject([{ name: 'emr-sandbox', nodes: { master: 1, core: 5 } }]);
  expect((await third.client.getResource('emr-sandbox')).status).toMatchObject({
    phase: 'ready',
    operation: null,
    holds: [],
  });
  expect((await third.client.putSecret('kept', 'value')).changed).toBe(false);
});

test('50 racing PUTs to one name make one cluster, as the last accepted one declares it', async () => {
  const plane = await startPlane();
  onTestFinished(plane.close);
  const { client, sim, writes } = plane;

  const manifests = Array.from({ length: 50 }, (_, index) => {
    const manifest = sandbox();
    const { spec } = manifest;
    spec.tags = { racer: `${index}` };
    spec.node_groups.push({
      ...spec.node_groups[1],
      node_group_name: 'task',
      node_group_type: 'TASK',
      node_count: 1 + (index % 7),
    });
    return manifest;
  });
  // On a slow machine some run out of time, and must then be told to try again and have stored nothing.
  const refused = (error) => void expect(error).toMatchObject({ status: 409, code: 'conflict' });
  const replies = await Promise.all(
    manifests.map((manifest) => client.putResource('emr-sandbox', manifest).catch(refused)),
  );

  const generations = replies.map((reply) => reply?.resource.generation);
  const accepted = generations.filter(Boolean).toSorted((a, b) => a - b);
  expect(accepted.length).toBeGreaterThan(1);
  expect(accepted).toEqual(accepted.map((_, index) => index + 1));
  await expect
    .poll(async () => (await client.getResource('emr-sandbox')).status, PATIENT)
    .toMatchObject({ phase: 'ready', observed_generation: accepted.length, operation: null });
  const { tags, node_groups } = manifests[generations.indexOf(accepted.length)].spec;
  expect(await sim('inventory')).toMatchObject([{ tags, nodes: { core: 2, task: node_groups[2].node_count } }]);
  expect((await writes()).filter((action) => action === 'RunCluster')).toHaveLength(1);
});

test('a rotated credential is picked up without a restart', async () => {
  const simulators = await startSimulators({ speed: 10_000 });
  onTestFinished(simulators.close);
  const { endpoint, credential } = simulators.accounts.find(({ cloud }) => cloud === 'alicloud');
  const secret = 'drover/credentials/alicloud';
  const [config, credentials] = ['config.json', 'credentials.json'].map((name) => join(scratch, name));
  const account = { name: 'default', cloud: 'alicloud', credential_secret: secret, endpoint, regions: ['cn-hangzhou'] };
  writeFileSync(config, JSON.stringify({ accounts: [account] }));
  writeFileSync(credentials, JSON.stringify({ [secret]: { ...credential, access_key_secret: 'revoked' } }));
  const plane = await startPlane({ speed: 1, config, credentials, data: join(scratch, 'rotated') });
  onTestFinished(plane.close);
  const { client, ended } = plane;

  expect(await client.diagnose('alicloud', 'default')).toMatchObject({ ok: false });
  expect(await ended(await client.putResource('emr-sandbox', sandbox()))).toMatchObject({ status: 'failed' });

  writeFileSync(credentials, JSON.stringify({ [secret]: credential }));
  expect(await client.diagnose('alicloud', 'default')).toMatchObject({ ok: true });
  await client.putResource('emr-sandbox', sandbox());
  await expect.poll(() => simulators.simulation.inventory(), PATIENT).toMatchObject([{ name: 'emr-sandbox' }]);
});
