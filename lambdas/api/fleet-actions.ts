import { type Account, accountSchema } from '../../model/accounts.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { ROUTES } from '../../model/contract/routes.ts';
import { Access } from '../engine/admission/access.ts';
import { diagnose, discover, withSecondObjects } from '../engine/requests/discovery.ts';
import { hold, listHolds, release } from '../engine/requests/holds.ts';
import { Refusal } from '../engine/requests/refusal.ts';
import { deleteSecret, listSecrets, putSecret } from '../engine/requests/secrets.ts';
import { describeTrust } from '../engine/requests/trust.ts';
import type { HoldScope } from '../store/holds.ts';
import { accessOf } from './access.ts';
import type { Actions, ApiRequest, Reply } from './action.ts';
import { parseJson, refuseIfLarger } from './input.ts';
import { readOverview } from './overview/overview.ts';
import { replacementViewOf } from './replacement-view.ts';

type Request = Omit<ApiRequest, 'query'>;

function accountOf({ services, path }: Request): Account {
  const account = services.accounts.find(
    ({ name, cloud }) => name === path.name && (!path.cloud || cloud === path.cloud),
  );
  if (!account) throw new Refusal('not-found', `No such account is configured: ${path.name}.`);
  return account;
}

async function place({ services, caller, body }: Request, scope: HoldScope): Promise<Reply<'holdAll'>> {
  const { reason } = parseJson(ROUTES.holdAll.body, body);
  return { status: 200, body: await hold(services, scope, caller, reason) };
}

async function lift({ services, caller }: Request, scope: HoldScope): Promise<Reply<'releaseAll'>> {
  return { status: 200, body: { released: await release(services, scope, caller) } };
}

export const FLEET_ACTIONS = {
  health: async () => ({ status: 200, body: { status: 'ok' } }),

  async getCaller({ services, caller }) {
    const admin = new Access(services, { ...caller, onlyReads: undefined }).isUnlimited;
    return { status: 200, body: { caller: caller.name, admin } };
  },
  getFleet: async (request) => ({
    status: 200,
    body: await readOverview(request.services, accessOf(request), request.query),
  }),

  listSecrets: async (request) => ({
    status: 200,
    body: { items: await listSecrets(request.services, accessOf(request)) },
  }),
  async putSecret({ services, path, caller, body }) {
    const { value } = parseJson(ROUTES.putSecret.body, body);
    refuseIfLarger('The value', value, LIMITS.secretBytes);
    return { status: 200, body: await putSecret(services, path.name, value, caller) };
  },
  async deleteSecret({ services, path, caller }) {
    await deleteSecret(services, path.name, caller);
    return { status: 200, body: { deleted: path.name } };
  },

  listHolds: async (request) => ({
    status: 200,
    body: { items: await listHolds(request.services, accessOf(request)) },
  }),
  holdAll: (request) => place(request, { scope: 'all' }),
  holdAccount: async (request) => place(request, { scope: 'account', name: accountOf(request).name }),
  holdResource: (request) => place(request, { scope: 'resource', name: request.path.name }),
  releaseAll: (request) => lift(request, { scope: 'all' }),
  releaseAccount: (request) => lift(request, { scope: 'account', name: request.path.name }),
  releaseResource: (request) => lift(request, { scope: 'resource', name: request.path.name }),

  async listAccounts(request) {
    const access = accessOf(request);
    const items = request.services.accounts
      .filter(({ name }) => access.has('accounts', name))
      .map(({ name, cloud, read_only, federation }) => ({
        name,
        cloud,
        read_only,
        keyless: federation && (true as const),
      }));
    return { status: 200, body: { items } };
  },
  async getTrust({ services, path }) {
    const cloud = accountSchema.shape.cloud.safeParse(path.cloud).data;
    const name = accountSchema.shape.name.safeParse(path.name).data;
    if (!cloud || !name) throw new Refusal('not-found', 'No account could have this cloud and name.');
    return { status: 200, body: await describeTrust(services, cloud, name) };
  },
  async diagnose(request) {
    const { services, query } = request;
    const [access, account] = [accessOf(request), accountOf(request)];
    const diagnosis = await diagnose(services, access, account, query.region);
    const replacements = (await withSecondObjects(services, access, account)).flatMap((resource) => {
      const view = replacementViewOf(services, resource);
      return view ? [{ resource: resource.name, ...view }] : [];
    });
    return { status: 200, body: { ...diagnosis, replacements: replacements.length > 0 ? replacements : undefined } };
  },
  async discover(request) {
    const { services, query } = request;
    return {
      status: 200,
      body: await discover(services, accessOf(request), accountOf(request), query.region, query.parent),
    };
  },
} satisfies Partial<Actions>;
