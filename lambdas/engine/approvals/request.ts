import type { ApprovalView } from '../../../model/contract/approvals.ts';
import { digest } from '../../../model/spec/digest.ts';
import { type Approval, addApproval, type KeptRequest, readApprovalOfRepeat } from '../../store/approvals.ts';
import { idAt } from '../../store/timeline.ts';
import { type ApprovalNeeded, termsOf } from '../admission/second-person.ts';
import type { Caller } from '../caller.ts';
import { fileEntryAhead } from '../lifecycle/history.ts';
import { iso, type Services } from '../services.ts';
import { announceApproval, nounOf } from './announce.ts';
import { basisOf, lifetimeOf, viewOf } from './status.ts';

async function newApproval(
  services: Services,
  caller: Caller,
  request: KeptRequest,
  { ask, demand }: ApprovalNeeded,
): Promise<Approval> {
  const { before, after } = ask;
  const { name: requested_by, workspace, revision, message } = caller;
  const now = services.now();
  const id = idAt(services, now);
  const view: ApprovalView = {
    id,
    status: 'pending',
    resource: after.name,
    kind: after.manifest.kind,
    account: after.manifest.account,
    request: ask.request,
    requested_by,
    requested_at: iso(now),
    workspace,
    revision,
    message,
    expires_at: iso(now + lifetimeOf(services)),
    ...demand,
    approved_by: [],
    plan: await ask.plan(),
  };
  return { id, view, request, basis: basisOf(services, (before ?? after).name, before), terms: termsOf(ask, demand) };
}

/** Keeps the request until a second person decides. A repeat of one that is still pending gets that. */
export async function requestApproval(
  services: Services,
  caller: Caller,
  request: KeptRequest,
  needed: ApprovalNeeded,
): Promise<ApprovalView> {
  const fresh = await newApproval(services, caller, request, needed);
  const repeat = digest([caller.name, request, fresh.basis, fresh.terms]);
  const earlier = await readApprovalOfRepeat(services, repeat);
  const { id, view } = earlier && (await viewOf(services, earlier)).status === 'pending' ? earlier : fresh;
  if (id === fresh.id) {
    const summary = `Asked for approval of the ${nounOf(view)}.`;
    await fileEntryAhead(services, caller, {
      event: 'approval-request',
      summary,
      resource: fresh.basis.name,
      approval: id,
    });
    await addApproval(services, fresh, repeat);
  }
  await announceApproval(services, 'Approval Requested', view);
  return view;
}
