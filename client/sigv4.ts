import { Sha256 } from '@aws-crypto/sha256-js';
import { defaultProvider } from '@aws-sdk/credential-provider-node';
import { SignatureV4 } from '@smithy/signature-v4';
import { RequestError } from './errors.ts';
import type { Fetch } from './transport.ts';

export interface SigningOptions {
  /** By default the one in an API Gateway host name, then `AWS_REGION`, then `AWS_DEFAULT_REGION`. */
  region?: string;
  /** By default, the usual AWS credential chain. */
  credentials?: () => Promise<{ accessKeyId: string; secretAccessKey: string; sessionToken?: string }>;
}

function regionOf(hostname: string): string {
  const named = hostname.match(/\.execute-api\.([a-z0-9-]+)\.(vpce\.)?amazonaws\.com(\.cn)?$/)?.[1];
  const region = named || process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION;
  if (!region) throw new RequestError(`${hostname} does not name an AWS region; set AWS_REGION.`);
  return region;
}

/** Wraps `send` so that each request is signed for API Gateway. */
export function signingFetch(send: Fetch, { region, credentials = defaultProvider() }: SigningOptions = {}): Fetch {
  return async (address, request) => {
    const { protocol, host, hostname, pathname, searchParams } = new URL(address);
    const signer = new SignatureV4({
      service: 'execute-api',
      region: region ?? regionOf(hostname),
      sha256: Sha256,
      credentials: await credentials().catch((cause: Error) => {
        throw new RequestError(`A deployed API needs AWS credentials; set AWS_PROFILE or sign in. (${cause.message})`);
      }),
    });
    const { headers } = await signer.sign({
      method: request.method,
      protocol,
      hostname,
      path: pathname,
      query: Object.fromEntries(searchParams),
      headers: { ...request.headers, host },
      body: request.body,
    });
    return send(address, { ...request, headers });
  };
}
