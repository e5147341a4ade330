import { counted } from '../../../model/display/counted.ts';
import { hasObject, lockOf } from '../../store/records/resource.ts';
import { admit } from '../admission/gate.ts';
import { requireApproval } from '../admission/second-person.ts';
import type { Caller } from '../caller.ts';
import { begin } from '../checks/begin.ts';
import { rollOf } from '../checks/due.ts';
import { addRequest } from '../lifecycle/history.ts';
import { notePlan } from '../lifecycle/journal.ts';
import { outdatedIn } from '../lifecycle/nodes.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { lossOfObject } from './losses.ts';
import { planOfRequest } from './preview/plan-view.ts';
import { Refusal } from './refusal.ts';
import { permitOrRefuse, refuseIfImpossible, reviewOrAssume } from './review.ts';
import { type Accepted, existing, refuseIfRunning, transact } from './transaction.ts';

/** Replaces the outdated nodes. With none, it starts nothing. */
export function roll(services: Services, name: string, caller: Caller, surge: number | undefined): Promise<Accepted> {
  return transact(services, name, caller, async (stored) => {
    const resource = existing(name, stored);
    const provider = await Provider.of(services, resource);
    const { kind } = provider;
    if (!kind.rolling) throw new Refusal('refused', `The nodes of a ${kind.name} cannot be rolled.`);
    const lock = lockOf(resource);
    if (lock?.authority.type === 'roll' && !lock.cancelledBy) return resource;
    refuseIfRunning(resource);
    const outdated = hasObject(resource) ? outdatedIn(resource).length : 0;
    if (outdated === 0) return resource;

    const due = rollOf(surge);
    const { authority } = due;
    const review = await reviewOrAssume(services, provider, resource, authority);
    const admission = await admit(services, provider, { checkpoint: 'request', resource, authority, action: 'roll' });
    refuseIfImpossible(review, admission);
    const nodes = counted(outdated, 'outdated node');
    await requireApproval(services, caller, {
      request: 'roll',
      kind,
      before: resource,
      after: resource,
      losses: [lossOfObject(resource, `It replaces ${nodes}, with the data on their disks.`)],
      plan: async () => planOfRequest(services, resource, 'roll', review),
    });
    begin({ services, provider }, permitOrRefuse(admission), due, caller.name);
    notePlan(resource, kind, review.work);
    addRequest(services, resource, caller, { event: 'roll', summary: `Asked to roll ${nodes}.` });
    return resource;
  });
}
