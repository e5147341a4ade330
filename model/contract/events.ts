import * as z from 'zod';
import { approvalView } from './approvals.ts';
import { EVENT_TYPES } from './deployment.ts';
import { askerView, driftView, operationView } from './views.ts';

export const eventDetail = z.object({
  id: z.string().describe('The same in every delivery of one event.'),
  time: z.string().describe('When it happened, in RFC 3339.'),
  control_plane: z.string().describe("The id that starts this control plane's ownership tags."),
  resource: z.string(),
  kind: z.string(),
  account: z.string(),
  message: z.string(),
  operation: operationView
    .pick({ id: true, type: true, cause: true, purpose: true, requested_by: true, asked_by: true, error: true })
    .optional(),
  paths: z.array(driftView.shape.path).optional().describe('The fields that drifted, or were mended.'),
  expires_at: z.string().optional(),
  asked_by: askerView.optional(),
  approval: approvalView.pick({ id: true, requested_by: true, approved_by: true, rejected_by: true }).optional(),
});

export const droverEvent = z.object({ type: z.enum(EVENT_TYPES), detail: eventDetail });

export type EventDetail = z.infer<typeof eventDetail>;
export type DroverEvent = z.infer<typeof droverEvent>;
