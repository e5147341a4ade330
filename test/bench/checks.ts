// What the checks of an unchanged fleet ask of the clouds.
import { HOUR } from '../bed/bed.ts';
import { applyAll, BENCHMARKS, nextSweep, openBed, SWEEPS_AN_HOUR } from './beds.ts';
import { type Figure, sum } from './figures.ts';
import { copiesOf } from './manifests.ts';

const COUNT = 100;

export async function* checks(): AsyncGenerator<Figure> {
  for (const { title, manifest, mostCheckCalls } of BENCHMARKS) {
    const bed = await openBed({ shortestWait: HOUR / 4, sweepSeconds: 0 });
    const ready = await applyAll(bed, copiesOf(manifest, COUNT));
    if (ready !== COUNT) throw new Error(`Only ${ready} ${title} resources became ready.`);
    // The first checks after a create are full ones.
    for (let sweep = 0; sweep < 2; sweep++) await nextSweep(bed);
    bed.simulation.calls.length = 0;
    bed.simulation.switches.set('rate_limits', true);
    const counts = [];
    for (let sweep = 0; sweep < SWEEPS_AN_HOUR; sweep++) {
      const before = bed.simulation.calls.length;
      await nextSweep(bed);
      counts.push(bed.simulation.calls.length - before);
    }
    const throttled = bed.simulation.calls.filter(({ fault }) => fault === 'throttle').length;
    const average = sum(counts) / SWEEPS_AN_HOUR;
    yield {
      measure: `A check of ${COUNT} ${title}, over an hour`,
      result: `${average.toFixed(0)} calls (${Math.min(...counts)} to ${Math.max(...counts)}), ${throttled} throttled, ${bed.writes.length} writes`,
      target: `${mostCheckCalls}, and no write`,
      met: average <= mostCheckCalls && bed.writes.length === 0,
    };
  }
}
