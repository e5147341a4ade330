import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Fetch } from '../client/index.ts';

export type Screen = Writable & { isTTY?: boolean; columns?: number; rows?: number };

/** All that a command takes from the process, so that tests can bring their own streams and clock. */
export interface Host {
  stdin: Readable & { isTTY?: boolean };
  stdout: Screen;
  stderr: Screen;
  env: Record<string, string | undefined>;
  fetch?: Fetch;
  now(): number;
  /** Ends early, without an error, once the signal aborts. */
  wait(milliseconds: number, signal?: AbortSignal): Promise<void>;
  /** On Ctrl-C, a hang-up or SIGTERM, calls the listener instead of exiting. Returns how to undo that. */
  onInterrupt(listener: () => void): () => void;
}

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];

export const processHost: Host = {
  get stdin() {
    return process.stdin;
  },
  stdout: process.stdout,
  stderr: process.stderr,
  env: process.env,
  now: Date.now,
  wait: (milliseconds, signal) => sleep(milliseconds, undefined, { signal }).catch(() => undefined),
  onInterrupt(listener) {
    // It stays attached after the first signal, because npm and npx pass on a Ctrl-C that the terminal also sent.
    for (const signal of SIGNALS) process.on(signal, listener);
    return () => {
      for (const signal of SIGNALS) process.off(signal, listener);
    };
  },
};
