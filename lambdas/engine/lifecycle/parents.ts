import { type Dependant, isDeleting, isRemoved, type Resource } from '../../store/records/resource.ts';
import { readResource, updateResource } from '../../store/resources.ts';
import { Refusal } from '../requests/refusal.ts';
import type { Services } from '../services.ts';

/** Done before the dependant is stored, so that if its parent is deleted at the same time, only one of the two succeeds. */
export async function joinParents(services: Services, child: Resource, names: string[]): Promise<void> {
  const entry: Dependant = { name: child.name, uid: child.uid, generation: child.generation, since: services.now() };
  for (const name of names) {
    const leaving = new Refusal('conflict', `${child.name} refers to ${name}, which is being deleted or renamed.`);
    const stored = await readResource(services, name);
    const joined =
      stored &&
      (await updateResource(services, stored, (parent) => {
        if (isRemoved(parent) || isDeleting(parent) || parent.renamedTo) throw leaving;
        parent.dependants = [...parent.dependants.filter((each) => each.name !== child.name), entry];
      }));
    if (!joined) throw leaving;
  }
}

export async function leaveParents(services: Services, child: Resource): Promise<void> {
  for (const name of child.parents) {
    const stored = await readResource(services, name);
    if (!stored) continue;
    await updateResource(services, stored, (parent) => {
      parent.dependants = parent.dependants.filter(({ uid }) => uid !== child.uid);
    });
  }
}
