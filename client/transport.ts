import type { ApprovalView } from '../model/contract/approvals.ts';
import type { ProblemView } from '../model/contract/problems.ts';
import type { RouteName } from '../model/contract/routes.ts';
import { ApiError, ApprovalPending, ConnectionError, RequestError } from './errors.ts';
import { Pacer } from './pacer.ts';
import { ADDRESSES, type Reply } from './routes.ts';

export interface HttpRequest {
  method: string;
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
  redirect: 'error';
}

export interface HttpReply {
  status: number;
  headers: { get(name: string): string | null };
  text(): Promise<string>;
}

/** As much of the standard `fetch` as the client uses. */
export type Fetch = (url: string, request: HttpRequest) => Promise<HttpReply>;

export interface ClientOptions {
  /** The API's URL, with its stage if it has one. In a page that the API's own origin serves, it may be empty. */
  endpoint: string;
  fetch?: Fetch;
  /** Added to every request. */
  headers?: Record<string, string>;
  /** Tries of one call, the first included. By default 4, and 30 while the API throttles. */
  attempts?: number;
  /** How the client waits between tries. */
  wait?: (milliseconds: number) => Promise<void>;
  /** Hears of each call that was throttled and will be tried again. */
  onThrottle?: () => void;
}

export interface Call {
  path?: Record<string, string>;
  query?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  body?: unknown;
}

/** API Gateway gives up after 29 seconds, so silence for longer than this is the network's. */
const TIMEOUT_MILLISECONDS = 40_000;
const FIRST_PAUSE_MILLISECONDS = 250;
const LONGEST_BACKOFF_MILLISECONDS = 8000;
const LONGEST_PAUSE_MILLISECONDS = 20_000;
/** A throttle is waited out for about two and a half minutes. */
const ATTEMPTS = { throttled: 30, other: 4 };
const REPEATABLE_POSTS: RouteName[] = ['plan', 'planMany', 'planDelete', 'reconcile', 'approve', 'reject'];
/** The control plane knows a repeat of these by its `Idempotency-Key`, and answers it without acting again. */
const KEYED_ROUTES: RouteName[] = [
  'putResource',
  'deleteResource',
  'importResource',
  'retry',
  'wake',
  'sleep',
  'promote',
  'abort',
  'roll',
  'cancel',
];

function urlOf(endpoint: string, template: string, { path = {}, query = {} }: Call): string {
  const filled = template.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = path[name] ?? '';
    // However it is escaped, a URL parser folds such a segment away, which leaves the address of another route.
    if (/^\.{0,2}$/.test(value)) throw new RequestError(`"${value}" is not a valid ${name}.`);
    return encodeURIComponent(value);
  });
  const pairs = Object.entries(query).flatMap(([name, value]) =>
    value === undefined || value === false ? [] : [`${name}=${encodeURIComponent(value)}`],
  );
  return `${endpoint.replace(/\/$/, '')}${filled}${pairs.length > 0 ? '?' : ''}${pairs.join('&')}`;
}

function isRepeatable(route: RouteName): boolean {
  const [method] = ADDRESSES[route];
  return method === 'GET' || method === 'PUT' || [...REPEATABLE_POSTS, ...KEYED_ROUTES].includes(route);
}

/** API Gateway answers 429 at its own limit, and a 500 of its own when Lambda has no concurrency left. */
export function isThrottled(error: unknown): boolean {
  return error instanceof ApiError && (error.status === 429 || (error.status === 500 && !error.problem));
}

/** Whether the same request may fare better in a moment. */
export function isTransient(error: unknown): boolean {
  if (!(error instanceof ApiError)) return error instanceof ConnectionError;
  return error.problem ? error.code === 'unavailable' : error.status === 429 || error.status >= 500;
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function errorOf(status: number, body: object | undefined): ApiError {
  if (body && 'code' in body && 'detail' in body) return new ApiError(status, String(body.detail), body as ProblemView);
  // API Gateway spells the key both ways.
  const said = Object.entries(body ?? {}).find(([key]) => key.toLowerCase() === 'message')?.[1];
  const explanation = said ? `: ${said}` : ", but not as Drover's API does.";
  return new ApiError(status, `The endpoint answered ${status}${explanation}`);
}

function rootCause(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  return error.cause ? rootCause(error.cause) : error.message || ('code' in error ? String(error.code) : error.name);
}

type Outcome = { body: object } | { error: ApiError | ConnectionError; retryAfter?: number };

async function exchange(options: ClientOptions, route: RouteName, call: Call): Promise<Outcome> {
  const [method, template] = ADDRESSES[route];
  const url = urlOf(options.endpoint, template, call);
  const body = call.body === undefined ? undefined : JSON.stringify(call.body);
  const headers = { ...(body && { 'content-type': 'application/json' }), ...options.headers, ...call.headers };
  const signal = AbortSignal.timeout(TIMEOUT_MILLISECONDS);
  try {
    const reply = await (options.fetch ?? fetch)(url, { method, headers, body, signal, redirect: 'error' });
    const parsed = parseObject(await reply.text());
    if (parsed && reply.status === 202 && 'approval' in parsed)
      throw new ApprovalPending(parsed.approval as ApprovalView);
    if (parsed && reply.status < 300) return { body: parsed };
    return { error: errorOf(reply.status, parsed), retryAfter: Number(reply.headers.get('retry-after')) * 1000 };
  } catch (cause) {
    if (cause instanceof RequestError || cause instanceof ApprovalPending) throw cause;
    const message = `No answer from ${options.endpoint || 'the API'} (${rootCause(cause)}).`;
    return { error: new ConnectionError(message, { cause }) };
  }
}

const pause = (milliseconds: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, milliseconds));

function withKey(route: RouteName, call: Call): Call {
  if (!KEYED_ROUTES.includes(route)) return call;
  // Unlike `randomUUID`, this is also there in a page that was not served over https.
  const key = crypto.getRandomValues(new Uint32Array(4)).join('-');
  return { ...call, headers: { ...call.headers, 'idempotency-key': key } };
}

/** The calls of one client, which slow down together. */
export class Transport {
  readonly options: ClientOptions;
  readonly #pacer = new Pacer();

  constructor(options: ClientOptions) {
    this.options = options;
  }

  /** Makes one call. It is tried again if it was turned away, or if the failure is transient and a repeat is safe. */
  async send<Name extends RouteName>(route: Name, given: Call = {}): Promise<Reply<Name>> {
    const { options } = this;
    const call = withKey(route, given);
    const failures = { throttled: 0, other: 0 };
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.#pacer.run(
        () => exchange(options, route, call),
        (each) => 'error' in each && isThrottled(each.error),
      );
      if ('body' in outcome) return outcome.body as Reply<Name>;
      const { error, retryAfter } = outcome;
      const turnedAway = error instanceof ApiError && error.status === 429;
      const cause = isThrottled(error) ? 'throttled' : 'other';
      const spent = options.attempts ? attempt >= options.attempts : ++failures[cause] >= ATTEMPTS[cause];
      if (spent || !(turnedAway || (isTransient(error) && isRepeatable(route)))) throw error;
      if (cause === 'throttled') options.onThrottle?.();
      const longest = Math.min(FIRST_PAUSE_MILLISECONDS * 2 ** (attempt - 1), LONGEST_BACKOFF_MILLISECONDS);
      const backoff = longest * (0.5 + Math.random() / 2);
      await (options.wait ?? pause)(Math.min(retryAfter || backoff, LONGEST_PAUSE_MILLISECONDS));
    }
  }
}
