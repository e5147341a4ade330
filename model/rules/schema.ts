import * as z from 'zod';
import { DURATION_RULE, secondsOf } from '../manifest/duration.ts';
import { field, RESOURCE_NAME, RESOURCE_NAME_RULE } from '../spec/fields.ts';
import { whyNotCallerPattern } from './callers.ts';

const name = z.string().regex(RESOURCE_NAME, RESOURCE_NAME_RULE);
const expression = z.string().min(1).max(4000);
const names = z.array(z.string().regex(/^[\w.*-]{1,128}$/, 'must be a name, in which * stands for any text'));
const callers = z.array(
  z.string().superRefine((pattern, context) => {
    const message = whyNotCallerPattern(pattern);
    if (message) context.addIssue({ code: 'custom', message });
  }),
);

const team = z.strictObject({
  name,
  callers: field(callers, 'Its members.'),
  resources: field(names.default([]), 'The names of its resources.'),
  secrets: field(names.default([]), 'The secrets that it may store, and name in a manifest.'),
  accounts: field(names.default([]), 'The accounts that it may use, of any cloud.'),
  workspaces: field(names.optional(), "By default, the team's name and its `resources`."),
});

const guardrail = z.strictObject({
  name,
  when: field(expression.optional(), 'The manifests that it is for. By default, all.'),
  require: field(expression, 'What must be true of them.'),
  message: field(z.string().min(1).max(500).optional(), 'What to tell whoever breaks it.'),
  mode: field(z.enum(['deny', 'warn']).default('deny'), '`warn` refuses nothing.'),
});

const approval = z.strictObject({
  name: name.optional(),
  when: field(expression, 'The requests that need a second person.'),
  approvers: field(callers.min(1), 'Who may be that person, besides the admins.'),
});

/** The file that the config's `rules` names. */
export const rulesSchema = z.strictObject({
  admins: field(callers.optional(), 'They may do everything. Guardrails and approvals hold for them too.'),
  readers: field(callers.optional(), 'They may read and plan everything.'),
  teams: z.array(team).optional(),
  guardrails: z.array(guardrail).default([]),
  approvals: z.array(approval).default([]),
  approval_ttl: field(
    z
      .string()
      .refine((text) => secondsOf(text) !== undefined, DURATION_RULE)
      .default('24h'),
    'How long a request waits for its approval.',
  ),
  trusted_sessions: field(
    callers.default([]),
    'Roles whose session names say who the person is. The sessions of any other role count as one person.',
  ),
});

export type Rules = z.output<typeof rulesSchema>;
export type Team = z.output<typeof team>;
export type Guardrail = z.output<typeof guardrail>;
export type ApprovalRule = z.output<typeof approval>;
