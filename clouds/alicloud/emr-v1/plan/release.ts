import { counted } from '../../../../model/display/counted.ts';
import type { Partly } from '../../../../model/kind.ts';
import { formatPath, type Path } from '../../../../model/spec/paths.ts';
import { factsOf, type GroupFacts, groupIn, isPrepaid } from '../facts.ts';
import { type Group, instanceIdsIn } from '../schema/groups.ts';
import type { EmrUpdate } from './builder.ts';
import { leaveToAutoscaler, sizePath } from './growth.ts';

const USUAL_GRACE_SECONDS = 3600;
const IDS_SHOWN = 5;
const PREPAID = 'its nodes are prepaid, and Drover releases none; unsubscribe from them in the Alibaba Cloud console';

/** The nodes that `instance_list` names, or else the last listed. Undefined if the list does not fit the change. */
function chooseNodes(plan: EmrUpdate, group: Group, { name, count, instanceIds }: GroupFacts): string[] | undefined {
  const surplus = count - group.node_count;
  const named = new Set(instanceIdsIn(group.instance_list ?? '[]'));
  const present = instanceIds.filter((id) => named.has(id));
  const listPath = formatPath(['host_group', name, 'instance_list']);
  if (present.length === surplus) return present;

  const isSpent = present.length === 0 && group.instance_list === groupIn(plan.applied, name)?.instance_list;
  if (named.size === 0 || isSpent) {
    if (named.size > 0) plan.warn(`${listPath} names no node that the group still has, so the last listed ones go.`);
    return instanceIds.slice(-surplus);
  }
  const mismatch = `${listPath} names ${counted(present.length, 'node')} of the group`;
  plan.refuse(
    sizePath(group),
    `releases ${counted(surplus, 'node')}, but ${mismatch}; make them agree, or remove the list`,
  );
  return undefined;
}

function release(
  plan: EmrUpdate,
  facts: GroupFacts,
  instanceIds: string[],
  group: Partly<Group> | undefined,
  path: Path,
): void {
  const { id: groupId, name, count } = facts;
  if (isPrepaid(plan.observed.spec, facts.settings)) {
    plan.refuse(path, PREPAID);
  } else if (facts.instanceIds.length < count) {
    plan.refuse(path, `EMR gives the ids of only ${facts.instanceIds.length} of its ${count} nodes; try again later`);
  } else {
    const graceSeconds =
      group?.enable_graceful_decommission && plan.desired.cluster_type === 'HADOOP'
        ? group.decommission_timeout || USUAL_GRACE_SECONDS
        : undefined;
    const manner = graceSeconds ? `gracefully within ${graceSeconds} s` : 'without waiting for their work';
    const ids = instanceIds.slice(0, IDS_SHOWN).join(', ') + (instanceIds.length > IDS_SHOWN ? ' and more' : '');
    plan.add({
      step: 'releaseNodes',
      input: { groupId, instanceIds, graceSeconds },
      summary: `Release ${counted(instanceIds.length, 'node')} of ${name} (${count} to ${count - instanceIds.length}) ${manner}: ${ids}`,
      covers: [path],
      destructive: true,
    });
  }
}

export function shrinkGroups(plan: EmrUpdate): void {
  for (const group of plan.desired.host_group) {
    const path = sizePath(group);
    const facts = factsOf(plan.observed, group.host_group_name);
    if (!facts || facts.count <= group.node_count || !plan.changes(...path) || leaveToAutoscaler(plan, group)) continue;
    const leaving = chooseNodes(plan, group, facts);
    if (leaving) release(plan, facts, leaving, group, path);
  }
}

export function emptyRemovedGroups(plan: EmrUpdate): void {
  for (const facts of plan.observed.facts.groups) {
    const { name, settings, instanceIds } = facts;
    const path = ['host_group', name];
    if (groupIn(plan.desired, name) || !plan.changes(...path)) continue;
    if (settings.host_group_type === 'TASK') {
      plan.warn(`EMR cannot delete a host group, so ${name} stays in the console, without nodes.`);
      release(plan, facts, instanceIds, groupIn(plan.applied, name), path);
    } else {
      plan.refuse(path, `only TASK groups shrink, so this ${settings.host_group_type} group must be in the manifest`);
    }
  }
}
