import * as z from 'zod';
import { askerView, authorView, time } from './views.ts';

export const HISTORY_EVENTS = [
  'apply',
  'import',
  'rename',
  'join',
  'delete',
  'forget',
  'expiry',
  'sleep',
  'wake',
  'retry',
  'cancel',
  'roll',
  'hand-over',
  'promote',
  'abort',
  'clear',
  'hold',
  'release',
  'secret-set',
  'secret-delete',
  'revision-reset',
  'approval-request',
  'approve',
  'reject',
] as const;

export const editView = z.object({
  path: z.string().describe('A field path, or a top-level setting such as `policy.drift`.'),
  from: z.unknown().describe('Null where it was not set. A long value is cut short, as text.'),
  to: z.unknown(),
});

export const historyEntryView = authorView.extend({
  id: z.string(),
  event: z.enum(HISTORY_EVENTS).describe('More may be added.'),
  summary: z.string(),
  resource: z.string().optional().describe('The name that it had then.'),
  renamed_from: z.string().optional(),
  uid: z.string().optional(),
  generation: z.int().optional().describe("The resource's, once this had happened."),
  account: z.string().optional().describe('For a hold on an account.'),
  secret: z.string().optional(),
  edits: z.array(editView).optional().describe('How the manifest differs from that of the generation before.'),
  more_edits: z.int().optional().describe('How many are not listed.'),
  asked_by: askerView.optional(),
  operation: z.string().optional(),
  approval: z.string().optional(),
});

export const generationView = z.object({
  uid: z.string(),
  generation: z.int(),
  replaced_at: time.nullable().describe('Null for the present generation.'),
  manifest: z.record(z.string(), z.unknown()).describe('Under the names that the resource and its parents have now.'),
});

export type EditView = z.infer<typeof editView>;
export type HistoryEntryView = z.infer<typeof historyEntryView>;
export type GenerationView = z.infer<typeof generationView>;
