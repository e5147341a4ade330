import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { ApprovalPending, type ApprovalView, ConnectionError } from '../../client/index.ts';
import { messageOf } from '../api.ts';
import { approvalPath } from '../routing.ts';
import { Notice } from './notice.tsx';

export interface Attempt {
  busy: boolean;
  problem?: string;
  /** The request was kept for a second person. */
  approval?: ApprovalView;
  run(work: () => Promise<unknown>): Promise<void>;
}

/** A request that someone asked for: whether it is under way, and why it was not carried out. */
export function useAttempt(): Attempt {
  const [state, setState] = useState<Omit<Attempt, 'run'>>({ busy: false });
  const run = async (work: () => Promise<unknown>): Promise<void> => {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      if (error instanceof ApprovalPending) return setState({ busy: false, approval: error.approval });
      const doubt = error instanceof ConnectionError ? ' The request may have arrived all the same.' : '';
      setState({ busy: false, problem: messageOf(error) + doubt });
    }
  };
  return { ...state, run };
}

export function AttemptNotice({ of: { problem, approval } }: { of: Attempt }): JSX.Element | null {
  if (problem) return <Notice tone="bad">{problem}</Notice>;
  if (!approval) return null;
  return (
    <Notice tone="warn" title="This needs a second person, and nothing has changed yet">
      It is carried out as soon as it is approved. <a href={approvalPath(approval.id)}>See the request</a>
    </Notice>
  );
}
