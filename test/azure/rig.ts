import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, beforeEach } from 'vitest';
import { parse } from 'yaml';
import { AZURE } from '../../clouds/azure/client/cloud.ts';
import { validateManifest } from '../../clouds/validate.ts';
import { type RunningSimulators, startSimulators } from '../../simulators/server.ts';
import { Simulation } from '../../simulators/simulation.ts';

export const EXAMPLES = ['hadoop', 'spark', 'hbase', 'kafka', 'interactive-query'];
export const PASSWORD = 'Canary-Password-1';
export const OWNER = 'test-owner';

export const example = (name) =>
  parse(readFileSync(new URL(`../../examples/azure/${name}.yaml`, import.meta.url), 'utf8'));

/** An example, edited and validated. */
export async function declared(name, edit = (_spec) => {}) {
  const document = example(name);
  edit(document.spec);
  const result = await validateManifest(document);
  if (!result.ok) throw new Error(JSON.stringify(result.errors));
  return { kind: result.kind, spec: result.manifest.spec };
}

/** The real client over loopback to a fresh simulation for each test, on a clock that the test moves. */
export function useAzure() {
  let servers: RunningSimulators;
  let now = 0;
  const rig = {
    get simulation() {
      return servers.simulation;
    },
    get account() {
      return servers.accounts.find(({ cloud }) => cloud === 'azure');
    },
    actions: () => servers.simulation.calls.map(({ action }) => action),
    now: () => now,
    pass(seconds) {
      now += seconds * 1000;
    },
    connect({ writable = true, account = {}, credential = {} } = {}) {
      const { credential: accepted, ...settings } = rig.account;
      return AZURE.connect({
        account: { name: 'default', credential_secret: 'unused', read_only: false, ...settings, ...account },
        credential: { ...accepted, ...credential },
        region: undefined,
        writable,
      });
    },
    token(audience = rig.account.endpoint) {
      const { credential } = rig.account;
      const form = new URLSearchParams({
        ...credential,
        grant_type: 'client_credentials',
        scope: `${audience}/.default`,
      });
      return rig.ask('POST', `/${credential.tenant_id}/oauth2/v2.0/token`, String(form), '').body.access_token;
    },
    /** One request straight to the simulator, with no client in between. */
    ask(method, path, body = '', token = rig.token()) {
      const request = {
        method,
        url: new URL(path, rig.account.endpoint),
        headers: { authorization: `Bearer ${token}` },
        body,
      };
      return JSON.parse(JSON.stringify(servers.simulation.answer(request).reply));
    },
    async send({ kind, spec, target = { externalId: '' } }, step, input = {}) {
      const reveal = (value) => (typeof value === 'string' ? value : PASSWORD);
      const context = { client: await rig.connect(), desired: spec, target, owner: OWNER, token: 'unused', reveal };
      return kind.steps[step].send(context, input);
    },
    /** Creates an example's cluster, and lets the build finish. */
    async build(name, edit) {
      const cluster = await declared(name, edit);
      const { externalId, identity } = await rig.send(cluster, 'create');
      rig.pass(3600);
      return { ...cluster, target: { externalId, identity } };
    },
    /** The simulator's own record of the only cluster. */
    stored: () => Object.values(servers.simulation.snapshot.clouds.azure.clusters)[0],
    async observe({ kind, spec, target }, specs = [spec], purpose = undefined) {
      return kind.observe(await rig.connect(), target, specs, purpose);
    },
  };
  beforeAll(async () => {
    servers = await startSimulators();
  });
  beforeEach(() => {
    now = Date.parse('2027-01-04T09:00:00Z');
    servers.simulation = new Simulation({ now: () => now, speed: 1, seed: 'azure' });
  });
  afterAll(() => servers.close());
  return rig;
}
