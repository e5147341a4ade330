import type { ApprovalView } from '../../../model/contract/approvals.ts';
import type { OperationView } from '../../../model/contract/views.ts';
import { isSamePerson } from '../../../model/rules/callers.ts';
import { type Approval, type KeptRequest, readApproval, writeApproval } from '../../store/approvals.ts';
import type { Caller } from '../caller.ts';
import { fileEntryAhead } from '../lifecycle/history.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';
import { announceApproval, nounOf } from './announce.ts';
import { approves, findApproval } from './reading.ts';
import { viewOf } from './status.ts';

/** Makes the request again, as its requester. */
export type CarryOut = (request: KeptRequest, requester: Caller) => Promise<OperationView | undefined>;

const isRequester = ({ rules }: Services, { requested_by }: ApprovalView, { name }: Caller): boolean =>
  isSamePerson(rules?.trusted_sessions ?? [], requested_by, name);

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

const withApprover = ({ approved_by }: ApprovalView, { name }: Caller): string[] => [
  ...new Set([...approved_by, name]),
];

/** Its preconditions and its key see to it that it is carried out once, and on the resource that was planned. */
function requesterOf(services: Services, { id, view, basis, terms }: Approval, approver: Caller): Caller {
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
    approval: { by: withApprover(view, approver), terms, spend },
  };
}

/** A refusal has stored nothing. The request has lapsed if it is stale, and may otherwise be approved once that has passed. */
async function noteRefusal(services: Services, id: string, refusal: Refusal): Promise<void> {
  const lapses = refusal.code === 'stale' || refusal.code === 'stale-revision';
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

export async function approve(
  services: Services,
  caller: Caller,
  id: string,
  carryOut: CarryOut,
): Promise<{ approval: ApprovalView; operation?: OperationView }> {
  const { value: approval } = await findApproval(services, caller, id);
  let view = await viewOf(services, approval);
  if (isRequester(services, view, caller)) {
    const why = view.requested_by === caller.name ? '' : `, as far as the rules can tell from ${view.requested_by}`;
    throw new Refusal('forbidden', `${caller.name} made this request${why}. It needs a second person.`);
  }
  refuseUnlessApprover(services, view, caller);
  let operation: OperationView | undefined;
  if (view.status !== 'approved' || !view.approved_by.includes(caller.name)) {
    refuseUnlessPending(view);
    if (!view.approved_by.includes(caller.name)) await record(services, caller, 'approve', approval);
    view = await update(services, id, (newest) => {
      refuseUnlessPending(newest.view);
      newest.view.approved_by = withApprover(newest.view, caller);
    });
    const { rules, approved_by } = view;
    if (!rules.every((rule) => approved_by.some((name) => approves(services, rule, name)))) return { approval: view };
    operation = await carryOut(approval.request, requesterOf(services, { ...approval, view }, caller)).catch(
      async (error) => {
        if (error instanceof Refusal) await noteRefusal(services, id, error);
        throw error;
      },
    );
    view = await update(services, id, (newest) => {
      if (newest.view.status === 'pending')
        newest.view = { ...newest.view, status: 'approved', operation: operation?.id };
    });
  }
  if (view.status === 'approved') await announceApproval(services, 'Approval Approved', view);
  return { approval: view, operation };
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
