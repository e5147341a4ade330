/** Replaces the nodes of a pay-as-you-go TASK group. EMR has no call for that, so nodes are added and then removed by id. */

import { counted } from '../../../model/display/counted.ts';
import type { Partly, Target } from '../../../model/kind.ts';
import type { Node, Rolling } from '../../../model/nodes.ts';
import type { AlicloudClient } from '../client/client.ts';
import { ClusterApi } from './api.ts';
import { type Facts, factsOf, groupIn, type Observed } from './facts.ts';
import { isPrepaid } from './payment.ts';
import type { EmrPlannedStep } from './plan/builder.ts';
import { type SavedPolicy, savePolicy } from './saved-policy.ts';
import type { Spec } from './schema/cluster.ts';
import { BATCH } from './steps/nodes.ts';

interface Settings {
  size: number;
  graceful: boolean;
  policy?: SavedPolicy;
}

async function list(client: AlicloudClient, target: Target): Promise<Node[]> {
  const api = new ClusterApi(client, target);
  // Nodes first, so that the group of each is listed.
  const nodes = await api.nodes();
  const names = new Map((await api.groups()).map(({ NodeGroupId, NodeGroupName }) => [NodeGroupId, NodeGroupName]));
  return nodes
    .toSorted((a, b) => a.CreateTime - b.CreateTime || a.NodeId.localeCompare(b.NodeId))
    .flatMap(({ NodeId: id, NodeGroupId, NodeState }) => {
      const group = names.get(NodeGroupId);
      return group === undefined ? [] : [{ id, group, ready: NodeState === 'Running' }];
    });
}

/** The reasons that lie in the group itself, which any read shows. */
export function whyGroupCannotRoll(observed: Observed, group: string, spec: Partly<Spec>): string | undefined {
  const facts = factsOf(observed, group);
  if (!facts) return `the cluster has no node group ${group}`;
  if (facts.type !== 'TASK') return `${group} is a ${facts.type} group, and only TASK groups can be rolled`;
  if (facts.prepaid || isPrepaid(groupIn(spec, group))) {
    return `the nodes of ${group} are prepaid, and Drover releases none`;
  }
  return groupIn(observed.spec, group)?.ack_config ? `${group} runs as pods on ACK, not on ECS nodes` : undefined;
}

function whyScalingForbids({ facts }: Observed, group: string): string | undefined {
  if (facts.managedScaling === 'denied') {
    return `Drover cannot tell whether ${group} is under managed scaling; allow emr:GetManagedScalingPolicy`;
  }
  return facts.managedScaling === 'on'
    ? `${group} is under managed scaling, which Drover cannot pause; remove that policy in the Alibaba Cloud console first`
    : undefined;
}

const countOf = (observed: Observed, group: string): number => factsOf(observed, group)?.count ?? 0;

function settingsOf(observed: Observed, group: string): Settings {
  const { count = 0, graceful = false, policy } = factsOf(observed, group) ?? {};
  const declared = observed.facts.declared.flatMap(
    (spec) => groupIn(spec, group)?.auto_scaling_policy?.scaling_rules ?? [],
  );
  return { size: count, graceful, ...(policy && { policy: savePolicy(policy, declared) }) };
}

function gracefulStep(group: string, on: boolean): EmrPlannedStep {
  const summary = `Turn graceful decommission ${on ? 'on' : 'off'} for node group ${group}`;
  return { step: 'setGraceful', input: { group, on }, summary, covers: [] };
}

/** A group without a policy has no bounds to widen. */
function prepare(observed: Observed, group: string): EmrPlannedStep[] {
  const facts = factsOf(observed, group);
  const steps: EmrPlannedStep[] = [];
  if (facts?.autoscaled) {
    const summary = `Remove the scaling policy of node group ${group} until the roll is over`;
    steps.push({ step: 'removePolicy', input: { group }, summary, covers: [] });
  }
  // EMR offers graceful decommission only with YARN.
  if (facts && !facts.graceful && observed.facts.hasYarn) steps.push(gracefulStep(group, true));
  return steps;
}

/** Where a roll leaves extra nodes, the old maximum would have EMR remove nodes of its own choice. */
function withRoomFor(count: number, policy: SavedPolicy): SavedPolicy {
  const isTooLow = Number(policy.Constraints.MaxCapacity ?? count) < count;
  return isTooLow ? { ...policy, Constraints: { ...policy.Constraints, MaxCapacity: count } } : policy;
}

function putBack(observed: Observed, group: string, saved: Settings): EmrPlannedStep[] {
  const facts = factsOf(observed, group);
  if (!facts) return [];
  const steps = facts.graceful === saved.graceful ? [] : [gracefulStep(group, saved.graceful)];
  // The policy goes last, since it may start a resize at once, and a group that is resizing takes no other change.
  if (saved.policy && !facts.autoscaled) {
    const policy = facts.count > saved.size ? withRoomFor(facts.count, saved.policy) : saved.policy;
    const raised = policy === saved.policy ? '' : `, with its maximum raised to ${facts.count}`;
    const summary = `Put back the scaling policy of node group ${group}${raised}`;
    steps.push({ step: 'restorePolicy', input: { group, policy }, summary, covers: [] });
  }
  return steps;
}

/** EMR keeps no number that was asked for and not bought, so there is never one to lower. */
function resize(observed: Observed, group: string, size: number, batch: string): EmrPlannedStep {
  const from = countOf(observed, group);
  const to = Math.min(size, from + BATCH);
  const summary = `Add ${counted(to - from, 'node')} to ${group} (${from} to ${to})`;
  return { step: 'addNodes', input: { group, from, to, batch }, summary, covers: [] };
}

function remove(observed: Observed, group: string, ids: string[]): EmrPlannedStep {
  const nodeIds = ids.slice(0, BATCH);
  const from = countOf(observed, group);
  return {
    step: 'decommissionNodes',
    input: { group, nodeIds },
    summary: `Remove ${counted(nodeIds.length, 'node')} from ${group} (${from} to ${from - nodeIds.length})`,
    covers: [],
    destructive: true,
    removes: { ids: nodeIds },
  };
}

export const ROLLING: Rolling<Spec, AlicloudClient, Facts, Settings> = {
  list,
  whyNot: (observed, group, spec) => whyGroupCannotRoll(observed, group, spec) ?? whyScalingForbids(observed, group),
  sizeOf: (observed, group) => ({
    asked: countOf(observed, group),
    buying: factsOf(observed, group)?.activity !== undefined,
  }),
  settingsOf,
  prepare,
  putBack,
  resize,
  remove,
};
