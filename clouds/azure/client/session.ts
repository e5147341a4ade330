import { Agent } from 'node:https';
import { createSecureContext, rootCertificates } from 'node:tls';
import { HDInsightManagementClient } from '@azure/arm-hdinsight';
import type { PipelineOptions, PipelinePolicy } from '@azure/core-rest-pipeline';
import {
  type AccessToken,
  ClientAssertionCredential,
  ClientSecretCredential,
  type ClientSecretCredentialOptions,
  type TokenCredential,
} from '@azure/identity';
import type { Account } from '../../../model/accounts.ts';
import { CALL_TIMEOUT_MS } from '../../../model/cloud.ts';
import { remembered } from '../../../model/remembered.ts';
import { AGENT_OPTIONS } from '../../kit/requests.ts';
import type { AzureCredential } from './cloud.ts';
import { NotSent, signInFailure, toCloudError } from './errors.ts';

const PUBLIC_CLOUD = { endpoint: 'https://management.azure.com', authority: 'https://login.microsoftonline.com' };

/** Signing in takes two requests, and has to fit inside the call that needed the token. */
const SIGN_IN_REQUEST_TIMEOUT_MS = CALL_TIMEOUT_MS.read / 4;

/** One per account and identity, kept for as long as the function is warm: it holds the token and the open connections. */
const sessions = new Map<string, { settings: string; sdk: HDInsightManagementClient }>();

const keyOf = ({ name }: Account, { client_id }: AzureCredential): string => `${name} ${client_id}`;

export function sessionOf(account: Account, credential: AzureCredential): HDInsightManagementClient {
  const settings = JSON.stringify([account.endpoint, account.authority_host, account.ca_certificate, credential]);
  const known = sessions.get(keyOf(account, credential));
  if (known?.settings === settings) return known.sdk;
  const sdk = openSession(account, credential);
  sessions.set(keyOf(account, credential), { settings, sdk });
  return sdk;
}

export function endSession(account: Account, credential: AzureCredential): void {
  sessions.delete(keyOf(account, credential));
}

export function originsOf(account: Account): typeof PUBLIC_CLOUD {
  const endpoint = new URL(account.endpoint ?? PUBLIC_CLOUD.endpoint).origin;
  const authority = new URL(account.authority_host ?? PUBLIC_CLOUD.authority).origin;
  if ([endpoint, authority].every((origin) => origin.startsWith('https:'))) return { endpoint, authority };
  const message = `account ${account.name} needs https for endpoint and authority_host, on loopback too`;
  throw new NotSent('refused', 'InsecureEndpoint', message);
}

/** Each takes a megabyte and some 30 ms, since it has to hold the public authorities too. */
const trusting = remembered(4, (ca: string) => createSecureContext({ ca: [...rootCertificates, ca] }));

export function transportOf({ ca_certificate: ca }: Account): PipelineOptions {
  return {
    // With an agent of its own, the SDK leaves the proxy variables alone.
    agent: new Agent({
      ...AGENT_OPTIONS,
      secureContext: ca ? trusting(ca) : undefined,
    }),
    retryOptions: { maxRetries: 0 },
    redirectOptions: { maxRetries: 0 },
  };
}

function signInOptions(account: Account, transport: PipelineOptions, timeoutMs: number): ClientSecretCredentialOptions {
  const { authority } = originsOf(account);
  return {
    ...transport,
    authorityHost: authority,
    disableInstanceDiscovery: true,
    additionalPolicies: [onlyTo(authority), timeLimit(timeoutMs)].map((policy) => ({ policy, position: 'perCall' })),
  };
}

/** Exchanges another issuer's token for one that Resource Manager takes. */
export async function accessTokenFor(
  account: Account,
  { tenant_id, client_id }: Record<'tenant_id' | 'client_id', string>,
  assertion: string,
  timeoutMs: number,
): Promise<AccessToken> {
  try {
    const options = signInOptions(account, transportOf(account), Math.floor(timeoutMs / 2));
    const identity = new ClientAssertionCredential(tenant_id, client_id, async () => assertion, options);
    return await identity.getToken(`${originsOf(account).endpoint}/.default`).catch(signInFailure);
  } catch (error) {
    throw toCloudError('Token', error);
  }
}

function tokensOf(account: Account, credential: AzureCredential, transport: PipelineOptions): TokenCredential {
  if ('access_token' in credential) {
    // The engine replaces the whole credential in time, so the SDK has nothing to renew.
    return { getToken: async () => ({ token: credential.access_token, expiresOnTimestamp: Number.MAX_SAFE_INTEGER }) };
  }
  const { tenant_id, client_id, client_secret } = credential;
  const settings = signInOptions(account, transport, SIGN_IN_REQUEST_TIMEOUT_MS);
  const principal = new ClientSecretCredential(tenant_id, client_id, client_secret, settings);
  return { getToken: (scopes, options) => principal.getToken(scopes, options).catch(signInFailure) };
}

function openSession(account: Account, credential: AzureCredential): HDInsightManagementClient {
  const { endpoint } = originsOf(account);
  const transport = transportOf(account);
  return new HDInsightManagementClient(tokensOf(account, credential, transport), credential.subscription_id, {
    ...transport,
    endpoint,
    additionalPolicies: [{ policy: onlyTo(endpoint), position: 'perCall' }],
  });
}

/** Operation URLs, next-page links and the token endpoint all come from replies, and credentials would follow them. */
export function onlyTo(origin: string): PipelinePolicy {
  return {
    name: 'onlyToConfiguredOrigin',
    async sendRequest(request, next) {
      const wanted = new URL(request.url).origin;
      if (wanted === origin) return next(request);
      throw new NotSent('refused', 'ForeignOrigin', `a reply pointed to ${wanted}, but the account uses ${origin}`);
    },
  };
}

function timeLimit(timeout: number): PipelinePolicy {
  return { name: 'signInTimeout', sendRequest: (request, next) => next(Object.assign(request, { timeout })) };
}
