import type { PlanView } from '../../../../model/contract/plans.ts';
import type { PlannedStep } from '../../../../model/kind.ts';
import { plansOf, type Work } from '../../decision/decision.ts';
import { overlapSeconds } from '../../decision/overlap.ts';
import type { Situation } from '../../decision/situation.ts';
import { fingerprintOf, stepNamed } from '../../decision/writes.ts';

/** A delete of an object that has no nodes removes none. A roll's outline names none yet. */
function removesNodes({ removes }: PlannedStep, work: Work): boolean {
  const rolls = work.action === 'roll' || work.action === 'update';
  return removes !== undefined && (rolls || !('ids' in removes) || removes.ids.length > 0);
}

function withDrain({ kind: { draining }, resource }: Situation, work: Work, step: PlannedStep): PlannedStep[] {
  const { drain } = resource.manifest.policy;
  if (!draining || !drain || !removesNodes(step, work)) return [step];
  const cordon = { ...draining.cordon([]), summary: 'Cordon the nodes that are to go' };
  return [cordon, { ...draining.evict([]), summary: `Evict their pods, for up to ${drain}` }, step];
}

function shownSteps(situation: Situation, work: Work): PlannedStep[] {
  const waits =
    work.action === 'replace' && work.createsFirst && overlapSeconds(situation.resource.manifest.policy) > 0;
  return plansOf(work).flatMap((plan) => {
    const when = waits && plan === work.teardown?.plan ? ', after the overlap' : '';
    const steps = plan.steps.flatMap((step) => withDrain(situation, work, step));
    return steps.map((step) => ({ ...step, summary: step.summary + when }));
  });
}

export function stepViews(situation: Situation, work: Work): PlanView['steps'] {
  return shownSteps(situation, work).map((step) => ({
    action: stepNamed(situation.kind, step.step).action,
    summary: step.summary,
    destructive: step.destructive ?? false,
    id: step.destructive ? fingerprintOf(step) : undefined,
  }));
}

export function stepWarnings({ kind, resource }: Situation, work: Work): string[] {
  const plans = plansOf(work);
  const undrained =
    kind.draining &&
    !resource.manifest.policy.drain &&
    plans.some(({ steps }) => steps.some((step) => removesNodes(step, work)));
  return [
    ...plans.flatMap(({ warnings = [] }) => warnings),
    ...(undrained
      ? ['Pods are not drained: they are killed with their nodes. Set policy.drain to evict them first.']
      : []),
  ];
}
