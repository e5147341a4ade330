/** A roll replaces a group's outdated nodes a batch at a time: add, wait until ready, remove the old ones by id. */

import { counted } from '../../../model/display/counted.ts';
import type { Plan, PlannedStep } from '../../../model/kind.ts';
import type { Policy } from '../../../model/manifest/envelope.ts';
import type { Node, Rolling } from '../../../model/nodes.ts';
import { own } from '../../../model/spec/paths.ts';
import type { Authority } from '../../store/records/authority.ts';
import type { RollState } from '../../store/records/incarnation.ts';
import { lockOf } from '../../store/records/resource.ts';
import { outdatedIn } from '../lifecycle/nodes.ts';
import type { MaskedObservation } from '../provider/provider.ts';
import { type Assessment, covers } from './assessment.ts';
import type { Decision, Restore, Roll, RollMove } from './decision.ts';
import type { Situation } from './situation.ts';

/** An object whose kind can roll it, with its nodes. */
export interface Rollable {
  situation: Situation;
  rolling: Rolling;
  observation: MaskedObservation;
}

export function rollableIn(situation: Situation): Rollable | undefined {
  const { rolling } = situation.kind;
  const { observation } = situation.object;
  return rolling && observation && { situation, rolling, observation };
}

/** How many nodes a batch has, if this authority asks for a roll. */
export function surgeOf(authority: Pick<Authority, 'type'> & { surge?: number }, policy: Policy): number | undefined {
  const rolls = authority.type === 'roll' || (authority.type === 'apply' && policy.roll);
  return rolls ? (authority.surge ?? policy.surge ?? 1) : undefined;
}

/** The groups whose nodes this plan outdates. Mending drift outdates none, since they had the declared setting. */
export function groupsOutdatedBy(steps: PlannedStep[], { acting }: Assessment): string[] {
  const edits = acting.filter(({ edited }) => edited);
  const groups = steps.flatMap((step) => (edits.some((edit) => covers(step, edit)) ? (step.outdates ?? []) : []));
  return [...new Set(groups)];
}

function outdatedNodes({ resource, nodes = [] }: Situation): Node[] {
  const ids = new Set(outdatedIn(resource));
  return nodes.filter(({ id }) => ids.has(id));
}

/** How many nodes of each group are outdated, now or once this update is made. */
export function outdatedCounts(situation: Situation, assessment?: Assessment): Map<string, number> {
  const counts = new Map<string, number>();
  for (const { group } of outdatedNodes(situation)) counts.set(group, (counts.get(group) ?? 0) + 1);
  for (const group of assessment ? groupsOutdatedBy(assessment.plan.steps, assessment) : []) {
    const nodes = own(situation.object.observation?.nodes ?? {}, group);
    if (nodes) counts.set(group, nodes);
  }
  return counts;
}

/** Stands for all the removals of one group's roll, whose ids are not known ahead. A reviewed plan names it. */
function removalOf({ situation, rolling, observation }: Rollable, group: string, count: number): PlannedStep {
  return {
    ...rolling.remove(observation, group, []),
    input: { rolls: group, of: situation.resource.incarnation?.id },
    summary: `Remove the ${counted(count, 'outdated node')} of ${nameOf(observation, group)}, each once a new one is ready`,
  };
}

/** An object that has one group is that group. */
const nameOf = ({ nodes }: MaskedObservation, group: string): string =>
  Object.keys(nodes).length > 1 ? group : 'the pool';

/** A roll in outline, for a plan. */
export function forecastRoll(rollable: Rollable, surge: number, assessment?: Assessment): Plan {
  const { situation, rolling, observation } = rollable;
  const groups = [...outdatedCounts(situation, assessment)];
  const steps = groups.flatMap(([group, count]) => {
    const batch = Math.min(surge, count);
    const most = rolling.sizeOf(observation, group).asked + batch;
    const summary = `Add ${counted(count, 'new node')} to ${nameOf(observation, group)}, ${batch} at a time`;
    return [{ ...rolling.resize(observation, group, most, ''), summary }, removalOf(rollable, group, count)];
  });
  const refusals = groups.flatMap(([group]) => {
    const reason = rolling.whyNot(observation, group, assessment?.effective ?? observation.spec);
    return reason ? [{ path: [], message: `Its nodes cannot be rolled: ${reason}` }] : [];
  });
  return { steps, refusals };
}

const unreadyFirst = (nodes: Node[]): Node[] => nodes.toSorted((one, other) => Number(one.ready) - Number(other.ready));

function removing({ rolling, observation }: Rollable, state: RollState, ids: string[]): RollMove {
  const step = rolling.remove(observation, state.group, ids);
  const leaves = rolling.sizeOf(observation, state.group).asked - ids.length;
  return { step, state: { ...state, removed: { id: ids[0] ?? '', leaves } } };
}

/** The next move of a roll. Undefined once the group that it began with, or else every group, is up to date. */
export function nextOfRoll(rollable: Rollable, surge: number, begun?: RollState): Decision | undefined {
  const { situation, rolling, observation } = rollable;
  const { kind, resource, nodes = [] } = situation;
  const outdated = outdatedNodes(situation);
  const group = begun?.group ?? outdated[0]?.group;
  const old = unreadyFirst(outdated.filter((node) => node.group === group));
  if (group === undefined || !old[0]) return undefined;

  const plan = forecastRoll(rollable, surge);
  const work: Roll = { action: 'roll', plan, surge };
  if (plan.refusals?.length) return { action: 'refuse', problems: plan.refusals, work };
  const state: RollState = begun ?? {
    operation: lockOf(resource)?.operation.id ?? '',
    generation: resource.generation,
    group,
    settings: rolling.settingsOf(observation, group),
  };
  const standsFor = removalOf(rollable, group, old.length);
  const { asked } = rolling.sizeOf(observation, group);
  // The size is taken only once the autoscaler has stopped.
  const { size = asked } = state;
  const most = size + Math.min(surge, old.length);
  const [preparation] = rolling.prepare(observation, group, most);
  if (preparation) return { ...work, next: { step: preparation, state, standsFor } };
  if (asked <= size) {
    const step = rolling.resize(observation, group, most, old[0].id);
    return { ...work, next: { step, state: { ...state, size }, standsFor } };
  }

  const fresh = nodes.filter((node) => node.group === group && !old.includes(node));
  const [ready, needed] = [fresh.filter((node) => node.ready).length, asked - old.length];
  if (ready >= needed) {
    const ids = old.slice(0, asked - size).map(({ id }) => id);
    return { ...work, next: { ...removing(rollable, state, ids), standsFor } };
  }
  const readiness = kind.readiness?.(observation);
  if (readiness?.state === 'failed')
    return { action: 'refuse', problems: [{ path: [], message: `The roll has stopped: ${readiness.reason}` }], work };
  const reason = `New nodes that are ready: ${ready} of ${needed}. Outdated nodes left: ${old.length}.`;
  return { action: 'wait', reason, settled: true, afterwards: work };
}

const restoring = (...moves: RollMove[]): Restore => ({
  action: 'restore',
  plan: { steps: moves.map(({ step }) => step) },
  next: moves[0],
});

const waitingFor = (what: string): Decision => ({
  action: 'wait',
  reason: `Waiting for ${what} before the size is put back.`,
  settled: true,
  afterwards: restoring(),
});

/** Brings a group back to its starting size, with its newest nodes. Undefined where none is, or can be, given back. */
function givingBack(rollable: Rollable, state: RollState): Decision | undefined {
  const { situation, rolling, observation } = rollable;
  const { kind, nodes = [] } = situation;
  const { group, size, removed } = state;
  const { asked, buying } = rolling.sizeOf(observation, group);
  if (size === undefined || asked <= size) return undefined;
  if (buying) return waitingFor('a purchase to end');
  const members = nodes.filter((node) => node.group === group);
  const ready = members.filter((node) => node.ready);

  // Where a removal leaves the number as it was, lowering that at once would race with the purchase that follows.
  const isRefilled = removed && asked > removed.leaves && !members.some(({ id }) => id === removed.id);
  if (isRefilled && kind.draining && kind.readiness?.(observation).state !== 'failed') {
    if (ready.length < asked) return waitingFor('the nodes that the cloud buys again');
    const ids = kind.draining.leaving(observation, members, asked - size).map(({ id }) => id);
    return restoring({ step: kind.draining.shrink(observation, ids), state });
  }
  const bought = Math.max(members.length, size);
  if (asked > bought) return restoring({ step: rolling.resize(observation, group, bought, 'unbought'), state });

  const outdated = outdatedNodes(situation);
  const added = unreadyFirst(members.filter((node) => !outdated.includes(node)).reverse());
  const ids = added.slice(0, asked - size).map(({ id }) => id);
  // An old node may have failed meanwhile, and then the new ones are needed.
  const isSpare = ready.filter(({ id }) => !ids.includes(id)).length >= Math.min(size, ready.length);
  return ids.length > 0 && isSpare ? restoring(removing(rollable, state, ids)) : undefined;
}

/** The next move towards the size and the settings that a roll found. */
export function nextOfRestore(rollable: Rollable, state: RollState): Decision {
  const steps = rollable.rolling.putBack(rollable.observation, state.group, state.settings);
  // Once the settings are being put back, the autoscaler may move the size.
  const sized = { ...state, size: undefined };
  return givingBack(rollable, state) ?? restoring(...steps.map((step) => ({ step, state: sized })));
}
