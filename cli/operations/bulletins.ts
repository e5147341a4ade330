import type { OperationView } from '../../client/index.ts';
import { isHeld, stepState, wordsFor } from '../../model/display/operations.ts';
import { elapsed } from '../../model/display/time.ts';
import { callSpans, failureText, stepSpans } from '../output/operations.ts';
import { dim, green, type Line, red, warningLine, yellow } from '../output/text.ts';

export interface Bulletin {
  /** The same in every reading of the operation, so that each thing is said once. */
  topic: string;
  line: Line;
  /** It is about work under way. A terminal shows that in its footer, and does not log it. */
  transient?: boolean;
}

/** What a running operation is doing, such as `Replacing`. */
export function progressVerb(operation: OperationView): string {
  if (operation.cancelled_by) return 'Cancelling';
  return isHeld(operation) ? 'Waiting on a hold' : wordsFor(operation).doing;
}

function stepBulletins(operation: OperationView, now: number): Bulletin[] {
  const { steps, earlier_steps = 0 } = operation;
  return steps.flatMap((step, index): Bulletin[] => {
    const state = stepState(step, operation);
    const topic = `step ${earlier_steps + index} ${state}`;
    const bulletin = { topic, line: stepSpans(step, operation, now), transient: state === 'running' };
    if (!step.error || (state !== 'running' && state !== 'unknown')) return [bulletin];
    const label = state === 'unknown' ? 'No clear answer: ' : 'Trying again: ';
    return [bulletin, { topic: `${topic} ${step.error.code}`, line: [yellow(label), failureText(step.error)] }];
  });
}

function waitingBulletins(operation: OperationView): Bulletin[] {
  const { message, cancelled_by } = operation;
  if (cancelled_by) return [{ topic: 'cancel', line: yellow(`Cancelled by ${cancelled_by}; no further call is made`) }];
  if (!message) return [];
  if (isHeld(operation)) return [{ topic: message, line: [yellow('Waiting for a release. '), message] }];
  return [{ topic: message, line: dim(message), transient: true }];
}

/** A create with no steps built nothing, so it must not be called "Created". */
function doneVerb(operation: OperationView): string {
  const builtNothing = operation.steps.length === 0 && operation.type === 'create';
  return builtNothing ? 'Stored, with nothing to build,' : wordsFor(operation).done;
}

function endingLines(operation: OperationView, now: number): Line[] {
  const { status, error, kept = [], calls_not_made = [] } = operation;
  const time = elapsed(operation, now);
  const keptLines = kept.map((id) => yellow(`Left in the cloud, and still billed: ${id}`));
  if (status === 'succeeded') return [green(`${doneVerb(operation)} in ${time}`), ...keptLines];
  const ending = status === 'failed' ? red(`Failed after ${time}`) : yellow(`Stopped after ${time}`);
  return [
    [ending, error ? `: ${failureText(error)}` : ''],
    ...calls_not_made.map((call) => [yellow('Not done: '), ...callSpans(call)]),
    ...keptLines,
  ];
}

/** All that there is to say of one reading of an operation, in order. */
export function bulletinsOf(operation: OperationView, now: number): Bulletin[] {
  // An edit that joins the operation may turn it to another purpose, which is said afresh.
  const { doing } = wordsFor(operation);
  return [
    { topic: doing, line: [doing, dim(` (operation ${operation.id})`)] },
    ...(operation.warnings ?? []).map((warning) => ({ topic: warning, line: warningLine(warning) })),
    ...stepBulletins(operation, now),
    ...(operation.status === 'running'
      ? waitingBulletins(operation)
      : endingLines(operation, now).map((line, index) => ({ topic: `ending ${index}`, line }))),
  ];
}
