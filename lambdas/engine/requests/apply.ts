import type { Kind } from '../../../model/kind.ts';
import { leavesSpecAlone } from '../../store/records/authority.ts';
import { forbidsBuilding } from '../../store/records/failure.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Action, Timeout } from '../../store/records/lock.ts';
import type { Resource } from '../../store/records/resource.ts';
import { hasObject, living, lockOf } from '../../store/records/resource.ts';
import { hasConsent, withdrawConsent } from '../admission/consent.ts';
import type { Permit } from '../admission/gate.ts';
import { admit } from '../admission/gate.ts';
import { requireApproval } from '../admission/second-person.ts';
import { refuseIfForeign } from '../admission/workspaces.ts';
import type { Caller } from '../caller.ts';
import { leftBehind } from '../checks/follow-up.ts';
import type { Work } from '../decision/decision.ts';
import { assessmentOf } from '../decision/decision.ts';
import { declarationOf } from '../decision/desired-spec.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { awaitsApply } from '../lifecycle/failures.ts';
import { recordObservation } from '../lifecycle/incarnation.ts';
import { notePlan } from '../lifecycle/journal.ts';
import { beginOperation, endOperation, reviseOperation, timeoutFor } from '../lifecycle/operation.ts';
import { joinParents } from '../lifecycle/parents.ts';
import { abandonIfBuilding } from '../lifecycle/replacement.ts';
import { recordSuccess } from '../lifecycle/success.ts';
import type { Services } from '../services.ts';
import type { Terms } from './apply-review.ts';
import { hasFailedWork, purposeOf, reviewApply, whySettingsOnly } from './apply-review.ts';
import { askOfApply, askOfLeftAlone, confine } from './asks.ts';
import { recordApply } from './edits.ts';
import type { Proposal, Submission } from './proposal.ts';
import { hasExpired, newParents, propose } from './proposal.ts';
import { Refusal } from './refusal.ts';
import { renameFirst } from './renaming.ts';
import type { Review } from './review.ts';
import { permitOrRefuse, refuseIfImpossible, reviewOrAssume } from './review.ts';
import type { Accepted } from './transaction.ts';
import { transact } from './transaction.ts';
import { generationApplied, joinWorkspace } from './workspaces.ts';

export interface Application {
  submission: Submission;
  caller: Caller;
  terms: Terms;
}

function timeoutOf({ situation: { kind, resource, desiredState }, work }: Review): Timeout {
  const parts: Partial<Record<Action, (keyof Kind['timeouts'])[]>> = {
    create: ['create'],
    replace: ['delete', 'create'],
    sleep: ['delete'],
    delete: ['delete'],
    nothing: [desiredState.present ? 'update' : 'delete'],
  };
  return timeoutFor(kind, resource, ...(parts[work.action] ?? ['update']));
}

function needsOperation({ old, candidate }: Proposal, work: Work): boolean {
  if (!old || work.action !== 'nothing' || candidate.intent || lockOf(candidate)) return true;
  if (hasFailedWork(candidate)) return true;
  if (!work.assessment) return candidate.incarnation !== undefined;
  // Drift that could not be looked at just now may still be there to mend.
  return !work.assessment.observed && candidate.drift.length > 0;
}

/** A running operation goes on under the new settings, and no other is begun for them. */
async function storeSettings(services: Services, { provider, candidate: resource }: Proposal): Promise<void> {
  const lock = lockOf(resource);
  withdrawConsent(resource);
  if (!lock) return;
  const { authority, timeout } = lock;
  const admission = await admit(services, provider, { checkpoint: 'request', resource, authority, action: 'nothing' });
  reviseOperation(services, permitOrRefuse(admission), lock, timeout);
}

/** Keeps what was declared until now, for the policies to go by if this apply does not finish. */
function keepPrior(services: Services, { provider, old, candidate, changed }: Proposal): void {
  if (!old || !changed || candidate.prior) return;
  // A first manifest that built nothing is no more applied than this one.
  if (old.observedGeneration === 0 && !hasObject(old) && awaitsApply(old)) return;
  const since = services.now();
  candidate.prior = { ...declarationOf(provider.shape, old, desiredStateOf(old, since)), since };
}

function accept(services: Services, proposal: Proposal, review: Review, permit: Permit, caller: Caller): void {
  const { old, candidate, adopts } = proposal;
  const { situation, work } = review;
  const { incarnation } = candidate;
  const assessment = assessmentOf(work);
  if (isBound(incarnation) && incarnation.origin === 'imported-bare' && assessment) {
    incarnation.origin = 'imported';
    incarnation.applied = assessment.applied;
  }
  const lock = lockOf(candidate);
  const timeout = timeoutOf(review);
  const purpose = purposeOf(proposal, work);
  const throttled = review.unread?.failure.class === 'throttled' || lock?.throttled === true;
  keepPrior(services, proposal);
  if (work.action !== 'replace') abandonIfBuilding(candidate);
  if (lock && !lock.cancelledBy && !leavesSpecAlone(lock.authority)) {
    lock.throttled = throttled;
    // An edit does not make the rest of a create into an update.
    if (purpose !== 'update' || lock.operation.type !== 'create') lock.operation.purpose = purpose;
    reviseOperation(services, permit, lock, timeout);
  } else if (needsOperation(proposal, work)) {
    const type = adopts ? 'import' : !old || work.action === 'create' ? 'create' : 'update';
    beginOperation(services, permit, {
      type,
      cause: 'request',
      purpose,
      requested_by: caller.name,
      timeout,
      throttled,
    });
  } else {
    // With no call to make, the manifest counts as applied at once.
    if (assessment?.observed) recordObservation(candidate, situation.object.observation);
    recordSuccess(services, candidate, permit.authority, situation.readAt, assessment);
  }
  notePlan(candidate, situation.kind, work);
  // The checks go on with these two, and an apply that needs no operation has not done them.
  const { restore, clear } = candidate.failures;
  candidate.failures = { ...(restore && { restore }), ...(clear && { clear }) };
  candidate.corrections = [];
  candidate.notices = [];
}

/** Whether the running operation will do all that this unchanged manifest asks for, on these terms. */
function isUnderWay(resource: Resource, { replace, approved }: Terms): boolean {
  const lock = lockOf(resource);
  if (!lock || lock.cancelledBy || (replace && !hasConsent(resource))) return false;
  const { authority } = lock;
  if (leavesSpecAlone(authority)) return !resource.failures.apply;
  if (authority.type === 'sleep' || authority.type === 'wake')
    return resource.drift.length === 0 && !resource.failures.apply && !forbidsBuilding(resource.failures);
  if (authority.type !== 'apply') return false;
  return authority.approved === 'any' || (approved?.every((id) => authority.approved.includes(id)) ?? false);
}

function refuseIfSecretsChanged({ name, secretVersions }: Resource, reviewed: string[] | undefined): void {
  const changed = Object.keys(secretVersions).filter((key) => reviewed?.includes(secretVersions[key] ?? '') === false);
  if (changed.length === 0) return;
  const message = `A secret of ${name} has changed since it was planned: ${changed.join(', ')}. Plan again.`;
  throw new Refusal('stale', message, [{ path: '', pointer: '', message }]);
}

/** An operation whose work is done keeps its success, which a new manifest that joined it would put in doubt. */
function endIfDone(services: Services, resource: Resource): void {
  const lock = lockOf(resource);
  const result = lock?.stage.type === 'ending' ? lock.stage.result : undefined;
  // One that has a clean-up to begin must end by itself.
  if (leftBehind(resource)) return;
  if (lock && result?.status === 'succeeded' && !result.removes) endOperation(services, resource, lock, result);
}

interface Judged {
  record: Resource;
  newParents: string[];
  /** Whatever runs for the resource is none of this request's doing. */
  startsNothing?: boolean;
}

/** The record with this manifest accepted. It stores nothing, and throws if the apply is refused. */
async function judge(
  services: Services,
  stored: Resource | undefined,
  { submission, caller, terms }: Application,
  isRacing = false,
): Promise<Judged> {
  const { name } = submission.manifest;
  if (hasExpired(stored, submission) && !terms.revive) {
    throw new Refusal(
      'expired',
      `${name} expired and was deleted. To bring the same manifest back, apply with --revive (?revive=true).`,
    );
  }
  const old = living(stored);
  refuseIfForeign(services, caller, old);
  const applied = await generationApplied(services, old, submission, caller);
  if (old && applied !== undefined) {
    await requireApproval(services, caller, await askOfLeftAlone(services, old, applied, submission, caller));
    joinWorkspace(services, old, old, caller, applied);
    return { record: old, newParents: [], startsNothing: true };
  }
  if (old) endIfDone(services, old);
  const proposal = await propose(services, stored, submission, caller);
  const { provider, candidate, changed } = proposal;
  refuseIfSecretsChanged(candidate, terms.secretVersions);
  joinWorkspace(services, old, candidate, caller, candidate.generation);
  if (!changed && submission.renames === undefined && isUnderWay(candidate, terms))
    return { record: candidate, newParents: [] };
  // A request that waits for the cloud would lose every race with a running operation, which reads the cloud anyway.
  const source = isRacing && lockOf(candidate) ? 'record' : 'cloud';
  const { review, admission } = await reviewApply(services, proposal, terms, (authority) =>
    reviewOrAssume(services, provider, candidate, authority, source),
  );
  const settingsOnly = whySettingsOnly(proposal, review, admission);
  if (!settingsOnly) refuseIfImpossible(review, admission);
  const permit = settingsOnly ? undefined : permitOrRefuse(admission);
  await requireApproval(services, caller, askOfApply(services, proposal, review, settingsOnly));
  if (permit) {
    await confine(services, proposal, review, permit.authority);
    accept(services, proposal, review, permit, caller);
  } else await storeSettings(services, proposal);
  recordApply(services, proposal, caller);
  // The success of a rule's work would be taken for that of the whole manifest.
  const startsNothing = !permit && lockOf(candidate)?.operation.cause !== 'request';
  return { record: candidate, newParents: newParents(proposal), startsNothing };
}

export async function apply(services: Services, application: Application): Promise<Accepted> {
  const { submission, caller } = application;
  await renameFirst(services, submission, caller, (record, renames) =>
    judge(services, record, { ...application, submission: { ...submission, renames } }),
  );
  let rounds = 0;
  let judged: Judged | undefined;
  const accepted = await transact(services, submission.manifest.name, caller, async (stored) => {
    judged = await judge(services, stored, application, rounds++ >= 2);
    await joinParents(services, judged.record, judged.newParents);
    return judged.record;
  });
  return judged?.startsNothing ? { resource: accepted.resource } : accepted;
}
