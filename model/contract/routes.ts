import * as z from 'zod';
import { region } from '../accounts.ts';
import { accountView, diagnosisView, trustView, unmanagedView } from './accounts.ts';
import { APPROVAL_STATUSES, approvalView, pendingView } from './approvals.ts';
import { COST_GROUPINGS, costReportView } from './cost.ts';
import { callerView, fleetView, STANDINGS } from './fleet.ts';
import { generationView, historyEntryView } from './history.ts';
import { LIMITS } from './limits.ts';
import {
  applying,
  facet,
  fail_on_hold,
  flag,
  history,
  holdBody,
  message,
  names,
  override,
  paging,
  pruning,
  rebuild,
  revive,
  wantedPlan,
  workspace,
} from './parameters.ts';
import { planView, removalPlanView } from './plans.ts';
import { problemView } from './problems.ts';
import * as views from './views.ts';

export interface Route {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  path: string;
  summary: string;
  /** Open to the reader policy: it stores and changes nothing. */
  reader?: true;
  query?: z.ZodObject;
  /** A manifest is YAML or JSON; any other body is JSON. */
  body?: 'manifest' | z.ZodType;
  replies: Record<number, z.ZodType>;
}

const released = z.object({ released: z.boolean() });
const applied = { 200: views.appliedView, 202: views.appliedView };

const RESOURCE = '/v1/resources/{name}';
const WORKSPACE = '/v1/workspaces/{name}';
const APPROVAL = '/v1/approvals/{id}';
const ACCOUNT = '/v1/accounts/{cloud}/{name}';

/** The whole HTTP API. API Gateway, the router, the callers' policies and the OpenAPI document are made from it. */
export const ROUTES = {
  health: {
    method: 'GET',
    path: '/v1/health',
    summary: 'Answers once the stack serves.',
    reader: true,
    replies: { 200: z.object({ status: z.literal('ok') }) },
  },
  getCaller: {
    method: 'GET',
    path: '/v1/caller',
    summary: 'Says who is calling.',
    reader: true,
    replies: { 200: callerView },
  },
  getFleet: {
    method: 'GET',
    path: '/v1/fleet',
    summary: 'Counts and searches the resources, and names the most urgent.',
    reader: true,
    query: z.strictObject({
      limit: z.coerce.number().int().min(0).max(LIMITS.overviewItems).default(50),
      q: z.string().max(500).optional().describe('Words that must all be found. `KEY=VALUE` is a whole tag.'),
      standing: z.enum(STANDINGS).optional(),
      cloud: facet,
      kind: facet,
      region: facet,
      account: facet,
      workspace: facet,
      team: facet,
    }),
    replies: { 200: fleetView },
  },
  listResources: {
    method: 'GET',
    path: '/v1/resources',
    summary: 'Lists resources by name.',
    reader: true,
    query: z.strictObject({
      ...paging,
      kind: facet,
      account: facet,
      phase: z.enum(views.PHASES).optional(),
      workspace,
      names: names('Only the resources of these names, joined by commas.'),
    }),
    replies: { 200: views.pageOf(views.resourceView) },
  },
  getResource: {
    method: 'GET',
    path: RESOURCE,
    summary: 'Reads one resource, with an `ETag`.',
    reader: true,
    replies: { 200: views.resourceView },
  },
  putResource: {
    method: 'PUT',
    path: RESOURCE,
    summary: 'Stores a manifest and starts the work that it needs. Honours `If-Match`.',
    query: z.strictObject({
      replace: flag('Consent to deleting and rebuilding the object, if the manifest needs that.'),
      rebuild,
      approve: names(
        'The ids of the destructive steps in a reviewed plan, joined by commas, or `none`. The operation stops before any other.',
      ),
      secret_versions: names(
        "The values of a reviewed plan's `secret_versions`, joined by commas, or `none`. Any other version is 412.",
      ),
      revive,
      ...applying,
      message,
      fail_on_hold,
    }),
    body: 'manifest',
    replies: applied,
  },
  deleteResource: {
    method: 'DELETE',
    path: RESOURCE,
    summary: 'Deletes the object, then its record. Honours `If-Match`.',
    query: z.strictObject({
      keep: flag('Forget the object, and leave it running.'),
      ...pruning,
      message,
      fail_on_hold,
    }),
    replies: { 202: views.startedView },
  },
  plan: {
    method: 'POST',
    path: `${RESOURCE}/plan`,
    summary: 'Plans a manifest against the live cloud.',
    reader: true,
    query: z.strictObject({
      revive,
      rebuild,
      assume: names('Parents that the same apply will create first, joined by commas.'),
      assume_renamed: names('Parents that the same apply will rename first, as `OLD:NEW`, joined by commas.'),
      ...applying,
    }),
    body: 'manifest',
    replies: { 200: planView },
  },
  planMany: {
    method: 'POST',
    path: '/v1/plans',
    summary: 'Plans up to 50 manifests, each as a request of its own would.',
    reader: true,
    body: z.strictObject({ items: z.array(wantedPlan).min(1).max(LIMITS.batchPlans) }),
    replies: {
      200: z.object({
        items: z
          .array(z.object({ name: z.string(), plan: planView.optional(), problem: problemView.optional() }))
          .describe('In the order of the request, each with its plan or its problem.'),
      }),
    },
  },
  planDelete: {
    method: 'POST',
    path: `${RESOURCE}/plan-delete`,
    summary: 'Lists the calls that a delete would make.',
    reader: true,
    query: z.strictObject(pruning),
    replies: { 200: removalPlanView },
  },
  importResource: {
    method: 'POST',
    path: `${RESOURCE}/import`,
    summary: 'Adopts an object by its `external_id`, writing nothing to the cloud.',
    body: 'manifest',
    replies: { 200: views.importedView, 202: views.importedView },
  },
  reconcile: {
    method: 'POST',
    path: `${RESOURCE}/reconcile`,
    summary: 'Queues a check; `status.checked_at` moves once it is done.',
    replies: { 202: z.object({ resource: views.resourceView }) },
  },
  retry: {
    method: 'POST',
    path: `${RESOURCE}/retry`,
    summary: 'Tries once more what failed last, within what was reviewed.',
    query: z.strictObject({ replace: flag('Consent to deleting and rebuilding the object, if the apply needs that.') }),
    replies: applied,
  },
  wake: {
    method: 'POST',
    path: `${RESOURCE}/wake`,
    summary: 'Overrides the schedule: present.',
    query: override,
    replies: applied,
  },
  sleep: {
    method: 'POST',
    path: `${RESOURCE}/sleep`,
    summary: 'Overrides the schedule: absent.',
    query: override,
    replies: applied,
  },
  promote: {
    method: 'POST',
    path: `${RESOURCE}/promote`,
    summary: 'Ends the overlap of a create-first replacement: deletes the old object. Honours `If-Match`.',
    query: z.strictObject({ message }),
    replies: applied,
  },
  abort: {
    method: 'POST',
    path: `${RESOURCE}/abort`,
    summary:
      'Deletes the new object of a create-first replacement, and goes back to the old manifest. Honours `If-Match`.',
    query: z.strictObject({ message }),
    replies: applied,
  },
  roll: {
    method: 'POST',
    path: `${RESOURCE}/roll`,
    summary: 'Replaces the outdated nodes, a batch at a time.',
    query: z.strictObject({
      surge: z.coerce
        .number()
        .int()
        .min(1)
        .max(LIMITS.surge)
        .optional()
        .describe('How many nodes a batch has. Without it, `policy.surge` or 1.'),
      message,
    }),
    replies: applied,
  },
  listOperations: {
    method: 'GET',
    path: `${RESOURCE}/operations`,
    summary: 'Lists its operations, newest first.',
    reader: true,
    query: z.strictObject(paging),
    replies: { 200: views.pageOf(views.operationView) },
  },
  getOperation: {
    method: 'GET',
    path: `${RESOURCE}/operations/{id}`,
    summary: 'Reads one operation.',
    reader: true,
    replies: { 200: views.operationView },
  },
  cancel: {
    method: 'POST',
    path: `${RESOURCE}/operations/{id}/cancel`,
    summary: 'Stops an operation: at once, or after its open step.',
    replies: { 202: views.startedView },
  },
  listResourceHistory: {
    method: 'GET',
    path: `${RESOURCE}/history`,
    summary: 'Lists who asked for what of this resource, newest first.',
    reader: true,
    query: history,
    replies: { 200: views.pageOf(historyEntryView) },
  },
  getGeneration: {
    method: 'GET',
    path: `${RESOURCE}/generations/{id}`,
    summary: 'Reads the manifest of one generation, by its number.',
    reader: true,
    query: z.strictObject({ uid: z.string().max(64).optional().describe('For an earlier resource of this name.') }),
    replies: { 200: generationView },
  },
  listHistory: {
    method: 'GET',
    path: '/v1/history',
    summary: 'Lists who asked for what in the whole fleet, newest first.',
    reader: true,
    query: history,
    replies: { 200: views.pageOf(historyEntryView) },
  },
  getCost: {
    method: 'GET',
    path: '/v1/cost',
    summary: 'Estimates what the fleet has spent and saved, and lists its waste.',
    reader: true,
    query: z.strictObject({
      since: z.string().max(40).default('30d').describe('A duration, a date or a time. Whole days in UTC count.'),
      by: z
        .string()
        .regex(
          new RegExp(`^(${COST_GROUPINGS.join('|')}|tag:.{1,255})$`),
          `must be ${COST_GROUPINGS.join(', ')} or tag:KEY`,
        )
        .default('resource'),
      daily: flag('Add the amounts of each day.'),
    }),
    replies: { 200: costReportView },
  },
  listWorkspaces: {
    method: 'GET',
    path: '/v1/workspaces',
    summary: 'Lists the workspaces that have seen a revision.',
    reader: true,
    replies: { 200: z.object({ items: z.array(views.workspaceView) }) },
  },
  putWorkspace: {
    method: 'PUT',
    path: WORKSPACE,
    summary: "Raises a workspace's revision. A lower one is 409, unless `reset` is true.",
    body: z.strictObject({ revision: z.int().min(0).max(LIMITS.revision), reset: z.boolean().optional() }),
    replies: { 200: views.workspaceView },
  },
  listApprovals: {
    method: 'GET',
    path: '/v1/approvals',
    summary: 'Lists the requests that wait for a second person, newest first.',
    reader: true,
    query: z.strictObject({ ...paging, status: z.enum([...APPROVAL_STATUSES, 'any']).default('pending') }),
    replies: { 200: views.pageOf(approvalView) },
  },
  getApproval: {
    method: 'GET',
    path: APPROVAL,
    summary: 'Reads one such request, with its plan.',
    reader: true,
    replies: { 200: approvalView },
  },
  approve: {
    method: 'POST',
    path: `${APPROVAL}/approve`,
    summary: "Approves someone else's request, and carries it out once no other approval is missing.",
    query: z.strictObject({ message }),
    replies: { 200: pendingView.extend({ operation: views.operationView.optional() }) },
  },
  reject: {
    method: 'POST',
    path: `${APPROVAL}/reject`,
    summary: 'Rejects a request, or withdraws your own.',
    query: z.strictObject({ message }),
    replies: { 200: pendingView },
  },
  listSecrets: {
    method: 'GET',
    path: '/v1/secrets',
    summary: 'Lists secrets, without their values.',
    reader: true,
    replies: { 200: z.object({ items: z.array(views.secretView) }) },
  },
  putSecret: {
    method: 'PUT',
    path: '/v1/secrets/{name}',
    summary: 'Stores a secret.',
    body: z.strictObject({ value: z.string().min(1) }),
    replies: { 200: views.secretView },
  },
  deleteSecret: {
    method: 'DELETE',
    path: '/v1/secrets/{name}',
    summary: 'Deletes a secret that no resource uses.',
    replies: { 200: z.object({ deleted: z.string() }) },
  },
  listHolds: {
    method: 'GET',
    path: '/v1/holds',
    summary: 'Lists what is on hold.',
    reader: true,
    replies: { 200: z.object({ items: z.array(views.holdView) }) },
  },
  holdAll: {
    method: 'PUT',
    path: '/v1/holds/all',
    summary: 'Blocks every cloud write.',
    body: holdBody,
    replies: { 200: views.holdView },
  },
  releaseAll: {
    method: 'DELETE',
    path: '/v1/holds/all',
    summary: 'Lifts the hold on everything, that of a restored table too.',
    replies: { 200: released },
  },
  holdAccount: {
    method: 'PUT',
    path: '/v1/holds/accounts/{name}',
    summary: 'Blocks writes to the accounts of this name.',
    body: holdBody,
    replies: { 200: views.holdView },
  },
  releaseAccount: {
    method: 'DELETE',
    path: '/v1/holds/accounts/{name}',
    summary: 'Lifts the hold on an account.',
    replies: { 200: released },
  },
  holdResource: {
    method: 'PUT',
    path: '/v1/holds/resources/{name}',
    summary: 'Blocks writes for one resource.',
    body: holdBody,
    replies: { 200: views.holdView },
  },
  releaseResource: {
    method: 'DELETE',
    path: '/v1/holds/resources/{name}',
    summary: 'Lifts the hold on a resource.',
    replies: { 200: released },
  },
  listAccounts: {
    method: 'GET',
    path: '/v1/accounts',
    summary: 'Lists the configured accounts.',
    reader: true,
    replies: { 200: z.object({ items: z.array(accountView) }) },
  },
  diagnose: {
    method: 'GET',
    path: `${ACCOUNT}/diagnosis`,
    summary: 'Tries an account with harmless reads, and looks for orphans.',
    reader: true,
    query: z.strictObject({ region: region.optional() }),
    replies: { 200: diagnosisView },
  },
  getTrust: {
    method: 'GET',
    path: `${ACCOUNT}/trust`,
    summary: 'Gives the issuer, audience and subjects for a keyless account to trust. It need not be configured yet.',
    reader: true,
    replies: { 200: trustView },
  },
  discover: {
    method: 'GET',
    path: `${ACCOUNT}/unmanaged`,
    summary: 'Lists what an account holds that Drover does not manage.',
    reader: true,
    query: z.strictObject({
      region: region.optional(),
      parent: z
        .string()
        .regex(/^[\w.-]{1,90}$/)
        .optional()
        .describe('A TKE cluster id.'),
    }),
    replies: {
      200: z.object({
        items: z.array(unmanagedView),
        regions: z.array(z.string()),
        problems: z.array(z.string()),
      }),
    },
  },
} as const satisfies Record<string, Route>;

export type RouteName = keyof typeof ROUTES;
