import { loadKind } from '../../../clouds/registry.ts';
import { FUNCTION_TIMEOUT_SECONDS } from '../../../model/contract/deployment.ts';
import { leavesOf } from '../../../model/spec/paths.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { forbidsBuilding } from '../../store/records/failure.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import { type Declaration, type Dependant, isRemoved, lockOf, type Resource } from '../../store/records/resource.ts';
import { readLiving, readResource } from '../../store/resources.ts';
import type { Parents } from '../decision/desired-spec.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import type { Services } from '../services.ts';

export interface UnreadyParent {
  name: string;
  reason: string;
  /** Whether waiting will help. */
  coming: boolean;
}

export async function readParents(services: Services, { parents }: Pick<Declaration, 'parents'>): Promise<Parents> {
  return new Map(await Promise.all(parents.map(async (name) => [name, await readLiving(services, name)] as const)));
}

const isAboutToWake = ({ incarnation, failures, manifest }: Resource): boolean =>
  !incarnation && !failures.wake && !forbidsBuilding(failures) && !manifest.policy.paused;

/** The first parent on which nothing can be built yet. */
export function findUnreadyParent(parents: Parents, now: number): UnreadyParent | undefined {
  for (const [name, parent] of parents) {
    const down = (reason: string): UnreadyParent => ({ name, reason, coming: false });
    if (!parent) return down(`Its parent ${name} does not exist.`);
    const { present } = desiredStateOf(parent, now);
    if (lockOf(parent) || (present && isAboutToWake(parent)))
      return { name, reason: `Waiting for its parent ${name}.`, coming: true };
    if (!present) return down(`Its parent ${name} is asleep; wake that first.`);
    const health = parent.observed?.health.state;
    if (health !== 'ready' && health !== 'busy') return down(`Its parent ${name} is not running; mend that first.`);
  }
  return undefined;
}

/** A dependant whose manifest names another parent by now is tied to the old one until its object has gone. */
async function wasBuiltOn(child: Resource, parent: Resource): Promise<boolean> {
  const id = parent.incarnation?.externalId;
  const childShape = shapeOf((await loadKind(child.manifest.kind)).schema);
  const leaves = slotsOf(child).flatMap(({ incarnation }) => leavesOf(childShape, incarnation?.applied));
  return leaves.some(({ shape, value }) => shape.type === 'text-or-ref' && value === id);
}

/** A dependant joins its parent first, and its own record follows within the same request. */
export function isStillBeingStored(
  { now }: Services,
  { uid, generation, since }: Dependant,
  child: Resource | undefined,
): boolean {
  return (child?.uid !== uid || child.generation < generation) && now() < since + FUNCTION_TIMEOUT_SECONDS.api * 1000;
}

/** `built` leaves out those that have no object just now, since their parent can be rebuilt without harm. */
export async function dependantsOf(services: Services, parent: Resource, which: 'all' | 'built'): Promise<string[]> {
  const names: string[] = [];
  for (const dependant of parent.dependants) {
    const { name } = dependant;
    const child = (await readResource(services, name))?.value;
    const stillBeingStored = isStillBeingStored(services, dependant, child);
    const refers =
      child && !isRemoved(child) && (child.parents.includes(parent.name) || (await wasBuiltOn(child, parent)));
    const isBuilt = child?.incarnation !== undefined || lockOf(child)?.stage.type === 'sending';
    if (which === 'all' ? refers || stillBeingStored : refers && isBuilt) names.push(name);
  }
  return names;
}
