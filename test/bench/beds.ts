import { Bed, type BedOptions, type Manifest } from '../bed/bed.ts';
import { example, storeSparkSecrets } from '../bed/examples.ts';
import { TESTED_FAMILIES } from '../conformance/families.ts';

/** One for each family of kinds. */
export const BENCHMARKS = TESTED_FAMILIES.map(({ benchmark }) => ({
  ...benchmark,
  manifest: example(benchmark.example),
}));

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

export const SWEEPS_AN_HOUR = 12;

/** A sweep with its checks, and the rest of its interval. */
export async function nextSweep(bed: Bed): Promise<void> {
  const end = bed.clock.now + 3_600_000 / SWEEPS_AN_HOUR;
  await bed.checkAll();
  await bed.advance((end - bed.clock.now) / 1000);
}
