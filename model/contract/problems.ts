import * as z from 'zod';

export const fieldErrorView = z.object({
  path: z.string().describe('A field path, or a top-level setting such as `policy.drift`.'),
  pointer: z.string().describe('An RFC 6901 pointer into the manifest.'),
  message: z.string(),
  guardrail: z.string().optional().describe('The guardrail that denies it.'),
  missing_secret: z.string().optional().describe('The secret to store, where that is what is wrong.'),
});

export const PROBLEM_STATUS = {
  'bad-request': 400,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'needs-replace': 409,
  protected: 409,
  expired: 409,
  'other-workspace': 409,
  'stale-revision': 409,
  held: 409,
  stale: 412,
  'too-large': 413,
  invalid: 422,
  refused: 422,
  denied: 422,
  internal: 500,
  'cloud-error': 502,
  unavailable: 503,
} as const;

export type ProblemCode = keyof typeof PROBLEM_STATUS;

export const problemView = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  code: z.enum(Object.keys(PROBLEM_STATUS) as ProblemCode[]),
  errors: z.array(fieldErrorView).optional(),
  renamed_to: z.string().optional().describe('For a resource that is not found under the name that it had.'),
});

export type FieldErrorView = z.infer<typeof fieldErrorView>;
export type ProblemView = z.infer<typeof problemView>;
