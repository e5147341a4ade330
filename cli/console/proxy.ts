import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { isLoopback } from '../../client/connect.ts';
import { type Fetch, RequestError } from '../../client/index.ts';
import { ADDRESSES } from '../../client/routes.ts';
import { SAFETY_HEADERS, servePage } from '../../local/pages.ts';
import { answerProblem } from '../../local/problem.ts';
import { HOSTING_PATH, TOKEN_HEADER } from '../../model/contract/hosting.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { closeServer, isForeign, listenOnLoopback } from '../../simulators/loopback.ts';

export interface ProxyOptions {
  /** The API's URL, with its stage and no closing slash. */
  endpoint: string;
  /** Signs and sends. */
  send: Fetch;
  port: number;
}

export interface ConsoleProxy {
  /** Carries the token in its fragment, which a browser sends to no server. */
  url: string;
  close(): Promise<void>;
}

/** Longer than API Gateway's timeout, and shorter than the page's. */
const TIMEOUT_MILLISECONDS = 35_000;
const REQUEST_HEADERS = ['content-type', 'if-match', 'if-none-match', 'idempotency-key'];
const REPLY_HEADERS = ['content-type', 'etag', 'retry-after'];

/** Nothing but Drover's own routes is ever signed. */
const ROUTE_PATTERNS = Object.values(ADDRESSES).map(
  ([method, path]) => new RegExp(`^${method} ${path.replace(/{\w+}/g, '[^/]+')}$`),
);

function hasToken({ headers }: IncomingMessage, token: string): boolean {
  const [given, expected] = [Buffer.from(String(headers[TOKEN_HEADER])), Buffer.from(token)];
  return given.length === expected.length && timingSafeEqual(given, expected);
}

function picked(names: string[], read: (name: string) => unknown): Record<string, string> {
  return Object.fromEntries(names.filter(read).map((name) => [name, String(read(name))]));
}

async function forward(request: IncomingMessage, response: ServerResponse, target: string, send: Fetch): Promise<void> {
  const { method = '', headers } = request;
  if (headers['transfer-encoding'] || Number(headers['content-length']) > LIMITS.manifestBytes) {
    const detail = `A body must state its length, and be at most ${LIMITS.manifestBytes} bytes.`;
    return answerProblem(response, 413, 'too-large', detail);
  }
  const reply = await send(target, {
    method,
    headers: picked(REQUEST_HEADERS, (name) => headers[name]),
    body: (await text(request)) || undefined,
    signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
    redirect: 'error',
  });
  const body = await reply.text();
  const passed = picked(REPLY_HEADERS, (name) => reply.headers.get(name));
  response.writeHead(reply.status, { ...passed, ...SAFETY_HEADERS }).end(body);
}

/** Serves the console on loopback, and passes its requests on to the API for whoever holds this launch's token. */
export async function startProxy({ endpoint, send, port }: ProxyOptions): Promise<ConsoleProxy> {
  const token = randomBytes(32).toString('base64url');
  const hosting = { deployed: isLoopback(endpoint) ? null : endpoint };

  const serve = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const refuse = (status: number, detail: string): void => answerProblem(response, status, 'bad-request', detail);
    if (isForeign(request)) return refuse(403, 'Only the console on this machine is served.');
    const url = URL.parse(`http://127.0.0.1${request.url}`);
    if (!url) return refuse(400, 'The URL is not valid.');
    const isRoute = ROUTE_PATTERNS.some((pattern) => pattern.test(`${request.method} ${url.pathname}`));
    // The page's own files are the same for everyone, and have to load before it can send the token.
    if ((isRoute || url.pathname === HOSTING_PATH) && !hasToken(request, token)) {
      return refuse(401, 'Open the address that "drover console" printed: its token is new at each launch.');
    }
    if (isRoute) return forward(request, response, endpoint + url.pathname + url.search, send);
    if (request.method === 'GET' && servePage(url, response, hosting)) return;
    answerProblem(response, 404, 'not-found', `There is no route ${request.method} ${url.pathname}.`);
  };

  const server = createServer((request, response) => {
    serve(request, response).catch((error: Error) => {
      if (error instanceof RequestError) return answerProblem(response, 401, 'bad-request', error.message);
      const { message } = error.cause instanceof Error ? error.cause : error;
      const doubt = request.method === 'GET' ? '' : ' The request may have arrived all the same.';
      answerProblem(response, 503, 'unavailable', `No answer from ${endpoint} (${message}).${doubt}`);
    });
  });
  const url = `http://127.0.0.1:${await listenOnLoopback(server, port)}/#token=${token}`;
  return { url, close: () => closeServer(server) };
}
