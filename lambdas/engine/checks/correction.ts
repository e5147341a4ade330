import { formatPath } from '../../../model/spec/paths.ts';
import { forbidsBuilding } from '../../store/records/failure.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Resource } from '../../store/records/resource.ts';
import { decide } from '../decision/decide.ts';
import { assessmentOf, problemsOf, workOf } from '../decision/decision.ts';
import { backedOff, noteCorrection } from '../lifecycle/backoff.ts';
import { differencesOf, recordDrift, vanished, WHOLE_OBJECT } from '../lifecycle/drift.ts';
import { recordInherited } from '../lifecycle/success.ts';
import { admitDue, begin, type Check, reasonOf } from './begin.ts';
import { correctionOf, rebuildOf } from './due.ts';

const UNFINISHED = 'The last operation did not finish. Apply the manifest to go on.';

/** Why no drift at all is mended just now. */
function whyNotCorrected({ failures }: Resource): string | undefined {
  const { apply, drift } = failures;
  const stopped = apply || failures.import || drift?.cancelled || forbidsBuilding(failures);
  return stopped ? UNFINISHED : undefined;
}

async function rebuild(check: Check, skipped: Record<string, string>): Promise<void> {
  const { services, situation } = check;
  const { resource } = situation;
  // An object that Drover deleted is the schedule's to build again.
  if (resource.incarnation?.state === 'deleting' && !forbidsBuilding(resource.failures))
    return recordDrift(services, resource, []);
  if (resource.manifest.policy.drift !== 'enforce') {
    const reason = 'The object no longer exists. Apply the manifest to build it again.';
    return recordDrift(services, resource, [vanished(resource, reason)]);
  }
  const due = rebuildOf(resource);
  const admission = await admitDue(check, due);
  const reason = skipped[WHOLE_OBJECT] ?? whyNotCorrected(resource) ?? reasonOf(admission);
  recordDrift(services, resource, [vanished(resource, reason)]);
  if (reason || !admission.permit) return;
  noteCorrection(services, resource, [WHOLE_OBJECT]);
  begin(check, admission.permit, due);
}

/** Records the drift of a settled object, each field with the reason why it stays, and begins to mend the rest. */
export async function correctDrift(check: Check): Promise<void> {
  const { services, situation } = check;
  const { resource } = situation;
  const skipped = backedOff(services, resource);
  const due = correctionOf(skipped);
  const decision = decide(situation, due.authority);
  const work = workOf(decision);
  const assessment = assessmentOf(work);
  if (!assessment) return rebuild(check, skipped);
  const { incarnation } = resource;
  if (isBound(incarnation) && incarnation.uncompared && assessment.observed) recordInherited(incarnation, assessment);
  if (work.action !== 'update') return recordDrift(services, resource, differencesOf(assessment));

  const admission = await admitDue(check, due);
  const reason = whyNotCorrected(resource) ?? reasonOf(admission) ?? problemsOf(decision)[0]?.message;
  recordDrift(services, resource, differencesOf(assessment, reason));
  if (reason || !admission.permit) return;
  const paths = assessment.acting.map(({ path }) => formatPath(path));
  noteCorrection(services, resource, paths);
  begin(check, admission.permit, due);
}
