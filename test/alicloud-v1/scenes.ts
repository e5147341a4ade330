import { expect } from 'vitest';
import { Bed } from '../bed/bed.ts';
import { edited } from '../conformance/edits.ts';
import { manifestOf, SECRETS, SMALL } from './specs.ts';

export const NAME = 'subject';
export const TASK = 'host_group.task';

/** A control plane that has not applied the spec yet. `requests` holds what reaches the cloud, by dotted names. */
export async function staged(spec = SMALL, switches = {}) {
  const bed = await Bed.open({ shortestWait: 60, sweepSeconds: 0 });
  for (const [name, value] of Object.entries(SECRETS)) await bed.api.putSecret(name, value);
  for (const [name, value] of Object.entries(switches)) bed.simulation.switches.set(name, value);
  const requests = [];
  const { intercept } = bed.simulation;
  bed.simulation.intercept = (call, request) => {
    requests.push(Object.fromEntries(new URLSearchParams(request.body)));
    return intercept(call, request);
  };
  const manifestWith = (edits = {}) => edited(manifestOf(spec), edits);
  const start = async (edits, options) => bed.api.putResource(NAME, await manifestWith(edits), options);
  const stored = () => Object.values(bed.simulation.snapshot.clouds.alicloud['2016-04-08'].clusters).at(-1);
  return {
    bed,
    requests,
    start,
    stored,
    sent: (action) => requests.filter(({ Action }) => Action === action),
    plan: async (edits) => bed.api.plan(NAME, await manifestWith(edits)),
    apply: async (edits, options) => bed.apply(await manifestWith(edits), options),
    /** The operation once it has ended, however it ended. */
    put: (edits, options) => bed.finished(start(edits, options)),
    remove: () => bed.finished(bed.api.deleteResource(NAME)),
    status: async () => (await bed.api.getResource(NAME)).status,
    nodes: () => bed.simulation.inventory().map(({ nodes }) => nodes),
    idsIn: (name) =>
      stored()
        .groups.find(({ HostGroupName }) => HostGroupName === name)
        .nodes.map(({ InstanceId }) => InstanceId),
    meddle: (patch) => bed.simulation.holderOf(stored().Id).patch(stored().Id, patch),
    set: (name, value) => bed.simulation.switches.set(`alicloud.v1_${name}`, value),
  };
}

/** The same once applied, with the calls so far forgotten. */
export async function running(spec, switches) {
  const scene = await staged(spec, switches);
  await scene.apply();
  scene.bed.simulation.calls.length = 0;
  scene.requests.length = 0;
  return scene;
}

export async function expectRefused({ bed, start }, edits, path, message) {
  const errors = expect.arrayContaining([expect.objectContaining({ path, message: expect.stringMatching(message) })]);
  await expect(start(edits)).rejects.toMatchObject({ status: 422, errors });
  expect(bed.writes).toEqual([]);
}
