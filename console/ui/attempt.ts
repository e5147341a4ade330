import { useState } from 'preact/hooks';
import { ConnectionError } from '../../client/index.ts';
import { messageOf } from '../api.ts';

export interface Attempt {
  busy: boolean;
  problem?: string;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** A request that someone asked for: whether it is under way, and why it failed. */
export function useAttempt(): Attempt {
  const [state, setState] = useState<Omit<Attempt, 'run'>>({ busy: false });
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      const doubt = error instanceof ConnectionError ? ' The request may have arrived all the same.' : '';
      setState({ busy: false, problem: messageOf(error) + doubt });
    }
  };
  return { ...state, run };
}
