/** The two ways to end a create-first replacement: keep the new object, or go back to the old one. */
import { CloudError } from '../../../model/cloud.ts';
import type { PlanView } from '../../../model/contract/views.ts';
import { facingSecond, type Replacement } from '../../store/records/replacement.ts';
import { hasObject, lockOf, type Resource } from '../../store/records/resource.ts';
import { dependantsOf } from '../admission/dependencies.ts';
import { admit } from '../admission/gate.ts';
import { isProtected } from '../admission/protection.ts';
import { type Loss, requireApproval } from '../admission/second-person.ts';
import { whyUnfit } from '../admission/survivor.ts';
import type { Caller } from '../caller.ts';
import { begin } from '../checks/begin.ts';
import { clearingOf } from '../checks/due.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { isExpired } from '../decision/expiry.ts';
import { addRequest } from '../lifecycle/history.ts';
import { joinParents } from '../lifecycle/parents.ts';
import { abandonReplacement } from '../lifecycle/replacement.ts';
import { putOffExpiry, withdrawSleep } from '../lifecycle/withdrawal.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { listOf } from '../text.ts';
import { candidateFor } from './candidate.ts';
import { recordApply } from './edits.ts';
import { manifestOfGeneration } from './history.ts';
import { lossesLater, lossOfObject } from './losses.ts';
import { secondObjectLoss } from './preview/destroys.ts';
import { planOfRequest } from './preview/plan-view.ts';
import { newParents, type Proposal, refuseIfDeleting } from './proposal.ts';
import { Refusal } from './refusal.ts';
import { permitOrRefuse } from './review.ts';
import { type Accepted, existing, refuseIfRunning, transact } from './transaction.ts';

type Ending = 'promote' | 'abort';

function replacementOf(resource: Resource, ending: Ending): Replacement {
  refuseIfDeleting(resource);
  if (resource.replacement) return resource.replacement;
  throw new Refusal('conflict', `${resource.name} has no second object, so there is nothing to ${ending}.`);
}

/** A promotion reads the object again before it deletes the other, so it is accepted while the cloud is down. */
async function refuseIfUnfit(services: Services, staying: Resource, ending: Ending): Promise<void> {
  const reason = await whyUnfit(services, staying).catch((error: unknown) => {
    if (error instanceof CloudError && ending === 'promote') return undefined;
    throw error;
  });
  const which = ending === 'promote' ? 'new' : 'old';
  if (reason) throw new Refusal('conflict', `Nothing was changed, since the ${which} object ${reason}`);
}

/** `after` is the record as the request leaves it, with the object that is to go as its second. */
async function beginClearing(
  services: Services,
  caller: Caller,
  ending: Ending,
  before: Resource,
  after: Resource,
): Promise<void> {
  const provider = await Provider.of(services, after);
  const replacement = replacementOf(after, ending);
  const due = { ...clearingOf(replacement), cause: 'request' } as const;
  const { authority } = due;
  // It is the present manifest's protection that counts, and not that of the one that an abort goes back to.
  const judged = { ...after, manifest: before.manifest };
  permitOrRefuse(
    await admit(services, provider, { checkpoint: 'request', resource: judged, authority, action: 'clear' }),
  );
  const permit = permitOrRefuse(
    await admit(services, provider, { checkpoint: 'request', resource: after, authority, action: 'clear' }),
  );
  const summary = secondObjectLoss(after) ?? '';
  const lost: Loss[] = replacement.readyAt === undefined ? [] : [lossOfObject(facingSecond(after), summary)];
  await requireApproval(services, caller, {
    request: ending,
    kind: provider.kind,
    before,
    after,
    losses: [...lost, ...lossesLater(services, provider.kind, before, after)],
    plan: async (): Promise<PlanView> => ({
      ...planOfRequest(services, before, ending),
      destroys: [{ cause: 'replace', at: null, summary }],
    }),
  });
  begin({ services, provider }, permit, due, caller.name);
  delete after.failures.clear;
}

export function promote(services: Services, name: string, caller: Caller): Promise<Accepted> {
  return transact(services, name, caller, async (stored) => {
    const resource = existing(name, stored);
    const replacement = replacementOf(resource, 'promote');
    if (replacement.stage === 'building')
      throw new Refusal('conflict', `The new object of ${name} is not ready yet. Wait for its apply to end.`);
    if (replacement.stage === 'abandoned')
      throw new Refusal('conflict', `The new object of ${name} was given up. "drover abort ${name}" deletes it.`);
    const purpose = lockOf(resource)?.operation.purpose;
    if (replacement.clearing === 'asked' && (purpose === 'promote' || purpose === 'replace')) return resource;
    refuseIfRunning(resource);
    await refuseIfUnfit(services, resource, 'promote');
    replacement.clearing = 'asked';
    await beginClearing(services, caller, 'promote', resource, resource);
    const summary = `Asked to keep ${resource.incarnation?.externalId}, and delete ${replacement.second.incarnation?.externalId}.`;
    addRequest(services, resource, caller, { event: 'promote', summary });
    return resource;
  });
}

/** The record with the manifest that the old object was last brought to. Going back deletes nothing by the clock at once. */
async function goingBack(services: Services, old: Resource, caller: Caller): Promise<Proposal> {
  const { formerGeneration, since } = replacementOf(old, 'abort');
  const former = await manifestOfGeneration(services, old, formerGeneration);
  const provider = await Provider.of(services, old);
  const manifest = former?.manifest ?? old.manifest;
  // The setting often comes with the replacement, and the new object's pods are about to need it.
  const drain = old.manifest.policy.drain ?? manifest.policy.drain;
  const policy = drain ? { ...manifest.policy, drain } : manifest.policy;
  const candidate = await candidateFor(services, provider, old, { ...manifest, policy });
  abandonReplacement(candidate);
  // The rules that have fired since were followed on the new object only.
  candidate.scheduleDoneAt = Math.min(old.scheduleDoneAt, since);
  if (desiredStateOf(old, services.now()).present) withdrawSleep(services, candidate);
  if (isExpired(services, candidate)) putOffExpiry(services, candidate);
  const changed = candidate.generation !== old.generation;
  return { provider, caller, before: old, old, candidate, changed, adopts: false, rebuild: false };
}

async function refuseIfTooLate(services: Services, resource: Resource, { stage, second }: Replacement): Promise<void> {
  const { name } = resource;
  if (stage !== 'overlap') return;
  if (!hasObject(second)) throw new Refusal('conflict', `The old object of ${name} is being deleted already.`);
  if (isProtected(resource)) return;
  const dependants = await dependantsOf(services, resource, 'built');
  if (dependants.length > 0)
    throw new Refusal('conflict', `The new object has dependants. Delete or put to sleep ${listOf(dependants)} first.`);
  await refuseIfUnfit(services, facingSecond(resource), 'abort');
}

export function abort(services: Services, name: string, caller: Caller): Promise<Accepted> {
  return transact(services, name, caller, async (stored) => {
    const old = existing(name, stored);
    await refuseIfTooLate(services, old, replacementOf(old, 'abort'));
    const proposal = await goingBack(services, old, caller);
    const { candidate, changed } = proposal;
    const lock = lockOf(old);
    if (!changed && lock?.operation.purpose === 'abort' && !lock.cancelledBy) return old;
    await beginClearing(services, caller, 'abort', old, candidate);
    // The manifest whose apply did not finish is gone.
    candidate.prior = undefined;
    delete candidate.failures.apply;
    const summary = `Asked to go back to ${candidate.incarnation?.externalId}, and delete the new object.`;
    addRequest(services, candidate, caller, { event: 'abort', summary });
    if (changed) recordApply(services, proposal, caller);
    await joinParents(services, candidate, newParents(proposal));
    return candidate;
  });
}
