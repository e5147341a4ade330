import { lockOf, type Resource } from '../../../lambdas/store/records/resource.ts';
import { fromItem, toItem } from '../../../lambdas/store/table.ts';
import type { Bed } from '../../bed/bed.ts';
import type { Invariant } from './oracle/terms.ts';

export interface LifeMutation {
  breaks: Invariant;
  apply(bed: Bed): void;
}

/** Changes each resource on its way into the table. */
const storing =
  (change: (resource: Resource, now: number) => void) =>
  ({ table, services }: Bed): void => {
    const put = table.put.bind(table);
    table.put = (item, expected) => {
      if (!item.pk.startsWith('resource#')) return put(item, expected);
      const resource = fromItem<Resource>(item).value;
      change(resource, services.now());
      return put({ ...item, data: toItem(services, item, resource).data }, expected);
    };
  };

/** The product gets the rules with this change, and the life believes in them as they were. */
const withRules =
  (change: object) =>
  (bed: Bed): void => {
    const setRules = bed.setRules.bind(bed);
    bed.setRules = (rules) => setRules({ ...rules, ...change });
  };

/** Each takes one safety rule away, from outside the product. */
export const LIFE_MUTATIONS: Record<string, LifeMutation> = {
  /** A scheduled change may do all that an apply may. */
  'no-authority': {
    breaks: 'authority',
    apply: storing((resource, now) => {
      const lock = lockOf(resource);
      if (lock?.authority.type === 'schedule')
        lock.authority = { type: 'apply', asOf: now, rebuilds: false, approved: 'any' };
    }),
  },

  'no-teams': { breaks: 'rules', apply: withRules({ admins: ['*'] }) },
  'no-guardrails': { breaks: 'rules', apply: withRules({ guardrails: [] }) },
  'no-approvals': { breaks: 'rules', apply: withRules({ approvals: [] }) },

  /** The time to try failed work again never comes. */
  'no-retry': {
    breaks: 'due work',
    apply: storing(({ failures }) => {
      for (const { retry } of Object.values(failures)) if (retry) retry.at = Date.parse('2100-01-01');
    }),
  },
};
