import type { DeletePlan, Plan, PlannedStep, Problem } from '../../../model/kind.ts';
import type { Block } from '../../../model/spec/paths.ts';
import type { Requested, RollState } from '../../store/records/incarnation.ts';
import type { Assessment } from './assessment.ts';

export interface Create {
  action: 'create';
  plan: Plan;
  /** A create whose outcome is in doubt. It is sent again as it was, in place of `plan`. */
  unfinished?: Requested;
}

export interface Update {
  action: 'update';
  assessment: Assessment;
  /** The roll that follows, in outline, and the size of its batches. */
  roll?: Plan;
  surge?: number;
}

export interface RollMove {
  step: PlannedStep;
  /** Stored with the step's intent. */
  state: RollState;
  /** The step of the outline that a reviewed plan has to list for this one to be made. */
  standsFor?: PlannedStep;
}

export interface Roll {
  action: 'roll';
  /** In outline, since the batches depend on what each leaves. */
  plan: Plan;
  surge: number;
  next?: RollMove;
}

/** Puts back what a roll has changed. Without `next`, nothing is left of that. */
export interface Restore {
  action: 'restore';
  plan: Plan;
  next?: RollMove;
}

/** The calls that delete an object, and the spec that they are given. */
export interface Teardown {
  plan: DeletePlan;
  spec: Block;
}

export interface Replace {
  action: 'replace';
  assessment: Assessment;
  /** Why the object is past mending, where that is the cause and not an edit. */
  broken?: string;
  /** Undefined, here and below, where nothing is left to delete or the object was not read. */
  teardown?: Teardown;
  plan: Plan;
  /** A create whose outcome is in doubt. It is finished first, and its object is then replaced. */
  unfinished?: Requested;
  /** The old object goes only once the new one is ready. */
  createsFirst?: boolean;
}

/** Deletes the second object of a replacement. */
export interface Clear {
  action: 'clear';
  teardown?: Teardown;
}

/** An edit has come that the new object of a replacement cannot take, so another is built in its place. */
export interface Abandon {
  action: 'abandon';
}

export interface Sleep {
  action: 'sleep';
  assessment: Assessment;
  teardown?: Teardown;
}

export interface Delete {
  action: 'delete';
  teardown?: Teardown;
}

export interface Nothing {
  action: 'nothing';
  /** Undefined where there is no object to assess. */
  assessment?: Assessment;
}

export type Work = Create | Update | Replace | Sleep | Delete | Roll | Restore | Clear | Abandon | Nothing;

export interface Refuse {
  action: 'refuse';
  problems: Problem[];
  /** What it would have taken. */
  work: Work;
}

export interface Wait {
  action: 'wait';
  reason: string;
  /** False while the object is in transition: then `afterwards` is a forecast from what was last applied. */
  settled: boolean;
  afterwards: Work | Refuse;
}

export type Decision = Work | Refuse | Wait;

/** The work that a decision comes to, leaving aside any wait or refusal. */
export function workOf(decision: Decision): Work {
  if (decision.action === 'wait') return workOf(decision.afterwards);
  return decision.action === 'refuse' ? decision.work : decision;
}

/** Why the work cannot be done, now or after the wait. */
export function problemsOf(decision: Decision): Problem[] {
  if (decision.action === 'wait') return problemsOf(decision.afterwards);
  return decision.action === 'refuse' ? decision.problems : [];
}

export const assessmentOf = (work: Work): Assessment | undefined =>
  'assessment' in work ? work.assessment : undefined;

/** The work's calls, in order. */
export function plansOf(work: Work): Plan[] {
  switch (work.action) {
    case 'create':
    case 'roll':
    case 'restore':
      return [work.plan];
    case 'update':
      return work.roll ? [work.assessment.plan, work.roll] : [work.assessment.plan];
    case 'replace':
      if (!work.teardown) return [work.plan];
      return work.createsFirst ? [work.plan, work.teardown.plan] : [work.teardown.plan, work.plan];
    case 'clear':
    case 'sleep':
    case 'delete':
      return work.teardown ? [work.teardown.plan] : [];
    case 'abandon':
    case 'nothing':
      return [];
  }
}
