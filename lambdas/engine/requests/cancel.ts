import { readOperation } from '../../store/history.ts';
import { interrupt } from '../operation.ts';
import { Refusal } from '../refusal.ts';
import type { Services } from '../services.ts';
import { type Caller, type Outcome, transact } from './transaction.ts';

export const noSuchOperation = (name: string, id: string): Refusal =>
  new Refusal('not-found', `${name} has no operation ${id}.`);

export function cancel(services: Services, name: string, id: string, caller: Caller): Promise<Outcome> {
  return transact(services, name, caller, async (resource) => {
    const lock = resource?.lock;
    if (!resource || lock?.operation.id !== id) {
      const ended = await readOperation(services, name, id);
      throw ended
        ? new Refusal(
            'conflict',
            `The operation has already ended: it ${ended.status === 'cancelled' ? 'was cancelled' : ended.status}.`,
          )
        : noSuchOperation(name, id);
    }
    if (!lock.cancelledBy) {
      lock.cancelledBy = caller.name;
      interrupt(lock);
    }
    return resource;
  });
}
