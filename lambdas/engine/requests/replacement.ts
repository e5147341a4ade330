/** The two ways to end a create-first replacement: keep the new object, or go back to the old one. */
import { CloudError } from '../../../model/cloud.ts';
import type { PlanView } from '../../../model/contract/plans.ts';
import { whyNotDisposable } from '../../../model/manifest/settings-checks.ts';
import { facingSecond, type Replacement } from '../../store/records/replacement.ts';
import { hasObject, lockOf, type Resource } from '../../store/records/resource.ts';
import { dependantsOf } from '../admission/dependencies.ts';
import { admit } from '../admission/gate.ts';
import { isProtected } from '../admission/protection.ts';
import { type Loss, requireApproval } from '../admission/second-person.ts';
import { type Unfitness, whyUnfit } from '../admission/survivor.ts';
import type { Caller } from '../caller.ts';
import { begin } from '../checks/begin.ts';
import { clearingOf } from '../checks/due.ts';
import { addRequest } from '../lifecycle/history.ts';
import { joinParents } from '../lifecycle/parents.ts';
import { abandonReplacement } from '../lifecycle/replacement.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { listOf } from '../text.ts';
import { candidateFor } from './candidate.ts';
import { recordApply } from './edits.ts';
import { withPresentSettings } from './former-manifest.ts';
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

function refuseAsUnfit(which: 'old' | 'new', { reason }: Unfitness): never {
  throw new Refusal('conflict', `Nothing was changed, since the ${which} object ${reason}`);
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
  const due = { ...clearingOf(after), cause: 'request' } as const;
  const { authority } = due;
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
    // The operation reads it again before the delete, so the request is accepted while the cloud is down.
    const unfit = await whyUnfit(services, resource).catch((error: unknown) => {
      if (!(error instanceof CloudError)) throw error;
    });
    if (unfit) refuseAsUnfit('new', unfit);
    replacement.clearing = 'asked';
    await beginClearing(services, caller, 'promote', resource, resource);
    const summary = `Asked to keep ${resource.incarnation?.externalId}, and delete ${replacement.second.incarnation?.externalId}.`;
    addRequest(services, resource, caller, { event: 'promote', summary });
    return resource;
  });
}

/** The record with the manifest that the old object was last brought to. */
async function goingBack(services: Services, old: Resource, caller: Caller): Promise<Proposal> {
  const { formerGeneration, since } = replacementOf(old, 'abort');
  const former = await manifestOfGeneration(services, old, formerGeneration);
  const provider = await Provider.of(services, old);
  const manifest = withPresentSettings(provider.kind, former?.manifest ?? old.manifest, old);
  const candidate = await candidateFor(services, provider, old, manifest);
  abandonReplacement(candidate);
  // The rules that have fired since were followed on the new object only.
  candidate.scheduleDoneAt = Math.min(old.scheduleDoneAt, since);
  const changed = candidate.generation !== old.generation;
  return { provider, caller, before: old, old, candidate, changed, adopts: false, rebuild: false };
}

async function refuseIfNoWayBack(
  services: Services,
  resource: Resource,
  { stage, second }: Replacement,
): Promise<void> {
  const { name, manifest, incarnation } = resource;
  if (stage === 'building') {
    const unfit = await whyUnfit(services, resource);
    if (unfit?.gone) refuseAsUnfit('old', unfit);
  }
  // The gate refuses a protected one.
  if (stage !== 'overlap' || isProtected(resource)) return;
  // A delete that got no answer may land yet.
  if (!hasObject(second) || second.incarnation?.state === 'deleting')
    throw new Refusal('conflict', `A delete of the old object has been sent. "drover promote ${name}" finishes that.`);
  const { kind } = await Provider.of(services, resource);
  const lasting = whyNotDisposable(kind, { policy: manifest.policy, spec: incarnation?.applied ?? manifest.spec });
  if (lasting) throw new Refusal('refused', `The new object cannot be deleted: ${lasting}. Apply that change first.`);
  const dependants = await dependantsOf(services, resource, 'built');
  if (dependants.length > 0)
    throw new Refusal('conflict', `The new object has dependants. Delete or put to sleep ${listOf(dependants)} first.`);
  const unfit = await whyUnfit(services, facingSecond(resource));
  if (unfit) refuseAsUnfit('old', unfit);
}

export function abort(services: Services, name: string, caller: Caller): Promise<Accepted> {
  return transact(services, name, caller, async (stored) => {
    const old = existing(name, stored);
    await refuseIfNoWayBack(services, old, replacementOf(old, 'abort'));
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
