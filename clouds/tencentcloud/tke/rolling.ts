import { counted } from '../../../model/display/counted.ts';
import type { Partly, PlannedStep, Target } from '../../../model/kind.ts';
import type { Node, Rolling } from '../../../model/nodes.ts';
import type { TencentClient } from '../client/client.ts';
import { PAGE_SIZE } from '../client/pages.ts';
import { machinesOf, namesOf } from './machines.ts';
import type { Facts, PoolObservation } from './observe.ts';
import { addressOf } from './pools.ts';
import type { ROLL_STEPS } from './roll-steps.ts';
import { GROUP, MOST_NODES, type Spec } from './schema.ts';
import { bounds } from './sizing.ts';

type RollStep = PlannedStep<typeof ROLL_STEPS>;

interface Settings {
  autoscaler: boolean;
  max: number;
}

async function list(client: TencentClient, target: Target): Promise<Node[]> {
  const machines = await machinesOf(client, addressOf(target), 'AUTOSCALING_ADDED');
  // TKE promises no order, and a shrink must pick the same nodes each time that it is planned.
  return machines
    .sort((one, other) => one.addedAt.localeCompare(other.addedAt) || one.id.localeCompare(other.id))
    .map(({ id, running }) => ({ id, group: GROUP, ready: running }));
}

function whyNot({ facts, spec: live }: PoolObservation, _group: string, spec: Partly<Spec>): string | undefined {
  const { boughtPrepaid: prepaid } = facts.machines;
  if (prepaid.length > 0) {
    return `it has ${counted(prepaid.length, 'prepaid machine')}, such as ${prepaid[0]}, and Drover never destroys those`;
  }
  const charge = spec.auto_scaling_config?.instance_charge_type ?? live.auto_scaling_config?.instance_charge_type;
  if (charge === 'PREPAID') return 'its new machines would be prepaid, so a roll that stopped could not give them back';
  if (facts.sizes.desired >= MOST_NODES)
    return `it has the ${MOST_NODES} nodes that a pool may have, so none can be added`;
  return undefined;
}

function autoscaler(on: boolean): RollStep {
  const summary = on ? 'Turn the autoscaler back on' : 'Turn the autoscaler off for the roll';
  return { step: 'switchAutoscaler', input: { on }, summary, covers: [] };
}

function prepare({ spec, facts: { sizes } }: PoolObservation, _group: string, most: number): PlannedStep[] {
  const max = Math.min(most, MOST_NODES);
  return [
    ...(spec.enable_auto_scale ? [autoscaler(false)] : []),
    ...(sizes.max < max ? [bounds('Widen', { min: sizes.min, max }, [])] : []),
  ];
}

function putBack({ spec, facts: { sizes, bought } }: PoolObservation, _group: string, saved: Settings): PlannedStep[] {
  const max = Math.max(saved.max, sizes.desired, bought);
  return [
    ...(sizes.max !== max ? [bounds('Set', { min: sizes.min, max }, [])] : []),
    ...(saved.autoscaler && !spec.enable_auto_scale ? [autoscaler(true)] : []),
  ];
}

function resize({ facts }: PoolObservation, _group: string, to: number, batch: string): RollStep {
  const summary =
    to > facts.bought ? `Grow from ${facts.bought} to ${to} nodes` : `Ask for no more than ${counted(to, 'node')}`;
  return { step: 'askForNodes', input: { to, groupId: facts.groupId, batch }, summary, covers: [] };
}

/** One call takes so many machines, and either destroys or keeps them all. The next plan gets the rest. */
function remove({ facts }: PoolObservation, _group: string, wanted: string[]): RollStep {
  const payAsYouGo = wanted.filter((id) => !facts.machines.prepaid.includes(id));
  const destroys = payAsYouGo.length > 0;
  const ids = (destroys ? payAsYouGo : wanted).slice(0, PAGE_SIZE);
  const summary = destroys ? `Remove ${namesOf(ids)}` : `Take prepaid ${namesOf(ids)} out of the cluster`;
  return { step: 'removeNodes', input: { ids }, summary, covers: [], destructive: true, removes: { ids } };
}

export const ROLLING: Rolling<Spec, TencentClient, Facts, Settings> = {
  list,
  whyNot,
  sizeOf: ({ facts }) => ({ asked: facts.sizes.desired, buying: facts.buying }),
  settingsOf: ({ spec, facts }) => ({ autoscaler: spec.enable_auto_scale ?? false, max: facts.sizes.max }),
  prepare,
  putBack,
  resize,
  remove,
};
