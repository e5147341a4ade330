import type { PlanView } from '../../../../model/contract/plans.ts';
import type { Manifest } from '../../../../model/manifest/envelope.ts';
import { type Change, diff } from '../../../../model/spec/diff.ts';
import { digest } from '../../../../model/spec/digest.ts';
import { type Block, formatPath, own } from '../../../../model/spec/paths.ts';
import { withoutVersions } from '../../../../model/spec/references.ts';
import { assessmentOf } from '../../decision/decision.ts';
import type { Proposal } from '../proposal.ts';
import type { Review } from '../review.ts';

type ChangeView = PlanView['changes'][number];

const shown = (value: unknown): unknown => withoutVersions(value) ?? null;
export const differs = ({ from, to }: Pick<ChangeView, 'from' | 'to'>): boolean =>
  digest([shown(from)]) !== digest([shown(to)]);

function changeView({ path, from, to, mode, edited }: Change): ChangeView {
  return {
    path: formatPath(path),
    from: shown(from),
    to: shown(to),
    replaces: mode === 'replace' || undefined,
    drift: !edited || undefined,
  };
}

export function specChanges({ old, candidate }: Proposal, { situation, work }: Review): ChangeView[] {
  const assessment = assessmentOf(work);
  if (assessment) {
    return assessment.changes
      .filter((change) => !assessment.withheld.has(change) && (change.mode !== 'local' || differs(change)))
      .map(changeView);
  }
  if (!old || work.action === 'create')
    return Object.entries(situation.desiredSpec).map(([path, value]) => ({ path, from: null, to: shown(value) }));
  // Asleep: the edits take effect with the next object.
  const before = old.manifest.spec;
  const changes = diff(situation.shape, { desired: candidate.manifest.spec, applied: before, observed: before });
  return changes.map((change) => ({ ...changeView(change), replaces: undefined }));
}

export function settingsOf({ policy, timeouts, schedule, ttl, expires_at }: Manifest): Block {
  const policies = Object.entries(policy).map(([name, value]) => [`policy.${name}`, value]);
  return { ...Object.fromEntries(policies), timeouts, schedule, ttl, expires_at };
}

/** Each holds values by their paths. */
export function editsBetween(before: Block, after: Block): ChangeView[] {
  return Object.keys({ ...after, ...before })
    .map((path) => ({ path, from: own(before, path) ?? null, to: own(after, path) ?? null }))
    .filter(differs);
}

export function settingChanges({ old, candidate }: Proposal): ChangeView[] {
  return old ? editsBetween(settingsOf(old.manifest), settingsOf(candidate.manifest)) : [];
}
