import { once } from 'node:events';
import { isTransient } from '../../client/index.ts';
import type { Host } from '../host.ts';

const SHORTEST_PAUSE_MILLISECONDS = 200;
const LONGEST_PAUSE_MILLISECONDS = 5000;
/** Long enough to sit out a redeploy or a change of network. */
const LONGEST_OUTAGE_MILLISECONDS = 120_000;

export interface Polling {
  signal: AbortSignal;
  /** How many things are being polled side by side; many take turns more slowly. */
  crowd?: number;
  onOutage?(): void;
}

/** Yields a fresh reading again and again, less often as time passes, until the signal aborts. */
export async function* readings<Value extends object>(
  host: Host,
  read: () => Promise<Value>,
  { signal, crowd = 1, onOutage }: Polling,
): AsyncGenerator<Value> {
  const startedAt = host.now();
  let answeredAt = startedAt;
  // A request that hangs must not keep Ctrl-C waiting.
  const aborted = once(signal, 'abort').then(() => undefined);
  for (;;) {
    const eased = Math.min((host.now() - startedAt) / 20, LONGEST_PAUSE_MILLISECONDS);
    await host.wait(Math.max(SHORTEST_PAUSE_MILLISECONDS, eased, crowd * 50), signal);
    if (signal.aborted) return;
    try {
      const value = await Promise.race([read(), aborted]);
      if (value === undefined) return;
      answeredAt = host.now();
      yield value;
    } catch (error) {
      if (!isTransient(error) || host.now() - answeredAt > LONGEST_OUTAGE_MILLISECONDS) throw error;
      onOutage?.();
    }
  }
}
