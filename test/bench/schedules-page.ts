// Times a page with schedules in a process that has seen none, and then again. The first page has no schedules.
import { readFileSync } from 'node:fs';
import { Bed } from '../bed/bed.ts';
import { median } from './figures.ts';

const [saved, after] = process.argv.slice(2);
const bed = await Bed.open({ from: JSON.parse(readFileSync(saved, 'utf8')), sweepSeconds: 0 });

/** In milliseconds of CPU time. The table is in memory, so a page waits for nothing. */
async function list(query: string): Promise<number> {
  // So that no page is asked for at the same moment as another.
  await bed.advance(5);
  const before = process.cpuUsage();
  const reply = await bed.fetch(`http://bed/v1/resources?limit=100${query}`, { method: 'GET', headers: {} });
  const body = await reply.text();
  const { user, system } = process.cpuUsage(before);
  if (JSON.parse(body).items?.length !== 100) throw new Error(`The page is not full: ${body.slice(0, 200)}`);
  return (user + system) / 1000;
}

const ROUNDS = 11;
for (let round = 0; round < ROUNDS; round++) await list('');
const cold = await list(`&next=${after}`);
const [without, warm]: number[][] = [[], []];
while (warm.length < ROUNDS) {
  without.push(await list(''));
  warm.push(await list(`&next=${after}`));
}
console.log(JSON.stringify({ without: median(without), cold, warm: median(warm) }));
await Bed.closeAll();
