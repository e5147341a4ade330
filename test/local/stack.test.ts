import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { type LocalStack, startLocalStack } from '../../local/stack.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { startSimulators } from '../../simulators/server.ts';

const scratch = mkdtempSync(join(tmpdir(), 'drover-local-'));
afterAll(() => rmSync(scratch, { recursive: true }));

function file(name, content) {
  writeFileSync(join(scratch, name), JSON.stringify(content));
  return join(scratch, name);
}

const account = { name: 'prod', cloud: 'alicloud', credential_secret: 'keys/prod', endpoint: 'http://127.0.0.1:1' };
const real = {
  config: file('config.json', { accounts: [account] }),
  credentials: file('credentials.json', { 'keys/prod': { access_key_id: 'a', access_key_secret: 'b' } }),
  data: join(scratch, 'real'),
};

async function cloudsOf(options) {
  const stack = await startLocalStack({ port: 0, ...options });
  onTestFinished(stack.close);
  const { items } = await (await fetch(`${stack.url}/v1/accounts`)).json();
  return items.map(({ cloud, name }) => `${cloud}/${name}`).sort();
}

describe('rules', () => {
  const locked = file('locked.json', { admins: ['arn:aws:iam::111122223333:role/platform'] });
  const config = file('ruled.json', { accounts: [account], rules: 'locked.json' });

  test.each([
    ["the config's are in force", undefined, 403],
    ['--rules takes their place', file('open.json', { guardrails: [] }), 200],
  ])('%s', async (_, rules, status) => {
    const stack = await startLocalStack({ ...real, port: 0, config, rules });
    onTestFinished(stack.close);
    expect([stack.rulesFile, (await fetch(`${stack.url}/v1/accounts`)).status]).toEqual([rules ?? locked, status]);
  });

  test('a bad file stops the start', async () => {
    const rules = file('bad.json', { admin: [] });
    await expect(startLocalStack({ port: 0, rules })).rejects.toThrow(`${rules}:1: admin: unknown field`);
  });
});

test('--prices puts a price file in force', async () => {
  const prices = file('prices.json', { currency: 'EUR', rates: { CNY: 0.125 } });
  const stack = await startLocalStack({ port: 0, prices });
  onTestFinished(stack.close);
  const body = readFileSync('examples/tencent/on-demand.yaml');
  const reply = await fetch(`${stack.url}/v1/resources/tke-on-demand/plan`, {
    method: 'POST',
    headers: { 'content-type': 'application/yaml' },
    body,
  });
  expect((await reply.json()).cost).toMatchObject({ currency: 'EUR', unpriced: [] });
});

describe('a running stack', () => {
  const data = join(scratch, 'running');
  let stack: LocalStack;
  beforeAll(async () => {
    stack = await startLocalStack({ port: 0, data });
    return stack.close;
  });

  const statusOf = (headers) =>
    new Promise((resolve) =>
      request(`${stack.url}/v1/health`, { headers }, (response) => resolve(response.resume().statusCode)).end(),
    );

  test('refuses a foreign Host or Origin', async () => {
    expect(await statusOf({ origin: stack.url })).toBe(200);
    expect(await statusOf({ host: 'example.com' })).toBe(403);
    expect(await statusOf({ origin: 'https://example.com' })).toBe(403);
  });

  test('takes the caller from X-Drover-Caller, with no rules too', async () => {
    const hold = async (headers) =>
      (await fetch(`${stack.url}/v1/holds/all`, { method: 'PUT', headers, body: '{"reason": "x"}' })).json();
    const ann = 'arn:aws:sts::111122223333:assumed-role/sre/ann@example.com';
    expect((await hold({ 'X-Drover-Caller': ann })).held_by).toBe(ann);
    expect((await hold({})).held_by).toContain(':user/local');
    for (const value of ['ann', '', `${ann}, ${ann}`]) {
      const refusal = { status: 400, detail: expect.stringContaining("X-Drover-Caller must be a caller's ARN") };
      expect(await hold({ 'X-Drover-Caller': value })).toMatchObject(refusal);
    }
  });

  test('answers a route that the template lacks with a problem document', async () => {
    const response = await fetch(`${stack.url}/v1/resources/a`, { method: 'PATCH' });
    expect(await response.json()).toMatchObject({ status: 404, detail: 'There is no route PATCH /v1/resources/a.' });
  });

  test('refuses a body that Lambda would not take', async () => {
    const response = await fetch(`${stack.url}/v1/resources/a`, { method: 'PUT', body: 'x'.repeat(7_000_000) });
    expect(await response.json()).toMatchObject({ status: 413, code: 'too-large' });
  });

  test('keeps a second stack out of its folder', async () => {
    await expect(startLocalStack({ port: 0, data })).rejects.toThrow(`Another local stack is using ${data}.`);
  });

  test('makes a second stack on its port say so, and leave its own folder free', async () => {
    const port = Number(new URL(stack.url).port);
    const second = join(scratch, 'second');
    await expect(startLocalStack({ port, data: second })).rejects.toThrow(`Port ${port} is in use`);
    expect(await cloudsOf({ data: second })).toEqual(['alicloud/default', 'azure/default', 'tencentcloud/default']);
  });
});

describe('--clouds', () => {
  test('finds all three accounts at drover sim', async () => {
    const simulators = await startSimulators();
    onTestFinished(simulators.close);
    expect(await cloudsOf({ clouds: `${simulators.url}/` })).toHaveLength(3);
  });

  test('leaves Azure out where the server advertises nothing', async () => {
    const server = createServer((_, response) => response.writeHead(404).end());
    const clouds = `http://127.0.0.1:${await listenOnLoopback(server, 0)}`;
    expect(await cloudsOf({ clouds })).toEqual(['alicloud/default', 'tencentcloud/default']);
    await closeServer(server);
    await expect(startLocalStack({ port: 0, clouds })).rejects.toThrow(`Nothing answers at ${clouds}.`);
  });
});

test('a folder of real resources is never opened against simulators', async () => {
  await (await startLocalStack({ port: 0, ...real })).close();
  await expect(startLocalStack({ port: 0, data: real.data })).rejects.toThrow('holds real resources, not simulated');
  expect(await cloudsOf(real)).toEqual(['alicloud/prod']);
});

test.each([
  ['a speed with real accounts', { ...real, speed: 60 }, '--speed cannot go with --config'],
  ['simulators with real accounts', { ...real, clouds: 'http://127.0.0.1:1' }, '--clouds cannot go with --config'],
  ['real accounts with no folder', { ...real, data: undefined }, '--config needs --data'],
  ['real accounts with no credentials', { ...real, credentials: undefined }, '--config needs --credentials'],
  [
    'a credential that is missing',
    { ...real, credentials: file('few.json', { other: {} }) },
    'add a block under "keys/prod"',
  ],
  ['credentials alone', { credentials: real.credentials }, '--credentials goes with --config'],
  ['a speed of zero', { speed: 0 }, '--speed takes a number from 1'],
  ['an address with no scheme', { clouds: '127.0.0.1:1' }, '--clouds takes the URL'],
  ['a file for a folder', { data: real.config }, 'cannot be the data folder'],
])('refuses %s', async (_, options, message) => {
  await expect(startLocalStack({ port: 0, ...options })).rejects.toThrow(message);
});
