import { etagOf } from '../../../../model/contract/etag.ts';
import type { PlanView } from '../../../../model/contract/plans.ts';
import { lockOf, type Resource } from '../../../store/records/resource.ts';
import { hasConsent } from '../../admission/consent.ts';
import { describeViolation, violationsOf } from '../../admission/manifests.ts';
import type { Caller } from '../../caller.ts';
import type { Work } from '../../decision/decision.ts';
import { transitionsOf } from '../../decision/transitions.ts';
import type { Services } from '../../services.ts';
import { listOf } from '../../text.ts';
import { hasFailedWork, purposeOf } from '../apply-review.ts';
import type { Proposal } from '../proposal.ts';
import type { Review } from '../review.ts';
import { editsBetween, settingChanges, specChanges } from './changes.ts';
import { costOfApply } from './cost.ts';
import { destructionsOf, destructionsOfApply, mustWait } from './destroys.ts';
import { sharedNameWarnings } from './fleet-warnings.ts';
import { stepViews, stepWarnings } from './steps.ts';
import { warningsOf } from './warnings.ts';

export const EMPTY_PLAN: PlanView = {
  action: 'none',
  changes: [],
  steps: [],
  destroys: [],
  warnings: [],
  secret_versions: {},
  transitions: [],
};

const WAIT_FIRST =
  'What it removes can be listed only once the object has settled, so an apply of this plan would stop there. Wait, and plan again.';

/** `replace` in a plan asks for consent, so a replacement that has it already is an `update`. */
function actionOf({ old, candidate, adopts }: Proposal, { action }: Work): PlanView['action'] {
  if (!old && !adopts) return 'create';
  if (action === 'nothing') return !lockOf(candidate) && hasFailedWork(candidate) ? 'update' : 'none';
  if (action === 'replace') return hasConsent(candidate) ? 'update' : 'replace';
  return action === 'create' ? 'create' : 'update';
}

/** `settingsOnly` says why only the settings are stored, if that is so. */
export async function planOfManifest(
  services: Services,
  proposal: Proposal,
  review: Review,
  settingsOnly?: string,
): Promise<PlanView> {
  const { provider, old, candidate, adopts, changed } = proposal;
  const { situation, work } = review;
  const common = {
    etag: old && etagOf(old),
    already_stored: (old && !changed) || undefined,
    secret_versions: candidate.secretVersions,
    transitions: transitionsOf(services, candidate),
    cost: await costOfApply(services, proposal, settingsOnly ? undefined : review),
  };
  const broken = (await violationsOf(services, provider.kind, candidate)).map(describeViolation);
  if (settingsOnly) {
    const warnings = [`Only the settings are stored, and the object is left as it is: ${settingsOnly}`, ...broken];
    const destroys = destructionsOfApply(services, proposal, situation, undefined);
    return { action: 'none', changes: settingChanges(proposal), steps: [], destroys, warnings, ...common };
  }
  const action = actionOf(proposal, work);
  const waits = (changed || !lockOf(candidate)) && mustWait(situation, work);
  return {
    action,
    purpose: action === 'none' && !adopts ? undefined : purposeOf(proposal, work),
    destroys: destructionsOfApply(services, proposal, situation, work),
    changes: [...specChanges(proposal, review), ...settingChanges(proposal)],
    steps: stepViews(situation, work),
    warnings: [
      ...(waits ? [WAIT_FIRST] : []),
      ...broken,
      ...(await sharedNameWarnings(services, proposal)),
      ...(await warningsOf(services, proposal, review)),
    ],
    must_wait: waits || undefined,
    creates_first: (work.action === 'replace' && work.createsFirst) || undefined,
    adopts: adopts ? candidate.manifest.external_id : undefined,
    ...common,
  };
}

/** The cloud is not read for it. `applied` is the generation that the manifest was applied as. */
export function planOfLeftAlone(resource: Resource, applied: number): PlanView {
  const { generation, drift, failures } = resource;
  const warnings = [
    applied !== generation &&
      `Someone has applied generation ${generation} since, from outside the workspace. It stays.`,
    drift.length > 0 && `Its drift stays: ${listOf(drift.map(({ path }) => path))}.`,
    failures.apply?.cancelled && 'Its last apply was cancelled, and stays undone.',
  ];
  return {
    ...EMPTY_PLAN,
    left_alone: true,
    etag: etagOf(resource),
    warnings: warnings.filter((each) => typeof each === 'string'),
  };
}

/** For a request that brings no manifest. Without a review, it makes no call. */
export function planOfRequest(
  services: Services,
  resource: Resource,
  purpose: PlanView['purpose'],
  review?: Review,
): PlanView {
  const plan: PlanView = { ...EMPTY_PLAN, action: 'update', purpose, etag: etagOf(resource) };
  if (!review) return plan;
  const { situation, work, unread } = review;
  const unknown = unread ? [`The cloud could not be read, so its calls are not known: ${unread.message}`] : [];
  return {
    ...plan,
    steps: stepViews(situation, work),
    destroys: destructionsOf(services, situation, work),
    warnings: [...unknown, ...stepWarnings(situation, work)],
  };
}

/** Adds the changes of name and workspace, which are no part of a manifest's generation. */
export function withMoves(plan: PlanView, before: Resource | undefined, name: string, caller: Caller): PlanView {
  if (!before) return plan;
  const workspace = before.workspace?.name;
  const moves = editsBetween({ name: before.name, workspace }, { name, workspace: caller.workspace ?? workspace });
  return { ...plan, renames: before.name === name ? undefined : before.name, changes: [...moves, ...plan.changes] };
}
