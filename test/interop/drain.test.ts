// The drain against a real kube-apiserver, while TKE itself stays simulated.
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { Bed, MINUTE } from '../bed/bed.ts';
import { need } from '../prerequisites.ts';
import { drainCases } from '../tencent/drain-cases.ts';
import { REGION, SMALL, small } from '../tencent/specs.ts';
import { failureOf, useWire } from '../tencent/wire.ts';
import { type ApiServer, findKubernetes, HOW_TO_INSTALL, startKubernetes } from './kubernetes.ts';
import { bindRole, realCluster, serveKubeconfig } from './real-cluster.ts';

const folder = findKubernetes();
let server: ApiServer;

beforeAll(async () => {
  if (!folder) return;
  server = await startKubernetes(folder);
  await bindRole(server);
});
beforeEach((context) => need(context, HOW_TO_INSTALL, folder !== undefined));
afterAll(() => server?.close());

describe('a real Kubernetes API', () => {
  const wire = useWire();
  const { draining, rolling } = NODE_POOL;

  function start(machines) {
    serveKubeconfig(wire.simulation, server);
    return realCluster(server, machines);
  }

  async function arrange() {
    const target = await wire.create(SMALL);
    const ids = (await rolling.list(wire.client, target)).map(({ id }) => id);
    return { target, ids, cluster: await start(ids) };
  }

  drainCases(wire, start);

  test('a node with more pods than a page is read whole, and evicted over several sends', async () => {
    const { target, ids, cluster } = await arrange();
    for (let count = 0; count < 520; count++) await cluster.addPod(ids[0], 'default', { name: `bare-${count}` });
    const evict = () => wire.send(target, draining.evict([ids[0]]));
    expect([await failureOf(evict()), await failureOf(evict())]).toMatchObject(Array(2).fill({ code: 'MoreRemains' }));
    await evict();
    const { pods } = await draining.inspect(wire.client, target, [ids[0]]);
    expect(pods.filter(({ terminating }) => terminating)).toHaveLength(521);
  });

  test('a pod that two budgets cover fails the drain for good', async () => {
    const { target, ids, cluster } = await arrange();
    await cluster.setBudget(1);
    const second = { metadata: { name: 'second' }, spec: { maxUnavailable: 1, selector: {} } };
    await server.admin('POST', '/apis/policy/v1/namespaces/default/poddisruptionbudgets', second);
    expect(await failureOf(wire.send(target, draining.evict([ids[0]])))).toMatchObject({
      class: 'refused',
      message: expect.stringMatching(/^pod default\/web-.*more than one PodDisruptionBudget/),
    });
  });
});

describe('a shrink with policy.drain', () => {
  const manifestOf = (desired_capacity) => ({
    kind: NODE_POOL.name,
    name: 'pool',
    region: REGION,
    spec: small({ desired_capacity }),
    policy: { drain: '15m' },
  });

  async function shrink(allowed) {
    const bed = await Bed.open({ sweepSeconds: 0 });
    await bed.apply(manifestOf(3));
    await bed.advance(10 * MINUTE);
    const machines = () =>
      Object.values(bed.simulation.snapshot.clouds.tencentcloud.pools)[0].machines.map(({ id }) => id);
    const before = machines();
    const cluster = await realCluster(server, before);
    await cluster.setBudget(allowed);
    serveKubeconfig(bed.simulation, server);

    const { operation } = await bed.api.putResource('pool', manifestOf(1));
    while (!(await bed.until(() => bed.machines.running.length === 0, 30))) {
      const running = await cluster.podNames();
      const removed = before.filter((id) => !machines().includes(id));
      expect(removed.filter((id) => running.includes(`web-${id.slice(4)}`))).toEqual([]);
      await cluster.settle();
    }
    const key = /client-key-data: (.{60})/.exec(server.kubeconfig)[1];
    expect(JSON.stringify([bed.table.items, bed.logs, bed.events])).not.toContain(key);
    return { ended: await bed.api.getOperation('pool', operation.id), before, after: machines(), cluster };
  }

  test('removes nodes only once a budget of one has let their pods go', async () => {
    const { ended, before, after, cluster } = await shrink(1);
    expect([ended.status, after.length]).toEqual(['succeeded', 1]);
    expect(await cluster.cordoned()).toEqual(before.filter((id) => !after.includes(id)));
    expect((await cluster.podNames()).filter((name) => name.startsWith('web-'))).toEqual([`web-${after[0].slice(4)}`]);
  });

  test('removes nothing, names the budget and uncordons when the time runs out', async () => {
    const { ended, before, after, cluster } = await shrink(0);
    expect(ended).toMatchObject({ status: 'failed', error: { message: expect.stringContaining('budget web') } });
    expect([after, await cluster.cordoned()]).toEqual([before, []]);
  });
});
