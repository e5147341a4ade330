import type * as z from 'zod';
import type { ROUTES, RouteName } from '../model/contract/routes.ts';

type Routes = typeof ROUTES;

/** Spelt out so that a bundle needs no schemas. The type holds each line to the contract. */
export const ADDRESSES: { [Name in RouteName]: [Routes[Name]['method'], Routes[Name]['path']] } = {
  health: ['GET', '/v1/health'],
  getCaller: ['GET', '/v1/caller'],
  getFleet: ['GET', '/v1/fleet'],
  listResources: ['GET', '/v1/resources'],
  getResource: ['GET', '/v1/resources/{name}'],
  putResource: ['PUT', '/v1/resources/{name}'],
  deleteResource: ['DELETE', '/v1/resources/{name}'],
  plan: ['POST', '/v1/resources/{name}/plan'],
  planMany: ['POST', '/v1/plans'],
  planDelete: ['POST', '/v1/resources/{name}/plan-delete'],
  importResource: ['POST', '/v1/resources/{name}/import'],
  reconcile: ['POST', '/v1/resources/{name}/reconcile'],
  retry: ['POST', '/v1/resources/{name}/retry'],
  wake: ['POST', '/v1/resources/{name}/wake'],
  sleep: ['POST', '/v1/resources/{name}/sleep'],
  promote: ['POST', '/v1/resources/{name}/promote'],
  abort: ['POST', '/v1/resources/{name}/abort'],
  roll: ['POST', '/v1/resources/{name}/roll'],
  listOperations: ['GET', '/v1/resources/{name}/operations'],
  getOperation: ['GET', '/v1/resources/{name}/operations/{id}'],
  cancel: ['POST', '/v1/resources/{name}/operations/{id}/cancel'],
  listResourceHistory: ['GET', '/v1/resources/{name}/history'],
  getGeneration: ['GET', '/v1/resources/{name}/generations/{id}'],
  listHistory: ['GET', '/v1/history'],
  getCost: ['GET', '/v1/cost'],
  listWorkspaces: ['GET', '/v1/workspaces'],
  putWorkspace: ['PUT', '/v1/workspaces/{name}'],
  listApprovals: ['GET', '/v1/approvals'],
  getApproval: ['GET', '/v1/approvals/{id}'],
  approve: ['POST', '/v1/approvals/{id}/approve'],
  reject: ['POST', '/v1/approvals/{id}/reject'],
  listSecrets: ['GET', '/v1/secrets'],
  putSecret: ['PUT', '/v1/secrets/{name}'],
  deleteSecret: ['DELETE', '/v1/secrets/{name}'],
  listHolds: ['GET', '/v1/holds'],
  holdAll: ['PUT', '/v1/holds/all'],
  releaseAll: ['DELETE', '/v1/holds/all'],
  holdAccount: ['PUT', '/v1/holds/accounts/{name}'],
  releaseAccount: ['DELETE', '/v1/holds/accounts/{name}'],
  holdResource: ['PUT', '/v1/holds/resources/{name}'],
  releaseResource: ['DELETE', '/v1/holds/resources/{name}'],
  listAccounts: ['GET', '/v1/accounts'],
  diagnose: ['GET', '/v1/accounts/{cloud}/{name}/diagnosis'],
  getTrust: ['GET', '/v1/accounts/{cloud}/{name}/trust'],
  discover: ['GET', '/v1/accounts/{cloud}/{name}/unmanaged'],
};

export type Reply<Name extends RouteName> = z.output<Routes[Name]['replies'][keyof Routes[Name]['replies']]>;

export type Query<Name extends RouteName> = Routes[Name] extends { query: infer Schema }
  ? Partial<z.output<Schema>>
  : never;
