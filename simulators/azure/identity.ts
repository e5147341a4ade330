import { createHmac } from 'node:crypto';
import type { Call, WireReply, WireRequest, World } from '../cloud.ts';
import { frontDoorError, ok } from './replies.ts';

export const CREDENTIAL = {
  tenant_id: '11111111-1111-4111-8111-111111111111',
  client_id: '22222222-2222-4222-8222-222222222222',
  client_secret: 'simulated-client-secret',
  subscription_id: '00000000-0000-0000-0000-000000000000',
};

const PRINCIPAL_ID = '33333333-3333-4333-8333-333333333333';
const TOKEN_SECONDS = 3599;

const encoded = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString('base64url');
const signature = (text: string): string => createHmac('sha256', 'simulated-issuer').update(text).digest('base64url');

/** Entra's discovery and token routes, and the metadata route by which the Terraform provider finds them. */
export function recogniseSignIn(request: WireRequest, world: World): Call | undefined {
  const { origin, pathname } = request.url;
  const [, tenant = '', ...rest] = pathname.split('/');
  const unlisted = (action: string, run: () => WireReply): Call => ({
    action,
    write: false,
    unlisted: true,
    run,
    fail: run,
  });
  if (pathname === '/metadata/endpoints') return unlisted('Metadata', () => ok(cloudMetadata(origin)));
  switch (`${request.method} ${rest.join('/')}`) {
    case 'GET v2.0/.well-known/openid-configuration':
      return unlisted('Discovery', () => ok(discovery(`${origin}/${tenant}`)));
    case 'POST oauth2/v2.0/token':
      return unlisted('Token', () => issueToken(tenant, new URLSearchParams(request.body), world));
    default:
      return undefined;
  }
}

function cloudMetadata(origin: string): unknown {
  return {
    name: 'AzureCloud',
    resourceManager: origin,
    microsoftGraphResourceId: origin,
    authentication: { loginEndpoint: origin, audiences: [origin], tenant: 'common', identityProvider: 'AAD' },
    suffixes: { keyVaultDns: 'vault.azure.net', storage: 'core.windows.net' },
  };
}

function discovery(base: string): unknown {
  return {
    issuer: `${base}/v2.0`,
    token_endpoint: `${base}/oauth2/v2.0/token`,
    authorization_endpoint: `${base}/oauth2/v2.0/authorize`,
    jwks_uri: `${base}/discovery/v2.0/keys`,
  };
}

function issueToken(tenant: string, form: URLSearchParams, world: World): WireReply {
  const refused = (status: number, error: string, number: number, text: string): WireReply => ({
    status,
    body: { error, error_description: `AADSTS${number}: ${text}`, error_codes: [number] },
  });
  const audience = form.get('scope')?.match(/^(\S+?)\/+\.default$/)?.[1];
  if (tenant !== CREDENTIAL.tenant_id) return refused(400, 'invalid_request', 90002, 'The tenant was not found.');
  if (form.get('grant_type') !== 'client_credentials') {
    return refused(400, 'unsupported_grant_type', 70003, 'The grant type is not supported.');
  }
  if (form.get('client_id') !== CREDENTIAL.client_id) {
    return refused(400, 'unauthorized_client', 700016, 'The application was not found in the directory.');
  }
  if (form.get('client_secret') !== CREDENTIAL.client_secret) {
    return refused(401, 'invalid_client', 7000215, 'Invalid client secret provided.');
  }
  if (!audience) return refused(400, 'invalid_scope', 1002012, 'The scope must end in /.default.');
  const iat = Math.floor(world.realNow() / 1000);
  const claims = {
    aud: audience,
    iat,
    exp: iat + TOKEN_SECONDS,
    tid: tenant,
    appid: CREDENTIAL.client_id,
    oid: PRINCIPAL_ID,
  };
  const unsigned = `${encoded({ alg: 'HS256', typ: 'JWT' })}.${encoded(claims)}`;
  return ok({ token_type: 'Bearer', expires_in: TOKEN_SECONDS, access_token: `${unsigned}.${signature(unsigned)}` });
}

export function authenticate({ headers, url }: WireRequest, world: World): void {
  const [, header, payload = '', signed] = headers.authorization?.match(/^Bearer ([\w-]+)\.([\w-]+)\.([\w-]+)$/) ?? [];
  if (signed !== signature(`${header}.${payload}`)) {
    throw frontDoorError(401, 'InvalidAuthenticationToken', 'The access token is missing or invalid.');
  }
  const { aud, exp } = JSON.parse(Buffer.from(payload, 'base64url').toString());
  if (aud !== url.origin) {
    throw frontDoorError(401, 'InvalidAuthenticationTokenAudience', `The access token is for ${aud}.`);
  }
  if (exp * 1000 < world.realNow())
    throw frontDoorError(401, 'ExpiredAuthenticationToken', 'The access token has expired.');
}
