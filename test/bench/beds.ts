import { Bed, type BedOptions, type Manifest } from '../bed/bed.ts';
import { example, LAKE, POOL, SPARK, storeSparkSecrets } from '../bed/examples.ts';

export const FAMILIES: Record<string, Manifest> = {
  HDInsight: SPARK,
  'EMR v2': LAKE,
  'EMR v1': example('alicloud/emr-v1-kafka'),
  TKE: POOL,
};

export async function openBed(options: BedOptions): Promise<Bed> {
  const bed = await Bed.open(options);
  await storeSparkSecrets(bed);
  return bed;
}

/** Applies them all at one moment, and returns how many became ready. */
export async function applyAll(bed: Bed, manifests: Manifest[]): Promise<number> {
  for (const manifest of manifests) await bed.api.putResource(manifest.name, manifest);
  // Cheaper than settle(), which reads every record after every task.
  await bed.until(() => bed.machines.running.length === 0);
  await bed.settle();
  let ready = 0;
  for await (const _ of bed.api.resources({ phase: 'ready' })) ready += 1;
  return ready;
}
