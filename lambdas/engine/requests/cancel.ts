import type { OperationView } from '../../../model/contract/views.ts';
import { readOperation } from '../../store/operations.ts';
import { facingWork } from '../../store/records/replacement.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import type { Caller } from '../caller.ts';
import { beginFollowUp } from '../checks/follow-up.ts';
import { recordCancel } from '../lifecycle/failures.ts';
import { addRequest } from '../lifecycle/history.ts';
import { interrupt } from '../lifecycle/lock.ts';
import { authorityAtStake, cancelledBy, endOperation } from '../lifecycle/operation.ts';
import { withdrawAtCancel } from '../lifecycle/withdrawal.ts';
import type { Services } from '../services.ts';
import { Refusal } from './refusal.ts';
import { type Accepted, transact } from './transaction.ts';

export const noSuchOperation = (name: string, id: string): Refusal =>
  new Refusal('not-found', `${name} has no operation ${id}.`);

const alreadyEnded = (status: OperationView['status']): Refusal =>
  new Refusal('conflict', `The operation has already ended: it ${status === 'cancelled' ? 'was cancelled' : status}.`);

/** Whether an operation that failed was still to be tried again. */
function cancelRetries(services: Services, resource: Resource, ended: OperationView, caller: Caller): boolean {
  const waiting = Object.values(resource.failures).filter(({ operation, retry }) => operation === ended.id && retry);
  if (lockOf(resource)) return false;
  for (const failure of waiting) {
    withdrawAtCancel(services, resource, failure.authority, ended);
    recordCancel(services, resource, failure, cancelledBy(caller.name));
  }
  return waiting.length > 0;
}

/** An operation with no open write ends here and now. Another follows that write to its end first. */
export async function cancel(services: Services, name: string, id: string, caller: Caller): Promise<Accepted> {
  let ended: OperationView | undefined;
  const record = (resource: Resource, { purpose, type }: OperationView): void =>
    addRequest(services, resource, caller, {
      event: 'cancel',
      summary: `Cancelled its ${purpose ?? type}.`,
      operation: id,
    });
  const change = async (resource: Resource | undefined): Promise<Resource> => {
    const lock = lockOf(resource);
    if (!resource || lock?.operation.id !== id) {
      ended = await readOperation(services, name, id);
      if (!ended) throw noSuchOperation(name, id);
      if (resource && cancelRetries(services, resource, ended, caller)) {
        record(resource, ended);
        return resource;
      }
      throw alreadyEnded(ended.status);
    }
    ended = undefined;
    if (lock.cancelledBy) return resource;
    if (lock.authority.type === 'restore') {
      const remedy = `"drover hold ${name}" stops its writes.`;
      throw new Refusal('conflict', `It puts back what a roll or a drain has changed, and is not cancelled. ${remedy}`);
    }
    const result = lock.stage.type === 'ending' ? lock.stage.result : undefined;
    if (result?.status === 'succeeded') throw alreadyEnded(result.status);
    record(resource, lock.operation);
    lock.cancelledBy = caller.name;
    lock.cancelledAt = services.now();
    lock.operation.cancelled_by = caller.name;
    interrupt(lock);
    withdrawAtCancel(services, resource, authorityAtStake(resource, lock), lock.operation);
    if (!facingWork(resource).intent && !result) {
      endOperation(services, resource, lock, cancelledBy(caller.name));
      ended = resource.outbox.operations.at(-1);
      await beginFollowUp(services, resource, lock.authority);
    }
    return resource;
  };
  const accepted = await transact(services, name, caller, change, id);
  return { ...accepted, operation: ended ?? accepted.operation };
}
