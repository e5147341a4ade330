import { afterAll, beforeAll, beforeEach } from 'vitest';
import { TENCENT_CLOUD } from '../../clouds/tencentcloud/client/client.ts';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { diff } from '../../model/spec/diff.ts';
import { type RunningSimulators, startSimulators } from '../../simulators/server.ts';
import { Simulation } from '../../simulators/simulation.ts';
import { parsed, REGION, SHAPE, SMALL } from './specs.ts';

/** The real client against a fresh simulated cloud for each test, with no engine between them. */
export function useWire() {
  let running: RunningSimulators;
  let now = 0;
  const wire = {
    simulation: undefined,
    client: undefined,
    account: undefined,
    wait(seconds) {
      now += seconds * 1000;
    },
    connect({ credential, ...connection } = {}) {
      const { account } = wire;
      const defaults = { account, region: REGION, writable: true };
      return TENCENT_CLOUD.connect({
        ...defaults,
        credential: { ...account.credential, ...credential },
        ...connection,
      });
    },
    set: (name, value) => wire.simulation.switches.set(`tencentcloud.${name}`, value),
    writes: () => wire.simulation.calls.filter(({ write }) => write).map(({ action }) => action),
    /** Sends the create step alone, and lets the machines arrive. */
    async create(spec, { owner = 'plane.pool.1', seconds = 600 } = {}) {
      const context = { client: wire.client, desired: parsed(spec), owner, reveal: () => 'Correct-horse-1' };
      const { externalId } = await NODE_POOL.steps.create.send(context, null);
      wire.wait(seconds);
      const [ClusterId, NodePoolId] = externalId.split('#');
      return { externalId, address: { ClusterId, NodePoolId } };
    },
    state: () => wire.simulation.snapshot.clouds.tencentcloud,
    /** Sends a planned step, and returns a function that polls it. */
    async send(target, { step, input }, desired = SMALL) {
      const { client } = wire;
      const receipt = await NODE_POOL.steps[step].send({ client, desired: parsed(desired), target }, input);
      return () => wire.poll(target, { step, input }, receipt);
    },
    poll(target, { step, input }, receipt) {
      const observe = () => NODE_POOL.observe(wire.client, target, []);
      return NODE_POOL.steps[step].poll({ client: wire.client, target, receipt, applied: {}, observe }, input);
    },
    /** Plans the edit from a fresh read and sends its first step, until none is new. Returns what still differs. */
    async edit(target, applied, desired) {
      const [from, to] = [parsed(applied), parsed(desired)];
      const sent = new Set();
      for (;;) {
        const observed = await NODE_POOL.observe(wire.client, target, [to, from]);
        const changes = diff(SHAPE, { desired: to, applied: from, observed: observed.spec });
        const inPlace = changes.filter(({ mode }) => mode === 'in-place');
        const { steps } = NODE_POOL.plan({ desired: to, applied: from, observed, changes: inPlace });
        const next = steps.find(({ step, input }) => !sent.has(JSON.stringify([step, input])));
        if (!next) return changes.filter(({ read }) => read);
        sent.add(JSON.stringify([next.step, next.input]));
        await NODE_POOL.steps[next.step].send({ client: wire.client, desired: to, target }, next.input);
        wire.wait(600);
      }
    },
  };
  beforeAll(async () => {
    running = await startSimulators();
    wire.account = running.accounts.find(({ cloud }) => cloud === 'tencentcloud');
  });
  beforeEach(async () => {
    now = Date.parse('2026-03-01T00:00:00Z');
    wire.simulation = new Simulation({ now: () => now, speed: 1, seed: 'tencent' });
    running.simulation = wire.simulation;
    wire.client = await wire.connect();
  });
  afterAll(() => running.close());
  return wire;
}

export async function failureOf(promise) {
  const error = await promise.then(
    () => new Error('The call succeeded.'),
    (thrown) => thrown,
  );
  if (!error.failure) throw error;
  return error.failure;
}
