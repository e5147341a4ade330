import type { APPROVABLE, ApprovalView } from '../../model/contract/approvals.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import type { OperationView } from '../../model/contract/views.ts';
import { asBlock } from '../../model/spec/paths.ts';
import type { ApprovalNeeded } from '../engine/admission/second-person.ts';
import { approve, type CarryOut, reject } from '../engine/approvals/decide.ts';
import { asSeenBy, findApproval, pageOfApprovals } from '../engine/approvals/reading.ts';
import { requestApproval } from '../engine/approvals/request.ts';
import { viewOf } from '../engine/approvals/status.ts';
import { refuseIfForbidden } from './access.ts';
import type { Actions, ApiRequest } from './action.ts';
import { parseManifest } from './input.ts';
import { callerOf, RESOURCE_ACTIONS } from './resource-actions.ts';

type Approvable = (typeof APPROVABLE)[number];
type AnyRequest = (request: ApiRequest) => Promise<{ body: { operation?: OperationView } }>;

export function keepForApproval(route: Approvable, request: ApiRequest, needed: ApprovalNeeded): Promise<ApprovalView> {
  const { services, caller, path } = request;
  const query = asBlock(request.query);
  // Without its comments, a manifest leaves room in the item for its plan.
  const body = 'body' in ROUTES[route] ? JSON.stringify(parseManifest(path.name, request.body)) : '';
  return requestApproval(services, callerOf({ caller, query }), { route, name: path.name, query, body }, needed);
}

/** It is judged like any request, by the requester's rights and the guardrails as they are now. */
function carryOutWith({ id, services }: ApiRequest<'approve'>): CarryOut {
  return async ({ route, name, query, body }, caller) => {
    const request = { id, services, caller, path: { name, id: '', cloud: '' }, query, body } as ApiRequest;
    await refuseIfForbidden(route, request);
    return (await (RESOURCE_ACTIONS[route] as AnyRequest)(request)).body.operation;
  };
}

export const APPROVAL_ACTIONS = {
  listApprovals: async ({ services, caller, query }) => ({
    status: 200,
    body: await pageOfApprovals(services, caller, query),
  }),

  async getApproval({ services, caller, path }) {
    const view = await viewOf(services, (await findApproval(services, caller, path.id)).value);
    return { status: 200, body: asSeenBy(services, caller, view) };
  },

  async approve(request) {
    const { services, path } = request;
    return { status: 200, body: await approve(services, callerOf(request), path.id, carryOutWith(request)) };
  },

  async reject(request) {
    return { status: 200, body: { approval: await reject(request.services, callerOf(request), request.path.id) } };
  },
} satisfies Partial<Actions>;
