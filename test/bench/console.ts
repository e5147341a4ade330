// The console in front of 1,000 resources: how soon it shows them and a change, and what an open tab costs.
import { setTimeout as sleep } from 'node:timers/promises';
import { Bed } from '../bed/bed.ts';
import { launchBrowser } from '../console/browser.ts';
import { LOG_DOLLARS, PRICE } from './aws-prices.ts';
import { openCopier } from './copier.ts';
import { type Figure, median, millisecondsOf, seconds, sum } from './figures.ts';
import { deployed } from './hosted.ts';
import { openLargePlane } from './large-plane.ts';
import { nameAt } from './manifests.ts';
import { meterUsage } from './usage.ts';

const COUNT = 1000;
const ROUNDS = 7;
const WATCHED_SECONDS = 120;
/** What a row is read again after, if it has not changed. */
const ROW_READS_A_DAY = 96;

/** A request's time stands for the function's, and it includes the local table's. */
async function dollarsOf(requests: { path: string; milliseconds: number }[]): Promise<number[]> {
  const bed = await Bed.open({ from: (await openCopier()).saved(COUNT), sweepSeconds: 0 });
  const used = meterUsage(bed);
  const dollars = [];
  for (const { path, milliseconds } of requests) {
    await bed.fetch(`http://bed${path}`, { method: 'GET', headers: {} });
    const lambda =
      PRICE.invocation + (milliseconds / 1000) * (deployed('api').MemorySize / 1024) * PRICE.gigabyteSecond;
    // The gateway's access log is about as long as Lambda's own lines.
    dollars.push(PRICE.apiRequest + lambda + 2 * LOG_DOLLARS + used().readUnits * PRICE.readUnit);
  }
  return dollars;
}

export async function* consoleTab(): AsyncGenerator<Figure> {
  const [plane, browser] = [await openLargePlane(COUNT), await launchBrowser()];
  const requests = [];
  try {
    const { client } = plane;
    const loads = [];
    for (let round = 0; round < ROUNDS; round++) {
      const fresh = await browser.newPage();
      loads.push(
        await millisecondsOf(() =>
          fresh.goto(client.endpoint).then(() => fresh.getByText('Showing 50 of 1,000').waitFor()),
        ),
      );
      await fresh.close();
    }
    const result = `median ${seconds(median(loads))}; ${seconds(loads[0])} with the API just started`;
    yield { measure: 'Until the first screen', result, target: '2 s', met: Math.max(...loads) <= 2000 };

    const page = await browser.newPage();
    page.on('requestfinished', (request) => {
      const { pathname, search } = new URL(request.url());
      if (pathname.startsWith('/v1'))
        requests.push({ path: pathname + search, milliseconds: request.timing().responseEnd });
    });
    await page.goto(client.endpoint);
    const waits = [];
    for (let round = 1; round <= ROUNDS; round++) {
      // Straight after a read is the worst moment.
      await page.getByText(`${round - 1} On hold`).waitFor();
      await client.holdResource(nameAt(COUNT - round), 'Benchmark');
      waits.push(await millisecondsOf(() => page.getByRole('link', { name: nameAt(COUNT - round) }).waitFor()));
    }
    yield {
      measure: 'Until a change shows',
      result: `at worst ${seconds(Math.max(...waits))}`,
      target: '10 s',
      met: Math.max(...waits) <= 10_000,
    };

    for (let round = 1; round <= ROUNDS; round++) await client.releaseResource(nameAt(COUNT - round));
    await page.getByText('0 On hold').waitFor();
    const rows = requests.find(({ path }) => path.includes('names='));
    requests.length = 0;
    await sleep(WATCHED_SECONDS * 1000);
    requests.unshift(rows);
  } finally {
    await browser.close();
    await plane.close();
  }
  const [ofRows, ...ofRounds] = await dollarsOf(requests);
  const daily = (sum(ofRounds) * 86_400) / WATCHED_SECONDS + ofRows * ROW_READS_A_DAY;
  yield {
    measure: 'The fleet on show for 24 hours',
    result: `$${daily.toFixed(2)}, from ${ofRounds.length} requests in ${WATCHED_SECONDS} s`,
  };
}
