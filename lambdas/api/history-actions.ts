import type { HistoryEntryView } from '../../model/contract/history.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import type { Access } from '../engine/admission/access.ts';
import { raiseRevision } from '../engine/admission/workspaces.ts';
import { readGeneration } from '../engine/requests/history.ts';
import { noSuchResource, Refusal } from '../engine/requests/refusal.ts';
import { resetRevision } from '../engine/requests/workspaces.ts';
import { listFleetHistory, listHistory } from '../store/history.ts';
import { listOperations } from '../store/operations.ts';
import type { Window } from '../store/timeline.ts';
import { listWorkspaces } from '../store/workspaces.ts';
import { accessOf } from './access.ts';
import type { Actions, ApiRequest } from './action.ts';
import { parseJson, parseSince } from './input.ts';

function windowOf({
  services,
  query: { limit, next, since },
}: Pick<ApiRequest<'listHistory'>, 'services' | 'query'>): Window {
  return { limit, after: next, since: since === undefined ? undefined : parseSince(since, services.now()) };
}

/** An entry that is about none of these is about a hold on everything. */
function isVisible(access: Access, { resource, secret, account, workspace }: HistoryEntryView): boolean {
  if (resource !== undefined) return access.has('resources', resource);
  if (secret !== undefined) return access.has('secrets', secret);
  if (account !== undefined) return access.has('accounts', account);
  return workspace === undefined || access.has('workspaces', workspace);
}

export const HISTORY_ACTIONS = {
  async listHistory(request) {
    const access = accessOf(request);
    const { items, next } = await listFleetHistory(request.services, windowOf(request));
    return { status: 200, body: { items: items.filter((entry) => isVisible(access, entry)), next } };
  },

  async listResourceHistory(request) {
    const { services, path } = request;
    const page = await listHistory(services, path.name, windowOf(request));
    // Every resource has had an operation, also one from before there were entries.
    const isKnown = page.items.length > 0 || (await listOperations(services, path.name, 1, undefined)).items.length > 0;
    if (!isKnown) throw noSuchResource(path.name);
    return { status: 200, body: page };
  },

  async getGeneration({ services, path, query }) {
    if (!/^\d{1,9}$/.test(path.id)) throw new Refusal('not-found', 'A generation is a whole number.');
    return { status: 200, body: await readGeneration(services, path.name, Number(path.id), query.uid) };
  },

  async listWorkspaces(request) {
    const access = accessOf(request);
    const items = (await listWorkspaces(request.services)).filter(({ name }) => access.has('workspaces', name));
    return { status: 200, body: { items } };
  },

  async putWorkspace({ services, path, caller, body }) {
    const { revision, reset } = parseJson(ROUTES.putWorkspace.body, body);
    return { status: 200, body: await (reset ? resetRevision : raiseRevision)(services, path.name, revision, caller) };
  },
} satisfies Partial<Actions>;
