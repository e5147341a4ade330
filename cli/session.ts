import { setMaxListeners } from 'node:events';
import { connect, type DroverClient, isLoopback, RequestError } from '../client/connect.ts';
import { CALLER_HEADER, CALLER_RULE, isCallerArn } from '../local/caller.ts';
import { DEFAULT_PORT } from '../local/port.ts';
import type { Host } from './host.ts';
import { Printer } from './output/printer.ts';
import { dim, type Line } from './output/text.ts';

export const DEFAULT_ENDPOINT = `http://127.0.0.1:${DEFAULT_PORT}`;

/** The most requests in flight, as in Terraform by default. The client sends fewer while the API throttles. */
export const CONCURRENCY = 10;

export type GlobalOptions = { endpoint: string; json?: boolean };

/** One run of the program: where it prints, whom it calls and how it will exit. */
export class Session {
  exitCode = 0;
  readonly host: Host;
  readonly stdout: Printer;
  readonly stderr: Printer;
  readonly #options: () => GlobalOptions;
  #client: Promise<DroverClient> | undefined;
  #callerHeaders: Record<string, string> | undefined;
  /** The signal of the latest interruptible work. */
  #interruption: AbortSignal | undefined;
  #wasThrottled = false;

  constructor(host: Host, options: () => GlobalOptions) {
    this.host = host;
    this.stdout = new Printer(host.stdout, host.env);
    this.stderr = new Printer(host.stderr, host.env);
    this.#options = options;
  }

  get json(): boolean {
    return this.#options().json ?? false;
  }

  get endpoint(): string {
    return this.#options().endpoint.trim().replace(/\/$/, '');
  }

  get wasInterrupted(): boolean {
    return this.#interruption?.aborted ?? false;
  }

  /** Where plans and progress go, which is out of the way of JSON. */
  get narrator(): Printer {
    return this.json ? this.stderr : this.stdout;
  }

  /** What tells a local stack who is calling. */
  get callerHeaders(): Record<string, string> {
    this.#callerHeaders ??= this.#nameCaller();
    return this.#callerHeaders;
  }

  client(): Promise<DroverClient> {
    this.#client ??= connect({
      endpoint: this.endpoint,
      fetch: this.host.fetch,
      headers: this.callerHeaders,
      wait: (milliseconds) => this.#waitToRepeat(milliseconds),
      onThrottle: () => this.#tellOfThrottle(),
    });
    return this.#client;
  }

  #nameCaller(): Record<string, string> {
    const caller = this.host.env.DROVER_CALLER?.trim();
    // An endpoint that is no URL is refused when the client connects.
    if (!caller || !URL.canParse(this.endpoint)) return {};
    if (!isLoopback(this.endpoint)) {
      this.stderr.print([dim('DROVER_CALLER is ignored: a deployed control plane knows you by your AWS identity.')]);
      return {};
    }
    if (!isCallerArn(caller)) throw new RequestError(`DROVER_CALLER ${CALLER_RULE}.`);
    return { [CALLER_HEADER]: caller };
  }

  /** Nothing is sent again after Ctrl-C. */
  async #waitToRepeat(milliseconds: number): Promise<void> {
    const signal = this.#interruption;
    await this.host.wait(milliseconds, signal);
    if (signal?.aborted)
      throw new Error('Interrupted before the control plane answered. The request may have arrived.');
  }

  #tellOfThrottle(): void {
    if (!this.#wasThrottled) this.stderr.print([dim('The control plane seems to be throttled; slowing down.')]);
    this.#wasThrottled = true;
  }

  /** Prints what the command came to, in the form that was asked for. */
  result(data: unknown, lines: Line[]): void {
    if (this.json) this.stdout.printJson(data, 2);
    else this.stdout.print(lines);
  }

  /** A command line to suggest, which reaches the same control plane as this one. */
  commandLine(...words: string[]): string {
    const implied = (this.host.env.DROVER_ENDPOINT || DEFAULT_ENDPOINT) === this.#options().endpoint;
    return ['drover', ...words, ...(implied ? [] : ['--endpoint', this.endpoint])].map(quoteForShell).join(' ');
  }

  /** While `work` runs, Ctrl-C aborts its signal instead of ending the process. */
  async interruptible<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const controller = new AbortController();
    this.#interruption = controller.signal;
    // Each resource that is being followed listens to it.
    setMaxListeners(0, controller.signal);
    const stopListening = this.host.onInterrupt(() => controller.abort());
    try {
      return await work(controller.signal);
    } finally {
      stopListening();
    }
  }
}

export function quoteForShell(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}
