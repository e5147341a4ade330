import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import { edited } from '../conformance/edits.ts';
import type { Edits } from '../conformance/subject.ts';
import { Bed, type BedOptions, type Manifest } from './bed.ts';

export const example = (path: string): Manifest =>
  parse(readFileSync(new URL(`../../examples/${path}.yaml`, import.meta.url), 'utf8'));

/** An EMR v2 cluster of 1 master, 3 core and 2 task nodes. */
export const LAKE = example('alicloud/data-lake');
export const TASK_NODES = 'node_groups.task.node_count';
export const SPARK = example('azure/spark');
export const POOL = example('tencent/on-demand');

export const lake = async (edits: Edits = {}, settings: object = {}): Promise<Manifest> => ({
  ...(await edited(LAKE, edits)),
  ...settings,
});

export async function storeSparkSecrets(bed: Pick<Bed, 'api'>): Promise<void> {
  for (const name of ['gateway-password', 'ssh-password', 'storage-key']) {
    await bed.api.putSecret(`hdinsight-${name}`, `Canary-1 ${name}`);
  }
}

/** A bed on which this manifest has been applied, and the call log starts after that. */
export async function running(manifest: Manifest = LAKE, options?: BedOptions) {
  const bed = await Bed.open(options);
  if (String(manifest.kind).startsWith('azurerm_')) await storeSparkSecrets(bed);
  await bed.apply(manifest);
  bed.simulation.calls.length = 0;
  bed.events.length = 0;
  return { bed, ...viewsOf(bed, manifest.name) };
}

/** Ways to look at one resource, and to change its object behind Drover's back. */
export function viewsOf(bed: Bed, name: string = LAKE.name) {
  const status = async () => (await bed.api.getResource(name)).status;
  const id = async () => (await status()).external_id ?? '';
  return {
    status,
    object: () => bed.simulation.inventory().at(-1),
    history: async () => (await bed.api.listOperations(name)).items,
    meddle: async (patch: object) => {
      const problem = bed.simulation.holderOf(await id())?.patch(await id(), patch);
      if (problem) throw new Error(problem);
    },
    destroy: async () => bed.simulation.holderOf(await id())?.remove(await id()),
  };
}
