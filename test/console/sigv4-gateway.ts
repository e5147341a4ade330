import { createHash, createHmac } from 'node:crypto';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';

export const REGION = 'eu-west-1';

const hash = (data) => createHash('sha256').update(data).digest('hex');
const mac = (key, data) => createHmac('sha256', key).update(data).digest();
const escaped = (value) =>
  encodeURIComponent(value).replace(/[!'()*]/g, (each) => `%${each.charCodeAt(0).toString(16).toUpperCase()}`);

/** SigV4 as AWS documents it, worked out from the request as it arrived and with none of the client's code. */
export function signatureOf({ method, url, headers, body }, secret: string) {
  const { pathname, searchParams } = new URL(url, 'https://gateway.invalid');
  const path = pathname.split('/').map(escaped).join('/');
  const pairs = [...searchParams].map((pair) => pair.map(escaped)).sort(([one], [other]) => (one < other ? -1 : 1));
  const names = headers.authorization.match(/SignedHeaders=([^,]+)/)[1];
  const lines = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const canonical = [method, path, pairs.map((pair) => pair.join('=')).join('&'), lines.join(''), names, hash(body)];
  const scope = [headers['x-amz-date'].slice(0, 8), REGION, 'execute-api', 'aws4_request'];
  const toSign = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope.join('/'), hash(canonical.join('\n'))].join('\n');
  return mac(scope.reduce(mac, `AWS4${secret}`), toSign).toString('hex');
}

/** As API Gateway with IAM authorization: the key that signed a request decides whom `serve` is told that it is from. */
export async function verifyingGateway(keys: Record<string, { secret: string; arn: string }>, serve) {
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const body = await text(request);
    const [, id = '', signature] = headers.authorization?.match(/Credential=(\w+)\/.*Signature=(\w+)$/) ?? [];
    const key = keys[id];
    if (!key || signature !== signatureOf({ method, url, headers, body }, key.secret)) {
      const message = 'The request signature we calculated does not match the signature you provided.';
      return response.writeHead(403).end(JSON.stringify({ message }));
    }
    const reply = await serve(key.arn, url, { method, headers, body: body || undefined });
    response.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') }).end(await reply.text());
  });
  const origin = `http://127.0.0.1:${await listenOnLoopback(server, 0)}`;
  onTestFinished(() => closeServer(server));
  return origin;
}
