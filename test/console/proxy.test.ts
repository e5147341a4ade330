// The whole `drover console` command, for a deployed endpoint whose requests go to a mock on loopback.
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { LIMITS } from '../../model/contract/limits.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { launchConsole, ORIGIN } from './launch.ts';
import { rawRequest } from './raw-request.ts';
import { REGION, signatureOf } from './sigv4-gateway.ts';

const credentials = vi.hoisted(() => vi.fn());
vi.mock('@aws-sdk/credential-provider-node', () => ({ defaultProvider: () => credentials }));

beforeEach(() => {
  vi.stubEnv('AWS_REGION', REGION);
  credentials.mockResolvedValue({ accessKeyId: 'AKIDEXAMPLE', secretAccessKey: 'dummy', sessionToken: 'session' });
});

async function launch() {
  const received = [];
  const api = createServer(async (request, response) => {
    const { method, url, headers } = request;
    received.push({ method, url, headers, body: await text(request) });
    if (url.endsWith('/dropped')) response.destroy();
    else response.writeHead(method === 'PUT' ? 202 : 200, { etag: '"2"', 'set-cookie': 'a=b' }).end('{}');
  });
  const mock = `http://127.0.0.1:${await listenOnLoopback(api, 0)}`;
  onTestFinished(() => closeServer(api));
  const { origin, hash } = new URL(await launchConsole(mock));
  received.length = 0;
  const token = hash.replace('#token=', '');
  const ask = (path, { headers = {}, ...request } = {}) =>
    rawRequest(origin, path, { ...request, headers: { 'x-drover-token': token, ...headers } });
  return { origin, token, received, ask };
}

test("a request is signed, and carries on its condition but none of the browser's own headers", async () => {
  const { origin, token, received, ask } = await launch();
  const body = '{"tag":"数据"}';
  const headers = { origin, 'if-match': '"1"', cookie: 'a=b', authorization: 'Basic eA==' };
  const reply = await ask('/v1/resources/a?replace=true&approve=x%2Cy', { method: 'PUT', headers, body });
  expect(reply).toMatchObject({ status: 202, body: '{}', headers: { etag: '"2"' } });
  expect(reply.headers).not.toHaveProperty('set-cookie');

  const [request] = received;
  expect(request).toMatchObject({
    url: '/prod/v1/resources/a?replace=true&approve=x%2Cy',
    headers: { host: 'drover.invalid', 'if-match': '"1"', 'x-amz-security-token': 'session' },
    body,
  });
  expect(request.headers.authorization).toMatch(
    new RegExp(`=AKIDEXAMPLE/.*, Signature=${signatureOf(request, 'dummy')}$`),
  );
  expect(JSON.stringify(request.headers)).not.toMatch(new RegExp(`cookie|origin|${token}`));
});

test('only the token of this launch opens the API, and the page itself gives nothing away', async () => {
  const [{ origin, token, received, ask }, other] = [await launch(), await launch()];
  for (const path of ['/v1/resources', '/hosting.json']) {
    expect((await rawRequest(origin, `${path}?token=${token}`)).status).toBe(401);
    for (const wrong of ['', other.token, token.slice(1), `${token}x`]) {
      expect((await ask(path, { headers: { 'x-drover-token': wrong } })).status).toBe(401);
    }
  }
  expect(received).toEqual([]);
  const page = await rawRequest(origin, '/');
  expect(page.status).toBe(200);
  expect(JSON.stringify(page)).not.toContain(token);
  expect(JSON.parse((await ask('/hosting.json')).body)).toEqual({ deployed: `${ORIGIN}/prod` });
});

test.each([
  { host: 'other.invalid' },
  { host: '127.0.0.1.other.invalid' },
  { origin: 'https://other.invalid' },
  { origin: 'http://127.0.0.1:1' },
  { origin: 'null' },
])('%o is refused, even with the token', async (headers) => {
  const { received, ask } = await launch();
  for (const path of ['/', '/v1/resources']) expect((await ask(path, { headers })).status).toBe(403);
  expect(received).toEqual([]);
});

test("nothing is signed but Drover's routes, with bodies of a manifest's size", async () => {
  const { received, ask } = await launch();
  for (const path of ['/v1/nothing', '/v1/resources/../../../other', '/v1/resources/%2e%2e', '//a.invalid/v1/health']) {
    expect((await ask(path)).status, path).toBe(404);
  }
  expect((await ask('/v1/resources/a', { method: 'PATCH' })).status).toBe(404);
  for (const headers of [{ 'content-length': LIMITS.manifestBytes + 1 }, { 'transfer-encoding': 'chunked' }]) {
    expect((await ask('/v1/resources/a', { method: 'PUT', headers })).status).toBe(413);
  }
  expect(received).toEqual([]);
});

test('a lost reply and expired credentials are explained, and the proxy goes on serving', async () => {
  const { ask } = await launch();
  const lost = await ask('/v1/resources/dropped', { method: 'DELETE' });
  expect(lost).toMatchObject({ status: 503, body: expect.stringContaining('may have arrived all the same') });
  credentials.mockRejectedValueOnce(new Error('The session has expired'));
  expect(await ask('/v1/holds')).toMatchObject({ status: 401, body: expect.stringContaining('session has expired') });
  expect((await ask('/v1/holds')).status).toBe(200);
});
