import { CloudError } from '../../../../model/cloud.ts';
import type { Progress } from '../../../../model/kind.ts';
import { ABSENT, DONE } from '../../../kit/progress.ts';
import { describeReason } from '../api.ts';
import { factsOf } from '../facts.ts';
import type { Subscription } from '../schema/billing.ts';
import { apiOf, type EmrStep, groupId, operationProgress, UNPAID } from './step.ts';

/** The most nodes that one call adds or removes. */
export const BATCH = 500;

interface Growth {
  group: string;
  /** The size before the write. If the reply is lost, a change from this shows that the write landed. */
  from: number;
  to: number;
  /** For a prepaid group. */
  terms?: Partial<Subscription>;
  /** In a roll, whose batches all go from the same size to the same size. */
  batch?: string;
}

export function groupIsGone(group: string): Progress {
  return { state: 'failed', reason: `node group ${group} is gone` };
}

export const addNodes: EmrStep<Growth> = {
  action: 'IncreaseNodes',
  usualSeconds: 240,

  async send(context, { group, from, to, terms, batch }) {
    // A roll asks for a lower size if a node went between two of its reads. The next read settles that.
    if (to <= from) {
      const message = `node group ${group} changed size while it was read`;
      throw new CloudError({ class: 'busy', action: 'IncreaseNodes', code: 'SizeChanged', message });
    }
    return apiOf(context).write('IncreaseNodes', {
      NodeGroupId: await groupId(context, group),
      IncreaseNodeCount: to - from,
      // When stock is short, some nodes are better than none. An order or a roll's batch is filled whole or not at all.
      MinIncreaseNodeCount: terms || batch !== undefined ? undefined : 1,
      PaymentDuration: terms?.payment_duration,
      PaymentDurationUnit: terms?.payment_duration_unit,
      AutoPayOrder: terms && (terms.auto_pay_order ?? true),
      AutoRenew: terms?.auto_renew,
    });
  },

  async poll(context, { group, from, to, terms }) {
    const operation = await operationProgress(context);
    const facts = factsOf(await context.observe(), group);
    if (!facts) return groupIsGone(group);
    const added = facts.count - from;
    const shortfall = `node group ${group} got ${Math.max(added, 0)} of ${to - from} new nodes`;
    if (operation?.state === 'failed') return { state: 'failed', reason: `${shortfall}: ${operation.reason}` };
    if (operation && terms?.auto_pay_order === false && added <= 0 && !facts.activity) return UNPAID;
    if (operation) return operation;
    if (facts.activity) return { state: 'pending', note: `node group ${group} is ${facts.activity}` };
    if (context.receipt?.handle || facts.count >= to) return DONE;
    if (added > 0) return { state: 'failed', reason: describeReason(shortfall, facts.reason) };
    return ABSENT;
  },
};

/** Names the nodes, so a write that lands twice removes no extra nodes. */
export const removeNodes: EmrStep<{ group: string; nodeIds: string[] }> = {
  action: 'DecreaseNodes',
  usualSeconds: 150,

  async send(context, { group, nodeIds }) {
    return apiOf(context).write('DecreaseNodes', { NodeGroupId: await groupId(context, group), NodeIds: nodeIds });
  },

  async poll(context, { group, nodeIds }) {
    const operation = await operationProgress(context);
    if (operation) return operation;
    const facts = factsOf(await context.observe(), group);
    if (facts?.activity) return { state: 'pending', note: `node group ${group} is ${facts.activity}` };
    return facts?.nodes.some(({ NodeId }) => nodeIds.includes(NodeId)) ? ABSENT : DONE;
  },
};
