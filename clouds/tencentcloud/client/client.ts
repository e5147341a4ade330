import * as z from 'zod';
import type { Attempt, Cloud, CloudCall, Connection } from '../../../model/cloud.ts';
import { dispatchCall } from '../../kit/requests.ts';
import { ACTIONS, type Action, isRead, type Reply, type Requests, VERSIONS } from './actions.ts';
import { SHORTAGE } from './failures.ts';
import { KEYLESS } from './keyless.ts';
import { type Credential, HOME_REGION, send } from './transport.ts';

export interface TencentClient {
  account: string;
  region: string;
  /** Whether the account is on the international site. */
  international: boolean;
  call<Name extends Action>(action: Name, request: Requests[Name]): Promise<Reply<Name>>;
  /** For a request to a cluster's own API, which is held to the same rules as a call. */
  dispatch<Result>(call: CloudCall, attempt: Attempt<Result>): Promise<Result>;
}

const credential = z.strictObject({
  secret_id: z.string().trim().min(1),
  secret_key: z.string().trim().min(1),
  token: z.string().trim().optional(),
});

async function connect(connection: Connection<Credential>): Promise<TencentClient> {
  const { account, credential, region = HOME_REGION } = connection;

  function call<Name extends Action>(action: Name, request: Requests[Name]): Promise<Reply<Name>> {
    const { product, reply } = ACTIONS[action];
    const whole = { product, version: VERSIONS[product], action, request, reply: reply as z.ZodType };
    const access = isRead(action) ? 'read' : 'write';
    return dispatchCall(connection, { action, access }, (timeout) =>
      send({ account, region, credential }, whole, timeout),
    ) as Promise<Reply<Name>>;
  }

  return {
    account: account.name,
    region,
    international: account.international ?? false,
    call,
    dispatch: (each, attempt) => dispatchCall(connection, each, attempt),
  };
}

export const TENCENT_CLOUD: Cloud<TencentClient, Credential> = {
  name: 'tencentcloud',
  credential,
  keyless: KEYLESS,
  shortage: SHORTAGE,
  connect,
  async probe(client) {
    await client.call('DescribeClusters', { Limit: 1 });
  },
};
