import pLimit from 'p-limit';
import { ApiError, type ApplyOptions, type DroverClient, isTransient, type PlanView } from '../../client/index.ts';
import { inBatches } from '../../model/batches.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import type { ToPlan } from './planning.ts';

/** Undefined where the manifest has to be planned by a request of its own. */
type BatchedPlan = PlanView | ApiError | undefined;

const BATCHES_AT_ONCE = 2;

async function planBatch(client: DroverClient, batch: ToPlan[], terms: ApplyOptions): Promise<BatchedPlan[]> {
  const wanted = batch.map(({ name, document, revive, rebuild }) => ({
    ...terms,
    name,
    manifest: document,
    revive,
    rebuild,
  }));
  // An older control plane lacks the route, and a caller's own policy may not allow it. Then each is planned alone, which shows any other fault too.
  const { items } = await client.planMany(wanted).catch(() => ({ items: [] }));
  return items.map(({ plan, problem }) => {
    const error = problem && new ApiError(problem.status, problem.detail, problem);
    return plan ?? (isTransient(error) ? undefined : error);
  });
}

/** Begins to plan those manifests that wait for no parent, many to a request. */
export function planInBatches(
  client: DroverClient,
  manifests: ToPlan[],
  terms: ApplyOptions,
): Map<string, Promise<BatchedPlan>> {
  const names = new Set(manifests.map(({ name }) => name));
  const independent = manifests.filter(({ after }) => !after.some((parent) => names.has(parent)));
  const limit = pLimit(BATCHES_AT_ONCE);
  const outcomes = inBatches(independent.length > 1 ? independent : [], LIMITS.batchPlans).flatMap((batch) => {
    const planning = limit(() => planBatch(client, batch, terms));
    return batch.map(({ name }, index) => [name, planning.then((all) => all[index])] as const);
  });
  return new Map(outcomes);
}
