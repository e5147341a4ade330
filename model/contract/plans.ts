import * as z from 'zod';
import { costView } from './cost.ts';
import { callView, demandView, destructionView, PURPOSES, transitionView } from './views.ts';

export const planView = z.object({
  action: z.enum(['none', 'create', 'update', 'replace']),
  purpose: z.enum(PURPOSES).optional().describe('What applying it now comes to, unless that is nothing.'),
  destroys: z.array(destructionView).describe('All that the manifest will destroy, now or later, in order of time.'),
  changes: z
    .array(
      z.object({
        path: z.string(),
        from: z.unknown(),
        to: z.unknown(),
        replaces: z.boolean().optional().describe('This change is a reason for the replacement.'),
        drift: z.boolean().optional().describe('The cloud moved; the manifest did not.'),
      }),
    )
    .describe('With the action `none`, these are settings that change in Drover only.'),
  steps: z.array(
    callView.extend({
      id: z.string().optional().describe('Names a destructive step in the `approve` parameter of a PUT.'),
    }),
  ),
  warnings: z.array(z.string()),
  etag: z.string().optional().describe('For `If-Match`, where the resource exists.'),
  secret_versions: z
    .record(z.string(), z.string())
    .describe('The version of each secret that it was made with, for the `secret_versions` parameter of a PUT.'),
  creates_first: z
    .literal(true)
    .optional()
    .describe('The replacement builds the new object before it deletes the old.'),
  adopts: z.string().optional().describe('The id of the object that applying would adopt.'),
  renames: z.string().optional().describe('The name of the resource that applying would rename to this one.'),
  rename_unmet: z
    .literal(true)
    .optional()
    .describe('Its `renamed_from` has never done its work, and cannot. A warning says why.'),
  needs_approval: demandView.optional().describe('Applying it will wait for a second person.'),
  left_alone: z
    .literal(true)
    .optional()
    .describe('With `only_changed`: the manifest is unchanged, so nothing is done.'),
  already_stored: z.literal(true).optional().describe('This is the manifest that the resource has.'),
  must_wait: z
    .literal(true)
    .optional()
    .describe('It removes nodes or data by steps that cannot be listed yet, so an apply of this plan would stop.'),
  expired: z.boolean().optional().describe('This manifest has expired, and comes back only with `revive`.'),
  transitions: z.array(transitionView),
  cost: costView.optional().describe('Missing where no manifest was planned, or it is left alone.'),
});

export const removalPlanView = planView
  .pick({ steps: true, destroys: true, warnings: true, etag: true, needs_approval: true, cost: true })
  .extend({
    dependants: z.array(z.string()).optional().describe('The resources that have to go, or let go of it, first.'),
  });

export type PlanView = z.infer<typeof planView>;
export type RemovalPlanView = z.infer<typeof removalPlanView>;
