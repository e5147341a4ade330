import { useEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from './api.ts';

export interface Reading<Value> {
  value?: Value;
  /** When `value` was read. */
  at?: string;
  /** Why the latest read failed. `value` is then that of the one before. */
  problem?: string;
}

export interface Source<Value> {
  /** `catchingUp` is true at first, and whenever `before` may be long out of date. */
  read(before: Value | undefined, catchingUp: boolean): Promise<Value>;
  /** Milliseconds until the next read, or undefined if nothing can change any more. */
  pause(value: Value): number | undefined;
  initial?: Value;
}

const PAUSE_AFTER_FAILURE = 5000;

/** Reads again and again, one read at a time, and never while the tab is hidden. */
export function useLive<Value>(source: Source<Value>): Reading<Value> & { refresh(): void } {
  const [reading, setReading] = useState<Reading<Value>>({ value: source.initial });
  const latest = useRef(source);
  const refresh = useRef(() => {});
  latest.current = source;

  useEffect(() => {
    const mounted = new AbortController();
    let value = latest.current.initial;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let busy = false;
    let behind = true;

    const read = async (): Promise<void> => {
      clearTimeout(timer);
      if (busy || document.hidden || mounted.signal.aborted) return;
      const catchingUp = behind;
      let pause: number | undefined = PAUSE_AFTER_FAILURE;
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
