import { counted } from '../../../../model/display/counted.ts';
import type { Partly } from '../../../../model/kind.ts';
import { asBlock, leavesOf, type Path, withValueAt } from '../../../../model/spec/paths.ts';
import { shapeOf } from '../../../../model/spec/shape.ts';
import { secondGroupRules } from '../../emr/group-names.ts';
import { factsOf, groupIn, liveOutlines, outlineOf } from '../facts.ts';
import { toApi } from '../naming.ts';
import { groupRequest, policyRequest } from '../requests.ts';
import { whyGroupCannotRoll } from '../rolling.ts';
import { newGroupRules } from '../rules/groups.ts';
import { likelyGroupFailures } from '../rules/likely-failures.ts';
import { activePolicy, type Group, nodeGroup } from '../schema/groups.ts';
import { asWarning, type EmrUpdate, unpublished } from './builder.ts';

/** The fields that UpdateNodeGroupAttributes sets, and its names for them. */
const ATTRIBUTES = {
  instance_types: 'instance_type_list',
  spot_strategy: 'ecs_spot_strategy',
  spot_bid_prices: 'spot_bid_prices',
  spot_instance_remedy: 'spot_instance_remedy',
  node_resize_strategy: 'node_resize_strategy',
  cost_optimized_config: 'cost_optimized_config',
  graceful_shutdown: 'enable_graceful_decommission',
  ack_config: 'ack_config',
};

export const ACK_WARNING = unpublished('Creating a group on ACK');

export function pathIn({ node_group_name }: Group, ...path: Path): Path {
  return ['node_groups', node_group_name, ...path];
}

function existingGroups(plan: EmrUpdate): Group[] {
  return plan.desired.node_groups.filter(({ node_group_name }) => factsOf(plan.observed, node_group_name));
}

/** For calls that replace a whole block: what is declared, on top of what the cloud has and was never declared. */
function merged(plan: EmrUpdate, group: Group): Partly<Group> {
  const shape = shapeOf(nodeGroup);
  const changes = plan.changesAt(...pathIn(group)).map(({ path, to }) => ({ path: path.slice(2), value: to }));
  const edits = [...changes, ...leavesOf(shape, group)];
  const found: unknown = groupIn(plan.observed.spec, group.node_group_name);
  return asBlock(edits.reduce((result, { path, value }) => withValueAt(shape, result, path, value), found));
}

export function createGroups(plan: EmrUpdate): void {
  const { desired, applied, observed } = plan;
  const isKnown = (name: string): boolean => [desired, applied].every((spec) => groupIn(spec, name));
  const master = observed.facts.groups.find(({ type }) => type === 'MASTER');
  for (const group of desired.node_groups) {
    const { node_group_name: name, node_group_type: type } = group;
    if (factsOf(observed, name) || !plan.changes(...pathIn(group))) continue;
    if (type === 'MASTER')
      plan.refuse(pathIn(group), `a cluster has one MASTER group${master ? `, here ${master.name}` : ''}`);
    else plan.refuseAll(secondGroupRules('node_groups', outlineOf(group), liveOutlines(observed), isKnown));
    plan.refuseAll(newGroupRules(desired, group));
    for (const problem of likelyGroupFailures(group)) plan.warn(asWarning(problem));
    if (group.ack_config) plan.warn(ACK_WARNING);
    const later = [
      ...(group.node_count > 0 ? ['node_count'] : []),
      ...(activePolicy(group) ? ['auto_scaling_policy'] : []),
    ];
    plan.add({
      step: 'createGroup',
      input: { group: name, settings: groupRequest(desired, group) },
      summary: `Create the ${type} group ${name}`,
      covers: Object.keys(group)
        .filter((field) => !later.includes(field))
        .map((field) => pathIn(group, field)),
    });
  }
}

/**
 * A setting that had no effect counts as applied without a call. A schedule rule may then change only the strategy that
 * uses it, so it goes with that strategy.
 */
function usedByNewStrategy(plan: EmrUpdate, group: Group): Partly<Group> {
  const { spot_bid_prices, cost_optimized_config } = groupIn(plan.applied, group.node_group_name) ?? {};
  const becomes = (field: keyof Group, value: string): boolean =>
    group[field] === value && plan.changes(...pathIn(group, field));
  return {
    ...(spot_bid_prices && becomes('spot_strategy', 'SpotWithPriceLimit') && { spot_bid_prices }),
    ...(cost_optimized_config && becomes('node_resize_strategy', 'COST_OPTIMIZED') && { cost_optimized_config }),
  };
}

export function setGroupAttributes(plan: EmrUpdate): void {
  for (const group of existingGroups(plan)) {
    const name = group.node_group_name;
    const changed = Object.entries(ATTRIBUTES).filter(([field]) => plan.changes(...pathIn(group, field)));
    if (changed.length === 0) continue;
    const fields = changed.map(([field]) => field);
    const values = asBlock(merged(plan, group));
    const attributes = Object.fromEntries(changed.map(([field, parameter]) => [parameter, values[field]]));
    const skipsOldNodes = fields.includes('instance_types') || fields.includes('spot_strategy');
    if (skipsOldNodes) {
      plan.warn(`The nodes that ${name} has now stay as they are; only new ones follow its new settings.`);
    }
    plan.add({
      step: 'setGroupAttributes',
      input: { group: name, parameters: toApi({ ...usedByNewStrategy(plan, group), ...attributes }) },
      summary: `Set ${fields.join(', ')} of node group ${name}`,
      covers: fields.map((field) => pathIn(group, field)),
      ...(skipsOldNodes && !whyGroupCannotRoll(plan.observed, name, plan.desired) && { outdates: name }),
    });
  }
}

export function growDisks(plan: EmrUpdate): void {
  for (const group of existingGroups(plan)) {
    const path = pathIn(group, 'data_disks', '0', 'size');
    const disk = group.data_disks?.[0];
    if (!disk || !plan.changes(...path)) continue;
    plan.warn(`Growing the disks of ${group.node_group_name} cannot be undone: a disk never shrinks.`);
    plan.add({
      step: 'growDisks',
      input: {
        group: group.node_group_name,
        parameters: { DataDiskSizes: [{ Category: disk.category, Size: disk.size }] },
      },
      summary: `Grow the data disks of node group ${group.node_group_name} to ${disk.size} GB`,
      covers: [path],
    });
  }
}

export function removePolicies(plan: EmrUpdate): void {
  for (const group of existingGroups(plan)) {
    const path = pathIn(group, 'auto_scaling_policy');
    if (group.auto_scaling_policy || !plan.changes(...path)) continue;
    const summary = `Remove the scaling policy of node group ${group.node_group_name}`;
    plan.add({ step: 'removePolicy', input: { group: group.node_group_name }, summary, covers: [path] });
  }
}

export function setPolicies(plan: EmrUpdate): void {
  for (const group of plan.desired.node_groups) {
    const path = pathIn(group, 'auto_scaling_policy');
    if (!activePolicy(group) || !plan.changes(...path)) continue;
    const name = group.node_group_name;
    const policy = merged(plan, group).auto_scaling_policy ?? {};
    const surplus = (factsOf(plan.observed, name)?.count ?? 0) - (policy.constraints?.max_capacity ?? Infinity);
    const loss = surplus > 0 ? `, whose maximum removes ${counted(surplus, 'node')}` : '';
    plan.add({
      step: 'setPolicy',
      input: { group: name, parameters: policyRequest(policy) },
      summary: `Set the scaling policy of node group ${name}${loss}`,
      covers: [path],
      destructive: surplus > 0,
    });
  }
}
