import { createServer, type Server } from 'node:http';
import { afterEach, describe, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { ECS_API, EMR_V2_API, endpointOf } from '../../clouds/alicloud/client/endpoints.ts';
import { classify } from '../../clouds/alicloud/client/errors.ts';
import { ALICLOUD } from '../../clouds/alicloud/client/index.ts';
import { flatten } from '../../clouds/alicloud/client/parameters.ts';
import { CREDENTIAL, TEMPORARY_CREDENTIAL } from '../../simulators/alicloud/signature.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { connect, useCloud } from './cloud.ts';

const cloud = useCloud();

const failureOf = (promise) =>
  promise.then(
    () => expect.unreachable(),
    (error) => error.failure,
  );

test('nests objects and lists with dots, keeps false, zero and empty text, and drops what is unset', () => {
  const parameters = {
    Group: { Disk: { Size: 0 }, Ids: ['a', 'b'], Rules: [{ On: false, Note: '' }] },
    A: null,
    B: undefined,
  };
  expect(flatten(parameters)).toEqual({
    'Group.Disk.Size': '0',
    'Group.Ids.1': 'a',
    'Group.Ids.2': 'b',
    'Group.Rules.1.On': 'false',
    'Group.Rules.1.Note': '',
  });
});

test.each([
  ['cn-hangzhou', 'https://emr.aliyuncs.com'],
  ['cn-north-2-gov-1', 'https://emr.aliyuncs.com'],
  ['eu-central-1', 'https://emr.eu-central-1.aliyuncs.com'],
])('the region %s is served by %s', (region, endpoint) => {
  expect(endpointOf(EMR_V2_API, region)).toBe(endpoint);
});

test.each([
  ['cn-hangzhou', 'https://ecs-cn-hangzhou.aliyuncs.com'],
  ['cn-beijing', 'https://ecs.cn-beijing.aliyuncs.com'],
  ['cn-north-2-gov-1', 'https://ecs.aliyuncs.com'],
])('ECS in %s is at %s', (region, endpoint) => {
  expect(endpointOf(ECS_API, region)).toBe(endpoint);
});

test.each([
  ['ThrottlingException', 400, 'throttled'],
  ['Throttling.User', 503, 'throttled'],
  ['ConcurrentModification', 400, 'busy'],
  ['OperationDenied.ClusterStatus', 400, 'busy'],
  ['OperationDenied.InsufficientBalance', 400, 'refused'],
  ['Forbidden.RAM', 403, 'refused'],
  ['InvalidSecurityToken.Expired', 400, 'auth'],
  ['ServiceUnavailable', 400, 'unknown'],
  ['Anything', 502, 'unknown'],
])('%s with status %i counts as %s', (code, status, expected) => {
  expect(classify(code, status)).toBe(expected);
});

test('a credential needs both halves, since the SDK would send an unsigned request', () => {
  expect(ALICLOUD.credential.safeParse({ access_key_id: 'id', access_key_secret: ' ' }).success).toBe(false);
  expect(ALICLOUD.credential.parse({ access_key_id: 'id\n', access_key_secret: 's' }).access_key_id).toBe('id');
});

test('a temporary credential works with its token, and not without', async () => {
  await ALICLOUD.probe(await connect(cloud.url, { credential: TEMPORARY_CREDENTIAL }));
  const tokenless = await connect(cloud.url, { credential: { ...TEMPORARY_CREDENTIAL, security_token: undefined } });
  expect(await failureOf(ALICLOUD.probe(tokenless))).toMatchObject({ class: 'auth' });
  expect(cloud.simulation.calls.map(({ status }) => status)).toEqual([200, 400]);
});

test('a signature error does not quote the request', async () => {
  const client = await connect(cloud.url, { credential: { ...CREDENTIAL, access_key_secret: 'wrong' } });
  const failure = await failureOf(client.call(EMR_V2_API, 'ListClusters', { ClusterName: 'Canary' }, z.object({})));
  expect(failure).toMatchObject({ class: 'auth', code: 'SignatureDoesNotMatch', requestId: expect.any(String) });
  expect(failure.message).not.toContain('Canary');
});

test('a refusal that echoes the request does not show the security token', async () => {
  cloud.simulation.faults.push({ action: '*', fault: 'reject', times: 1 });
  const failure = await failureOf(ALICLOUD.probe(await connect(cloud.url, { credential: TEMPORARY_CREDENTIAL })));
  expect(failure.message).toContain('SecurityToken=***');
});

test('a client that is not writable sends no write', async () => {
  const client = await connect(cloud.url, { writable: false });
  const failure = await failureOf(client.call(EMR_V2_API, 'DeleteCluster', { ClusterId: 'c-1' }, z.object({})));
  expect(failure.code).toBe('ReadOnlyClient');
  expect(cloud.simulation.calls).toEqual([]);
});

test.each([
  ['throttle', 'throttled'],
  ['error', 'unknown'],
  ['lose-response', 'unknown'],
])('the fault %s is reported as %s after one attempt', async (fault, expected) => {
  cloud.simulation.faults.push({ action: '*', fault, times: 1 });
  expect((await failureOf(cloud.call('ListClusters'))).class).toBe(expected);
  expect(cloud.simulation.calls).toHaveLength(1);
});

describe('against a server that answers oddly', () => {
  let server: Server;
  const callServer = async (handler, reply = z.object({})) => {
    server = createServer(handler);
    const client = await connect(`http://127.0.0.1:${await listenOnLoopback(server, 0)}`);
    return client.call(EMR_V2_API, 'GetCluster', { ClusterId: 'c-1' }, reply);
  };
  const answering = (status, body) => (_request, response) => response.writeHead(status).end(body);
  afterEach(async () => {
    vi.restoreAllMocks();
    await closeServer(server);
  });

  test.each([
    [500, '{"RequestId":"r"}', 'Http500'],
    [502, '<html>Bad gateway</html>', 'UnreadableReply'],
    [200, '', 'UnreadableReply'],
    [200, '{}', 'UnexpectedReply'],
  ])('status %i with %j leaves the outcome unknown', async (status, body, code) => {
    expect(await failureOf(callServer(answering(status, body)))).toMatchObject({ class: 'unknown', code });
  });

  test('silence ends in a timeout of unknown outcome', async () => {
    const deadline = new AbortController();
    const timeout = vi.spyOn(AbortSignal, 'timeout').mockReturnValue(deadline.signal);
    expect(await failureOf(callServer(() => deadline.abort()))).toMatchObject({ class: 'unknown', code: 'Timeout' });
    expect(timeout).toHaveBeenCalledWith(20_000);
  });

  test('a long number keeps its digits, and null reads as unset', async () => {
    const reply = z.object({ Id: z.string(), Note: z.string().optional() });
    const body = '{"RequestId":"r","Id":12345678901234567890,"Note":null}';
    expect(await callServer(answering(200, body), reply)).toEqual({ Id: '12345678901234567890' });
  });

  test('parameters travel in the body, never in the URL', async () => {
    const seen = [];
    await callServer((request, response) => {
      seen.push(`${request.method} ${request.url}`);
      response.end('{"RequestId":"r"}');
    });
    expect(seen).toEqual(['POST /']);
  });
});
