import type { ApprovalView } from '../../../model/contract/approvals.ts';
import { PROBLEM_STATUS } from '../../../model/contract/problems.ts';
import type { OperationView } from '../../../model/contract/views.ts';
import { type Approval, type KeptRequest, readApproval, writeApproval } from '../../store/approvals.ts';
import type { Caller } from '../caller.ts';
import { fileEntryAhead } from '../lifecycle/history.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';
import { announceApproval, nounOf } from './announce.ts';
import { approves, findApproval, isRequester } from './reading.ts';
import { viewOf } from './status.ts';

/** Makes the request again, as its requester. */
export type CarryOut = (request: KeptRequest, requester: Caller) => Promise<OperationView | undefined>;

interface Approved {
  approval: ApprovalView;
  operation?: OperationView;
}

function refuseUnlessApprover(services: Services, view: ApprovalView, { name }: Caller): void {
  if (view.rules.some((rule) => approves(services, rule, name))) return;
  const approvers = [...new Set(view.rules.flatMap((rule) => rule.approvers))].join(', ');
  throw new Refusal(
    'forbidden',
    `${name} may not decide this. The rules would need them in its "approvers": ${approvers}.`,
  );
}

function refuseUnlessPending({ id, status, reason }: ApprovalView): void {
  if (status === 'pending') return;
  throw new Refusal(
    'conflict',
    `The request ${id} ${status === 'lapsed' ? 'has lapsed' : `was ${status}`}. ${reason ?? ''}`.trim(),
  );
}

/** Changes the newest version, as often as it takes. */
async function update(services: Services, id: string, change: (approval: Approval) => void): Promise<ApprovalView> {
  for (;;) {
    const before = await readApproval(services, id);
    if (!before) throw new Error(`The approval ${id} has gone.`);
    const approval = structuredClone(before.value);
    change(approval);
    if (await writeApproval(services, before, approval)) return approval.view;
  }
}

/** The request key keeps the request from being carried out twice. The preconditions tie it to the resource as planned. */
function requesterOf(services: Services, { id, view, basis, terms }: Approval): Caller {
  const spend = async (): Promise<void> => {
    await update(services, id, (approval) => {
      if (approval.view.status !== 'approved') refuseUnlessPending(approval.view);
      approval.spentAt ??= services.now();
    });
  };
  return {
    name: view.requested_by,
    ifMatch: basis.etag,
    ifNoneMatch: basis.etag ? undefined : '*',
    requestKey: id,
    approval: { by: view.approved_by, terms, spend },
  };
}

/** A refused request lapses, so that its requester stops waiting and sees why. After an outage it can be approved again. */
async function noteRefusal(services: Services, id: string, refusal: Refusal): Promise<void> {
  const lapses = PROBLEM_STATUS[refusal.code] < 500;
  const view = await update(services, id, (approval) => {
    if (approval.view.status !== 'pending') return;
    approval.spentAt = undefined;
    if (lapses) approval.view = { ...approval.view, status: 'lapsed', reason: refusal.message };
  });
  refuseUnlessPending(view);
}

function record(
  services: Services,
  caller: Caller,
  event: 'approve' | 'reject',
  { id, view, basis }: Approval,
): Promise<void> {
  const summary = `${event === 'approve' ? 'Approved' : 'Rejected'} the ${nounOf(view)}, which ${view.requested_by} asked for.`;
  return fileEntryAhead(services, caller, { event, summary, resource: basis.name, approval: id });
}

function refuseIfRequester(services: Services, view: ApprovalView, caller: Caller): void {
  if (!isRequester(services, view, caller)) return;
  const why = view.requested_by === caller.name ? '' : `, as far as the rules can tell from ${view.requested_by}`;
  throw new Refusal('forbidden', `${caller.name} made this request${why}. It needs a second person.`);
}

async function sign(services: Services, caller: Caller, approval: Approval): Promise<ApprovalView> {
  refuseUnlessPending(approval.view);
  if (!approval.view.approved_by.includes(caller.name)) await record(services, caller, 'approve', approval);
  return update(services, approval.id, ({ view }) => {
    refuseUnlessPending(view);
    view.approved_by = [...new Set([...view.approved_by, caller.name])];
  });
}

const isSignedInFull = (services: Services, { rules, approved_by }: ApprovalView): boolean =>
  rules.every((rule) => approved_by.some((name) => approves(services, rule, name)));

async function fulfil(services: Services, approval: Approval, carryOut: CarryOut): Promise<Approved> {
  const operation = await carryOut(approval.request, requesterOf(services, approval)).catch(async (error) => {
    if (error instanceof Refusal) await noteRefusal(services, approval.id, error);
    throw error;
  });
  const view = await update(services, approval.id, (newest) => {
    if (newest.view.status === 'pending')
      newest.view = { ...newest.view, status: 'approved', operation: operation?.id };
  });
  return { approval: view, operation };
}

/** The last signature that a request needs carries it out. A repeat finishes whatever a crash cut short. */
export async function approve(services: Services, caller: Caller, id: string, carryOut: CarryOut): Promise<Approved> {
  const { value: approval } = await findApproval(services, caller, id);
  const view = await viewOf(services, approval);
  refuseIfRequester(services, view, caller);
  refuseUnlessApprover(services, view, caller);
  let result: Approved = { approval: view };
  if (view.status !== 'approved' || !view.approved_by.includes(caller.name)) {
    const signed = await sign(services, caller, { ...approval, view });
    if (!isSignedInFull(services, signed)) return { approval: signed };
    result = await fulfil(services, { ...approval, view: signed }, carryOut);
  }
  if (result.approval.status === 'approved') await announceApproval(services, 'Approval Approved', result.approval);
  return result;
}

/** The requester may withdraw their own. */
export async function reject(services: Services, caller: Caller, id: string): Promise<ApprovalView> {
  const { value: approval } = await findApproval(services, caller, id);
  let view = await viewOf(services, approval);
  if (!isRequester(services, view, caller)) refuseUnlessApprover(services, view, caller);
  if (view.rejected_by !== caller.name) {
    refuseUnlessPending(view);
    await record(services, caller, 'reject', approval);
    view = await update(services, id, (newest) => {
      refuseUnlessPending(newest.view);
      if (newest.spentAt !== undefined)
        throw new Refusal('conflict', `The request ${id} is being carried out. Cancel its operation instead.`);
      newest.view = { ...newest.view, status: 'rejected', rejected_by: caller.name, reason: caller.message };
    });
  }
  await announceApproval(services, 'Approval Rejected', view);
  return view;
}
