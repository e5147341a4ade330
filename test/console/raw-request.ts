import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

/** Unlike `fetch`, it sends the path and the Host header exactly as given. */
export async function rawRequest(url: string, path: string, { method = 'GET', headers = {}, body = undefined } = {}) {
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request(url, { path, method, headers, agent: false }, resolve).on('error', reject).end(body);
  });
  return { status: reply.statusCode, headers: reply.headers, body: await text(reply) };
}
