import type { CostView } from '../../../../model/contract/cost.ts';
import { phasesBetween } from '../../../../model/cost/calendar.ts';
import { type DeclaredUsage, declaredUsage, scheduleInForce } from '../../../../model/cost/declared.ts';
import { toCents, type Usage, usageOf } from '../../../../model/cost/usage.ts';
import type { DeletePlan, Kind } from '../../../../model/kind.ts';
import { phaseOf } from '../../../store/fleet.ts';
import type { Resource } from '../../../store/records/resource.ts';
import { withIgnoredValues } from '../../admission/manifests.ts';
import { isProtected } from '../../admission/protection.ts';
import { articlesIn, costOf, Pricing, typicalUsage } from '../../cost/estimate.ts';
import { keptMachines, runningIn } from '../../cost/meter.ts';
import { assessmentOf, plansOf } from '../../decision/decision.ts';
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
  const { manifest } = resource;
  const end = manifest.policy.paused || isProtected(resource) ? undefined : declaredExpiryOf(services, resource);
  if (end === undefined) return undefined;
  const start = Math.min(services.now(), end);
  const { usual } = declaredUsage(kind, manifest, phasesBetween(scheduleInForce(manifest, false), start, end));
  return { usage: usual, hours: ((end - start) * services.speed) / 3_600_000 };
}

/** By what was applied, so that an edit that failed, or an object that is gone, is not taken to be billed. */
function usageBefore(kind: Kind, old: Resource | undefined, review: Review | undefined): DeclaredUsage | undefined {
  if (!old || (review?.work.action === 'create' && phaseOf(old) !== 'asleep')) return undefined;
  const manifest = { ...old.manifest, spec: old.incarnation?.applied ?? old.manifest.spec };
  return typicalUsage(kind, withIgnoredValues(kind, manifest, old));
}

/** Without a review, it serves to fetch the prices while the cloud is being read. */
export async function costOfApply(services: Services, proposal: Proposal, review?: Review): Promise<CostView> {
  const { provider, old, candidate, adopts } = proposal;
  const { kind } = provider;
  const manifest = old?.incarnation ? withIgnoredValues(kind, candidate.manifest, old) : candidate.manifest;
  const after = typicalUsage(kind, manifest);
  // An object that is adopted is billed already.
  const before = adopts ? after : usageBefore(kind, old, review);
  const [extra, life] = [review && extraOf(review), lifeOf(services, kind, { ...candidate, manifest })];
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

/** An object that is forgotten, or a machine that outlives its pool, goes on being billed, and no longer sleeps. */
export async function costOfRemoval(
  services: Services,
  { situation, work }: Review,
  keeps: boolean,
): Promise<CostView> {
  const { kind, resource } = situation;
  const before = usageBefore(kind, resource, undefined);
  const machines = plansOf(work).flatMap((plan: DeletePlan) => plan.kept ?? []).length;
  const left = keeps ? runningIn(kind, resource) : keptMachines(kind, resource, machines);
  const after = { usual: left, least: left, most: left, isAutoscaled: false, groups: [{ name: 'kept', usage: left }] };
  const pricing = await Pricing.of(services, kind, resource.manifest, [...(before?.usual ?? []), ...left]);
  return costOf(kind, pricing, before, after);
}
