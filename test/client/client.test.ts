import { createHash, createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { resolve } from 'node:path';
import pMap from 'p-map';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { connect } from '../../client/connect.ts';
import { ApiError, ConnectionError, DroverClient, RequestError } from '../../client/index.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import { bundle } from '../../scripts/build/bundle.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';

const ENDPOINT = 'http://127.0.0.1:7400';
const json =
  (body, status = 200, headers = {}) =>
  () =>
    Response.json(body, { status, headers });
const problem = (status, code, more = {}) =>
  json({ type: 'x', title: 'x', status, code, detail: 'Why.', ...more }, status);
const hangUp = () => {
  throw new TypeError('fetch failed', { cause: new Error('socket hang up') });
};

/** Gives each answer in turn, and the last one from then on. */
function scripted(...answers) {
  const requests = [];
  const pauses = [];
  const fetch = async (url, request) => answers[Math.min(requests.push({ url, ...request }), answers.length) - 1]();
  const client = new DroverClient({ endpoint: `${ENDPOINT}/`, fetch, wait: async (time) => void pauses.push(time) });
  return { client, fetch, requests, pauses };
}

describe('requests', () => {
  it.each(Object.entries(ROUTES))('reaches the route %s by the method of that name', async (name, { method, path }) => {
    const { client, requests } = scripted(json({}));
    await client[name](...(name === 'planMany' ? [[]] : (path.match(/\{/g) ?? []).map(() => 'x')));
    expect(requests).toMatchObject([{ method, url: ENDPOINT + path.replace(/\{\w+\}/g, 'x') }]);
  });

  it('ties a PUT to its plan', async () => {
    const { client, requests } = scripted(json({}));
    await client.putResource('a', { kind: 'k' }, { etag: '"7"', approve: ['x', 'y'], replace: true });
    await client.putResource('a', {}, { etag: null, approve: [], replace: false });
    expect(requests).toMatchObject([
      {
        url: `${ENDPOINT}/v1/resources/a?replace=true&approve=x%2Cy`,
        headers: { 'if-match': '"7"' },
        body: '{"kind":"k"}',
      },
      { url: `${ENDPOINT}/v1/resources/a?approve=none`, headers: { 'if-none-match': '*' } },
    ]);
  });

  it('keeps a name from becoming another path or a query', async () => {
    const { client, requests } = scripted(json({}));
    await client.deleteResource('a/b?keep=true');
    await expect(client.releaseResource('..')).rejects.toThrow(RequestError);
    await expect(client.releaseResource('')).rejects.toThrow(RequestError);
    expect(requests.map(({ url }) => url)).toEqual([`${ENDPOINT}/v1/resources/a%2Fb%3Fkeep%3Dtrue`]);
  });

  it('pages on past an empty page', async () => {
    const pages = [json({ items: [1], next: 'a' }), json({ items: [], next: 'b' }), json({ items: [2], next: null })];
    const { client, requests } = scripted(...pages);
    const items = [];
    for await (const item of client.resources({ phase: 'ready' })) items.push(item);
    expect(items).toEqual([1, 2]);
    expect(requests.map(({ url }) => new URL(url).search)).toEqual(
      ['', '&next=a', '&next=b'].map((next) => `?phase=ready${next}`),
    );
  });
});

describe('errors', () => {
  it('carries a problem document with its fields', async () => {
    const errors = [{ path: 'a', pointer: '/spec/a', message: 'is wrong' }];
    const error = await scripted(problem(422, 'invalid', { errors }))
      .client.plan('a', {})
      .catch((thrown) => thrown);
    expect(error).toBeInstanceOf(ApiError);
    expect(error).toMatchObject({ status: 422, code: 'invalid', message: 'Why.', errors });
  });

  it.each([
    [json({ Message: 'User is not authorized' }, 403), 'The endpoint answered 403: User is not authorized'],
    [() => new Response('<html>'), "The endpoint answered 200, but not as Drover's API does."],
    [hangUp, `No answer from ${ENDPOINT}/ (socket hang up).`],
  ])('explains an answer that is not from Drover (%#)', async (answer, message) => {
    await expect(scripted(answer).client.health()).rejects.toThrow(message);
  });
});

describe('retries', () => {
  it('repeats any throttled call, no sooner than it was told', async () => {
    const { client, pauses } = scripted(
      json({ message: 'Too Many Requests' }, 429, { 'retry-after': '3' }),
      json({ ok: 1 }),
    );
    expect(await client.deleteResource('a')).toEqual({ ok: 1 });
    expect(pauses).toEqual([3000]);
  });

  it('repeats a read with growing pauses, then gives up', async () => {
    const { client, requests, pauses } = scripted(json({}, 504), problem(503, 'unavailable'), hangUp);
    await expect(client.plan('a', {})).rejects.toThrow(ConnectionError);
    expect(requests).toHaveLength(4);
    expect(pauses[2]).toBeGreaterThan(pauses[0]);
  });

  it.each([
    ['a conditional PUT', hangUp, (client) => client.putResource('a', {}, { etag: null })],
    ['a delete', json({}, 500), (client) => client.deleteResource('a')],
    ['a wake', json({}, 504), (client) => client.wake('a')],
  ])('repeats %s under one key, and gives the next call another', async (_, answer, call) => {
    const { client, requests } = scripted(answer, json({}));
    await call(client);
    await call(client);
    const [first, repeat, next] = requests.map(({ headers }) => headers['idempotency-key']);
    expect([repeat, next]).toEqual([first, expect.not.stringContaining(first)]);
  });

  it('waits out a throttle for minutes, but not for ever', async () => {
    const { client, requests, pauses } = scripted(json({ message: 'Internal server error' }, 500));
    await expect(client.health()).rejects.toThrow('answered 500');
    expect(requests).toHaveLength(30);
    expect(pauses.reduce((sum, each) => sum + each)).toBeGreaterThan(90_000);
  });

  it('sends fewer at once while it is throttled, and more again afterwards', async () => {
    let [limit, running, throttled, peak] = [2, 0, 0, 0];
    const fetch = async () => {
      const isOver = running >= limit;
      throttled += Number(isOver);
      running += Number(!isOver);
      peak = Math.max(peak, running);
      await new Promise(setImmediate);
      running -= Number(!isOver);
      return Response.json({}, { status: isOver ? 500 : 200 });
    };
    const client = new DroverClient({ endpoint: ENDPOINT, fetch, wait: async () => {} });
    const hundredCalls = () => pMap(Array(100).fill(0), () => client.health(), { concurrency: 10 });
    await hundredCalls();
    // Ten at a time would have four throttled for each that is answered.
    expect(throttled).toBeLessThan(60);
    limit = Infinity;
    await hundredCalls();
    expect(peak).toBe(10);
  });

  it.each([
    ['a release', json({}, 500), (client) => client.releaseAll()],
    ['the delete of a secret', hangUp, (client) => client.deleteSecret('a')],
    ["an apply that Drover's own error ended", problem(500, 'internal'), (client) => client.putResource('a', {})],
    ["a plan that the cloud's error ended", problem(502, 'cloud-error'), (client) => client.plan('a', {})],
  ])('does not repeat %s', async (_, answer, call) => {
    const { client, requests } = scripted(answer);
    await expect(call(client)).rejects.toThrow();
    expect(requests).toHaveLength(1);
  });
});

describe('signing', () => {
  const HOST = 'abc123.execute-api.eu-west-1.amazonaws.com';
  const credentials = async () => ({ accessKeyId: 'AKIDEXAMPLE', secretAccessKey: 'dummy', sessionToken: 'token' });
  afterEach(() => vi.unstubAllEnvs());

  it('signs as the SigV4 specification says', async () => {
    const { fetch, requests } = scripted(json({}));
    const client = await connect({ endpoint: `https://${HOST}/prod`, fetch, credentials });
    await client.putResource('a', { tag: '数据' }, { replace: true, approve: ['x', 'y'] });

    const [{ headers, body }] = requests;
    const hash = (text) => createHash('sha256').update(text).digest('hex');
    const mac = (key, text) => createHmac('sha256', key).update(text).digest();
    const names = [
      'content-type',
      'host',
      'idempotency-key',
      'x-amz-content-sha256',
      'x-amz-date',
      'x-amz-security-token',
    ];
    const lines = names.map((name) => `${name}:${headers[name]}\n`).join('');
    const canonical = ['PUT', '/prod/v1/resources/a', 'approve=x%2Cy&replace=true', lines, names.join(';'), hash(body)];
    const scope = [headers['x-amz-date'].slice(0, 8), 'eu-west-1', 'execute-api', 'aws4_request'];
    const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope.join('/'), hash(canonical.join('\n'))].join('\n');
    const signature = mac(scope.reduce(mac, 'AWS4dummy'), toSign).toString('hex');
    expect(headers.authorization).toBe(
      `AWS4-HMAC-SHA256 Credential=AKIDEXAMPLE/${scope.join('/')}, SignedHeaders=${names.join(';')}, Signature=${signature}`,
    );
  });

  it.each(['http://127.0.0.1:1', 'https://localhost', 'http://[::1]:1'])(
    'looks for no credentials for %s',
    async (endpoint) => {
      const { fetch, requests } = scripted(json({}));
      const spy = vi.fn(credentials);
      await (await connect({ endpoint, fetch, credentials: spy })).health();
      expect(spy).not.toHaveBeenCalled();
      expect(requests[0].headers).toEqual({});
    },
  );

  it('takes the region of a custom domain from the environment, or asks for it', async () => {
    const { fetch, requests } = scripted(json({}));
    const client = await connect({ endpoint: 'https://drover.example', fetch, credentials });
    vi.stubEnv('AWS_REGION', '').stubEnv('AWS_DEFAULT_REGION', '');
    await expect(client.health()).rejects.toThrow('set AWS_REGION');
    vi.stubEnv('AWS_REGION', 'ap-south-1');
    await client.health();
    expect(requests[0].headers.authorization).toContain('/ap-south-1/execute-api/');
  });

  it('says so when there are no credentials', async () => {
    const { fetch, requests } = scripted(json({}));
    const client = await connect({
      endpoint: `https://${HOST}`,
      fetch,
      credentials: () => Promise.reject(new Error('None.')),
    });
    await expect(client.health()).rejects.toThrow('needs AWS credentials');
    expect(requests).toEqual([]);
  });

  it.each([
    ['http://drover.example', 'use https'],
    ['http://127.0.0.1.example', 'use https'],
    ['localhost:7400', 'must be a plain URL'],
    ['https://user:word@drover.example', 'must be a plain URL'],
  ])('refuses the endpoint %s', async (endpoint, message) => {
    await expect(connect({ endpoint, fetch: scripted(json({})).fetch, credentials })).rejects.toThrow(message);
  });
});

describe('over a socket', () => {
  async function serving(listener) {
    const server = createServer(listener);
    const endpoint = `http://127.0.0.1:${await listenOnLoopback(server, 0)}`;
    onTestFinished(() => closeServer(server));
    return connect({ endpoint, attempts: 1 });
  }

  it('carries text of any script both ways', async () => {
    const client = await serving((request, response) => request.pipe(response));
    const reason = '数据 café '.repeat(20_000);
    expect(await client.holdAll(reason)).toEqual({ reason });
  });

  it('follows no redirect', async () => {
    const client = await serving(({ url }, response) =>
      response.writeHead(url === '/moved' ? 200 : 307, { location: '/moved' }).end('{}'),
    );
    await expect(client.putSecret('a', 'b')).rejects.toMatchObject({ status: 307 });
  });

  it('takes a reply that breaks off for no answer', async () => {
    const client = await serving((_, response) => response.write('{"items":', () => response.destroy()));
    await expect(client.listHolds()).rejects.toThrow(ConnectionError);
  });
});

it('bundles for a browser from its own folder alone', async () => {
  const { modules } = await bundle('unwritten', { input: 'client/index.ts', write: false });
  const imported = [...modules.values()].flatMap((each) => [...each.importedIds, ...each.dynamicallyImportedIds]);
  expect(imported).toContain(resolve('client/transport.ts'));
  expect(imported.filter((id) => !id.startsWith(resolve('client')))).toEqual([]);
});
