/** The words for an operation, which the CLI and the console share. */

import type { OperationView, Purpose, StepView } from '../contract/views.ts';

const WORDS: Record<Purpose, { doing: string; done: string }> = {
  create: { doing: 'Creating', done: 'Created' },
  update: { doing: 'Updating', done: 'Updated' },
  replace: { doing: 'Replacing', done: 'Replaced' },
  sleep: { doing: 'Going to sleep', done: 'Put to sleep' },
  wake: { doing: 'Waking', done: 'Woken' },
  expire: { doing: 'Expiring', done: 'Expired and deleted' },
  delete: { doing: 'Deleting', done: 'Deleted' },
  forget: { doing: 'Forgetting', done: 'Forgotten' },
  promote: { doing: 'Deleting the old object', done: 'Promoted' },
  abort: { doing: 'Deleting the new object', done: 'Back on the old object alone' },
  roll: { doing: 'Rolling nodes', done: 'Rolled' },
  restore: { doing: 'Putting back nodes and settings', done: 'Put back' },
  import: { doing: 'Importing', done: 'Imported' },
};

const MENDING = { doing: 'Mending drift', done: 'Mended' };

const PURPOSE_OF_CAUSE: Partial<Record<OperationView['cause'], Purpose>> = {
  sleep: 'sleep',
  wake: 'wake',
  expiry: 'expire',
};

/** For an operation that was stored without a purpose, it is inferred. */
export function purposeOf({ purpose, cause, type, steps, kept = [] }: OperationView): Purpose {
  const forgot = type === 'delete' && steps.length === 0 && kept.length > 0;
  return purpose ?? PURPOSE_OF_CAUSE[cause] ?? (forgot ? 'forget' : type);
}

export function wordsFor(operation: OperationView): { doing: string; done: string } {
  return operation.cause === 'drift' ? MENDING : WORDS[purposeOf(operation)];
}

/** The user or the role's session, without the rest of the ARN. */
export const callerName = (arn: string): string => arn.slice(arn.lastIndexOf('/') + 1);

/** What a running operation is doing. */
export function activityOf({ steps, message, cancelled_by }: OperationView): string {
  if (cancelled_by) return `Cancelled by ${callerName(cancelled_by)}; no further call is made`;
  const step = steps.findLast(({ status }) => status === 'running');
  const attempt = step && step.attempts > 1 ? ` (attempt ${step.attempts})` : '';
  return message ?? (step ? `${step.summary}${attempt}` : 'Reading the cloud');
}

/** Whether this message, of a running operation or of its resource, says that it waits for a release. */
export const tellsOfHold = (message: string | null | undefined): boolean => message?.startsWith('On hold') ?? false;

export const isHeld = ({ status, message }: OperationView): boolean => status === 'running' && tellsOfHold(message);

/** `unfinished` is a call that the cloud accepted, and that had not ended when its operation did. */
export type StepState = StepView['status'] | 'unknown' | 'unfinished';

export function stepState(step: StepView, operation: Pick<OperationView, 'status'>): StepState {
  if (step.status === 'succeeded') return 'succeeded';
  if (step.outcome === 'unknown') return 'unknown';
  return step.status === 'running' && operation.status !== 'running' ? 'unfinished' : step.status;
}
