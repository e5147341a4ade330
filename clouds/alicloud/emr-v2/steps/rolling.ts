/** The steps that only a roll takes. They cover no field, so each looks for its own effect. */
import { DONE } from '../../../kit/progress.ts';
import { factsOf } from '../facts.ts';
import type { SavedPolicy } from '../saved-policy.ts';
import { groupIsGone, removeNodes } from './nodes.ts';
import { apiOf, type EmrStep, groupId, notYet } from './step.ts';

/** Alibaba advises at most 10 nodes at a time, at least two minutes apart. */
const PACE = { BatchSize: 10, BatchInterval: 120 };

export const setGraceful: EmrStep<{ group: string; on: boolean }> = {
  action: 'UpdateNodeGroupAttributes',
  usualSeconds: 2,
  repeatable: true,

  async send(context, { group, on }) {
    const NodeGroupId = await groupId(context, group);
    return apiOf(context).write('UpdateNodeGroupAttributes', { NodeGroupId, EnableGracefulDecommission: on });
  },

  async poll(context, { group, on }) {
    const facts = factsOf(await context.observe(), group);
    if (!facts) return groupIsGone(group);
    return facts.graceful === on ? DONE : notYet(context);
  },
};

export const restorePolicy: EmrStep<{ group: string; policy: SavedPolicy }> = {
  action: 'PutAutoScalingPolicy',
  usualSeconds: 2,
  repeatable: true,

  async send(context, { group, policy }) {
    return apiOf(context).write('PutAutoScalingPolicy', { NodeGroupId: await groupId(context, group), ...policy });
  },

  async poll(context, { group }) {
    const facts = factsOf(await context.observe(), group);
    if (!facts) return groupIsGone(group);
    // A plain read skips a policy that the manifest does not declare.
    return (await apiOf(context).policy(facts.id)) ? DONE : notYet(context);
  },
};

export const decommissionNodes: typeof removeNodes = {
  ...removeNodes,
  // YARN first waits for the tasks on the nodes, by default for up to an hour.
  usualSeconds: 600,

  async send(context, { group, nodeIds }) {
    const NodeGroupId = await groupId(context, group);
    return apiOf(context).write('DecreaseNodes', { NodeGroupId, NodeIds: nodeIds, ...PACE });
  },
};
