import { etagOf } from '../../../model/contract/etag.ts';
import type { PlanView, RemovalPlanView } from '../../../model/contract/plans.ts';
import type { Authority } from '../../store/records/authority.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import type { Resource } from '../../store/records/resource.ts';
import { isDeleting, lockOf } from '../../store/records/resource.ts';
import { readResource } from '../../store/resources.ts';
import { dependantsOf } from '../admission/dependencies.ts';
import type { Admission } from '../admission/gate.ts';
import { admit, messageOf } from '../admission/gate.ts';
import { whyHeld } from '../admission/holds.ts';
import { type Ask, demandOf, requireApproval } from '../admission/second-person.ts';
import { refuseIfForeign, refuseIfStale } from '../admission/workspaces.ts';
import type { Caller } from '../caller.ts';
import { plansOf } from '../decision/decision.ts';
import { addRequest } from '../lifecycle/history.ts';
import { notePlan } from '../lifecycle/journal.ts';
import { needsRestoring } from '../lifecycle/nodes.ts';
import { beginOperation, reviseOperation, timeoutFor } from '../lifecycle/operation.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { describeProblems } from '../text.ts';
import { lossOfObject } from './losses.ts';
import { costOfRemoval } from './preview/cost.ts';
import { destructionsOf } from './preview/destroys.ts';
import { workspaceWarnings } from './preview/fleet-warnings.ts';
import { planOfRequest } from './preview/plan-view.ts';
import { stepViews, stepWarnings } from './preview/steps.ts';
import { Refusal } from './refusal.ts';
import type { Review } from './review.ts';
import { permitOrRefuse, review, reviewOrAssume } from './review.ts';
import type { Accepted } from './transaction.ts';
import { existing, transact } from './transaction.ts';

const authorityOf = ({ manifest }: Resource, keep: boolean): { type: 'forget' | 'delete' } => ({
  type: keep || manifest.policy.on_delete === 'keep' ? 'forget' : 'delete',
});

function admitRemoval(
  services: Services,
  provider: Provider,
  resource: Resource,
  authority: Authority,
  caller: Caller,
): Promise<Admission> {
  const failsOnHold = caller.failsOnHold && authority.type === 'delete' && resource.incarnation !== undefined;
  return admit(services, provider, { checkpoint: 'request', resource, authority, action: 'delete', failsOnHold });
}

function refuseIfReadOnly(admission: Admission): void {
  const readOnly = messageOf(admission, 'read-only');
  if (readOnly) throw new Refusal('refused', `${readOnly} Use --keep (?keep=true) to forget the resource.`);
}

function refuseIfUndeletable({ situation, problems }: Review): void {
  if (problems.length === 0) return;
  throw new Refusal('protected', `${situation.resource.name} cannot be deleted: ${describeProblems(problems)}`);
}

/** Forgetting counts too, since the object could then be imported under a name that no rule covers. */
function askOf(
  services: Services,
  { kind }: Provider,
  resource: Resource,
  request: 'delete' | 'forget',
  review?: Review,
): Ask {
  const summary =
    request === 'forget'
      ? 'It forgets the resource, and leaves its object running.'
      : 'It deletes the resource and its object.';
  const plan = async (): Promise<PlanView> => planOfRequest(services, resource, request, review);
  return { request, kind, before: resource, after: resource, losses: [lossOfObject(resource, summary)], plan };
}

export async function previewRemoval(services: Services, name: string, caller: Caller): Promise<RemovalPlanView> {
  const resource = existing(name, (await readResource(services, name))?.value);
  await refuseIfStale(services, caller);
  refuseIfForeign(services, caller, resource, true);
  const provider = await Provider.of(services, resource);
  const authority = authorityOf(resource, false);
  const admission = await admitRemoval(services, provider, resource, authority, caller);
  const protection = messageOf(admission, 'protected');
  if (protection) throw new Refusal('protected', protection);
  refuseIfReadOnly(admission);

  const keeps = authority.type === 'forget';
  const reviewed = await review(services, provider, resource, authority, keeps ? 'record' : 'cloud');
  refuseIfUndeletable(reviewed);
  const { situation, work } = reviewed;
  const warnings = [
    ...stepWarnings(situation, work),
    ...plansOf(work).map(({ wait }) => wait),
    keeps
      ? 'policy.on_delete is keep, so the object is forgotten, and goes on running and billing.'
      : await whyHeld(services, resource),
    // Only a warning, since the same command may delete them first.
    messageOf(admission, 'dependants'),
    ...workspaceWarnings(resource, caller),
  ];
  return {
    steps: stepViews(situation, work),
    destroys: destructionsOf(services, situation, work),
    warnings: warnings.filter((warning) => warning !== undefined),
    etag: etagOf(resource),
    cost: await costOfRemoval(services, reviewed, keeps),
    needs_approval: await demandOf(services, askOf(services, provider, resource, authority.type)),
    dependants: await dependantsOf(services, resource, 'all'),
  };
}

/** Whether a request changes the removal that is running. It is refused where it could not have what it asks for. */
function takesOver({ name, intent, incarnation }: Resource, running: Authority, asked: Authority): boolean {
  if (running.type === asked.type) return false;
  if (running.type === 'forget')
    throw new Refusal('conflict', `${name} is being forgotten, which leaves its object running. Cancel that first.`);
  const isSent = intent?.role === 'delete' || incarnation?.state === 'deleting';
  if (asked.type === 'forget' && isSent) {
    const remedy = 'To remove the record without waiting, cancel the delete and ask again.';
    throw new Refusal('conflict', `It is too late to keep the object of ${name}: its delete has been sent. ${remedy}`);
  }
  // That includes a delete during an expiry, so that a cancel withdraws only what was asked for last.
  return true;
}

export function remove(services: Services, name: string, caller: Caller, keep: boolean): Promise<Accepted> {
  let reviewed: Review | undefined;
  return transact(services, name, caller, async (stored) => {
    const resource = existing(name, stored);
    refuseIfForeign(services, caller, resource, true);
    const authority = authorityOf(resource, keep);
    const lock = lockOf(resource);
    const running = lock && isDeleting(resource) && !lock.cancelledBy ? lock : undefined;
    if (running && !takesOver(resource, running.authority, authority)) return resource;

    if (authority.type === 'forget' && slotsOf(resource).some(needsRestoring)) {
      const remedy = 'Cancel its operation or let that end, and then ask again.';
      throw new Refusal(
        'conflict',
        `A roll or a drain has changed ${name}, and that has yet to be put back. ${remedy}`,
      );
    }

    const provider = await Provider.of(services, resource);
    const admission = await admitRemoval(services, provider, resource, authority, caller);
    if (admission.obstacles[0]?.rule === 'read-only') refuseIfReadOnly(admission);
    const permit = permitOrRefuse(admission);
    if (authority.type === 'delete') {
      reviewed ??= await reviewOrAssume(services, provider, resource, authority);
      refuseIfUndeletable(reviewed);
    }
    await requireApproval(services, caller, askOf(services, provider, resource, authority.type, reviewed));
    const timeout = timeoutFor(provider.kind, resource, 'delete');
    const purpose = authority.type;
    if (running) {
      reviseOperation(services, permit, running, timeout);
      running.operation.purpose = purpose;
    } else
      beginOperation(services, permit, {
        type: 'delete',
        cause: 'request',
        purpose,
        requested_by: caller.name,
        timeout,
      });
    const summary = purpose === 'forget' ? 'Asked to forget it, and leave its object running.' : 'Asked to delete it.';
    addRequest(services, resource, caller, { event: purpose, summary });
    notePlan(resource, provider.kind, reviewed?.work ?? { action: 'delete' });
    return resource;
  });
}
