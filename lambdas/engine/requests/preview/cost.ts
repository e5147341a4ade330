import type { CostView } from '../../../../model/contract/cost.ts';
import { phasesBetween } from '../../../../model/cost/calendar.ts';
import { declaredUsage, scheduleInForce } from '../../../../model/cost/declared.ts';
import { toCents, type Usage, usageOf } from '../../../../model/cost/usage.ts';
import type { Kind } from '../../../../model/kind.ts';
import type { Resource } from '../../../store/records/resource.ts';
import { isProtected } from '../../admission/protection.ts';
import { articlesIn, costOf, Pricing, typicalUsage } from '../../cost/estimate.ts';
import { runningIn } from '../../cost/meter.ts';
import { assessmentOf } from '../../decision/decision.ts';
import { declaredExpiryOf } from '../../decision/expiry.ts';
import { overlapSeconds } from '../../decision/overlap.ts';
import { outdatedCounts } from '../../decision/roll.ts';
import type { Services } from '../../services.ts';
import type { Proposal } from '../proposal.ts';
import type { Review } from '../review.ts';

interface Extra {
  cause: 'overlap' | 'surge';
  usage: Usage;
  hours?: number;
}

/** How long a build or a roll takes is not known, so only a timed overlap has a length. */
function extraOf({ situation, work }: Review): Extra | undefined {
  const { kind, resource, desiredSpec } = situation;
  if (work.action === 'replace' && work.createsFirst) {
    const seconds = overlapSeconds(resource.manifest.policy);
    const hours = seconds > 0 && seconds < Infinity ? seconds / 3600 : undefined;
    return { cause: 'overlap', usage: runningIn(kind, resource), hours };
  }
  if ((work.action !== 'update' && work.action !== 'roll') || !work.surge) return undefined;
  const { surge } = work;
  // Groups are rolled one after another, so the largest batch stands for all.
  const [group, outdated = 0] = [...outdatedCounts(situation, assessmentOf(work))].sort((a, b) => b[1] - a[1])[0] ?? [];
  const batch = usageOf(kind.billing.groupsOf(desiredSpec), ({ name }) =>
    name === group ? Math.min(surge, outdated) : 0,
  );
  return batch.length > 0 ? { cause: 'surge', usage: batch } : undefined;
}

function lifeOf(services: Services, kind: Kind, resource: Resource): { usage: Usage; hours: number } | undefined {
  const { manifest, ttlFrom, createdAt } = resource;
  const end = manifest.policy.paused || isProtected(resource) ? undefined : declaredExpiryOf(services, resource);
  if (end === undefined) return undefined;
  const start = ttlFrom ?? createdAt;
  const { usual } = declaredUsage(kind, manifest, phasesBetween(scheduleInForce(manifest, false), start, end));
  return { usage: usual, hours: ((end - start) * services.speed) / 3_600_000 };
}

/** Without a review, it serves to fetch the prices while the cloud is being read. */
export async function costOfApply(services: Services, proposal: Proposal, review?: Review): Promise<CostView> {
  const { provider, old, candidate, adopts, changed } = proposal;
  const { kind } = provider;
  const after = typicalUsage(kind, candidate.manifest);
  // An object that is adopted is billed already.
  const before = adopts || !changed ? after : old && typicalUsage(kind, old.manifest);
  const [extra, life] = [review && extraOf(review), lifeOf(services, kind, candidate)];
  const usage = [...articlesIn(after), ...(before?.usual ?? []), ...(extra?.usage ?? []), ...(life?.usage ?? [])];
  const pricing = await Pricing.of(services, kind, candidate.manifest, usage);

  const whole = life ? pricing.amount(life.usage, life.hours) : null;
  const hourly = extra ? pricing.amount(extra.usage, 1) : null;
  const amount = extra?.hours ? pricing.amount(extra.usage, extra.hours) : null;
  return {
    ...costOf(kind, pricing, before, after),
    lifetime: life && whole !== null ? { hours: toCents(life.hours), amount: whole } : undefined,
    extras: extra && hourly !== null ? [{ cause: extra.cause, hourly, amount }] : undefined,
  };
}

/** An object that is kept goes on being billed. */
export async function costOfRemoval(
  services: Services,
  kind: Kind,
  { manifest }: Resource,
  keeps: boolean,
): Promise<CostView> {
  const before = typicalUsage(kind, manifest);
  const pricing = await Pricing.of(services, kind, manifest, articlesIn(before));
  return costOf(kind, pricing, before, keeps ? before : undefined);
}
