import { RequestError } from './errors.ts';
import { DroverClient } from './index.ts';
import { nodeFetch } from './node-http.ts';
import type { SigningOptions } from './sigv4.ts';
import type { ClientOptions, Fetch } from './transport.ts';

export * from './index.ts';

export type ConnectOptions = ClientOptions & SigningOptions;

export function isLoopback(endpoint: string): boolean {
  return /^(127\.[\d.]+|localhost|\[::1\])$/.test(new URL(endpoint).hostname);
}

/** A `fetch` for this endpoint: it signs for a deployed API, and looks for no credentials for a local one. */
export async function fetchFor({ endpoint, fetch: send = nodeFetch, ...signing }: ConnectOptions): Promise<Fetch> {
  if (!/^https?:\/\/[^?#@]+$/i.test(endpoint) || !URL.canParse(endpoint)) {
    throw new RequestError('The endpoint must be a plain URL, such as http://127.0.0.1:7400.');
  }
  if (isLoopback(endpoint)) return send;
  if (new URL(endpoint).protocol !== 'https:') {
    throw new RequestError(`${endpoint} would carry secrets unencrypted; use https, as http is for loopback only.`);
  }
  const { signingFetch } = await import('./sigv4.ts');
  return signingFetch(send, signing);
}

/** A client for Node.js, for a local stack or a deployed API. */
export async function connect(options: ConnectOptions): Promise<DroverClient> {
  return new DroverClient({ ...options, fetch: await fetchFor(options) });
}
