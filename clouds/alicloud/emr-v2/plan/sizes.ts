import { counted } from '../../../../model/display/counted.ts';
import type { Path } from '../../../../model/spec/paths.ts';
import { permanentGrowth } from '../../emr/group-names.ts';
import { factsOf, type GroupFacts, groupIn, outlineOf } from '../facts.ts';
import type { NodeReply } from '../replies.ts';
import type { Subscription } from '../schema/billing.ts';
import { activePolicy, canShrink, type Group } from '../schema/groups.ts';
import { BATCH } from '../steps/nodes.ts';
import { orderTerms, willBePrepaid } from './billing.ts';
import type { EmrPlannedStep, EmrUpdate } from './builder.ts';
import { pathIn } from './groups.ts';

const PREPAID = 'its nodes are prepaid, and Drover releases none; unsubscribe from them in the Alibaba Cloud console';

/** The sizes that a group passes through, since one call changes it by a limited number of nodes. */
function batches(low: number, high: number): [from: number, to: number][] {
  const starts = Array.from({ length: Math.ceil((high - low) / BATCH) }, (_, index) => low + index * BATCH);
  return starts.map((from) => [from, Math.min(from + BATCH, high)]);
}

export function growthSteps(group: Group, size: number, terms: Partial<Subscription> | undefined): EmrPlannedStep[] {
  return batches(size, group.node_count).map(([from, to]) => ({
    step: 'addNodes',
    input: { group: group.node_group_name, from, to, terms },
    summary: `Add ${counted(to - from, 'node')} to ${group.node_group_name} (${from} to ${to})`,
    covers: to === group.node_count ? [pathIn(group, 'node_count')] : [],
  }));
}

/** Nodes that are not running go first, then the newest, which hold the least data. */
function firstToGo(a: NodeReply, b: NodeReply): number {
  const running = ({ NodeState }: NodeReply): number => Number(NodeState === 'Running');
  return running(a) - running(b) || b.CreateTime - a.CreateTime || a.NodeId.localeCompare(b.NodeId);
}

function shrink(plan: EmrUpdate, { name, nodes }: GroupFacts, size: number, covers: Path[]): void {
  const leaving = nodes.toSorted(firstToGo).slice(0, Math.max(nodes.length - size, 0));
  for (const [from, to] of batches(0, leaving.length)) {
    plan.add({
      step: 'removeNodes',
      input: { group: name, nodeIds: leaving.slice(from, to).map(({ NodeId }) => NodeId) },
      summary: `Remove ${counted(to - from, 'node')} from ${name} (${nodes.length - from} to ${nodes.length - to})`,
      covers: to === leaving.length ? covers : [],
      destructive: true,
    });
  }
}

/**
 * A group grows to its `node_count` before its first scaling policy takes over. The diff shows no change for that,
 * because it leaves the count to the policy.
 */
function needsStartingSize(plan: EmrUpdate, group: Group): boolean {
  const facts = factsOf(plan.observed, group.node_group_name);
  const isFirst = !facts?.count || groupIn(plan.applied, group.node_group_name)?.auto_scaling_policy === undefined;
  const getsPolicy = activePolicy(group) !== undefined && plan.changes(...pathIn(group, 'auto_scaling_policy'));
  return isFirst && getsPolicy && !facts?.autoscaled;
}

/** A new group has no applied size yet, and gets its first nodes even under managed scaling. */
function isManaged(plan: EmrUpdate, name: string): boolean {
  return factsOf(plan.observed, name)?.managed === true && groupIn(plan.applied, name)?.node_count !== undefined;
}

export function growGroups(plan: EmrUpdate): void {
  for (const group of plan.desired.node_groups) {
    const path = pathIn(group, 'node_count');
    const facts = factsOf(plan.observed, group.node_group_name);
    if (!plan.changes(...path) && !needsStartingSize(plan, group)) continue;
    if (isManaged(plan, group.node_group_name)) continue;
    if (facts?.autoscaled && !plan.changes(...pathIn(group, 'auto_scaling_policy'))) {
      plan.refuse(
        path,
        'belongs to a scaling policy that the manifest lacks; declare the policy, or remove it in the console',
      );
    } else if (group.node_count > (facts?.count ?? 0)) {
      const terms = willBePrepaid(plan, group) ? orderTerms(plan, group, path) : undefined;
      if (!canShrink(group.node_group_type)) plan.warn(permanentGrowth(outlineOf(group)));
      plan.add(...growthSteps(group, facts?.count ?? 0, terms));
    }
  }
}

export function shrinkGroups(plan: EmrUpdate): void {
  for (const group of plan.desired.node_groups) {
    const path = pathIn(group, 'node_count');
    const facts = factsOf(plan.observed, group.node_group_name);
    if (!facts || facts.count <= group.node_count || !plan.changes(...path)) continue;
    if (willBePrepaid(plan, group)) plan.refuse(path, `cannot go below ${facts.count}: ${PREPAID}`);
    else shrink(plan, facts, group.node_count, [path]);
  }
}

export function removeGroups(plan: EmrUpdate): void {
  for (const facts of plan.observed.facts.groups) {
    const { name, type, count } = facts;
    const path = ['node_groups', name];
    if (groupIn(plan.desired, name) || !plan.changes(...path)) continue;
    if (facts.managed && !groupIn(plan.applied, name)) {
      plan.refuse(path, "may belong to the cluster's managed scaling policy");
    } else if (count > 0 && !canShrink(type)) {
      plan.refuse(path, `EMR cannot remove a ${type} group that has nodes; keep it in the manifest`);
    } else if (count > 0 && facts.prepaid) {
      plan.refuse(path, `cannot be removed: ${PREPAID}`);
    } else {
      const input = { group: name };
      if (facts.autoscaled) {
        const summary = `Remove the scaling policy of node group ${name}`;
        plan.add({ step: 'removePolicy', input, summary, covers: [], destructive: true });
      }
      shrink(plan, facts, 0, []);
      plan.add({
        step: 'deleteGroup',
        input,
        summary: `Delete node group ${name}`,
        covers: [path],
        destructive: true,
      });
    }
  }
}
