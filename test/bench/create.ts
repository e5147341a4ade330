// How soon, and at what cost, the end of a long create is noticed.
import type { AzureState } from '../../simulators/azure/estate.ts';
import { SPARK } from '../bed/examples.ts';
import { openBed } from './beds.ts';
import { type Figure, median } from './figures.ts';

const SEEDS = 50;
const CREATE_MS = 15 * 60_000;

export async function* create(): AsyncGenerator<Figure> {
  const lags: number[] = [];
  const transitions: number[] = [];
  for (let seed = 0; seed < SEEDS; seed++) {
    const bed = await openBed({ seed: `create ${seed}` });
    const { operation } = await bed.api.putResource(SPARK.name, SPARK);
    await bed.until(() => bed.writes.length > 0);
    const [{ creation, running }] = Object.values((bed.simulation.snapshot.clouds.azure as AzureState).clusters);
    for (const timed of [creation, running]) timed.endsAt = creation.startedAt + CREATE_MS;
    const { ended_at, error } = await bed.finished(Promise.resolve({ operation }));
    if (error) throw new Error(error.message);
    lags.push((Date.parse(ended_at) - creation.endsAt) / 1000);
    // AWS also bills the start and the end of an execution.
    transitions.push(bed.machines.all.reduce((total, { history }) => total + history.length + 2, 0));
  }
  const spread = (values: number[]): string => `median ${median(values)}, worst of ${SEEDS} ${Math.max(...values)}`;
  yield { measure: 'Seconds until seen', result: spread(lags), target: '30', met: Math.max(...lags) <= 30 };
  yield { measure: 'Transitions', result: spread(transitions), target: '150', met: Math.max(...transitions) <= 150 };
}
