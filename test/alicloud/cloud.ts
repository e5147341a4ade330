import { afterAll, beforeAll, beforeEach } from 'vitest';
import * as z from 'zod';
import { EMR_V2_API } from '../../clouds/alicloud/client/endpoints.ts';
import { ALICLOUD } from '../../clouds/alicloud/client/index.ts';
import { createRequest } from '../../clouds/alicloud/emr-v2/requests.ts';
import { CREDENTIAL } from '../../simulators/alicloud/signature.ts';
import { type RunningSimulators, startSimulators } from '../../simulators/server.ts';
import { Simulation } from '../../simulators/simulation.ts';

export function connect(endpoint, more = {}) {
  const account = { name: 'default', cloud: 'alicloud', endpoint };
  return ALICLOUD.connect({ account, credential: CREDENTIAL, region: 'cn-hangzhou', writable: true, ...more });
}

/** A fresh simulated cloud for each test, reached over loopback by the real client, with no engine. */
export function useCloud(api = EMR_V2_API) {
  let servers: RunningSimulators;
  let now = 0;
  const cloud = {
    url: '',
    now: () => now,
    client: undefined,
    simulation: undefined,
    wait(minutes) {
      now += minutes * 60_000;
    },
    call: (action, parameters = {}) => cloud.client.call(api, action, parameters, z.looseObject({})),
    /** The simulator's own record of a cluster. */
    stored: (id) => cloud.simulation.snapshot.clouds.alicloud[api.version].clusters[id],
    /** Starts a v2 cluster as a person would, and waits until it runs. */
    async build(spec) {
      const { ClusterId } = await cloud.call('RunCluster', createRequest(spec, undefined, String));
      cloud.wait(10);
      return ClusterId;
    },
  };
  beforeAll(async () => {
    servers = await startSimulators();
    cloud.url = servers.url;
    cloud.client = await connect(servers.url);
  });
  beforeEach(() => {
    now = Date.UTC(2027, 0, 4);
    cloud.simulation = new Simulation({ now: () => now, speed: 1, seed: 'alicloud' });
    servers.simulation = cloud.simulation;
  });
  afterAll(() => servers.close());
  return cloud;
}
