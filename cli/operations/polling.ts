import { isTransient } from '../../client/index.ts';
import type { Host } from '../host.ts';

/** In milliseconds. */
interface Pace {
  shortestPause: number;
  longestPause: number;
  /** The pause is at least this for each of the crowd. */
  pausePerMember: number;
  longestOutage: number;
}

/** It sits out a redeploy or a change of network. */
const PACE_OF_WORK: Pace = { shortestPause: 200, longestPause: 5000, pausePerMember: 50, longestOutage: 120_000 };

/** For a wait that may take hours. */
export const PACE_OF_PEOPLE: Pace = {
  shortestPause: 2000,
  longestPause: 15_000,
  pausePerMember: 250,
  longestOutage: 900_000,
};

export interface Polling {
  signal: AbortSignal;
  /** How many things are being polled side by side; many take turns more slowly. */
  crowd?: number | (() => number);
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
  { signal, crowd = 1, pace = PACE_OF_WORK, onOutage }: Polling,
): AsyncGenerator<Value> {
  const startedAt = host.now();
  let answeredAt = startedAt;
  for (;;) {
    const eased = Math.min((host.now() - startedAt) / 20, pace.longestPause);
    const members = typeof crowd === 'number' ? crowd : crowd();
    await host.wait(Math.max(pace.shortestPause, eased, members * pace.pausePerMember), signal);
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
