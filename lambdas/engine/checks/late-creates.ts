import { isDeepStrictEqual } from 'node:util';
import type { Target } from '../../../model/kind.ts';
import { sameIgnoringCase } from '../../../model/spec/fields.ts';
import { claimIdOf, holderOf } from '../../store/claims.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import type { Address, LateCreateWatch, Resource } from '../../store/records/resource.ts';
import { admit } from '../admission/gate.ts';
import { WHOLE_OBJECT } from '../lifecycle/drift.ts';
import { announce } from '../lifecycle/events.ts';
import { recordFailure } from '../lifecycle/failures.ts';
import { Provider } from '../provider/provider.ts';
import { type Services, span } from '../services.ts';
import { begin } from './begin.ts';
import { LATE_CREATE } from './due.ts';

const addressOf = ({ kind, account, region }: Address): unknown[] => [kind, account, region];

/** Objects under the watched tag that no resource looks after. */
async function unowned(services: Services, resource: Resource, watch: LateCreateWatch): Promise<Target[]> {
  const provider = await Provider.at(services, watch);
  const targets: Target[] = [];
  for (const target of await provider.find(watch.owner, watch.scope)) {
    const isOurs = slotsOf(resource).some(({ incarnation }) =>
      sameIgnoringCase(incarnation?.externalId, target.externalId),
    );
    const claimId = claimIdOf(provider.kind.cloud.name, target.externalId);
    if (!isOurs && !(await holderOf(services, claimId))) targets.push(target);
  }
  return targets;
}

/**
 * Looks for creates that landed after Drover had given up on them. A resource with no object takes such a one as its
 * own, and deals with it as with any other; beside an object, it is reported as a duplicate.
 */
export async function watchLateCreates(services: Services, resource: Resource): Promise<void> {
  const watched: LateCreateWatch[] = [];
  for (const watch of resource.lateCreates) {
    const readAt = services.now();
    const targets = await unowned(services, resource, watch);
    const vacant = !resource.incarnation && isDeepStrictEqual(addressOf(watch), addressOf(resource.manifest));
    const taken = vacant ? targets.shift() : undefined;
    const { owner, scope } = watch;
    if (taken) {
      const id = services.hex(32);
      resource.incarnation = { state: 'live', origin: 'imported', id, owner, scope, ...taken, applied: {} };
    }
    const found = targets.map(({ externalId }) => externalId);
    // A list that lags may not show a second late create yet, so the watch lasts another hour at least.
    const until = taken ? Math.max(watch.until, readAt + span(services, 3600)) : watch.until;
    if (found.length > 0 || readAt <= until) watched.push({ ...watch, until, found });
  }
  resource.lateCreates = watched;
}

/** Deletes the object that a tombstone has taken. If that is refused the resource is back, as failed, since it is billed. */
export async function deleteLateCreate(services: Services, provider: Provider, resource: Resource): Promise<void> {
  const { authority } = LATE_CREATE;
  // Admitted like the request that deleted the resource: under a hold it begins, and waits before its write.
  const admission = await admit(services, provider, { checkpoint: 'request', resource, authority, action: 'delete' });
  if (admission.permit) return begin({ services, provider }, admission.permit, LATE_CREATE);
  const message = `A create landed after ${resource.name} was deleted. ${admission.obstacles[0].message}`;
  resource.state = { type: 'idle' };
  recordFailure(services, resource, { authority }, { status: 'failed', error: { message } });
  announce(services, resource, 'Drift Found', { message, paths: [WHOLE_OBJECT] });
}
