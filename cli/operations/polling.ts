import { isTransient } from '../../client/index.ts';
import type { Host } from '../host.ts';

/** In milliseconds. */
interface Pace {
  shortestPause: number;
  longestPause: number;
  /** The pause is at least this times the number of pollers. */
  pausePerPoller: number;
  longestOutage: number;
}

/** The outage that it allows is long enough for a redeploy or a change of network. */
const OPERATION_PACE: Pace = { shortestPause: 200, longestPause: 5000, pausePerPoller: 50, longestOutage: 120_000 };

/** For a wait that may take hours. */
export const APPROVAL_PACE: Pace = {
  shortestPause: 2000,
  longestPause: 15_000,
  pausePerPoller: 250,
  longestOutage: 900_000,
};

export interface Polling {
  signal: AbortSignal;
  /** How many things are being polled side by side; many take turns more slowly. */
  pollers?: number | (() => number);
  pace?: Pace;
  onOutage?(): void;
}

/**
 * A request that hangs must not keep Ctrl-C waiting. `Promise.race` against one promise of the abort would hold on to
 * every reading for as long as the watch lasts.
 */
function unlessAborted<Value>(read: () => Promise<Value>, signal: AbortSignal): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => resolve(undefined);
    signal.addEventListener('abort', giveUp);
    read()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', giveUp));
  });
}

/** Yields a fresh reading again and again, less often as time passes, until the signal aborts. */
export async function* readings<Value extends object>(
  host: Host,
  read: () => Promise<Value>,
  { signal, pollers = 1, pace = OPERATION_PACE, onOutage }: Polling,
): AsyncGenerator<Value> {
  const startedAt = host.now();
  let answeredAt = startedAt;
  for (;;) {
    const eased = Math.min((host.now() - startedAt) / 20, pace.longestPause);
    const count = typeof pollers === 'number' ? pollers : pollers();
    await host.wait(Math.max(pace.shortestPause, eased, count * pace.pausePerPoller), signal);
    if (signal.aborted) return;
    try {
      const value = await unlessAborted(read, signal);
      if (value === undefined) return;
      answeredAt = host.now();
      yield value;
    } catch (error) {
      if (!isTransient(error) || host.now() - answeredAt > pace.longestOutage) throw error;
      onOutage?.();
    }
  }
}
