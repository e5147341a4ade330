import type { CloudFailure } from '../../../model/cloud.ts';
import type { OperationType } from '../../../model/contract/deployment.ts';
import type { Lock } from '../../store/records/lock.ts';
import { type Services, span } from '../services.ts';

/** At most 80 characters, as Step Functions demands. */
export function executionName({ operation, epoch }: Lock): string {
  return `${operation.resource.slice(0, 48)}-${operation.id}-${epoch}`;
}

export function startExecution(services: Services, lock: Lock): Promise<void> {
  const { operation, epoch, step, machine } = lock;
  return services.executions.start(machine, executionName(lock), {
    name: operation.resource,
    operation: operation.id,
    epoch,
    step,
    turns: 0,
    next: 'plan',
    wait_seconds: 0,
  });
}

export function restartDeadline(services: Services, lock: Lock): void {
  lock.deadline = services.now() + span(services, lock.timeout.seconds);
}

/** Drops the planned write, and raises the step so that a task now at work cannot store what it has decided. */
export function interrupt(lock: Lock): void {
  lock.step += 1;
  if (lock.stage.type === 'sending') lock.stage = { type: 'planning' };
}

/** Fences off the execution that had the lock. */
export function raiseEpoch(services: Services, lock: Lock, machine: OperationType): void {
  interrupt(lock);
  lock.epoch += 1;
  lock.machine = machine;
  lock.operation.execution = services.executions.arnOf(machine, executionName(lock));
}

/** Readies the lock for a new execution. The time in which none ran does not count against the operation. */
export function resumeLock(services: Services, lock: Lock): void {
  raiseEpoch(services, lock, lock.machine);
  restartDeadline(services, lock);
  lock.drain = undefined;
  if (lock.stage.type !== 'held') return;
  lock.stage = { type: 'planning' };
  lock.operation.message = undefined;
}

export function noteThrottling(lock: Lock, failure: CloudFailure): void {
  if (failure.class === 'throttled') lock.throttled = true;
}
