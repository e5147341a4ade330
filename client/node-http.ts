import type { IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import type { Fetch } from './transport.ts';

/** Node's own `fetch` takes over 100 ms to load, which is a third of a short command. */
export const nodeFetch: Fetch = async (url, { method, headers, body, signal }) => {
  const { request } = await (new URL(url).protocol === 'https:' ? import('node:https') : import('node:http'));
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { method, headers, signal }, resolve).on('error', reject).end(body);
  });
  return {
    status: reply.statusCode ?? 0,
    headers: { get: (name) => reply.headers[name.toLowerCase()]?.toString() ?? null },
    text: () => text(reply),
  };
};
