import RpcClient from '@alicloud/pop-core/lib/rpc.js';
import type { Resource } from '../../lambdas/store/records/resource.ts';
import { fromItem, type Item } from '../../lambdas/store/table.ts';
import type { Bed } from '../bed/bed.ts';
import type { Invariant } from './ledger.ts';
import { forgetting, UPGRADE_MUTATIONS } from './upgrades/mutations.ts';

export interface Mutation {
  /** The cases among which the campaign must find a violation. */
  foundIn: string;
  breaks: Invariant;
  apply(bed: Bed): (() => void) | undefined;
}

const isResource = ({ pk }: Item): boolean => pk.startsWith('resource#');

/** Each takes one safeguard away, from outside the product. A campaign that still passed would prove nothing. */
export const MUTATIONS: Record<string, Mutation> = {
  'no-client-token': {
    foundIn: 'alicloud_emrv2_cluster/create/2-send',
    breaks: 'one object',
    apply() {
      const { request } = RpcClient.prototype;
      RpcClient.prototype.request = function (action, { ClientToken: _, ...parameters }, options) {
        return request.call(this, action, parameters, options);
      };
      return () => {
        RpcClient.prototype.request = request;
      };
    },
  },

  /** The sender is told that its intent was stored. It reaches the table only with the outcome, after the call. */
  'no-intent': {
    foundIn: 'tencentcloud_kubernetes_node_pool/create/2-send',
    breaks: 'one object',
    apply({ table }) {
      const put = table.put.bind(table);
      const unwritten = new Map<string, Parameters<typeof put>[1]>();
      table.put = async (item, expected) => {
        const intent = isResource(item) ? fromItem<Resource>(item).value.intent : undefined;
        const real = (typeof expected === 'object' && unwritten.get(expected.rev)) || expected;
        if (intent?.outcome.type !== 'unrecorded') return put(item, real);
        unwritten.set(item.rev, real);
        return true;
      };
      return undefined;
    },
  },

  /** The table forgets each delete that got no answer. */
  'no-quarantine': {
    foundIn: 'azurerm_hdinsight_spark_cluster/replace/*/*/late-in-quarantine',
    breaks: 'no unasked delete',
    apply: (bed) => forgetting(bed, (resource) => delete resource.lateDeletes),
  },

  'no-lock-condition': {
    foundIn: 'tencentcloud_kubernetes_node_pool/create/2-send',
    breaks: 'one object',
    apply({ table }) {
      const put = table.put.bind(table);
      table.put = (item, expected) => put(item, isResource(item) ? 'anything' : expected);
      return undefined;
    },
  },

  ...UPGRADE_MUTATIONS,
};
