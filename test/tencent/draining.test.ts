import { inspect as printed } from 'node:util';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { drainCases } from './drain-cases.ts';
import { small } from './specs.ts';
import { failureOf, useWire } from './wire.ts';

const wire = useWire();
const { draining, rolling } = NODE_POOL;

const machineOf = (id) =>
  Object.values(wire.state().pools)
    .flatMap(({ machines }) => machines)
    .find((machine) => machine.id === id);

describe('the simulated Kubernetes API', () => {
  drainCases(wire, async () => ({
    async addMirrorPod(id) {
      const pods = [{ name: `web-${id.slice(4)}` }, { name: 'static', mirror: true }];
      machineOf(id).pods = pods.map((pod) => ({ ...pod, readyAt: 0 }));
    },
    setBudget: async (allowed) => wire.set(allowed ? 'budget_allows_one' : 'budget_blocks', true),
    settle: async () => wire.wait(60),
    revokeWrites: async () => wire.set('denied', 'CordonNode,UncordonNode,EvictPod'),
  }));
});

async function poolOf(nodes) {
  const target = await wire.create(small({ min_size: 0, desired_capacity: nodes, max_size: nodes }));
  const ids = (await rolling.list(wire.client, target)).map(({ id }) => id);
  wire.simulation.calls.length = 0;
  return { target, ids };
}

/** Changes the simulator's replies to one action. */
function rewrite(action, change) {
  wire.simulation.intercept = (call, request) => {
    const { run } = call;
    if (call.action === action) call.run = () => change(run, request);
  };
}

const rewriteBody = (action, change) =>
  rewrite(action, (run) => {
    const reply = run();
    change(reply.body);
    return reply;
  });

const callsTo = (name) => wire.simulation.calls.filter(({ action }) => action === name).length;

test('a drained node takes no pod with it, and its pod runs elsewhere', async () => {
  const { target, ids } = await poolOf(2);
  await wire.send(target, draining.cordon([ids[0]]));
  await wire.send(target, draining.evict([ids[0]]));
  expect(machineOf(ids[0]).cordoned).toBe(true);
  wire.wait(30);
  await wire.send(target, rolling.remove(await NODE_POOL.observe(wire.client, target, [], 'roll'), 'nodes', [ids[0]]));
  expect((await draining.inspect(wire.client, target, ids)).pods).toMatchObject([{ node: ids[1] }, { node: ids[1] }]);
  expect([wire.state().killedPods, wire.state().interruptedPods]).toEqual([undefined, undefined]);
  expect(wire.writes()).toEqual(['CordonNode', 'EvictPod', 'DeleteClusterInstances']);
});

test('a shrink takes nodes that are not ready, and then goes by the termination policy', () => {
  const nodes = ['a', 'b', 'c', 'd'].map((id) => ({ id, group: 'nodes', ready: id !== 'b' }));
  const leaving = (spec) => draining.leaving({ spec }, nodes, 3).map(({ id }) => id);
  expect(leaving({})).toEqual(['b', 'a', 'c']);
  expect(leaving({ termination_policies: ['NEWEST_INSTANCE'] })).toEqual(['b', 'd', 'c']);
});

test('a client that is not writable can inspect, and sends no write', async () => {
  const { target, ids } = await poolOf(1);
  wire.client = await wire.connect({ writable: false });
  expect((await draining.inspect(wire.client, target, ids)).pods).toHaveLength(1);
  for (const step of [draining.cordon(ids), draining.evict(ids)]) {
    expect(await failureOf(wire.send(target, step))).toMatchObject({ code: 'ReadOnlyClient' });
  }
  expect(wire.writes()).toEqual([]);
});

test('a node that has lost its label is found by its provider id', async () => {
  const { target, ids } = await poolOf(1);
  rewrite('ListKubernetesNodes', (run, { url }) =>
    url.searchParams.has('labelSelector') ? { status: 200, body: { metadata: {}, items: [] } } : run(),
  );
  expect((await draining.inspect(wire.client, target, ids)).schedulable).toEqual(ids);
});

test('a pod that cannot finish terminating, since its node is unreachable, is not waited for', async () => {
  const { target, ids } = await poolOf(1);
  rewriteBody('ListKubernetesNodes', ({ items }) =>
    Object.assign(items[0].status.conditions[0], { status: 'Unknown' }),
  );
  expect((await draining.inspect(wire.client, target, ids)).pods).toHaveLength(1);
  await wire.send(target, draining.cordon(ids));
  await wire.send(target, draining.evict(ids));
  expect((await draining.inspect(wire.client, target, ids)).pods).toEqual([]);
});

describe('a large pool', () => {
  test('is inspected by pages', async () => {
    const { target, ids } = await poolOf(2000);
    const { schedulable, pods } = await draining.inspect(wire.client, target, ids);
    expect([schedulable.length, pods.length]).toEqual([2000, 2000]);
    expect([callsTo('ListKubernetesNodes'), callsTo('ListKubernetesPods')]).toEqual([4, 8]);
  });

  test.each([
    ['cordon', 'CordonNode'],
    ['evict', 'EvictPod'],
  ])('takes two sends to %s', async (step, action) => {
    const { target, ids } = await poolOf(250);
    for (const id of step === 'evict' ? ids : []) machineOf(id).cordoned = true;
    expect(await failureOf(wire.send(target, draining[step](ids)))).toMatchObject({
      class: 'busy',
      code: 'MoreRemains',
    });
    expect(callsTo(action)).toBe(200);
    await wire.send(target, draining[step](ids));
    expect(callsTo(action)).toBe(250);
  });

  test('is left for the next send once this one has had its time', async () => {
    const { target, ids } = await poolOf(30);
    const real = performance.now.bind(performance);
    const slow = vi.spyOn(performance, 'now').mockImplementation(() => real() + callsTo('CordonNode') * 3000);
    onTestFinished(() => slow.mockRestore());
    expect(await failureOf(wire.send(target, draining.cordon(ids)))).toMatchObject({ code: 'MoreRemains' });
    expect(callsTo('CordonNode')).toBe(10);
  });

  test('has every pod tried before a budget is reported', async () => {
    const { target, ids } = await poolOf(25);
    wire.set('budget_blocks', true);
    expect((await failureOf(wire.send(target, draining.evict(ids)))).message).toMatch(/24 more pods must wait/);
  });
});

describe('an eviction', () => {
  const answer = (status, body) => rewrite('EvictPod', () => ({ status, body }));

  test.each([
    ['that is gone', 404, { reason: 'NotFound' }],
    ['whose name another has taken', 409, { reason: 'Conflict', message: 'the UID in the precondition' }],
  ])('of a pod %s is done', async (_, status, body) => {
    const { target, ids } = await poolOf(1);
    answer(status, body);
    expect(await (await wire.send(target, draining.evict(ids)))()).toEqual({ state: 'done' });
  });

  test.each([
    ['busy', 403, { details: { causes: [{ reason: 'NamespaceTerminating' }] } }],
    ['busy', 409, { details: { kind: 'poddisruptionbudgets' } }],
    ['refused', 500, { message: 'This pod has more than one PodDisruptionBudget, which is not supported.' }],
    ['throttled', 429, { reason: 'TooManyRequests' }],
    ['unknown', 502, undefined],
  ])('is %s after %i %j', async (failureClass, status, body) => {
    const { target, ids } = await poolOf(1);
    answer(status, body);
    expect(await failureOf(wire.send(target, draining.evict(ids)))).toMatchObject({
      class: failureClass,
      message: expect.stringContaining('pod default/web-'),
    });
  });

  test.each([
    ['EvictPod', 'unknown'],
    ['ListKubernetesPods', 'busy'],
    ['DescribeClusterKubeconfig', 'busy'],
  ])('after a lost reply to %s is %s', async (action, failureClass) => {
    const { target, ids } = await poolOf(1);
    wire.simulation.faults.push({ action, fault: 'lose-response', times: 1, seconds: 0 });
    expect(await failureOf(wire.send(target, draining.evict(ids)))).toMatchObject({ class: failureClass });
  });
});

describe('the kubeconfig', () => {
  test('is not asked for where the cluster has no public endpoint', async () => {
    const { target, ids } = await poolOf(1);
    wire.set('no_public_endpoint', true);
    expect(await failureOf(draining.inspect(wire.client, target, ids))).toMatchObject({
      class: 'refused',
      message: expect.stringContaining('enable public network access'),
    });
    expect(callsTo('DescribeClusterKubeconfig')).toBe(0);
  });

  test.each([
    ['is not YAML', /token: (.*)/, 'token: [$1'],
    ['names plain http', 'https:', 'http:'],
    ['names a file for its authority', /certificate-authority-data: .*/, 'certificate-authority: ca.pem'],
    ['skips the check of the server', /certificate-authority-data: .*/, 'insecure-skip-tls-verify: true'],
    ['names a command', /token: (.*)/, 'exec: {command: $1}'],
    ['names a file for its token', 'token:', 'tokenFile:'],
    ['has a tag that the parser warns of', /token: (.*)/, 'tokenFile: !odd $1'],
  ])('is refused, and not quoted, if it %s', async (_, from, to) => {
    const { target, ids } = await poolOf(1);
    const warned = vi.spyOn(process, 'emitWarning');
    onTestFinished(() => warned.mockRestore());
    rewriteBody('DescribeClusterKubeconfig', ({ Response }) => {
      Response.Kubeconfig = Response.Kubeconfig.replace(from, to);
    });
    const error = await draining.inspect(wire.client, target, ids).catch((thrown) => thrown);
    expect(error.failure).toMatchObject({ class: 'refused', code: 'UnusableKubeconfig' });
    expect(printed([error, warned.mock.calls], { depth: null })).not.toContain('simulated-kube');
    expect(callsTo('ListKubernetesNodes')).toBe(0);
  });

  test('is not sent to a server that its authority does not vouch for', async () => {
    const { target, ids } = await poolOf(1);
    wire.simulation.securePort = { ...wire.simulation.securePort, ca: 'no certificate' };
    expect(await failureOf(draining.inspect(wire.client, target, ids))).toMatchObject({ code: 'NoReply' });
    expect(callsTo('ListKubernetesNodes')).toBe(0);
  });

  test('stays out of an error that echoes the request', async () => {
    const { target, ids } = await poolOf(1);
    rewrite('ListKubernetesNodes', (_, { headers }) => ({ status: 400, body: { message: headers.authorization } }));
    expect((await failureOf(draining.inspect(wire.client, target, ids))).message).toBe('Bearer [redacted]');
  });
});
