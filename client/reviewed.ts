import type { PlanView, PutOptions } from './index.ts';

/** Ties an apply to the plan that was shown: the same generation and secrets, and no other destructive step. */
export function asReviewed(plan: PlanView): Pick<PutOptions, 'etag' | 'approve' | 'secretVersions'> {
  return {
    etag: plan.etag ?? null,
    approve: plan.steps.flatMap(({ destructive, id }) => (destructive && id ? [id] : [])),
    secretVersions: plan.secret_versions,
  };
}
