import type { ApprovalView } from '../../client/index.ts';
import { approverTexts } from '../../model/display/approvals.ts';
import { requestHeadline } from '../../model/display/plans.ts';
import { moment, relative } from '../../model/display/time.ts';
import { inline } from '../../model/display/values.ts';
import { authorText } from '../output/authors.ts';
import { exclusionLines } from '../output/cost.ts';
import { facts, table } from '../output/table.ts';
import { bold, dim, indented, type Line, red, type Span, type Style, section, styled, yellow } from '../output/text.ts';
import { costLines } from '../plans/cost.ts';
import { planBody } from '../plans/resource-lines.ts';

const STATUS_STYLES: Record<ApprovalView['status'], Style> = {
  pending: 'yellow',
  approved: 'green',
  rejected: 'red',
  lapsed: 'dim',
};

const statusSpan = ({ status }: ApprovalView): Span => styled(STATUS_STYLES[status], status);

export function approvalTable(approvals: ApprovalView[], now: number): Line[] {
  const rows = approvals.map((approval) => {
    const { id, resource, request, status, requested_at, expires_at, requested_by } = approval;
    const lapses = status === 'pending' ? relative(expires_at, now) : '-';
    return [id, resource, request, statusSpan(approval), relative(requested_at, now), lapses, requested_by];
  });
  return table(['ID', 'RESOURCE', 'REQUEST', 'STATUS', 'ASKED', 'LAPSES', 'REQUESTED BY'], rows);
}

function overview(approval: ApprovalView, now: number): Line[] {
  const { status, requested_by: caller, requested_at: at, workspace, revision, message, reason } = approval;
  return facts([
    ['Status', statusSpan(approval)],
    ['Requested by', authorText({ caller, at, workspace, revision })],
    ['Message', message && inline(message)],
    ['Asked', moment(at, now)],
    ['Lapses', status === 'pending' ? moment(approval.expires_at, now) : undefined],
    ['Account', approval.account],
    ['Approved by', approval.approved_by.join(', ')],
    ['Rejected by', approval.rejected_by],
    ['Reason', reason],
    ['Operation', approval.operation],
  ]);
}

/** All that an approver decides on. */
export function approvalLines(approval: ApprovalView, now: number): Line[] {
  const { id, resource, kind, request, plan, reasons } = approval;
  const fate = (plan.destroys.length > 0 ? red : yellow)(requestHeadline(approval, now));
  return [
    [bold(`${request} of ${resource}`), dim(` (request ${id})`)],
    ...indented(overview(approval, now)),
    ...section('Why it needs a second person', [...reasons, ...approverTexts(approval)]),
    ...section('Plan', [
      [bold(resource), dim(` (${kind}) `), fate],
      ...indented([...planBody(plan, now), ...costLines(plan.cost), ...exclusionLines(plan.cost?.excludes ?? [])]),
    ]),
  ];
}
