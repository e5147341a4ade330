import type { RouteName } from '../../model/contract/routes.ts';
import { isAmong } from '../../model/rules/callers.ts';
import { asBlock } from '../../model/spec/paths.ts';
import { Access, type Holding } from '../engine/admission/access.ts';
import { readLiving } from '../store/resources.ts';
import type { ApiRequest } from './action.ts';

type Need = (access: Access, request: ApiRequest) => void | Promise<void>;

const anyone: Need = () => undefined;
/** For a list, of which its action gives only the caller's part. */
const member: Need = (access) => access.requireMember();
const admin: Need = (access) => access.requireAdmin('do that to the whole control plane');
const soleUser: Need = (access, { path }) => access.requireSoleUse(path.name);

const owns =
  (holding: Holding): Need =>
  (access, { path }) =>
    access.require(holding, path.name);

/** The resource, its account, and the workspace that the request names. The gate looks at what a manifest names. */
const actsOnResource: Need = async (access, { services, path, query }) => {
  const { workspace } = asBlock(query);
  access.require('resources', path.name);
  if (typeof workspace === 'string') access.require('workspaces', workspace);
  const resource = access.isUnlimited ? undefined : await readLiving(services, path.name);
  if (resource) access.require('accounts', resource.manifest.account);
};

/** Whether the caller may see or decide one approval depends on that approval. */
const dealsInApprovals: Need = (access, { services: { rules }, caller }) => {
  if (!rules?.approvals.some(({ approvers }) => isAmong(approvers, caller.name))) access.requireMember();
};

/** What the rules must give a caller for each route. */
export const NEEDS: Record<RouteName, Need> = {
  health: anyone,
  getCaller: dealsInApprovals,
  getFleet: member,
  listResources: member,
  getResource: owns('resources'),
  putResource: actsOnResource,
  deleteResource: actsOnResource,
  plan: actsOnResource,
  // Each of its manifests then needs what `plan` does.
  planMany: member,
  planDelete: actsOnResource,
  importResource: actsOnResource,
  reconcile: actsOnResource,
  retry: actsOnResource,
  wake: actsOnResource,
  sleep: actsOnResource,
  promote: actsOnResource,
  abort: actsOnResource,
  roll: actsOnResource,
  cancel: actsOnResource,
  listOperations: owns('resources'),
  getOperation: owns('resources'),
  listResourceHistory: owns('resources'),
  getGeneration: owns('resources'),
  listHistory: member,
  getCost: member,
  listWorkspaces: member,
  putWorkspace: owns('workspaces'),
  listApprovals: dealsInApprovals,
  getApproval: dealsInApprovals,
  approve: dealsInApprovals,
  reject: dealsInApprovals,
  listSecrets: member,
  putSecret: owns('secrets'),
  deleteSecret: owns('secrets'),
  listHolds: member,
  holdAll: admin,
  releaseAll: admin,
  holdAccount: soleUser,
  releaseAccount: soleUser,
  holdResource: owns('resources'),
  releaseResource: owns('resources'),
  listAccounts: member,
  diagnose: owns('accounts'),
  getTrust: owns('accounts'),
  discover: owns('accounts'),
};

export const accessOf = ({ services, caller }: Pick<ApiRequest, 'services' | 'caller'>): Access =>
  new Access(services, caller);

export async function refuseIfForbidden(route: RouteName, request: ApiRequest): Promise<void> {
  await NEEDS[route](accessOf(request), request);
}
