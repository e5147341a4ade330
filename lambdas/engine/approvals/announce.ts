import type { ApprovalView } from '../../../model/contract/approvals.ts';
import { digest } from '../../../model/spec/digest.ts';
import { readPlane } from '../../store/plane.ts';
import { iso, type Services } from '../services.ts';
import { clip } from '../text.ts';

type News = 'Approval Requested' | 'Approval Approved' | 'Approval Rejected';

export const nounOf = ({ request, resource }: ApprovalView): string =>
  `${request === 'forget' ? 'forgetting' : request} of ${resource}`;

function messageOf(type: News, view: ApprovalView): string {
  const { id, requested_by, approved_by, rejected_by, reasons } = view;
  if (type === 'Approval Requested')
    return `${requested_by} asks for the ${nounOf(view)}. See "drover approvals ${id}". ${reasons.join(' ')}`.trim();
  const decision = type === 'Approval Approved' ? `${approved_by.join(' and ')} approved` : `${rejected_by} rejected`;
  return `${decision} the ${nounOf(view)}, which ${requested_by} asked for.`;
}

/** There may be no resource whose outbox could carry it. It is published before the answer, and again with each repeat. */
export async function announceApproval(services: Services, type: News, view: ApprovalView): Promise<void> {
  const { id, resource, kind, account, requested_by, approved_by, rejected_by, expires_at } = view;
  const detail = {
    id: digest([id, type]),
    time: iso(services.now()),
    control_plane: (await readPlane(services)).id,
    resource,
    kind,
    account,
    message: clip(messageOf(type, view)),
    expires_at: type === 'Approval Requested' ? expires_at : undefined,
    approval: { id, requested_by, approved_by, rejected_by },
  };
  await services.publish([{ type, detail }]);
}
