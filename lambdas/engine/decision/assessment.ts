import type { Kind, Plan, PlannedStep, Problem } from '../../../model/kind.ts';
import type { Policy } from '../../../model/manifest/envelope.ts';
import type { Change } from '../../../model/spec/diff.ts';
import { diff } from '../../../model/spec/diff.ts';
import type { Block, Path } from '../../../model/spec/paths.ts';
import {
  asBlock,
  formatPath,
  overlaps,
  own,
  parsePath,
  startsWith,
  valueAt,
  withValueAt,
} from '../../../model/spec/paths.ts';
import type { Shape } from '../../../model/spec/shape.ts';
import type { Authority } from '../../store/records/authority.ts';
import { type Incarnation, isBound } from '../../store/records/incarnation.ts';
import type { MaskedObservation } from '../provider/provider.ts';
import { appliedSince } from './imported.ts';
import type { Scope } from './scope.ts';

export interface AssessmentInput {
  desired: Block;
  incarnation: Incarnation;
  /** Without one, the cloud is taken to be as applied, and there are no steps. */
  observation: MaskedObservation | undefined;
  hasHadNoMachine: boolean;
  policy: Policy;
  authority: Authority;
  scope: Scope;
}

export interface Assessment {
  /** It rests on a fresh read of a settled object, and not on what was last applied. */
  observed: boolean;
  /** Every difference that is not ignored. */
  changes: Change[];
  /** Those that are left as they are, and why. */
  withheld: Map<Change, string>;
  /** Those that are for another authority to make. */
  deferred: Change[];
  /** Those that the plan makes. */
  acting: Change[];
  replacing: Change[];
  refusals: Problem[];
  plan: Plan;
  warnings: string[];
  /** The spec that the steps are given. */
  effective: Block;
  /** The spec that the object has now, with the newest values of the fields that only steer Drover. */
  liveSpec: Block;
  /** The applied spec now, and once the plan is through. */
  applied: Block;
  settled: Block;
}

const NO_STEPS: Plan = { steps: [] };
const REMOVES = 'Mending it would remove nodes or data. Apply the manifest to do so.';
const INHERITED = 'It differed when the object was imported. Apply the manifest to change it.';
const OVERDUE = 'Its rule fired during the pause, and would remove nodes or data, so it waits for its next rule.';

export function withValuesOf(shape: Shape, spec: Block, paths: Path[], source: Block | undefined): Block {
  return paths.reduce((result, path) => asBlock(withValueAt(shape, result, path, valueAt(shape, source, path))), spec);
}

/** Leaves out a change of a list's order, which has no value of its own to copy. */
export const valuePaths = (changes: Change[]): Path[] =>
  changes.filter(({ reordered }) => !reordered).map(({ path }) => path);

function withSide(shape: Shape, spec: Block, changes: Change[], side: 'from' | 'to'): Block {
  return changes
    .filter(({ reordered }) => !reordered)
    .reduce((result, change) => asBlock(withValueAt(shape, result, change.path, change[side])), spec);
}

export const covers = (step: PlannedStep, { path }: Change): boolean =>
  step.covers.some((each) => overlaps(each, path));

function whyWithheld(change: Change, { policy, authority, incarnation, scope }: AssessmentInput): string | undefined {
  if (change.mode === 'local') return undefined;
  if (change.mode === 'replace' && authority.type !== 'apply')
    return 'Only a replacement can change it, and that needs consent.';
  if (change.edited) return undefined;
  if (change.mode === 'refused') return unmendable(change.reason);
  if (authority.type === 'apply' || (authority.type === 'wake' && scope.includes(change))) return undefined;
  if (policy.drift === 'report') return 'policy.drift is report.';
  if (isBound(incarnation) && incarnation.inherited?.some((path) => overlaps(path, change.path))) return INHERITED;
  return 'skipped' in authority ? own(authority.skipped, formatPath(change.path)) : undefined;
}

const unmendable = (reason: string | undefined): string =>
  `It cannot be changed back (${reason}). Declare the cloud's value, or add the field to policy.ignore.`;

/** A change that no step makes would otherwise be a silent no-op. */
function refusalsOf(plan: Plan, acting: Change[]): Problem[] {
  const refusals = plan.refusals ?? [];
  if (refusals.length > 0 || plan.wait) return refusals;
  return acting
    .filter((change) => !plan.steps.some((step) => covers(step, change)))
    .map(({ path }) => ({ path, message: 'the cloud has no call that makes this change' }));
}

/** The changes to leave after all: drift that cannot be mended, and what would take a removal that nobody asked for. */
function changesToLeave(plan: Plan, acting: Change[], { mayRemove }: Scope): [Change, string][] {
  const refusals = refusalsOf(plan, acting);
  // A destructive step that covers no field is made for the sake of the next one that does.
  const removals = plan.steps.flatMap((step, index) =>
    step.destructive ? (plan.steps.slice(index).find((each) => each.covers.length > 0) ?? []) : [],
  );
  const unasked = (change: Change): [Change, string] => [change, change.edited ? OVERDUE : REMOVES];
  const heldBack = acting.flatMap((change): [Change, string][] => {
    const refusal = refusals.find(({ path }) => overlaps(path, change.path));
    if (refusal && !change.edited) return [[change, unmendable(refusal.message)]];
    return !mayRemove(change) && removals.some((step) => covers(step, change)) ? [unasked(change)] : [];
  });
  const unexplained = !acting.some(mayRemove) && plan.steps.some((step) => step.destructive);
  return heldBack.length === 0 && unexplained ? acting.map(unasked) : heldBack;
}

/** Sorts the differences between the cloud and the desired spec into what to change, to leave and to refuse. */
export function assess({ kind, shape }: { kind: Kind; shape: Shape }, input: AssessmentInput): Assessment {
  const { desired, incarnation, observation, policy, scope } = input;
  const { applied, warnings } = appliedSince(shape, incarnation, desired, observation?.spec ?? incarnation.applied);
  const all = diff(shape, { desired, applied, observed: observation?.spec ?? applied }, input.hasHadNoMachine);
  const ignoredPaths = policy.ignore.map((text) => parsePath(text) ?? ['']);
  const ignored = all.filter(
    ({ path }) =>
      ignoredPaths.some((each) => startsWith(path, each)) &&
      !incarnation.outstanding?.some((each) => overlaps(each, path)),
  );
  const changes = all.filter((change) => !ignored.includes(change));

  const withheld = new Map<Change, string>();
  const deferred: Change[] = [];
  for (const change of changes) {
    const isAskedFor = change.mode === 'local' || scope.includes(change);
    // Drift keeps its reason whoever looks at it.
    const reason = isAskedFor || !change.edited ? whyWithheld(change, input) : undefined;
    if (reason) withheld.set(change, reason);
    else if (!isAskedFor) deferred.push(change);
  }
  const open = (mode: Change['mode']): Change[] =>
    changes.filter((each) => each.mode === mode && !withheld.has(each) && !deferred.includes(each));
  const replacing = open('replace');

  // Holding one field back can change the plan for the others, so plan until no more has to be held back.
  for (;;) {
    const acting = replacing.length > 0 ? [] : open('in-place');
    const left = [...ignored, ...deferred, ...withheld.keys()];
    const effective = withSide(shape, withSide(shape, desired, acting, 'to'), left, 'from');
    const planning = observation !== undefined && acting.length > 0;
    const plan = planning
      ? kind.plan({ desired: effective, applied, observed: observation, changes: acting })
      : NO_STEPS;
    const heldBack = planning ? changesToLeave(plan, acting, scope) : [];
    for (const [change, reason] of heldBack) withheld.set(change, reason);
    if (heldBack.length > 0) continue;

    const refused = open('refused').map(({ path, reason = 'cannot be changed' }) => ({ path, message: reason }));
    return {
      observed: observation !== undefined,
      changes,
      withheld,
      deferred,
      acting,
      replacing,
      refusals: replacing.length > 0 ? [] : [...refused, ...(planning ? refusalsOf(plan, acting) : [])],
      plan,
      warnings: [
        ...warnings,
        ...ignored
          .filter(({ edited }) => edited)
          .map(({ path }) => `${formatPath(path)}: the edit is not applied, since policy.ignore names it.`),
      ],
      effective,
      liveSpec: withSide(
        shape,
        desired,
        all.filter(({ mode }) => mode !== 'local'),
        'from',
      ),
      applied,
      settled: withValuesOf(
        shape,
        desired,
        valuePaths([...left, ...changes.filter(({ staleSecret }) => staleSecret)]),
        applied,
      ),
    };
  }
}
