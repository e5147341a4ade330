import type { Change } from '../../../spec/diff.ts';
import { overlaps, type Path } from '../../../spec/paths.ts';
import type { Partly, Plan, PlanInput, PlannedStep, Problem } from '../../kind.ts';
import type { Facts, Observed } from '../facts.ts';
import type { Spec } from '../schema/cluster.ts';
import { STEPS } from '../steps/index.ts';

export type EmrPlannedStep = PlannedStep<typeof STEPS>;

/** The Terraform provider relies on these, but the vendor's API definitions do not have them. */
export const UNPUBLISHED_ACTIONS = ['UpdateClusterPaymentType', 'UpdateNodeGroupPaymentType', 'IncreaseNodesDiskSize'];

export function unpublished(what: string): string {
  return `${what} is not in Alibaba's published API, and may change without notice.`;
}

/** A plan in the making, which each part of the runbook adds to. */
export class Draft {
  readonly desired: Spec;
  readonly applied: Partly<Spec>;
  readonly observed: Observed;
  readonly #changes: Change[];
  readonly #steps: EmrPlannedStep[] = [];
  readonly #refusals: Problem[] = [];
  readonly #warnings = new Set<string>();

  constructor({ desired, applied, observed, changes }: PlanInput<Spec, Facts>) {
    this.desired = desired;
    this.applied = applied;
    this.observed = observed;
    this.#changes = changes;
  }

  /** The changes inside this path, and those to a block around it. */
  changesAt(...path: Path): Change[] {
    return this.#changes.filter((change) => overlaps(change.path, path));
  }

  changes(...path: Path): boolean {
    return this.changesAt(...path).length > 0;
  }

  add(step: EmrPlannedStep): void {
    const { action } = STEPS[step.step];
    const published = !UNPUBLISHED_ACTIONS.includes(action);
    if (!published) this.warn(unpublished(action));
    this.#steps.push(published ? step : { ...step, summary: `${step.summary} (unpublished API)` });
  }

  refuse(path: Path, message: string): void {
    this.#refusals.push({ path, message });
  }

  warn(warning: string): void {
    this.#warnings.add(warning);
  }

  finish(): Plan {
    return { steps: this.#steps, refusals: this.#refusals, warnings: [...this.#warnings] };
  }
}

export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}
