import { badValuesOf } from '../../../../model/manifest/bad-values.ts';
import { sleepsBySchedule } from '../../../../model/manifest/schedule.ts';
import { toFieldError, warningsAbout } from '../../../../model/manifest/validate.ts';
import { formatPath } from '../../../../model/spec/paths.ts';
import { leavesSpecAlone } from '../../../store/records/authority.ts';
import { latestOf } from '../../../store/records/failure.ts';
import { lockOf } from '../../../store/records/resource.ts';
import { hasConsent } from '../../admission/consent.ts';
import { whyHeld } from '../../admission/holds.ts';
import { isProtected } from '../../admission/protection.ts';
import type { Assessment } from '../../decision/assessment.ts';
import { rebuildProblems } from '../../decision/decide.ts';
import { assessmentOf } from '../../decision/decision.ts';
import { expiryOf } from '../../decision/expiry.ts';
import type { Situation } from '../../decision/situation.ts';
import { resourceNamedBy } from '../../lifecycle/incarnation.ts';
import type { Services } from '../../services.ts';
import { describeProblems, listOf } from '../../text.ts';
import { hasFailedWork } from '../apply-review.ts';
import type { Proposal } from '../proposal.ts';
import type { Review } from '../review.ts';
import { missingSecrets } from '../validation.ts';
import { differs } from './changes.ts';
import { nodeWarnings } from './node-warnings.ts';
import { stepWarnings } from './steps.ts';

type Warning = string | false | undefined;

function objectWarnings({ situation, decision, work, unread }: Review): Warning[] {
  const { object, resource } = situation;
  const { incarnation } = resource;
  const health = object.observation?.health;
  const deletes = work.action === 'replace' || work.action === 'sleep';
  return [
    unread && `The cloud could not be read, so this plan rests on what was last seen there: ${unread.message}`,
    (health?.state === 'broken' || health?.state === 'ended') && `The object cannot be mended: ${health.reason}`,
    work.action === 'replace' &&
      (work.createsFirst
        ? "Both objects are billed until the old one is deleted. Data on the old object's own disks is not copied."
        : "A replacement deletes the object first. Data on the object's own disks is lost."),
    decision.action === 'wait' &&
      !deletes &&
      `The object is in transition, so the calls are worked out once it has settled: ${decision.reason}`,
    object.state === 'absent' && incarnation?.state === 'live' && `${incarnation.externalId} no longer exists.`,
    ...stepWarnings(situation, work),
  ];
}

/** A bad value that has come this far is not a new one, which would have been refused. */
function manifestWarnings({ kind, resource: { manifest } }: Situation): Warning[] {
  const badValues = badValuesOf(kind, manifest).map((problem) => toFieldError(kind, manifest.spec, problem));
  return [...badValues, ...warningsAbout(kind, manifest)].map(({ path, message }) => `${path}: ${message}`);
}

function changeWarnings(assessment: Assessment | undefined): Warning[] {
  const notes = (assessment?.changes ?? []).map((change) => {
    const rotates = change.mode === 'in-place' && !differs(change);
    const note = assessment?.withheld.get(change) ?? (change.mode === 'local' ? change.reason : undefined);
    const text = note ?? (rotates ? 'a secret has a new version, which this apply rolls out' : undefined);
    return text && `${formatPath(change.path)}: ${text}`;
  });
  return [...(assessment?.warnings ?? []), ...notes];
}

function scheduleWarnings(services: Services, situation: Situation): Warning[] {
  const { resource, desiredState } = situation;
  const { present, values } = desiredState;
  const { name, manifest } = resource;
  const sleeps = sleepsBySchedule(manifest.schedule);
  const ends = sleeps || expiryOf(services, resource) !== undefined;
  const losses = sleeps && describeProblems(rebuildProblems(situation));
  return [
    losses && `The next sleep will be refused, since the object could not be built again as it is: ${losses}`,
    sleeps && "Sleep deletes the object. Data on the cluster's own disks does not survive it.",
    !present && `${name} is meant to be asleep just now. "drover wake ${name}" builds it ahead of time.`,
    present &&
      Object.keys(values).length > 0 &&
      `The schedule now sets ${listOf(Object.keys(values))}, whatever the spec says.`,
    ends && isProtected(resource) && 'policy.protect blocks sleep and expiry for as long as it is set.',
    manifest.policy.paused && (ends || manifest.schedule) && 'policy.paused stops the schedule and the expiry.',
  ];
}

async function recordWarnings(services: Services, proposal: Proposal, { object }: Situation): Promise<Warning[]> {
  const { provider, candidate, adopts } = proposal;
  const { owner, notes = [] } = object.observation ?? {};
  const lock = lockOf(candidate);
  const operation = lock?.operation;
  const failure = operation || !hasFailedWork(candidate) ? undefined : latestOf(candidate.failures);
  const held = await whyHeld(services, candidate);
  const foreign = adopts && owner && !resourceNamedBy(owner, candidate.plane);
  return [
    held && `Writes wait for a release. ${held}`,
    operation &&
      !leavesSpecAlone(lock.authority) &&
      `The ${operation.type} ${operation.id} is running, and takes up this manifest after its open step.`,
    hasConsent(candidate) && 'Its replacement has been consented to already.',
    failure && `The last operation did not finish, and an apply goes on with it: ${failure.message}`,
    foreign && `Another Drover control plane made this object (${owner}), and may still manage it.`,
    ...missingSecrets(provider, candidate).map(({ path, message }) => `${path}: ${message}; a rebuild would need it`),
    ...notes,
  ];
}

export async function warningsOf(services: Services, proposal: Proposal, review: Review): Promise<string[]> {
  const warnings = [
    ...objectWarnings(review),
    ...(await nodeWarnings(proposal, review)),
    proposal.rebuild &&
      review.work.action !== 'replace' &&
      'There is nothing to rebuild, since it has no running object. Its next object is built from this manifest.',
    ...manifestWarnings(review.situation),
    // These are about the object that is there, and a replacement builds its own from the manifest alone.
    ...(review.work.action === 'replace' ? [] : changeWarnings(assessmentOf(review.work))),
    ...scheduleWarnings(services, review.situation),
    ...(await recordWarnings(services, proposal, review.situation)),
  ];
  return [...new Set(warnings.filter((warning): warning is string => typeof warning === 'string' && warning !== ''))];
}
