import type { Lock } from '../../store/records/lock.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { readLiving, updateResource } from '../../store/resources.ts';
import type { Stored } from '../../store/table.ts';
import { whyHeld } from '../admission/holds.ts';
import { executionName, resumeLock, startExecution } from '../lifecycle/lock.ts';
import type { Services } from '../services.ts';

async function isStillHeld(services: Services, resource: Resource, name: string): Promise<boolean> {
  const held = name === resource.name ? resource : await readLiving(services, name);
  return held !== undefined && (await whyHeld(services, held)) !== undefined;
}

/** Starts an execution for an operation whose hold was released, or whose execution died. False if it stays on hold. */
export async function keepRunning(services: Services, stored: Stored<Resource>, found: Lock): Promise<boolean> {
  const { stage, machine } = found;
  const last = executionName(found);
  if (stage.type === 'held') {
    if (await isStillHeld(services, stored.value, stage.resource)) return false;
  } else {
    if (await services.executions.isRunning(machine, last)) return true;
    services.log.warn('Resuming an operation whose execution died', { resource: stored.value.name, execution: last });
  }
  const resumed = await updateResource(services, stored, (resource) => {
    const lock = lockOf(resource);
    if (lock && executionName(lock) === last && !resource.renamedTo) resumeLock(services, lock);
  });
  const lock = lockOf(resumed?.value);
  if (lock && lock.stage.type !== 'held') await startExecution(services, lock);
  return true;
}
