import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from './api.ts';

export interface Reading<Value> {
  value?: Value;
  /** When `value` was read. */
  at?: string;
  /** Why the latest read failed, or that it is overdue. `value` is then that of the one before. */
  problem?: string;
}

export interface Source<Value> {
  /** `catchingUp` is true at first, and whenever `before` may be long out of date. */
  read(before: Value | undefined, catchingUp: boolean): Promise<Value>;
  /** Milliseconds until the next read, or undefined if there is to be none. */
  pause(value: Value): number | undefined;
  /** It is read again at once when this changes. */
  subject?: string;
  initial?: Reading<Value>;
  /** The read may rightly take long, so it is never called overdue. */
  slow?: boolean;
}

export type Live<Value> = Reading<Value> & { refresh(): void };

/** `usual` leaves two seconds for the reads, so that a change shows within ten. */
export const PAUSES = { usual: 8000, atWork: 2000, afterFailure: 5000 };
const PATIENCE_MILLISECONDS = 4000;

/** Reads again and again, one read at a time, and never while the tab is hidden. */
export function useLive<Value>(source: Source<Value>): Live<Value> {
  const [reading, setReading] = useState<Reading<Value>>(source.initial ?? {});
  const latest = useRef(source);
  const refresh = useRef(() => {});
  latest.current = source;

  useLayoutEffect(() => refresh.current(), [source.subject]);
  useEffect(() => {
    const mounted = new AbortController();
    let value = latest.current.initial?.value;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let busy = false;
    let behind = true;

    // A request that hangs takes a minute to fail, and the page must not look live for that long.
    const sayOverdue = (): void => setReading((before) => ({ problem: 'The API is not answering.', ...before }));

    const read = async (): Promise<void> => {
      if (busy || document.hidden || mounted.signal.aborted) return;
      clearTimeout(timer);
      if (!latest.current.slow) timer = setTimeout(sayOverdue, PATIENCE_MILLISECONDS);
      const catchingUp = behind;
      let pause: number | undefined = PAUSES.afterFailure;
      [busy, behind] = [true, false];
      try {
        value = await latest.current.read(value, catchingUp);
        pause = behind ? 0 : latest.current.pause(value);
        setReading({ value, at: new Date().toISOString() });
      } catch (error) {
        behind = true;
        setReading((before) => ({ ...before, problem: messageOf(error) }));
      }
      busy = false;
      clearTimeout(timer);
      if (pause !== undefined) timer = setTimeout(read, pause);
    };

    refresh.current = () => {
      behind = true;
      void read();
    };
    document.addEventListener('visibilitychange', refresh.current, mounted);
    void read();
    return () => mounted.abort();
  }, []);

  return { ...reading, refresh: () => refresh.current() };
}

/** For what is too expensive to poll, or must not change while someone is looking at it. */
export function useOnce<Value>(read: () => Promise<Value>): Reading<Value> {
  return useLive<Value>({ read: async (before) => before ?? read(), pause: () => undefined, slow: true });
}
