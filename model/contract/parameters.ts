/** The query parameters and request bodies that routes are made of. */
import * as z from 'zod';
import { RESOURCE_NAME, RESOURCE_NAME_RULE } from '../spec/fields.ts';
import { LIMITS } from './limits.ts';

export const flag = (about: string): z.ZodDefault<z.ZodCodec<z.ZodString, z.ZodBoolean>> =>
  z.stringbool().default(false).describe(about);
export const names = (about: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(about);

export const paging = {
  limit: z.coerce.number().int().min(1).max(LIMITS.pageSize).default(50),
  next: z
    .string()
    .regex(/^[a-z0-9-]{1,64}$/)
    .optional()
    .describe('The `next` of the page before.'),
};
export const rebuild = flag('Replace the object although no edit needs that. It includes the consent of `replace`.');
export const facet = z.string().max(100).optional();
export const revive = flag('Bring back a manifest that has expired.');
export const workspace = z.string().regex(RESOURCE_NAME, RESOURCE_NAME_RULE).optional();
const revision = z.coerce
  .number()
  .int()
  .min(0)
  .max(LIMITS.revision)
  .optional()
  .describe('With `workspace`: a number that only rises. One lower than the workspace has seen is 409.');
export const message = z.string().max(LIMITS.messageLength).optional().describe('Why, for the history.');
export const fail_on_hold = flag('Answer 409 if the work would have to wait for a hold.');
export const applying = {
  workspace: workspace.describe('The workspace that this comes from, and that will own the resource.'),
  take_over: flag('With `workspace`: take the resource from the workspace that owns it.'),
  revision,
  only_changed: flag('Do nothing if this manifest has been applied already, whatever has happened since.'),
};
export const wantedPlan = z.strictObject({
  name: z.string().regex(RESOURCE_NAME, RESOURCE_NAME_RULE),
  manifest: z
    .union([z.record(z.string(), z.unknown()), z.string()])
    .describe('Or its text, in YAML or JSON, in which a number keeps its spelling.'),
  workspace,
  revision: z.int().min(0).max(LIMITS.revision).optional(),
  revive: z.boolean().default(false),
  rebuild: z.boolean().default(false),
  take_over: z.boolean().default(false),
  only_changed: z.boolean().default(false),
});
export const pruning = {
  workspace: workspace.describe('Answer 409 unless this workspace owns the resource.'),
  revision,
};
export const history = z.strictObject({
  ...paging,
  since: z.string().max(40).optional().describe('A duration such as `7d`, a date, or an RFC 3339 time.'),
});
export const override = z.strictObject({
  message,
  for: z.string().optional().describe('A duration such as `3h`. Without it, until the next rule fires.'),
});
export const holdBody = z.strictObject({ reason: z.string().trim().min(1).max(500) });
