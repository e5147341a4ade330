import { counted } from '../../../../model/display/counted.ts';
import type { Partly } from '../../../../model/kind.ts';
import type { Path } from '../../../../model/spec/paths.ts';
import { type Problems, problemsIn } from '../../../kit/rules.ts';
import { permanentGrowth, secondGroupRules } from '../../emr/group-names.ts';
import { factsOf, groupIn, isPrepaid, liveOutlines, outlineOf } from '../facts.ts';
import { UNPAID_ORDER } from '../observe/cluster.ts';
import { chargeTypeOf } from '../requests.ts';
import { hardwareRules, newGroupRules } from '../rules.ts';
import type { Group } from '../schema/groups.ts';
import type { EmrUpdate } from './builder.ts';

export const PREPAID_WARNING =
  'Prepaid nodes are paid for at once from the account balance, and Drover cannot release them.';

export function sizePath({ host_group_name: name }: Group): Path {
  return ['host_group', name, 'node_count'];
}

/** Auto scaling is set in the console, outside the manifest. Correcting a size that it chose would only be undone. */
export function leaveToAutoscaler(plan: EmrUpdate, group: Group): boolean {
  const path = sizePath(group);
  const isScaled = plan.observed.facts.autoscaled && group.host_group_type === 'TASK';
  if (!isScaled || plan.changesAt(...path).some(({ edited }) => edited)) return false;
  plan.refuse(path, "EMR's auto scaling is on for this cluster");
  return true;
}

function* addedGroupRules({ desired, applied, observed }: EmrUpdate, group: Group): Problems {
  const { host_group_name: name } = group;
  const at = problemsIn('host_group', name);
  const isKnown = (other: string): boolean => [desired, applied].every((spec) => groupIn(spec, other));
  yield* secondGroupRules('host_group', outlineOf(group), liveOutlines(observed, desired), isKnown);
  yield* newGroupRules(group);
  if (group.gpu_driver) yield at('gpu_driver', 'EMR takes a GPU driver only when it creates the cluster; remove it');
  const sameName = observed.facts.groups.filter(({ cloudName, count }) => cloudName === name && count > 0);
  if (sameName.length > 1) {
    const ids = sameName.map(({ id }) => id).join(', ');
    yield at('host_group_name', `is the name of several groups; name each by its id: ${ids}`);
  }
  const existingType = factsOf(observed, name)?.settings.host_group_type;
  if (existingType && existingType !== group.host_group_type) {
    yield at('host_group_name', `is the name of an empty ${existingType} group; choose another`);
  }
}

function* orderRules({ observed }: EmrUpdate, name: string, order: Partly<Group>): Problems {
  const at = problemsIn('host_group', name);
  yield* hardwareRules(order);
  if (observed.facts.unpaidOrder) yield at('node_count', `cannot grow while ${UNPAID_ORDER}`);
}

function grow(plan: EmrUpdate, group: Group): void {
  const { host_group_name: name, host_group_type: type, node_count: to } = group;
  const facts = factsOf(plan.observed, name);
  const from = facts?.count ?? 0;
  const isNew = !groupIn(plan.observed.spec, name);
  if (!isNew && (to <= from || leaveToAutoscaler(plan, group))) return;

  // New nodes copy the group's settings where the manifest has none. An order has no settings for shrinking.
  const { instance_list: _, enable_graceful_decommission: __, decommission_timeout: ___, ...declared } = group;
  const order: Partly<Group> = { ...(!isNew && facts?.settings), ...declared };
  const prepaid = isPrepaid(plan.desired, order);
  const problems = [...(isNew ? addedGroupRules(plan, group) : []), ...orderRules(plan, name, order)];
  plan.refuseAll(problems);
  if (problems.length > 0) return;

  if (prepaid) plan.warn(PREPAID_WARNING);
  if (type !== 'TASK') plan.warn(permanentGrowth(outlineOf(group)));
  if (!facts) {
    const input = { name, type, chargeType: chargeTypeOf(plan.desired, group) };
    plan.add({ step: 'createGroup', input, summary: `Create the empty ${type} group ${name}`, covers: [] });
  }
  plan.add({
    step: 'addNodes',
    input: { name, from, to, order },
    summary: `Add ${counted(to - from, prepaid ? 'prepaid node' : 'node')} to ${name} (${from} to ${to})`,
    covers: [isNew ? ['host_group', name] : sizePath(group)],
  });
}

export function growGroups(plan: EmrUpdate): void {
  for (const group of plan.desired.host_group) {
    if (plan.changes(...sizePath(group))) grow(plan, group);
  }
}
