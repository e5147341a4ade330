import type { ApprovalView } from '../../client/index.ts';
import { api } from '../api.ts';

/** Sent to the window, for the count in the masthead. */
export const PENDING_CHANGED = 'drover-pending-changed';

export const awaitsCaller = ({ you_may }: ApprovalView): boolean => you_may?.includes('approve') ?? false;

export async function readPending(): Promise<ApprovalView[]> {
  const pending: ApprovalView[] = [];
  for await (const approval of api.approvals()) pending.push(approval);
  return pending;
}
