import { cpus, totalmem } from 'node:os';
import { Bed } from '../bed/bed.ts';
import { bill } from './bill.ts';
import { burst } from './burst.ts';
import { checks } from './checks.ts';
import { consoleTab } from './console.ts';
import { create } from './create.ts';
import type { Figure } from './figures.ts';
import { fleet } from './fleet.ts';
import { input } from './input.ts';
import { plan } from './plan.ts';
import { schedules } from './schedules.ts';
import { start } from './start.ts';

const PARTS: Record<string, () => AsyncIterable<Figure>> = {
  plan,
  checks,
  create,
  burst,
  bill,
  fleet,
  console: consoleTab,
  input,
  schedules,
  start,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = wanted.filter((name) => !Object.hasOwn(PARTS, name));
if (unknown.length > 0) {
  console.error(`There is no benchmark called ${unknown.join(', ')}. Choose from ${Object.keys(PARTS).join(', ')}.`);
  process.exit(1);
}

console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
for (const name of wanted) {
  console.log(`\n${name}`);
  try {
    for await (const { measure, result, target, met } of PARTS[name]()) {
      const verdict = target ? `  [${met ? 'met' : 'MISSED'}: ${target}]` : '';
      console.log(`  ${measure}: ${result}${verdict}`);
    }
  } catch (error) {
    console.error(`  Could not be measured. ${error instanceof Error ? error.message : error}`);
    process.exitCode = 1;
  }
}
await Bed.closeAll();
