/** What a drain expects of Kubernetes. The simulator and a real API server are both held to it. */
import https from 'node:https';
import { expect, test } from 'vitest';
import { readKubeconfig } from '../../clouds/tencentcloud/kubernetes/kubeconfig.ts';
import { exchange } from '../../clouds/tencentcloud/kubernetes/transport.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { small } from './specs.ts';
import { failureOf } from './wire.ts';

/** Each machine starts as a Node with one DaemonSet pod and one pod of the workload `web`. */
export interface ClusterUnderTest {
  addMirrorPod(machine: string): Promise<void>;
  /** The budget is called `web`. */
  setBudget(allowed: 0 | 1): Promise<void>;
  /** Until the evicted pods have stopped and their successors are ready. */
  settle(): Promise<void>;
  /** Takes away the caller's right to patch nodes and evict pods. */
  revokeWrites(): Promise<void>;
}

const { draining } = NODE_POOL;

export function drainCases(wire, start: (machines: string[]) => Promise<ClusterUnderTest>) {
  async function arrange() {
    const target = await wire.create(small({ desired_capacity: 3 }));
    const ids = (await NODE_POOL.rolling.list(wire.client, target)).map(({ id }) => id);
    const cluster = await start(ids);
    const { Kubeconfig } = await wire.client.call('DescribeClusterKubeconfig', {
      ClusterId: target.address.ClusterId,
      IsExtranet: true,
    });
    const { access } = readKubeconfig(Kubeconfig);
    const raw = (method, path, body, as = access) => exchange(as, new https.Agent(), { method, path, body }, 5000);
    const podOf = (machine) => `web-${machine.slice(4)}`;
    return {
      ids,
      cluster,
      access,
      raw,
      podOf,
      inspect: (some) => draining.inspect(wire.client, target, some),
      send: (step, some) => wire.send(target, draining[step](some)),
      poll: (step, some) => wire.poll(target, draining[step](some)),
      evictRaw: (name, deleteOptions) =>
        raw('POST', `/api/v1/namespaces/default/pods/${name}/eviction`, {
          apiVersion: 'policy/v1',
          kind: 'Eviction',
          metadata: { namespace: 'default', name },
          deleteOptions,
        }),
    };
  }

  test('a drain sees neither DaemonSet pods, mirror pods, other nodes nor machines that have not joined', async () => {
    const { ids, cluster, inspect, podOf } = await arrange();
    await cluster.addMirrorPod(ids[0]);
    const pods = [{ name: `default/${podOf(ids[0])}`, node: ids[0], terminating: false }];
    const unknown = Array.from({ length: 60 }, (_, index) => `ins-unknown${index}`);
    for (const others of [[], unknown.slice(0, 1), unknown]) {
      expect(await inspect([ids[0], ...others])).toEqual({ schedulable: [ids[0]], cordoned: [], pods });
    }
  });

  test('a cordon shows, is safe to repeat, and can be taken back', async () => {
    const { ids, inspect, send, poll } = await arrange();
    const some = [ids[0], 'ins-unknown'];
    expect(await poll('cordon', some)).toEqual({ state: 'absent' });
    await send('cordon', some);
    expect(await (await send('cordon', some))()).toEqual({ state: 'done' });
    expect(await inspect(ids)).toMatchObject({ cordoned: [ids[0]], schedulable: ids.slice(1) });
    expect(await poll('uncordon', some)).toEqual({ state: 'absent' });
    expect(await (await send('uncordon', some))()).toEqual({ state: 'done' });
    expect((await inspect(ids)).cordoned).toEqual([]);
  });

  test('an evicted pod terminates, and then the node is empty', async () => {
    const { ids, cluster, inspect, send } = await arrange();
    const some = ids.slice(0, 2);
    await send('cordon', some);
    await send('evict', some);
    await send('evict', some);
    expect((await inspect(some)).pods).toMatchObject([{ terminating: true }, { terminating: true }]);
    await cluster.settle();
    expect((await inspect(some)).pods).toEqual([]);
  });

  test('a budget that blocks is named with its pod, and waited for', async () => {
    const { ids, cluster, inspect, send, podOf } = await arrange();
    await cluster.setBudget(0);
    expect(await failureOf(send('evict', [ids[0]]))).toEqual({
      class: 'busy',
      action: 'EvictPod',
      code: 'DisruptionBudget',
      message: `pod default/${podOf(ids[0])}: The disruption budget web needs 3 healthy pods and has 3 currently`,
      retryAfterSeconds: 10,
    });
    expect((await inspect([ids[0]])).pods).toMatchObject([{ terminating: false }]);
  });

  test('a budget of one lets the pods go one after the other', async () => {
    const { ids, cluster, inspect, send } = await arrange();
    const some = ids.slice(0, 2);
    await cluster.setBudget(1);
    await send('cordon', some);
    expect(await failureOf(send('evict', some))).toMatchObject({ class: 'busy', code: 'DisruptionBudget' });
    expect((await inspect(some)).pods.filter(({ terminating }) => terminating)).toHaveLength(1);
    await cluster.settle();
    await send('evict', some);
    await cluster.settle();
    expect((await inspect(some)).pods).toEqual([]);
  });

  test.each(['cordon', 'evict'])('a caller that may not %s is told which verbs it needs', async (step) => {
    const { ids, cluster, send } = await arrange();
    await cluster.revokeWrites();
    expect(await failureOf(send(step, [ids[0]]))).toMatchObject({
      class: 'refused',
      code: 'Forbidden',
      message: expect.stringMatching(/is forbidden: User .* patch on nodes and create on pods\/eviction/),
    });
  });

  test("the budget's refusal has this shape", async () => {
    const { ids, cluster, evictRaw, podOf } = await arrange();
    await cluster.setBudget(0);
    expect(await evictRaw(podOf(ids[0]))).toEqual({
      status: 429,
      body: {
        kind: 'Status',
        apiVersion: 'v1',
        metadata: {},
        status: 'Failure',
        message: "Cannot evict pod as it would violate the pod's disruption budget.",
        reason: 'TooManyRequests',
        details: {
          causes: [
            {
              reason: 'DisruptionBudget',
              message: 'The disruption budget web needs 3 healthy pods and has 3 currently',
            },
          ],
        },
        code: 429,
      },
    });
  });

  test('an eviction is 404 for a missing pod, 409 for another of its name, and 201 even when repeated', async () => {
    const { ids, evictRaw, podOf } = await arrange();
    expect(await evictRaw('missing')).toMatchObject({ status: 404, body: { reason: 'NotFound' } });
    expect(await evictRaw(podOf(ids[0]), { preconditions: { uid: 'another' } })).toMatchObject({
      status: 409,
      body: { reason: 'Conflict', message: expect.stringContaining('the UID in the precondition (another)') },
    });
    const created = {
      status: 201,
      body: { kind: 'Status', apiVersion: 'v1', metadata: {}, status: 'Success', code: 201 },
    };
    expect([await evictRaw(podOf(ids[0])), await evictRaw(podOf(ids[0]))]).toEqual([created, created]);
  });

  test('a list goes on from its token, and ends without one', async () => {
    const { raw } = await arrange();
    const first = (await raw('GET', '/api/v1/nodes?limit=2')).body;
    const last = (await raw('GET', `/api/v1/nodes?limit=2&continue=${first.metadata.continue}`)).body;
    expect(new Set([...first.items, ...last.items].map(({ metadata }) => metadata.name)).size).toBe(3);
    expect([first.items.length, last.items.length, last.metadata.continue]).toEqual([2, 1, undefined]);
  });

  test('a missing node is 404, and a wrong credential 401', async () => {
    const { raw, access } = await arrange();
    const patched = await raw('PATCH', '/api/v1/nodes/missing', { spec: { unschedulable: true } });
    expect(patched).toMatchObject({ status: 404, body: { reason: 'NotFound', message: 'nodes "missing" not found' } });
    const stranger = { server: access.server, ca: access.ca, token: 'wrong-token' };
    expect(await raw('GET', '/api/v1/nodes', undefined, stranger)).toMatchObject({
      status: 401,
      body: { reason: 'Unauthorized' },
    });
  });
}
