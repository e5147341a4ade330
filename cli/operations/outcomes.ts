import type { ApprovalView, OperationView } from '../../client/index.ts';
import type { InputProblem } from '../failures.ts';

/** How one job ended. `--json` prints it as it is. */
export interface Outcome {
  name: string;
  /** `error` is a request that was refused or not answered; `skipped` is one that was never sent, or awaits approval. */
  status: OperationView['status'] | 'idle' | 'error' | 'skipped';
  operation?: OperationView;
  problems?: InputProblem[];
  /** As it was last seen, if the request needed one. */
  approval?: ApprovalView;
  /** It was skipped because this other resource's request awaits approval, which is no failure. */
  waits_for?: string;
  /** It was skipped because its manifest has expired, which is no failure. */
  expired?: true;
}

const WENT_WELL: Outcome['status'][] = ['succeeded', 'idle', 'running'];

export const wentWell = ({ status }: Outcome): boolean => WENT_WELL.includes(status);

/** The resource whose approval it waits for, be that itself or another. */
export const awaitedBy = ({ name, approval, waits_for }: Outcome): string | undefined =>
  approval?.status === 'pending' ? name : waits_for;

export const wentWrong = (outcome: Outcome): boolean =>
  outcome.problems !== undefined || (!wentWell(outcome) && awaitedBy(outcome) === undefined);
