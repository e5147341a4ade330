// An idle fleet of 10,000 resources and one of 100,000.
import { setTimeout as sleep } from 'node:timers/promises';
import { storeSparkSecrets } from '../bed/examples.ts';
import { BENCHMARKS } from './beds.ts';
import { type Figure, mebibytes, race, seconds } from './figures.ts';
import { type LargePlane, openLargePlane } from './large-plane.ts';
import { nameAt } from './manifests.ts';
import { sweepBothWays } from './sweeps.ts';

const SIZES = (process.env.DROVER_BENCH_SIZES ?? '10000,100000').split(',').map(Number);

/** So that every function has run, with every cloud's SDK loaded. */
async function buildOneOfEach({ client }: LargePlane): Promise<void> {
  await storeSparkSecrets({ api: client });
  const building = BENCHMARKS.map(async ({ manifest }) => {
    let { operation } = await client.putResource(manifest.name, manifest);
    for (; operation.status === 'running'; await sleep(500))
      operation = await client.getOperation(manifest.name, operation.id);
    if (operation.error) throw new Error(operation.error.message);
  });
  await Promise.all(building);
}

function growth(measure: string, [small, large]: number[], most: number, show: (value: number) => string): Figure {
  const result = `${show(small)}, then ${show(large)}: ${(large / small).toFixed(1)} times`;
  return { measure, result, target: `${most} times`, met: large / small <= most };
}

async function measure(size: number) {
  const plane = await openLargePlane(size);
  try {
    const sweeps = await sweepBothWays(plane);
    const { client, functions } = plane;
    const middle = nameAt(size / 2);
    const [get] = await race(200, () => client.getResource(middle));
    const [page] = await race(50, () => client.listResources({ next: middle }));
    const [counts] = await race(3, () => client.getFleet());
    await buildOneOfEach(plane);
    const peaks = Object.entries(functions).map(([name, { peakKibibytes }]) => ({ name, peakKibibytes }));
    return { size, ...sweeps, get, page, counts, peaks };
  } finally {
    await plane.close();
  }
}

export async function* fleet(): AsyncGenerator<Figure> {
  const runs = [];
  for (const size of SIZES) runs.push(await measure(size));
  for (const { size, full, listed } of runs) {
    const unwanted = [full, listed].flatMap(({ tally }) => [tally.transition ?? 0, tally['dynamodb:Scan'] ?? 0]);
    yield {
      measure: `The sweeps of ${size}`,
      result: `${full.checked} and ${listed.checked} of ${full.sampled} sampled were checked; ${JSON.stringify(listed.tally)}`,
      target: 'all, with no transition or scan',
      met: full.checked === full.sampled && listed.checked === listed.sampled && unwanted.every((count) => count === 0),
    };
  }
  const inMilliseconds = (value: number): string => `${value.toFixed(1)} ms`;
  yield growth(
    'The sweep function',
    runs.map(({ listed }) => listed.queueing),
    12,
    seconds,
  );
  for (const [way, title] of Object.entries({ listed: 'A sweep that lists', full: 'A sweep that reads all in full' })) {
    yield growth(
      title,
      runs.map((run) => run[way].whole),
      12,
      seconds,
    );
    yield growth(
      'Its AWS requests',
      runs.map((run) => run[way].requests),
      12,
      String,
    );
  }
  yield growth(
    "The console's counts",
    runs.map(({ counts }) => counts),
    12,
    seconds,
  );
  yield growth(
    'A get',
    runs.map(({ get }) => get),
    1.5,
    inMilliseconds,
  );
  yield growth(
    'A page of 50',
    runs.map(({ page }) => page),
    1.5,
    inMilliseconds,
  );
  const { peaks } = runs.at(-1);
  yield {
    measure: 'Peak memory',
    result: peaks.map(({ name, peakKibibytes }) => `${name} ${mebibytes(peakKibibytes)}`).join(', '),
    target: '256 MiB',
    met: peaks.every(({ peakKibibytes }) => peakKibibytes <= 256 * 1024),
  };
}
