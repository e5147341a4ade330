import { DRAINING } from '../../../clouds/tencentcloud/tke/draining.ts';
import { NODE_POOL } from '../../../clouds/tencentcloud/tke/node-pool.ts';
import { ROLLING } from '../../../clouds/tencentcloud/tke/rolling.ts';
import type { Resource } from '../../../lambdas/store/records/resource.ts';
import { fromItem, toItem } from '../../../lambdas/store/table.ts';
import type { Bed } from '../../bed/bed.ts';
import type { Mutation } from '../mutations.ts';
import { POOL } from './fleet.ts';

/** The case of a scenario that plays all of it. */
const wholeOf = (scenario: string): string => `${POOL}/${scenario}/0-api/twice`;

function replacing<Owner, Name extends keyof Owner>(owner: Owner, name: Name, by: (real: Owner[Name]) => Owner[Name]) {
  const real = owner[name];
  owner[name] = by(real);
  return () => {
    owner[name] = real;
  };
}

/** The table stores the resource's item without what `forget` takes out. */
export function forgetting({ table, services }: Bed, forget: (resource: Resource) => void): undefined {
  const put = table.put.bind(table);
  table.put = (item, expected) => {
    if (!item.pk.startsWith('resource#')) return put(item, expected);
    const { value } = fromItem<Resource>(item);
    forget(value);
    return put({ ...item, data: toItem(services, item, value).data }, expected);
  };
}

export const UPGRADE_MUTATIONS: Record<string, Mutation> = {
  /** A new pool counts as ready as soon as it exists. */
  'no-readiness': {
    foundIn: wholeOf('create-first-fails'),
    breaks: 'capacity',
    apply: () => replacing(NODE_POOL, 'readiness', () => () => ({ state: 'done' })),
  },

  /** A node counts as ready as soon as it is bought. */
  'no-node-readiness': {
    foundIn: wholeOf('roll'),
    breaks: 'capacity',
    apply: () =>
      replacing(ROLLING, 'list', (list) => async (client, target) => {
        return (await list(client, target)).map((node) => ({ ...node, ready: true }));
      }),
  },

  'no-surge-limit': {
    foundIn: wholeOf('roll'),
    breaks: 'node count',
    apply() {
      const undo = [
        replacing(ROLLING, 'prepare', (prepare) => (pool, group, most) => prepare(pool, group, most + 1)),
        replacing(ROLLING, 'resize', (resize) => (pool, group, to, batch) => resize(pool, group, to + 1, batch)),
      ];
      return () => {
        for (const each of undo) each();
      };
    },
  },

  /** The table forgets the old object when the new one takes its place. */
  'no-second-record': {
    foundIn: wholeOf('create-first'),
    breaks: 'recorded',
    apply: (bed) =>
      forgetting(bed, ({ replacement }) => {
        if (replacement?.stage === 'overlap') replacement.second = {};
      }),
  },

  'no-outdated-record': {
    foundIn: wholeOf('roll'),
    breaks: 'converged',
    apply: (bed) => forgetting(bed, ({ incarnation }) => delete Object(incarnation).outdated),
  },

  'no-put-back': {
    foundIn: wholeOf('roll-cancelled'),
    breaks: 'put back',
    apply: () => replacing(ROLLING, 'putBack', () => () => []),
  },

  'no-cordon-record': {
    foundIn: wholeOf('roll-cancelled'),
    breaks: 'capacity',
    apply: (bed) => forgetting(bed, ({ incarnation }) => delete Object(incarnation).cordoned),
  },

  /** A pod counts as gone as soon as it is evicted. */
  'no-grace-period': {
    foundIn: wholeOf('drained-shrink'),
    breaks: 'drained',
    apply: () =>
      replacing(DRAINING, 'inspect', (inspect) => async (client, target, ids) => {
        const state = await inspect(client, target, ids);
        return { ...state, pods: state.pods.filter(({ terminating }) => !terminating) };
      }),
  },
};
