import type { PlanView } from '../../../../model/contract/plans.ts';
import { editsSettingsOnly } from '../../../../model/manifest/defaults.ts';
import { living, type Resource } from '../../../store/records/resource.ts';
import { type Ask, demandOf } from '../../admission/second-person.ts';
import { refuseIfForeign, refuseIfStale } from '../../admission/workspaces.ts';
import type { Caller } from '../../caller.ts';
import type { Services } from '../../services.ts';
import { reviewApply, whySettingsOnly } from '../apply-review.ts';
import { askOfApply, askOfLeftAlone } from '../asks.ts';
import { asStored, hasExpired, propose, type Submission } from '../proposal.ts';
import { readSubject, whyNotRenamedNow } from '../renaming.ts';
import { refuseIfImpossible, review, reviewOrAssume } from '../review.ts';
import { generationApplied } from '../workspaces.ts';
import { costOfApply } from './cost.ts';
import { workspaceWarnings } from './fleet-warnings.ts';
import { EMPTY_PLAN, planOfLeftAlone, planOfManifest, withMoves } from './plan-view.ts';

async function planOf(
  services: Services,
  stored: Resource | undefined,
  submission: Submission,
  caller: Caller,
  revive: boolean,
): Promise<{ plan: PlanView; ask?: Ask }> {
  const expired = hasExpired(stored, submission) || undefined;
  if (expired && !revive) {
    const warning = `${submission.manifest.name} expired and was deleted. The same manifest comes back only with --revive.`;
    return { plan: { ...EMPTY_PLAN, warnings: [warning], expired } };
  }
  const old = living(stored);
  refuseIfForeign(services, caller, old);
  const applied = await generationApplied(services, old, submission, caller);
  if (old && applied !== undefined)
    return {
      plan: planOfLeftAlone(old, applied),
      ask: await askOfLeftAlone(services, old, applied, submission, caller),
    };

  const proposal = await propose(services, stored, submission, caller);
  const { provider, candidate } = proposal;
  // Settings must stay within reach while the cloud is not. Any other plan would only be a guess.
  const read = old && editsSettingsOnly(provider.shape, old.manifest, candidate.manifest) ? reviewOrAssume : review;
  // The prices are fetched while the cloud is read.
  const pricing = costOfApply(services, proposal);
  const { review: reviewed, admission } = await reviewApply(
    services,
    proposal,
    { replace: true, revive },
    (authority) => read(services, provider, candidate, authority),
  ).finally(() => pricing);
  const settingsOnly = whySettingsOnly(proposal, reviewed, admission);
  if (!settingsOnly) refuseIfImpossible(reviewed, admission);
  const plan = await planOfManifest(services, proposal, reviewed, settingsOnly);
  return { plan: { ...plan, expired }, ask: askOfApply(services, proposal, reviewed, settingsOnly) };
}

/** What an apply would do. It reads the live cloud, and stores nothing. */
export async function preview(
  services: Services,
  given: Submission,
  caller: Caller,
  revive: boolean,
): Promise<PlanView> {
  const [{ record, source, unmet }] = await Promise.all([
    readSubject(services, given, caller),
    refuseIfStale(services, caller),
  ]);
  const submission = { ...given, renames: source?.value.name };
  const { plan, ask } = await planOf(services, record, submission, caller, revive);
  const old = living(record);
  const warnings = [unmet, source && whyNotRenamedNow(source.value), ...workspaceWarnings(old, caller)];
  return {
    ...withMoves(plan, asStored(old, submission), given.manifest.name, caller),
    warnings: [...warnings.filter((each) => each !== undefined), ...plan.warnings],
    rename_unmet: unmet ? true : undefined,
    needs_approval: ask && (await demandOf(services, ask)),
  };
}
