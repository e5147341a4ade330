import { once } from 'node:events';
import { createServer } from 'node:https';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { AZURE } from '../../clouds/azure/client/cloud.ts';
import { issueCertificates } from '../../simulators/certificates.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { declared, PASSWORD, useAzure } from './rig.ts';

const azure = useAzure();
const failureOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error.failure,
  );
const inject = (action, fault) => azure.simulation.faults.push({ action, fault, times: 1, seconds: 0 });

/** Answers the matching requests in the simulator's place, and lists every path that is asked for. */
function answering(pattern, reply) {
  const { simulation } = azure;
  const answer = simulation.answer.bind(simulation);
  const paths = [];
  simulation.answer = (request) => {
    paths.push(request.url.pathname);
    return pattern?.test(request.url.pathname) ? { reply } : answer(request);
  };
  return paths;
}

afterEach(() => vi.unstubAllEnvs());

describe('signing in', () => {
  test('one token serves many connections', async () => {
    const paths = answering();
    for (let round = 0; round < 3; round++) await AZURE.probe(await azure.connect({ account: { name: 'reused' } }));
    expect(paths.filter((path) => path.endsWith('/token'))).toHaveLength(1);
    expect(azure.actions()).toHaveLength(3);
  });

  test('a changed secret is not served by the token of the old one', async () => {
    await AZURE.probe(await azure.connect());
    const failure = await failureOf(
      AZURE.probe(await azure.connect({ credential: { client_secret: 'Canary-wrong' } })),
    );
    expect(failure).toMatchObject({ class: 'auth', message: expect.stringContaining('AADSTS7000215') });
    expect(JSON.stringify(failure)).not.toContain('Canary');
  });

  test('a token that Azure turns away is replaced', async () => {
    await AZURE.probe(await azure.connect());
    const error = { code: 'ExpiredAuthenticationToken', message: 'expired' };
    const paths = answering(/clusters$/, { status: 401, body: { error } });
    expect(await failureOf(AZURE.probe(await azure.connect()))).toMatchObject({ class: 'auth', ...error });
    await failureOf(AZURE.probe(await azure.connect()));
    expect(paths.filter((path) => path.endsWith('/token'))).toHaveLength(1);
  });

  test('an outage of the token service is known to have sent nothing', async () => {
    answering(/token$/, { status: 503, body: { error: 'temporarily_unavailable' } });
    const failure = await failureOf(AZURE.probe(await azure.connect({ account: { name: 'outage' } })));
    expect(failure).toMatchObject({ class: 'busy', code: 'SignInUnavailable' });
    expect(azure.actions()).toEqual([]);
  });

  test('a certificate authority is trusted only by the account that names it', async () => {
    await AZURE.probe(await azure.connect());
    const paths = answering();
    const client = await azure.connect({ account: { name: 'other', ca_certificate: undefined } });
    expect((await failureOf(AZURE.probe(client))).message).toContain('ca_certificate');
    expect(paths).toEqual([]);
  });

  test('plain HTTP is refused with the setting to change', async () => {
    const client = await azure.connect({ account: { endpoint: azure.account.endpoint.replace('https', 'http') } });
    expect(await failureOf(AZURE.probe(client))).toMatchObject({ class: 'refused', code: 'InsecureEndpoint' });
  });
});

describe('credentials go only to the configured origins', () => {
  /** A second server that the account's certificates would trust, and which must hear nothing. */
  async function withBystander(check) {
    const { ca, cert, key } = await issueCertificates();
    const server = createServer({ cert, key }, (_request, response) => response.end('{}'));
    let connections = 0;
    server.on('connection', () => connections++);
    const origin = `https://127.0.0.1:${await listenOnLoopback(server, 0)}`;
    const account = { name: origin, ca_certificate: `${azure.account.ca_certificate}\n${ca}` };
    try {
      await check(origin, await azure.connect({ account }));
      expect(connections).toBe(0);
    } finally {
      await closeServer(server);
    }
  }

  test('an operation URL elsewhere is not followed', () =>
    withBystander(async (origin, client) => {
      expect(await failureOf(client.operation(`${origin}/operation`))).toMatchObject({ code: 'ForeignOrigin' });
    }));

  test('a next page elsewhere is not followed', () =>
    withBystander(async (origin, client) => {
      answering(/clusters$/, { status: 200, body: { value: [], nextLink: `${origin}/page` } });
      const { kind } = await declared('spark');
      expect(await failureOf(kind.list(client))).toMatchObject({ code: 'ForeignOrigin' });
    }));

  test('a redirect is not followed', () =>
    withBystander(async (origin, client) => {
      answering(/clusters$/, { status: 307, headers: { location: `${origin}/moved` } });
      expect(await failureOf(AZURE.probe(client))).toMatchObject({ code: 'Http307' });
    }));

  test('a token endpoint elsewhere does not get the secret', () =>
    withBystander(async (origin, client) => {
      const here = `${azure.account.endpoint}/${azure.account.credential.tenant_id}`;
      const body = {
        issuer: `${here}/v2.0`,
        authorization_endpoint: here,
        jwks_uri: here,
        token_endpoint: `${origin}/token`,
      };
      answering(/openid-configuration$/, { status: 200, body });
      expect(await failureOf(AZURE.probe(client))).toMatchObject({ code: 'SignInUnavailable' });
    }));

  test('a proxy variable is not obeyed', () =>
    withBystander(async (origin, client) => {
      for (const name of ['HTTPS_PROXY', 'https_proxy']) vi.stubEnv(name, origin);
      for (const name of ['NO_PROXY', 'no_proxy']) vi.stubEnv(name, '');
      await AZURE.probe(client);
    }));
});

describe('writes', () => {
  test('a long-running write is one request, and its whole signed URL can be polled later', async () => {
    const cluster = await azure.build('spark');
    azure.simulation.calls.length = 0;
    const { handle } = await azure.send(cluster, 'resize', { workers: 5 });
    const later = await azure.connect({ writable: false, account: { name: 'later' } });
    expect(await later.operation(handle)).toEqual({ status: 'InProgress' });
    azure.pass(600);
    expect(await later.operation(handle)).toEqual({ status: 'Succeeded' });
    expect(handle.length).toBeGreaterThan(3000);
    expect(azure.actions()).toEqual([
      'Clusters_Get',
      'Clusters_Resize',
      'GetAzureAsyncOperationStatus',
      'GetAzureAsyncOperationStatus',
    ]);
  });

  test("a delete's operation is found under the region's display name", async () => {
    const { handle } = await azure.send(await azure.build('spark'), 'delete');
    expect(handle).toContain('/locations/West Europe/');
    expect(await (await azure.connect()).operation(handle)).toEqual({ status: 'InProgress' });
  });

  test.each([
    ['throttle', { class: 'throttled', retryAfterSeconds: 10, code: 'SubscriptionRequestsThrottled' }],
    ['error', { class: 'unknown', code: 'InternalServerError', requestId: expect.any(String) }],
    ['reject', { class: 'refused', code: 'BadRequest' }],
    ['lose-response', { class: 'unknown', code: 'ECONNRESET' }],
  ])('a write that meets %s is classed and not sent again', async (fault, expected) => {
    const cluster = await azure.build('spark');
    inject('Clusters_Resize', fault);
    expect(await failureOf(azure.send(cluster, 'resize', { workers: 5 }))).toMatchObject(expected);
    expect(azure.actions().filter((action) => action === 'Clusters_Resize')).toHaveLength(1);
  });

  test.each([
    ['Conflict', 'busy'],
    ['ScopeLocked', 'refused'],
  ])('a 409 %s is %s', async (code, expected) => {
    const cluster = await azure.build('spark');
    answering(/resize$/, { status: 409, body: { error: { code, message: 'no' } } });
    expect(await failureOf(azure.send(cluster, 'resize', { workers: 5 }))).toMatchObject({ class: expected, code });
  });

  test('a client that is not writable sends no write', async () => {
    const client = await azure.connect({ writable: false });
    const write = client.write('Clusters_Delete', (sdk, options) => sdk.clusters.beginDelete('group', 'name', options));
    expect(await failureOf(write)).toMatchObject({ code: 'ReadOnlyClient' });
    expect(azure.actions()).toEqual([]);
  });

  test('a failed create does not carry its passwords in the error', async () => {
    inject('Clusters_Create', 'lose-response');
    const error = await azure.send(await declared('spark'), 'create').catch((caught) => caught);
    expect(error.failure.class).toBe('unknown');
    expect(JSON.stringify(error, Object.getOwnPropertyNames(error))).not.toContain(PASSWORD);
  });
});

describe('absence', () => {
  test.each(['wrapped', 'flat'])('a %s 404 confirms it', async (shape) => {
    const cluster = await azure.build('spark');
    azure.simulation.switches.set('azure.missing_cluster', shape);
    azure.simulation.holderOf(cluster.target.externalId).remove(cluster.target.externalId);
    expect(await azure.observe(cluster)).toBeUndefined();
  });

  test.each([
    ['a missing subscription', { status: 404, body: { error: { code: 'SubscriptionNotFound', message: 'no' } } }],
    ['a 404 that is not from Azure', { status: 404, body: 'Not Found' }],
    ['a 200 that holds no cluster', { status: 200, body: {} }],
    ['a 403', { status: 403, body: { error: { code: 'AuthorizationFailed', message: 'no' } } }],
  ])('%s does not', async (_title, reply) => {
    const cluster = await azure.build('spark');
    answering(/clusters\/[^/]+$/, reply);
    await expect(azure.observe(cluster)).rejects.toMatchObject({ name: 'CloudError' });
  });

  test("an id in another subscription never reaches this subscription's cluster of that name", async () => {
    const cluster = await azure.build('spark');
    const target = { externalId: cluster.target.externalId.replace('00000000-', '99999999-') };
    expect(await failureOf(azure.send({ ...cluster, target }, 'delete'))).toMatchObject({ code: 'OtherSubscription' });
    expect(azure.actions()).not.toContain('Clusters_Delete');
  });
});

test("a write's time limit outlives a garbage collection", async () => {
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const { credential, ...account } = azure.account;
  const dispatch = (_call, attempt) => attempt(100);
  const client = await AZURE.connect({ account, credential, writable: true, dispatch });
  const unanswered = async (_sdk, { abortSignal }) => {
    await setImmediate();
    collectGarbage();
    await once(abortSignal, 'abort');
    throw abortSignal.reason;
  };
  expect(await failureOf(client.write('Clusters_Delete', unanswered))).toMatchObject({ code: 'Timeout' });
});
