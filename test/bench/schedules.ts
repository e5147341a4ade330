// What schedules add to a page of the list.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Schedule } from '../../model/manifest/envelope.ts';
import { HOUR, type Manifest } from '../bed/bed.ts';
import { example } from '../bed/examples.ts';
import { applyAll, openBed } from './beds.ts';
import { type Figure, median } from './figures.ts';
import { copiesOf, nameAt } from './manifests.ts';
import { run } from './processes.ts';

const COUNT = 100;
const PROCESSES = 3;
const TIMER = fileURLToPath(new URL('schedules-page.ts', import.meta.url));

const ZONES = Intl.supportedValuesOf('timeZone').filter((_, index) => index % 16 === 0);
const DAYS = ['MON-FRI', 'MON-FRI', '*', 'MON-SAT', 'SUN-THU'];

function officeHours(index: number): Schedule {
  const [minute, hour, days] = [index % 60, index % 7, DAYS[index % DAYS.length]];
  const rules = [
    { at: `${minute} ${3 + hour} * * ${days}`, set: { max_size: 10 } },
    { at: `${minute} ${16 + hour} * * ${days}`, set: { max_size: 5 } },
  ];
  return { timezone: ZONES[index % ZONES.length], rules };
}

const FLEETS: Record<string, (index: number) => Schedule | undefined> = {
  none: () => undefined,
  'one schedule': () => ({ ...officeHours(0), timezone: 'Europe/Berlin' }),
  [`${COUNT} schedules in ${ZONES.length} zones`]: officeHours,
};

const WEEKS = { '': '2027-01-06T12:00:00Z', ', as the clocks change': '2027-03-24T12:00:00Z' };

/** Each fleet fills one page. */
function manifests(): Manifest[] {
  const schedules = Object.values(FLEETS);
  return copiesOf(example('tencent/on-demand'), COUNT * schedules.length).map((manifest, index) => ({
    ...manifest,
    schedule: schedules[Math.floor(index / COUNT)](index % COUNT),
  }));
}

async function* figuresOf(title: string, args: string[]): AsyncGenerator<Figure> {
  const runs: Record<string, number>[] = [];
  while (runs.length < PROCESSES)
    runs.push(JSON.parse((await run(process.execPath, ['--import', 'tsx', TIMER, ...args])).stdout));
  const without = median(runs.map((each) => each.without));
  for (const state of ['cold', 'warm']) {
    const time = median(runs.map((each) => each[state]));
    yield {
      measure: `A page with ${title}, ${state}`,
      result: `${time.toFixed(0)} ms of CPU, ${(time / without).toFixed(1)} times the ${without.toFixed(0)} ms without`,
      target: '2 times',
      met: time <= 2 * without,
    };
  }
}

export async function* schedules(): AsyncGenerator<Figure> {
  const bed = await openBed({ shortestWait: HOUR / 4, sweepSeconds: 0 });
  const all = manifests();
  const ready = await applyAll(bed, all);
  if (ready !== all.length) throw new Error(`Only ${ready} resources became ready.`);
  const folder = mkdtempSync(join(tmpdir(), 'drover-bench-'));
  const saved = join(folder, 'bed.json');
  try {
    for (const [week, now] of Object.entries(WEEKS)) {
      writeFileSync(saved, JSON.stringify({ ...bed.save(), now: Date.parse(now) }));
      for (const [page, fleet] of Object.keys(FLEETS).entries())
        if (page > 0) yield* figuresOf(fleet + week, [saved, nameAt(page * COUNT - 1)]);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
}
