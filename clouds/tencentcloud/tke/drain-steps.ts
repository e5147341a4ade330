import type { Target } from '../../../model/kind.ts';
import { ABSENT, DONE } from '../../kit/progress.ts';
import { withKubernetes } from '../kubernetes/client.ts';
import { CORDON, EVICT, evict, setCordon, UNCORDON } from '../kubernetes/drain.ts';
import { nodesOf } from '../kubernetes/lists.ts';
import { addressOf } from './pools.ts';
import type { PoolStep } from './steps.ts';

type DrainStep = PoolStep<{ ids: string[] }>;

const clusterOf = (target: Target): string => addressOf(target).ClusterId;

/** Kubernetes answers at once, and gives up on a request after a minute. */
const PACE = { usualSeconds: 5, settleSeconds: 60, repeatable: true };

function cordonStep(action: string, cordoned: boolean): DrainStep {
  return {
    action,
    ...PACE,
    async send({ client, target }, { ids }) {
      await withKubernetes(client, clusterOf(target), 'send', (kubernetes) => setCordon(kubernetes, ids, cordoned));
      return {};
    },
    async poll({ client, target }, { ids }) {
      const nodes = await withKubernetes(client, clusterOf(target), 'read', (kubernetes) => nodesOf(kubernetes, ids));
      return nodes.every((node) => node.cordoned === cordoned) ? DONE : ABSENT;
    },
  };
}

const evictPods: DrainStep = {
  action: EVICT,
  ...PACE,
  async send({ client, target }, { ids }) {
    await withKubernetes(client, clusterOf(target), 'send', (kubernetes) => evict(kubernetes, ids));
    return {};
  },
  // The engine looks at the pods itself before its next move.
  poll: async () => DONE,
};

export const DRAIN_STEPS = {
  cordon: cordonStep(CORDON, true),
  uncordon: cordonStep(UNCORDON, false),
  evict: evictPods,
};
