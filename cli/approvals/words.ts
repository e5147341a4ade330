/** What a plan, a waiting command and an approver are told about a second person. */

import type { ApprovalView, DemandView } from '../../client/index.ts';
import { approverTexts } from '../../model/display/approvals.ts';
import { moment } from '../../model/display/time.ts';
import { bold, indented, type Line, yellow } from '../output/text.ts';
import type { Session } from '../session.ts';

export function demandLines(demand: DemandView | undefined): Line[] {
  if (!demand) return [];
  return [yellow('Needs a second person:'), ...indented([...demand.reasons, ...approverTexts(demand)])];
}

export function requestedLines(session: Session, approval: ApprovalView): Line[] {
  const { id, expires_at } = approval;
  return [
    ...demandLines(approval),
    ['Nothing changes until they run: ', bold(session.commandLine('approve', id))],
    `The request lapses at ${moment(expires_at, session.host.now())}, or sooner if the resource changes.`,
  ];
}

/** How a request that is no longer pending ended. */
export function endingOf({ id, status, approved_by, rejected_by, requested_by, reason }: ApprovalView): string {
  if (status === 'approved') return `Approved by ${approved_by.join(' and ')}`;
  const verb = rejected_by === requested_by ? 'withdrawn' : 'rejected';
  const fate = status === 'lapsed' ? 'has lapsed' : `was ${verb} by ${rejected_by}`;
  return `The request ${id} ${fate}${reason ? `: ${reason}` : '.'}`;
}
