import type { Resource } from '../../store/records.ts';
import { aimOf, standingOverride } from '../aim.ts';
import { siteOf } from '../desired.ts';
import { parentsNotReady, readParents } from '../family.ts';
import { protectedBy } from '../obstacles.ts';
import { beginOperation, budgetOf, type Occasion } from '../operation.ts';
import { Refusal } from '../refusal.ts';
import { type Services, span } from '../services.ts';
import { chartOrAssume, refuseIfDeleting, refuseIfImpossible } from './proposal.ts';
import { type Caller, existing, type Outcome, transact } from './transaction.ts';

function setOverride(services: Services, resource: Resource, present: boolean, seconds: number | undefined): void {
  const now = services.now();
  const earlier = standingOverride(resource, now);
  const afterwards = earlier?.afterwards ?? aimOf(resource, now).present;
  resource.override =
    seconds === undefined
      ? { present, since: now }
      : { present, since: now, until: now + span(services, seconds), afterwards };
}

/** Wakes a resource or puts it to sleep, whatever its schedule says. */
export function overrideState(
  services: Services,
  name: string,
  caller: Caller,
  present: boolean,
  seconds: number | undefined,
): Promise<Outcome> {
  return transact(services, name, caller, async (stored) => {
    const resource = existing(name, stored);
    const { lock, manifest } = resource;
    refuseIfDeleting(resource);
    if (!present && manifest.policy.protect) throw new Refusal('protected', protectedBy(name));
    const underWay = lock && !lock.cancelledBy && aimOf(resource, lock.asOf).present === present;
    setOverride(services, resource, present, seconds);
    if (underWay) return resource;

    const site = await siteOf(services, resource);
    const course = await chartOrAssume(services, site, resource, true);
    const needed = present
      ? course.action === 'create' || resource.intent?.role === 'delete'
      : resource.incarnation || resource.failure;
    if (!needed && !lock) return resource;
    if (!present || course.action === 'create')
      refuseIfImpossible({ site, old: resource, candidate: resource }, course);
    const unready = present ? parentsNotReady(await readParents(services, resource), services.now()) : undefined;
    if (unready && !unready.coming) throw new Refusal('conflict', `${name} cannot wake. ${unready.reason}`);

    const occasion: Omit<Occasion, 'requested_by'> = present
      ? { type: 'create', cause: 'wake' }
      : { type: 'update', cause: 'sleep' };
    const budgetSeconds = present
      ? budgetOf(site.kind, resource, 'delete', 'create')
      : budgetOf(site.kind, resource, 'delete');
    beginOperation(
      services,
      resource,
      { ...occasion, requested_by: caller.name },
      { goal: 'converge', rebuilds: present, budgetSeconds },
    );
    return resource;
  });
}
