import type { CallView } from '../../../model/contract/views.ts';
import type { DeletePlan, Kind, Plan, PlannedStep, Step } from '../../../model/kind.ts';
import { digest } from '../../../model/spec/digest.ts';
import type { Block, Path } from '../../../model/spec/paths.ts';
import { own, startsWith } from '../../../model/spec/paths.ts';
import type { Write } from '../../store/records/intent.ts';
import { clip } from '../text.ts';
import { type Assessment, covers, valuePaths, withValuesOf } from './assessment.ts';
import type { RollMove } from './decision.ts';
import { groupsOutdatedBy } from './roll.ts';
import type { Situation } from './situation.ts';

export function stepNamed(kind: Kind, name: string): Step {
  const step = own(kind.steps, name);
  if (!step) throw new Error(`${kind.name} has no step called ${name}.`);
  return step;
}

export const fingerprintOf = ({ step, input }: PlannedStep): string => digest([step, input]);

export function firstStep(kind: Kind, { steps: [first] }: Plan): PlannedStep {
  if (!first) throw new Error(`${kind.name} planned no call.`);
  return first;
}

export function callOf(kind: Kind, { step, summary, destructive = false }: PlannedStep): CallView {
  return { action: stepNamed(kind, step).action, summary: clip(summary, 300), destructive };
}

function writeOf(kind: Kind, role: Write['role'], planned: PlannedStep, applied: Block): Write {
  const { step, input, removes: removal } = planned;
  const removes = removal && 'ids' in removal ? removal.ids : undefined;
  const fingerprint = fingerprintOf(planned);
  return { role, step, input, fingerprint, ...callOf(kind, planned), paths: [], applied, removes };
}

export const outstandingAfter = ({ steps }: Plan): Path[] => steps.slice(1).flatMap((step) => step.covers);

/** What the create call cannot carry is left out of `applied`, so that the next plan meets it as an edit. */
export function createWrite({ kind, shape }: Situation, plan: Plan, desired: Block): Write {
  return writeOf(
    kind,
    'create',
    firstStep(kind, plan),
    withValuesOf(shape, desired, outstandingAfter(plan), undefined),
  );
}

export function updateWrite({ kind, shape }: Situation, assessment: Assessment): Write {
  const { plan, acting, applied, settled } = assessment;
  const first = firstStep(kind, plan);
  const made = acting.filter((change) => covers(first, change));
  // A later step may finish a part of what this one adds, such as the scaling policy of a new group.
  const parts = outstandingAfter(plan).filter((part) =>
    made.some(({ path }) => part.length > path.length && startsWith(part, path)),
  );
  const outstanding = [...valuePaths(acting.filter((change) => !made.includes(change))), ...parts];
  const write = writeOf(kind, 'update', first, withValuesOf(shape, settled, outstanding, applied));
  return { ...write, paths: made.map(({ path }) => path), outdates: groupsOutdatedBy([first], assessment)[0] };
}

/** For a step that acts on nodes, and leaves the applied spec as it is. */
export function nodeWrite({ kind, resource }: Situation, step: PlannedStep): Write {
  return writeOf(kind, 'update', step, resource.incarnation?.applied ?? {});
}

export function rollWrite(situation: Situation, { step, state, standsFor }: RollMove): Write {
  return { ...nodeWrite(situation, step), roll: state, standsFor: standsFor && fingerprintOf(standsFor) };
}

export function deleteWrite({ kind }: Situation, plan: DeletePlan, applied: Block): Write {
  return { ...writeOf(kind, 'delete', firstStep(kind, plan), applied), kept: plan.kept };
}
