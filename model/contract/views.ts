import * as z from 'zod';
import { CLOUD_NAMES } from '../accounts.ts';

export const time = z.string().describe('An RFC 3339 time, in UTC.');
const block = z.record(z.string(), z.unknown());
const counts = z.record(z.string(), z.int());

export const PHASES = [
  'creating',
  'updating',
  'deleting',
  'importing',
  'ready',
  'drifted',
  'asleep',
  'failed',
] as const;

/** What a piece of work comes to, in one word. `type`, `cause` and `action` each tell only a part of that. */
export const PURPOSES = [
  'create',
  'update',
  'replace',
  'sleep',
  'wake',
  'expire',
  'delete',
  'forget',
  'import',
  'promote',
  'abort',
  'roll',
  'restore',
] as const;

export const AUTHORITIES = [
  'apply',
  'import',
  'delete',
  'forget',
  'sleep',
  'wake',
  'schedule',
  'expiry',
  'drift',
  'roll',
  'restore',
  'clear',
] as const;

export const authorView = z.object({
  caller: z.string(),
  at: time,
  workspace: z.string().optional(),
  revision: z.int().optional(),
  message: z.string().optional(),
  approved_by: z.array(z.string()).optional(),
});

export const askerView = authorView
  .extend({
    generation: z.int().optional().describe('The one that brought the setting. A `sleep` or `wake` has none.'),
  })
  .describe('Who set the expiry, the sleep rule or the override that Drover acts on.');

export const workspaceView = z.object({
  name: z.string(),
  revision: z.int().describe('The highest that it has seen.'),
  caller: z.string().describe('Who brought that revision.'),
  at: time,
});

export const violationView = z.object({
  guardrail: z.string(),
  mode: z.enum(['deny', 'warn']),
  message: z.string().describe("The guardrail's own, and why it could not be evaluated if that is so."),
});

export const demandView = z.object({
  rules: z
    .array(z.object({ name: z.string().optional(), when: z.string(), approvers: z.array(z.string()) }))
    .describe('The approval rules that apply.'),
  reasons: z.array(z.string()).describe('What it destroys that the stored manifest would not, or why else they apply.'),
});

export const driftView = z.object({
  path: z.string(),
  declared: z.unknown().describe('Null where the cloud has something that the manifest does not.'),
  found: z.unknown(),
  since: time,
  reason: z.string().optional().describe('Why Drover does not mend it by itself.'),
  held: z.literal(true).optional().describe('Only a hold keeps it from being mended.'),
});

export const transitionView = z.object({
  at: time,
  state: z.enum(['present', 'absent', 'expired']).optional(),
  set: block.optional(),
  already: z.literal(true).optional().describe('It is meant to be in this `state` before then, too.'),
});

export const holdView = z.object({
  scope: z.enum(['all', 'account', 'resource']),
  name: z.string().optional(),
  reason: z.string(),
  held_by: z.string(),
  since: time,
});

export const staleSecretView = z.object({
  path: z.string(),
  secret: z.string(),
  needs: z.enum(['apply', 'rebuild']).describe('What gives the object the new version.'),
});

export const destructionView = z.object({
  cause: z.enum(['replace', 'sleep', 'expiry', 'shrink', 'delete', 'roll', 'promote']).describe('More may be added.'),
  at: time.nullable().describe('Null for now. For a rule of the schedule, the next time.'),
  summary: z.string(),
  new: z
    .literal(true)
    .optional()
    .describe('A later one, of an object that exists, which the stored manifest does not bring as early.'),
});

const outputs = z.record(z.string(), z.union([z.string(), z.number()]));
const objectView = z.object({ external_id: z.string().nullable(), nodes: counts, outputs });

export const replacementView = z.object({
  stage: z
    .enum(['building', 'overlap', 'promoted', 'abandoned'])
    .describe(
      "The new object is the resource's in `overlap` and `promoted`. In the last two, the other is to be deleted.",
    ),
  old: objectView,
  new: objectView,
  since: time,
  ready_at: time.nullable().describe("When the new object became the resource's."),
  promotes_at: time.nullable().describe('When the overlap ends by itself.'),
});

export const resourceView = z.object({
  kind: z.string(),
  name: z.string(),
  account: z.string(),
  region: z.string().optional(),
  spec: block,
  policy: z.object({
    drift: z.enum(['report', 'correct', 'enforce']),
    on_delete: z.enum(['delete', 'keep']),
    protect: z.boolean(),
    paused: z.boolean(),
    ignore: z.array(z.string()),
    retry: z.string().optional(),
    replace: z.enum(['delete_first', 'create_first']).optional(),
    overlap: z.string().optional(),
    roll: z.boolean().optional(),
    surge: z.int().optional(),
    drain: z.string().optional(),
  }),
  timeouts: z.record(z.string(), z.string()).optional(),
  schedule: z
    .object({
      timezone: z.string(),
      rules: z.array(
        z.object({ at: z.string(), state: z.enum(['present', 'absent']).optional(), set: block.optional() }),
      ),
    })
    .optional(),
  ttl: z.string().optional(),
  expires_at: z.string().optional(),
  external_id: z.string().optional(),
  uid: z.string().describe('Differs from that of any earlier resource of this name.'),
  generation: z.int(),
  workspace: z.string().optional().describe('The workspace that owns it.'),
  team: z.string().optional().describe('The first team in the rules that has it.'),
  observed: block.nullable().describe("The cloud's values at the last read, under the spec's names."),
  status: z.object({
    phase: z.enum(PHASES),
    observed_generation: z.int().describe('The last generation that the cloud was brought to.'),
    external_id: z.string().nullable(),
    drift: z.array(driftView),
    outputs,
    message: z.string().nullable(),
    checked_at: time.nullable().describe('When it was last checked, or a check was last tried.'),
    check_error: z
      .object({ since: time, message: z.string() })
      .nullable()
      .describe('Set while checks fail. The rest of the status is then as it was before `since`.'),
    retry_at: time.nullable().describe('When work that failed is next tried.'),
    cloud: z.enum(CLOUD_NAMES),
    created_at: time,
    nodes: z.object({ desired: counts, actual: counts }),
    outdated_nodes: z.int().describe('How many nodes predate a setting that reaches only new ones.'),
    replacement: replacementView.optional().describe('While a create-first replacement has two objects.'),
    operation: z.string().nullable().describe('The id of the running operation.'),
    activity: z
      .object({ summary: z.string(), started_at: time, held: z.literal(true).optional() })
      .optional()
      .describe('What that operation is at.'),
    unfinished: z
      .object({ work: z.enum(AUTHORITIES), operation: z.string().optional(), cancelled: z.boolean() })
      .optional()
      .describe('The work that last failed or was cancelled, and has not been done since.'),
    awake: z.boolean().describe('Whether it is meant to have an object just now.'),
    due: z
      .enum(['sleep', 'wake', 'expiry'])
      .optional()
      .describe('Its time has come, but it is not under way: it is held, has failed, or waits for the next check.'),
    destroys: z
      .array(destructionView)
      .optional()
      .describe('What is still to be destroyed by work that is running, held, due or to be retried.'),
    scheduled_spec: block.optional().describe("The spec with the schedule's values, while any are in force."),
    transitions: z.array(transitionView).describe('What the schedule and the expiry bring next.'),
    holds: z.array(holdView),
    stale_secrets: z.array(staleSecretView).describe('Where the object has an older version of a secret.'),
    violations: z.array(violationView).optional().describe('The guardrails that it breaks, where there are any.'),
  }),
});

export const failureView = z.object({
  message: z.string(),
  code: z.string().optional().describe("The cloud's own code, where a call failed."),
  request_id: z.string().optional(),
});

export const callView = z.object({ action: z.string(), summary: z.string(), destructive: z.boolean() });

export const stepView = callView.extend({
  status: z.enum(['running', 'succeeded', 'failed']),
  outcome: z
    .literal('unknown')
    .optional()
    .describe('The call may or may not take effect. If it is still so when the step ends, `status` stays `running`.'),
  authority: z.enum(AUTHORITIES).optional().describe('What asked for this call.'),
  attempts: z.int(),
  started_at: time,
  ended_at: time.optional(),
  request_id: z.string().optional(),
  error: failureView.optional().describe('Why it failed, or why its last attempt did.'),
});

export const operationView = z.object({
  id: z.string(),
  resource: z.string(),
  type: z.enum(['create', 'update', 'delete', 'import']),
  cause: z.enum(['request', 'drift', 'schedule', 'sleep', 'wake', 'expiry', 'late-create', 'clean-up']),
  purpose: z.enum(PURPOSES).optional().describe('What it comes to. Operations from before this field have none.'),
  status: z.enum(['running', 'succeeded', 'failed', 'cancelled']),
  cancelled_by: z.string().optional().describe('Set as soon as a cancel is accepted.'),
  requested_by: z.string(),
  approved_by: authorView.shape.approved_by,
  asked_by: askerView.optional(),
  generation: z.int(),
  started_at: time,
  ended_at: time.optional(),
  steps: z.array(stepView),
  earlier_steps: z.int().optional().describe('How many steps came before those listed.'),
  calls_not_made: z.array(callView).optional().describe('What was left of its plan when it failed or was cancelled.'),
  message: z.string().optional().describe('What it is waiting for.'),
  warnings: z.array(z.string()).optional().describe('What it met and went on despite, such as a lack of stock.'),
  error: failureView.nullable(),
  kept: z.array(z.string()).optional().describe('Ids of what was left in the cloud, and is still billed.'),
  execution: z.string().optional().describe('The ARN of its latest Step Functions execution.'),
});

export const secretView = z.object({
  name: z.string(),
  version: z.string(),
  updated_at: time,
  used_by: z.array(z.string()),
  changed: z.boolean().optional().describe('False where a PUT brought the value that was already stored.'),
});

export const appliedView = z.object({ resource: resourceView, operation: operationView.optional() });
export const importedView = appliedView.extend({
  destroys: z.array(destructionView).describe('What its schedule and its expiry will destroy.'),
});
export const startedView = z.object({ operation: operationView });

export function pageOf<Item extends z.ZodType>(item: Item): z.ZodType<Page<z.infer<Item>>> {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export type Phase = (typeof PHASES)[number];
export type Purpose = (typeof PURPOSES)[number];
export type ViolationView = z.infer<typeof violationView>;
export type DemandView = z.infer<typeof demandView>;
export type AuthorView = z.infer<typeof authorView>;
export type AskerView = z.infer<typeof askerView>;
export type WorkspaceView = z.infer<typeof workspaceView>;
export type CallView = z.infer<typeof callView>;
export type DestructionView = z.infer<typeof destructionView>;
export type DriftView = z.infer<typeof driftView>;
export type TransitionView = z.infer<typeof transitionView>;
export type StaleSecretView = z.infer<typeof staleSecretView>;
export type HoldView = z.infer<typeof holdView>;
export type ReplacementView = z.infer<typeof replacementView>;
export type ResourceView = z.infer<typeof resourceView>;
export type FailureView = z.infer<typeof failureView>;
export type StepView = z.infer<typeof stepView>;
export type OperationView = z.infer<typeof operationView>;
export type SecretView = z.infer<typeof secretView>;
export type AppliedView = z.infer<typeof appliedView>;
export type StartedView = z.infer<typeof startedView>;
