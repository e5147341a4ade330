import type { Turn } from '../../../model/contract/deployment.ts';
import { asBlock } from '../../../model/spec/paths.ts';
import type { Lock, Result } from '../../store/records/lock.ts';
import { lockOf } from '../../store/records/resource.ts';
import { readResource, updateResource } from '../../store/resources.ts';
import { beginFollowUp } from '../checks/follow-up.ts';
import { meter } from '../cost/meter.ts';
import { raiseEpoch, startExecution } from '../lifecycle/lock.ts';
import { endOperation } from '../lifecycle/operation.ts';
import { deliver } from '../lifecycle/outbox.ts';
import { clip } from '../text.ts';
import { lockFor, nextTurn, type Task } from './run.ts';

/** Lambda reports a function's error as JSON with a stack trace, and its own errors as plain text. */
function causeOf({ Error: name = 'Error', Cause = '' }: NonNullable<Turn['error']>): string {
  try {
    return `${name}: ${asBlock(JSON.parse(Cause)).errorMessage ?? Cause}`;
  } catch {
    return `${name}: ${Cause}`;
  }
}

function resultOf({ error, step }: Turn, lock: Lock): Result | undefined {
  if (lock.stage.type === 'ending') return lock.stage.result;
  // A request that came after the failing task began has not had its turn yet.
  if (!error || lock.revisedAt > step || lock.stage.type === 'held') return undefined;
  const message = clip(`A task of the operation kept failing, so it was stopped. ${causeOf(error)}`);
  return { status: 'failed', error: { message, code: error.Error }, transient: true };
}

/** Ends an execution in one of three ways: with the operation's result, with a task's failure, or by handing over. */
export const finish: Task = async (services, turn) => {
  const handsOver = turn.next !== 'finish' && !turn.error;
  const before = await readResource(services, turn.name);
  let result: Result | undefined;
  const stored =
    before &&
    (await updateResource(services, before, async (resource) => {
      const lock = lockFor(turn, resource);
      result = lock && resultOf(turn, lock);
      if (lock && result) {
        endOperation(services, resource, lock, result);
        await meter(services, resource);
        await beginFollowUp(services, resource, lock.authority);
      } else if (lock && handsOver) raiseEpoch(services, lock, lock.machine === 'import' ? 'update' : lock.machine);
    }));
  const resource = stored?.value;
  // Also on a retry that finds the epoch already raised, since the crash may have come before the start.
  const lock = lockOf(resource);
  const isSuccessor = lock?.operation.id === turn.operation ? handsOver : lock?.operation.cause === 'clean-up';
  if (lock && isSuccessor && lock.stage.type !== 'held') await startExecution(services, lock);
  if (stored) await deliver(services, stored);
  if (result) {
    const { status, error } = result;
    services.log.info('An operation ended', {
      resource: turn.name,
      operation: turn.operation,
      status,
      error: error?.message,
    });
  }
  const next = nextTurn(turn, resource);
  return result?.status === 'failed' ? { ...next, next: 'fail' } : next;
};
