import { expect, it } from 'vitest';
import { delayOf } from '../../lambdas/engine/checks/messages.ts';
import { Bed } from '../bed/bed.ts';
import { POOL } from '../bed/examples.ts';
import { applyAll } from '../bench/beds.ts';
import { copiesOf } from '../bench/manifests.ts';

it('checks more pools than the cloud lets through at once, and is never throttled', async () => {
  const bed = await Bed.open({ sweepSeconds: 0, shortestWait: 900 });
  expect(await applyAll(bed, copiesOf(POOL, 50))).toBe(50);
  bed.simulation.switches.set('rate_limits', true);
  bed.simulation.calls.length = 0;
  await bed.sweep();
  const { calls } = bed.simulation;
  expect(calls.filter(({ fault }) => fault === 'throttle')).toHaveLength(0);
  expect(calls.filter(({ action }) => action === 'DescribeClusterNodePoolDetail')).toHaveLength(50);
});

it("checks ten of an account's resources a second, or as slowly as SQS allows", () => {
  const delays = [delayOf(0, 1), delayOf(8999, 9000), delayOf(50_000, 100_000), delayOf(99_999, 100_000)];
  expect(delays).toEqual([0, 899, 450, 899]);
});
