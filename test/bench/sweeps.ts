import { millisecondsOf, sum } from './figures.ts';
import type { LargePlane } from './large-plane.ts';
import { nameAt } from './manifests.ts';

const SAMPLED = 50;

async function sweepOnce(plane: LargePlane) {
  const { count, tally, functions, client } = plane;
  const cpu = (): number => functions.sweep.cpuMilliseconds + functions.check.cpuMilliseconds;
  const before = { at: Date.now(), cpu: cpu() };
  for (const key of Object.keys(tally)) delete tally[key];
  const queueing = await millisecondsOf(plane.sweep);
  const checking = await millisecondsOf(plane.checked);
  const counted = { ...tally };

  const names = Array.from({ length: SAMPLED }, (_, index) => nameAt(Math.floor((index * count) / SAMPLED)));
  const { items } = await client.listResources({ names: names.join() });
  return {
    tally: counted,
    requests: sum(Object.values(counted)),
    queueing,
    whole: queueing + checking,
    cpuMilliseconds: cpu() - before.cpu,
    sampled: SAMPLED,
    checked: items.filter(({ status }) => Date.parse(status.checked_at) >= before.at && !status.check_error).length,
  };
}

/** The first sweep of a fleet reads every object in full, as one an hour does. The next finds them at rest. */
export async function sweepBothWays(plane: LargePlane) {
  const full = await sweepOnce(plane);
  const listed = await sweepOnce(plane);
  if (listed.tally['dynamodb:PutItem'] >= plane.count) throw new Error('The fleet did not come to rest.');
  return { full, listed };
}
