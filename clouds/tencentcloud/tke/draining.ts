import type { PlannedStep } from '../../../model/kind.ts';
import type { Draining } from '../../../model/nodes.ts';
import type { TencentClient } from '../client/client.ts';
import { withKubernetes } from '../kubernetes/client.ts';
import { inspect } from '../kubernetes/drain.ts';
import type { DRAIN_STEPS } from './drain-steps.ts';
import { namesOf } from './machines.ts';
import type { Facts } from './observe.ts';
import { addressOf } from './pools.ts';
import type { Spec } from './schema.ts';
import { resizeStep } from './sizing.ts';

function planned(step: keyof typeof DRAIN_STEPS, verb: string, ids: string[]): PlannedStep<typeof DRAIN_STEPS> {
  return { step, input: { ids }, summary: `${verb} ${namesOf(ids)}`, covers: [] };
}

export const DRAINING: Draining<Spec, TencentClient, Facts> = {
  inspect: (client, target, ids) =>
    withKubernetes(client, addressOf(target).ClusterId, 'read', (kubernetes) => inspect(kubernetes, ids)),

  leaving({ spec }, nodes, count) {
    const byPolicy = spec.termination_policies?.[0] === 'NEWEST_INSTANCE' ? nodes.toReversed() : nodes;
    return byPolicy.toSorted((one, other) => Number(one.ready) - Number(other.ready)).slice(0, Math.max(count, 0));
  },

  shrink({ facts: { sizes, groupId, machines } }, ids) {
    const removal = { covers: [], destructive: true, removes: { ids } };
    // Auto Scaling would destroy a prepaid machine that is named, where a lower number only lets it go.
    if (ids.some((id) => machines.prepaid.includes(id)))
      return { ...resizeStep(sizes.desired, sizes.desired - ids.length, groupId, []), ...removal };
    const summary = `Remove ${namesOf(ids)} from the scaling group`;
    return { step: 'removeFromGroup', input: { ids, groupId }, summary, ...removal };
  },

  cordon: (ids) => planned('cordon', 'Cordon', ids),
  uncordon: (ids) => planned('uncordon', 'Uncordon', ids),
  evict: (ids) => planned('evict', 'Evict the pods from', ids),
};
