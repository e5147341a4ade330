import { expect } from 'vitest';
import { Bed } from '../bed/bed.ts';
import { edited } from '../conformance/edits.ts';
import { example, PASSWORD } from './rig.ts';

export const WORKERS = 'roles.worker_node.target_instance_count';
export const AUTOSCALE = 'roles.worker_node.autoscale';

/** An example with its secrets stored, and a control plane that has not applied it yet. */
export async function staged(exampleName, { edits = {}, switches = {} } = {}) {
  const bed = await Bed.open({ shortestWait: 60, sweepSeconds: 0 });
  const manifest = await edited(example(exampleName), edits);
  const { name } = manifest;
  for (const [setting, value] of Object.entries(switches)) bed.simulation.switches.set(setting, value);
  const secrets = new Set(JSON.stringify(manifest).match(/(?<="secret":")[^"]+/g));
  for (const secret of secrets) await bed.api.putSecret(secret, PASSWORD);
  const inCloud = () => bed.simulation.inventory()[0];
  return {
    bed,
    manifest,
    name,
    inCloud,
    status: async () => (await bed.api.getResource(name)).status,
    plan: async (changes = {}) => bed.api.plan(name, await edited(manifest, changes)),
    /** The operation once it has ended, however it ended. */
    put: async (changes = {}, options = {}) =>
      bed.finished(bed.api.putResource(name, await edited(manifest, changes), options)),
    meddle: (patch) => bed.simulation.holderOf(inCloud().id).patch(inCloud().id, patch),
    /** The simulator's own record, for what no route shows. */
    stored: () => Object.values(bed.simulation.snapshot.clouds.azure.clusters)[0],
  };
}

/** The same once applied, with the calls so far forgotten. */
export async function running(exampleName, options) {
  const scene = await staged(exampleName, options);
  await scene.bed.apply(scene.manifest);
  scene.bed.simulation.calls.length = 0;
  return scene;
}

export const succeeded = { status: 'succeeded' };
const saying = (text) => expect.objectContaining({ message: expect.stringContaining(text) });
export const failedWith = (text) => ({ status: 'failed', error: saying(text) });
export const refusedWith = (text) => ({ status: 422, errors: [saying(text)] });
