import type { IncomingMessage } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { urlToHttpOptions } from 'node:url';
import { gunzipSync } from 'node:zlib';
import type { Access } from './kubeconfig.ts';

export interface Request {
  action: string;
  method: 'GET' | 'PATCH' | 'POST';
  /** With its query. */
  path: string;
  body?: object;
}

export interface Response {
  status: number;
  retryAfterSeconds?: number;
  /** Undefined unless it is JSON. */
  body: unknown;
}

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Makes one request, and follows no redirect. It fails with Node's own error if no whole reply comes. */
export async function exchange(
  { server, token, ...tls }: Access,
  agent: https.Agent,
  { method, path, body }: Request,
  timeoutMs: number,
): Promise<Response> {
  const { hostname, port } = urlToHttpOptions(server);
  const headers = {
    accept: 'application/json',
    // A list of nodes or pods runs to megabytes, and crosses from one cloud to another.
    'accept-encoding': 'gzip',
    'user-agent': 'drover',
    ...(token && { authorization: `Bearer ${token}` }),
    ...(body && { 'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json' }),
  };
  const place = { hostname, port, path: server.pathname.replace(/\/$/, '') + path };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    https
      .request({ ...place, ...tls, method, headers, agent, signal: AbortSignal.timeout(timeoutMs) })
      .on('response', resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
  const bytes = await buffer(response);
  const text = (response.headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes).toString();
  return {
    status: response.statusCode ?? 0,
    retryAfterSeconds: Number(response.headers['retry-after']) || undefined,
    // A proxy's error may repeat the request's headers.
    body: jsonOf(token && response.statusCode !== 200 ? text.replaceAll(token, '[redacted]') : text),
  };
}
