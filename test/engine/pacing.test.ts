import { expect, it } from 'vitest';
import { Bed } from '../bed/bed.ts';
import { POOL } from '../bed/examples.ts';

async function waitsOfCreate(throttledAction?: string) {
  const bed = await Bed.open({ sweepSeconds: 0 });
  if (throttledAction) bed.simulation.faults.push({ action: throttledAction, fault: 'throttle', times: 1, seconds: 0 });
  await bed.apply(POOL);
  const [{ history }] = bed.machines.all;
  const waits = (name) => history.filter(({ state }) => state === name).map(({ input }) => input.wait_seconds);
  return { pauses: waits('Pause'), polls: waits('Wait for the cloud') };
}

it('an operation starts at once, and polls a short step briskly', async () => {
  const { pauses, polls } = await waitsOfCreate();
  expect(pauses).toEqual([]);
  expect(Math.max(...polls)).toBeLessThan(10);
});

it.each([
  ['the request', 'DescribeClusters', 1],
  ['a write', 'CreateClusterNodePool', 1],
  ['a poll', 'DescribeClusterNodePoolDetail', 0],
])('once %s has been throttled, it polls at the slowest pace', async (_, action, pauseCount) => {
  const { pauses, polls } = await waitsOfCreate(action);
  expect(pauses).toHaveLength(pauseCount);
  expect(Math.min(...polls.slice(1))).toBeGreaterThanOrEqual(19);
  expect(Math.max(...polls)).toBeLessThan(30);
});
