import { expect, it } from 'vitest';
import { Bed, DAY, HOUR } from '../bed/bed.ts';
import { example, lake, SPARK, storeSparkSecrets, TASK_NODES } from '../bed/examples.ts';
import { pool, scale, WEEKDAYS } from './priced.ts';

const NIGHTLY_JOBS = {
  rules: [
    { at: '0 1 * * *', set: { [TASK_NODES]: 8 } },
    { at: '0 6 * * *', set: { [TASK_NODES]: 2 } },
  ],
};
const AUTOSCALED = { enable_auto_scale: true, max_size: 12 };
const OUTAGE = { from: 17 * 24 + 3, hours: 9 };

it("a month comes within 2% of each simulator's own bill", { timeout: 600_000 }, async () => {
  const bed = await Bed.open({ direct: true, shortestWait: 60, sweepSeconds: 900 });
  bed.simulation.switches.set('keeps_bill', true);
  bed.simulation.bill();
  await storeSparkSecrets(bed);
  const started = bed.clock.now;
  const fleet = [
    await lake({}, { schedule: NIGHTLY_JOBS }),
    { ...example('alicloud/emr-v1-kafka'), ttl: '6d' },
    { ...SPARK, schedule: WEEKDAYS },
    pool(AUTOSCALED),
  ];
  for (const manifest of fleet) await bed.api.putResource(manifest.name, manifest);

  let replaced: unknown;
  for (let hour = 1; hour <= 30 * 24; hour++) {
    // Out of step with the checks, as an autoscaler is.
    await bed.advance((started - bed.clock.now) / 1000 + hour * HOUR + ((hour * 17) % 60) * 30);
    bed.down = hour >= OUTAGE.from && hour < OUTAGE.from + OUTAGE.hours;
    if (hour % 5 === 0) scale(bed, { nodes: 1 + ((hour * 7) % 11) }, replaced ? 'larger' : 'pool');
    if (hour !== 10 * 24 + 1) continue;
    const larger = { ...AUTOSCALED, name: 'larger', 'launch.instance_type': 'SA2.2XLARGE16' };
    replaced = await bed.api.putResource('pool', pool(larger, { policy: { replace: 'create_first', overlap: '6h' } }), {
      replace: true,
    });
  }

  const { items } = await bed.api.getCost({ since: `${31 * DAY}s`, by: 'account' });
  const bill = Object.entries(bed.simulation.bill());
  expect(bill).toHaveLength(3);
  for (const [cloud, { currency, amount }] of bill) {
    const estimate = items.find(({ key }) => key === `${cloud}/default`);
    expect(estimate.currency).toBe(currency);
    expect(Math.abs(estimate.spent / amount - 1), cloud).toBeLessThan(0.02);
  }
  const purposes = (await bed.api.listOperations('pool')).items.map(({ purpose, status }) => `${purpose} ${status}`);
  expect(purposes).toContain('promote succeeded');
});
