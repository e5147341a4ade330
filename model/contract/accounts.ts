import * as z from 'zod';
import { CLOUD_NAMES, federationSchema } from '../accounts.ts';
import { replacementView } from './views.ts';

export const accountView = z.object({
  name: z.string(),
  cloud: z.enum(CLOUD_NAMES),
  read_only: z.boolean(),
  keyless: z.literal(true).optional(),
});

export const trustView = z.object({
  cloud: z.enum(CLOUD_NAMES),
  account: z.string(),
  issuer: z.string(),
  audience: z.string(),
  subjects: z.object({
    reader: z.string(),
    writer: z.string().optional().describe('A read-only account has none.'),
  }),
  federation: z.object(federationSchema.shape).optional().describe("The account's settings, if it is keyless already."),
});

export const unmanagedView = z.object({
  kind: z.string(),
  region: z.string().optional(),
  external_id: z.string(),
  name: z.string(),
  orphan: z.boolean().describe("It carries this control plane's tag, and was not kept on purpose."),
});

export const diagnosisView = z.object({
  ok: z.boolean(),
  problems: z.array(z.string()),
  regions: z.array(z.string()).describe('Where it looked.'),
  orphans: z.array(unmanagedView),
  missing_permissions: z
    .array(z.string())
    .describe('Each with what is lost by it. Drover goes on without them, so they leave `ok` true.'),
  replacements: z
    .array(replacementView.extend({ resource: z.string() }))
    .optional()
    .describe('The resources that have two objects, where there are any.'),
});

export type AccountView = z.infer<typeof accountView>;
export type TrustView = z.infer<typeof trustView>;
export type UnmanagedView = z.infer<typeof unmanagedView>;
export type DiagnosisView = z.infer<typeof diagnosisView>;
