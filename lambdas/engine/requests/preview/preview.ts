import type { PlanView } from '../../../../model/contract/views.ts';
import { editsSettingsOnly } from '../../../../model/manifest/defaults.ts';
import { living, lockOf, type Resource } from '../../../store/records/resource.ts';
import { hasConsent } from '../../admission/consent.ts';
import { refuseIfForeign, refuseIfStale } from '../../admission/workspaces.ts';
import type { Caller } from '../../caller.ts';
import type { Work } from '../../decision/decision.ts';
import { plansOf } from '../../decision/decision.ts';
import { transitionsOf } from '../../decision/transitions.ts';
import type { Services } from '../../services.ts';
import { listOf } from '../../text.ts';
import { purposeOf, reviewApply, whySettingsOnly } from '../apply-review.ts';
import type { Proposal, Submission } from '../proposal.ts';
import { hasExpired, propose } from '../proposal.ts';
import { readSubject, whyNotRenamedNow } from '../renaming.ts';
import { refuseIfImpossible, review, reviewOrAssume } from '../review.ts';
import { etagOf } from '../transaction.ts';
import { generationApplied } from '../workspaces.ts';
import { editsBetween, settingChanges, specChanges } from './changes.ts';
import { destructionsOf } from './destroys.ts';
import { sharedNameWarnings, workspaceWarnings } from './fleet-warnings.ts';
import { stepViews } from './steps.ts';
import { warningsOf } from './warnings.ts';

/** `replace` in a plan asks for consent, so a replacement that has it already is an `update`. */
function actionOf({ old, candidate, adopts }: Proposal, { action }: Work): PlanView['action'] {
  if (!old && !adopts) return 'create';
  if (action === 'nothing') return !lockOf(candidate) && Object.keys(candidate.failures).length > 0 ? 'update' : 'none';
  if (action === 'replace') return hasConsent(candidate) ? 'update' : 'replace';
  return action === 'create' ? 'create' : 'update';
}

const NOTHING = {
  action: 'none',
  changes: [],
  steps: [],
  destroys: [],
  secret_versions: {},
  transitions: [],
} satisfies Partial<PlanView>;

/** The cloud is not read for it. */
function leftAlone(resource: Resource, applied: number): PlanView {
  const { generation, drift, failures } = resource;
  const warnings = [
    applied !== generation &&
      `Someone has applied generation ${generation} since, from outside the workspace. It stays.`,
    drift.length > 0 && `Its drift stays: ${listOf(drift.map(({ path }) => path))}.`,
    failures.apply?.cancelled && 'Its last apply was cancelled, and stays undone.',
  ];
  return {
    ...NOTHING,
    left_alone: true,
    etag: etagOf(resource),
    warnings: warnings.filter((each) => typeof each === 'string'),
  };
}

async function planManifest(
  services: Services,
  stored: Resource | undefined,
  submission: Submission,
  revive: boolean,
): Promise<PlanView> {
  const expired = hasExpired(stored, submission) || undefined;
  if (expired && !revive) {
    const warnings = [
      `${submission.manifest.name} expired and was deleted. The same manifest comes back only with --revive.`,
    ];
    return { ...NOTHING, warnings, expired };
  }
  const proposal = await propose(services, stored, submission);
  const { provider, old, candidate, adopts } = proposal;
  // Settings must stay within reach while the cloud is not. Any other plan would only be a guess.
  const mayAssume = old && editsSettingsOnly(provider.shape, old.manifest, candidate.manifest);
  const { review: reviewed, admission } = await reviewApply(
    services,
    proposal,
    { replace: true, revive },
    (authority) => (mayAssume ? reviewOrAssume : review)(services, provider, candidate, authority),
  );
  const { situation, work } = reviewed;
  const common = {
    etag: old && etagOf(old),
    expired,
    secret_versions: candidate.secretVersions,
    transitions: transitionsOf(services, candidate),
  };
  const settingsOnly = whySettingsOnly(proposal, reviewed, admission);
  if (settingsOnly) {
    const warnings = [`Only the settings are stored, and the object is left as it is: ${settingsOnly}`];
    const destroys = destructionsOf(services, situation, undefined);
    return { action: 'none', changes: settingChanges(proposal), steps: [], destroys, warnings, ...common };
  }
  refuseIfImpossible(reviewed, admission);
  const action = actionOf(proposal, work);
  return {
    action,
    purpose: action === 'none' && !adopts ? undefined : purposeOf(proposal, work),
    destroys: destructionsOf(services, situation, work),
    changes: [...specChanges(proposal, reviewed), ...settingChanges(proposal)],
    steps: stepViews(provider.kind, plansOf(work)),
    warnings: [...(await sharedNameWarnings(services, proposal)), ...(await warningsOf(services, proposal, reviewed))],
    adopts: adopts ? candidate.manifest.external_id : undefined,
    ...common,
  };
}

/** What an apply would do. It reads the live cloud, and stores nothing. */
export async function preview(
  services: Services,
  submission: Submission,
  caller: Caller,
  revive: boolean,
): Promise<PlanView> {
  const [{ record, source, warning }] = await Promise.all([
    readSubject(services, submission),
    refuseIfStale(services, caller),
  ]);
  const old = living(record);
  refuseIfForeign(caller, old);
  const applied = await generationApplied(services, old, submission, caller);
  const plan =
    old && applied !== undefined ? leftAlone(old, applied) : await planManifest(services, record, submission, revive);

  const renames = source?.value.name;
  const before = { name: renames ?? old?.name, workspace: old?.workspace?.name };
  const moves = old ? editsBetween(before, { name: old.name, workspace: caller.workspace ?? before.workspace }) : [];
  const warnings = [warning, source && whyNotRenamedNow(source.value), ...workspaceWarnings(old, caller)];
  return {
    ...plan,
    renames,
    changes: [...moves, ...plan.changes],
    warnings: [...warnings.filter((each) => each !== undefined), ...plan.warnings],
  };
}
