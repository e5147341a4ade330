import { EventEmitter } from 'node:events';
import http, { type OutgoingHttpHeaders, type RequestOptions } from 'node:http';
import https from 'node:https';
import { Readable, Writable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { WireReply } from '../../simulators/cloud.ts';
import type { RunningSimulators } from '../../simulators/server.ts';

const lowerCased = (headers: OutgoingHttpHeaders = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), String(value)]));

/** As much of `ClientRequest` as the clouds' SDKs use. */
class DirectRequest extends Writable {
  readonly socket = new EventEmitter();
  readonly #chunks: Buffer[] = [];
  readonly #headers: Record<string, string>;
  readonly #answer: (body: string) => WireReply | undefined;

  constructor(headers: Record<string, string>, answer: (body: string) => WireReply | undefined) {
    super({ autoDestroy: false });
    this.#headers = headers;
    this.#answer = answer;
  }

  getHeaders() {
    return this.#headers;
  }

  abort() {}

  override _write(chunk: Buffer, _encoding: string, done: () => void) {
    this.#chunks.push(chunk);
    done();
  }

  override _final(done: () => void) {
    done();
    setImmediate(() => {
      this.emit('socket', this.socket);
      const reply = this.#answer(Buffer.concat(this.#chunks).toString());
      if (reply) this.emit('response', this.#responseOf(reply));
      else this.emit('error', Object.assign(new Error('socket hang up'), { code: 'ECONNRESET' }));
    });
  }

  #responseOf({ status, headers, body }: WireReply): Readable {
    const stream = new Readable({ read() {} });
    if (body !== undefined) stream.push(JSON.stringify(body));
    stream.push(null);
    const type = body === undefined ? {} : { 'content-type': 'application/json; charset=utf-8' };
    return Object.assign(stream, {
      statusCode: status,
      statusMessage: http.STATUS_CODES[status],
      headers: lowerCased({ ...type, ...headers }),
      socket: this.socket,
      req: this,
    });
  }
}

/**
 * Hands the SDKs' HTTP requests to the simulators without a socket. Parallel calls then arrive in the same order every
 * time, which sockets do not promise and a replay needs.
 */
export class DirectWire {
  /** While false, requests take the sockets. */
  connected = false;
  #open = 0;

  constructor(running: RunningSimulators) {
    for (const [module, origin] of [
      [http, new URL(running.url)],
      [https, new URL(running.secureUrl)],
    ] as const) {
      const overSocket = module.request;
      const request = (options: RequestOptions, ...rest: (() => void)[]) => {
        const isOurs = `${options.hostname ?? options.host}:${options.port}` === origin.host;
        if (!this.connected || !isOurs) return overSocket(options, ...rest);
        const headers = { host: origin.host, ...lowerCased(options.headers as OutgoingHttpHeaders) };
        const [method, url] = [options.method ?? 'GET', new URL(options.path ?? '/', origin)];
        this.#open += 1;
        const direct = new DirectRequest(headers, (body) => {
          this.#open -= 1;
          return running.simulation.answer({ method, url, headers, body }).reply;
        });
        return rest[0] ? direct.once('response', rest[0]) : direct;
      };
      Object.assign(module, { request });
    }
  }

  /** When one of several parallel reads fails, the others go on after their function has returned. */
  async drained(): Promise<void> {
    do await nextTurn();
    while (this.#open > 0);
  }
}
