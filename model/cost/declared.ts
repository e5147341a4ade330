/** What a manifest is billed for, on average over time. It is pure. */
import type { BilledGroup } from '../billing.ts';
import type { Kind } from '../kind.ts';
import type { Manifest, Schedule } from '../manifest/envelope.ts';
import { specsUnderRules, withValues } from '../manifest/schedule.ts';
import { shapeOf } from '../spec/shape.ts';
import { type Phase, typicalPhases } from './calendar.ts';
import { keyOf, summed, type Usage, usageOf } from './usage.ts';

export interface DeclaredUsage {
  /** At the declared sizes. */
  usual: Usage;
  /** With every autoscaler at its lowest and at its highest. */
  least: Usage;
  most: Usage;
  isAutoscaled: boolean;
  /** `usual`, group by group. */
  groups: { name: string; usage: Usage }[];
}

/** A pause stops every rule, and protection those that sleep. */
export function scheduleInForce({ schedule, policy }: Manifest, isProtected: boolean): Schedule | undefined {
  if (!schedule || policy.paused) return undefined;
  return isProtected ? { ...schedule, rules: schedule.rules.map((rule) => ({ ...rule, state: undefined })) } : schedule;
}

export function declaredUsage(
  kind: Kind,
  { spec }: Manifest,
  phases: Phase[] = typicalPhases(undefined),
): DeclaredUsage {
  const shape = shapeOf(kind.schema);
  const weighted = phases.flatMap(({ present, values, share }) =>
    (present ? kind.billing.groupsOf(withValues(shape, spec, values)) : []).map((group) => ({ group, share })),
  );
  const total = (nodesOf: (group: BilledGroup) => number, name?: string): Usage =>
    summed(
      weighted
        .filter(({ group }) => name === undefined || group.name === name)
        .flatMap(({ group, share }) => usageOf([group], () => nodesOf(group) * share)),
    );
  const usual = ({ nodes, range }: BilledGroup): number =>
    range ? Math.min(Math.max(nodes, range.least), range.most) : nodes;
  return {
    usual: total(usual),
    least: total(({ nodes, range }) => range?.least ?? nodes),
    most: total(({ nodes, range }) => range?.most ?? nodes),
    isAutoscaled: weighted.some(({ group }) => group.range),
    groups: [...new Set(weighted.map(({ group }) => group.name))].map((name) => ({ name, usage: total(usual, name) })),
  };
}

/** The most of each article that the spec, or any rule of its schedule, lets run. */
export function peakUsage(kind: Kind, { spec, schedule }: Manifest): Usage {
  const usages = specsUnderRules(shapeOf(kind.schema), spec, schedule).flatMap((each) =>
    usageOf(kind.billing.groupsOf(each), ({ nodes, range }) => range?.most ?? nodes),
  );
  const largestLast = usages.sort((one, other) => one.count - other.count);
  return [...new Map(largestLast.map((each) => [keyOf(each.article), each])).values()];
}
