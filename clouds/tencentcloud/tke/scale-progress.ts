import type { Partly, Progress } from '../../../model/kind.ts';
import { failuresSince, hasGivenUp } from './activities.ts';
import type { PoolObservation } from './observe.ts';
import type { Spec } from './schema.ts';

export interface Baseline {
  /** The desired number before the write. */
  nodes: number;
  /** The newest failed purchase before the write, which is not this write's failure. */
  lastFailure?: string;
}

/** A pool has no failed state: machines that cannot be bought show only in its counts and scaling activities. */
export function scaleProgress({ facts, spec }: PoolObservation, applied: Partly<Spec>, before: Baseline): Progress {
  const { bought, ready, failures } = facts;
  const { desired } = facts.sizes;
  const needed = Math.ceil((desired * (applied.scale_tolerance ?? 100)) / 100);
  const started = bought >= desired || bought > before.nodes;
  const reached = applied.wait_node_ready
    ? ready >= needed && ready <= desired && (desired === 0 || bought > 0)
    : started || desired <= before.nodes;
  if (reached) return { state: 'done' };

  const recent = failuresSince(failures, before.lastFailure);
  const count = `${ready} of ${desired} nodes are ready`;
  if (!recent[0]) return { state: 'pending', note: count };
  const reason = `${count}, and Auto Scaling could not buy the rest: ${recent[0].message}`;
  const tolerable = applied.wait_node_ready && bought > 0 && bought >= needed;
  const hopeless = hasGivenUp(recent, spec.retry_policy) && !tolerable;
  return hopeless ? { state: 'failed', reason } : { state: 'pending', note: reason };
}

type Readiness = Extract<Progress, { state: 'done' | 'pending' | 'failed' }>;

/** For a pool that lacks machines. `count` says how many it has. */
export function purchaseProgress({ facts, spec }: PoolObservation, count: string, lastFailure?: string): Readiness {
  const recent = failuresSince(facts.failures, lastFailure);
  if (!recent[0]) return { state: 'pending', note: count };
  const reason = `${count}, and Auto Scaling could not buy the rest: ${recent[0].message}`;
  // The failures may be those of an earlier purchase, so one that is under way gets its chance.
  const hopeless = hasGivenUp(recent, spec.retry_policy) && !facts.buying;
  return hopeless ? { state: 'failed', reason } : { state: 'pending', note: reason };
}

export function readiness(observed: PoolObservation): Readiness {
  const { bought, ready, tolerance, sizes } = observed.facts;
  // Even with a tolerance of 0, a pool that is to have nodes needs one.
  const needed = Math.max(Math.ceil((sizes.desired * tolerance) / 100), Math.min(sizes.desired, 1));
  if (ready >= needed) return { state: 'done' };
  const count = `${ready} of ${sizes.desired} nodes are ready`;
  return bought >= needed ? { state: 'pending', note: count } : purchaseProgress(observed, count);
}
