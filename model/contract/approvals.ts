import * as z from 'zod';
import { planView } from './plans.ts';
import { authorView, demandView, time } from './views.ts';

/** The routes whose requests may need a second person. */
export const APPROVABLE = [
  'putResource',
  'importResource',
  'deleteResource',
  'sleep',
  'wake',
  'retry',
  'promote',
  'abort',
  'roll',
] as const;
export const APPROVAL_STATUSES = ['pending', 'approved', 'rejected', 'lapsed'] as const;

export const approvalView = demandView.extend({
  id: z.string(),
  status: z.enum(APPROVAL_STATUSES),
  resource: z.string(),
  kind: z.string(),
  account: z.string(),
  request: z.enum(['apply', 'import', 'delete', 'forget', 'sleep', 'wake', 'retry', 'promote', 'abort', 'roll']),
  requested_by: z.string(),
  requested_at: time,
  ...authorView.pick({ workspace: true, revision: true, message: true }).shape,
  expires_at: time,
  plan: planView,
  approved_by: z.array(z.string()).describe('So far. It stays pending until each of its rules has an approver.'),
  rejected_by: z.string().optional(),
  reason: z.string().optional().describe('Why it was rejected, or has lapsed.'),
  you_may: z
    .array(z.enum(['approve', 'reject']))
    .optional()
    .describe('In a `GET`: what the rules leave for this caller to do with it.'),
  operation: z.string().optional().describe('What it began or joined, once approved. It may have needed none.'),
});

export const pendingView = z.object({ approval: approvalView });

export type ApprovalView = z.infer<typeof approvalView>;
