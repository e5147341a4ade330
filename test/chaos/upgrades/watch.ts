/** What an upgrade promises, held against the simulators' own state. */
import { isDeepStrictEqual } from 'node:util';
import { OWNER_TAG } from '../../../model/kind.ts';
import type { InventoryItem } from '../../../simulators/cloud.ts';
import type { Bed } from '../../bed/bed.ts';
import { identityOf, type Ledger, Violation } from '../ledger.ts';
import { windowOf } from '../overdue.ts';
import { cordonedNodesOf, harmedPods, readyNodesOf, rolledGroupOf } from './fleet.ts';
import type { Upgrade } from './scenarios.ts';

export class UpgradeWatch {
  readonly #bed: Bed;
  readonly #ledger: Ledger;
  readonly #upgrade: Upgrade;
  /** What overdue writes did as they landed. */
  readonly #excused = { nodes: 0, pods: 0, cordons: new Set<string>(), settings: new Set<string>() };

  /** `guard` keeps a violation from reaching the function whose call is on its way. */
  constructor(bed: Bed, ledger: Ledger, upgrade: Upgrade, guard: (judge: () => void) => void) {
    this.#bed = bed;
    this.#ledger = ledger;
    this.#upgrade = upgrade;
    const { simulation, clock } = bed;
    const { intercept } = simulation;
    simulation.intercept = (call, request) => {
      const fault = intercept?.(call, request);
      if (!call.write) return fault;
      const late = fault?.fault === 'late' ? fault.seconds : 0;
      const landsAt = clock.now + late * 1000;
      const land = call.run.bind(call);
      // Only a write takes a node away, so a look as each one lands sees every trough.
      call.run = () => {
        const reply = late >= windowOf({ label: call.action }) ? this.#excusing(land, landsAt) : land();
        guard(() => this.#watchCloud(simulation.inventory(), landsAt));
        return reply;
      };
      return fault;
    };
  }

  /** The invariants that hold at every moment. */
  watch(inventory: InventoryItem[]): void {
    this.#watchCloud(inventory, this.#bed.clock.now);
    this.#watchRecords(inventory);
  }

  /** The invariants that hold whenever no operation runs, however the last one ended. */
  judgeRest(inventory: InventoryItem[]): void {
    const { simulation } = this.#bed;
    if (this.#ledger.state === 'kept') return;
    const cordoned = inventory.flatMap((item) => cordonedNodesOf(simulation, item));
    const left = cordoned.filter((id) => !this.#excused.cordons.has(id));
    if (left.length > 0) throw new Violation('put back', `${left.join(' and ')} stayed cordoned.`);

    const before = this.#upgrade.roll?.settings ?? {};
    for (const [name, found] of Object.entries(this.#settingsIn(inventory))) {
      const asked = [before[name], ...this.#ledger.accepted.map(({ spec }) => Object(spec)[name])];
      if (!this.#excused.settings.has(name) && !asked.some((value) => isDeepStrictEqual(value, found)))
        throw new Violation(
          'put back',
          `${name} is ${JSON.stringify(found)}, and was ${JSON.stringify(before[name])}.`,
        );
    }
  }

  /** The nodes that a roll was to replace, and has not. */
  outdatedIn(inventory: InventoryItem[]): number {
    const { roll } = this.#upgrade;
    if (!roll) return 0;
    const nodes = inventory.flatMap((item) => rolledGroupOf(this.#bed.simulation, item, roll.group)?.builtWith ?? []);
    return nodes.filter((builtWith) => builtWith !== roll.builtWith).length;
  }

  #settingsIn([item]: InventoryItem[]): object {
    const { roll } = this.#upgrade;
    return (item && roll && rolledGroupOf(this.#bed.simulation, item, roll.group)?.settings) ?? {};
  }

  /** How many ready nodes the best object lacks. Nodes of two objects do not add up. */
  #lackIn(inventory: InventoryItem[], now: number): number {
    const owed = Object.entries(this.#ledger.fewestNodes());
    const lackOf = (ready: Record<string, number>) =>
      owed.reduce((sum, [group, count]) => sum + Math.max(0, count - (ready[group] ?? 0)), 0);
    return Math.min(lackOf({}), ...inventory.map((item) => lackOf(readyNodesOf(this.#bed.simulation, item, now))));
  }

  #watchCloud(inventory: InventoryItem[], now: number): void {
    const { simulation } = this.#bed;
    const ledger = this.#ledger;
    if (ledger.owesCapacity && this.#lackIn(inventory, now) > this.#excused.nodes) {
      const ready = inventory.map((item) => JSON.stringify(readyNodesOf(simulation, item, now))).join(' and ');
      const owed = JSON.stringify(ledger.fewestNodes());
      throw new Violation('capacity', `The ready nodes are ${ready || 'none'}, and ${owed} are owed.`);
    }
    const harmed = harmedPods(simulation) - this.#excused.pods;
    if (Object(ledger.manifest.policy).drain && harmed > 0)
      throw new Violation('drained', `${harmed} pods went with their node.`);
  }

  /** A create that is overdue makes an object that no record can know of yet. */
  #watchRecords(inventory: InventoryItem[]): void {
    const { strays, mayForget } = this.#ledger;
    if (mayForget) return;
    const recorded = this.#bed.records.flatMap((record) => [
      record.incarnation,
      record.replacement?.second.incarnation,
    ]);
    const isRecorded = ({ id, tags }: InventoryItem) =>
      recorded.some((each) => each && (each.externalId === id || (each.owner && each.owner === tags[OWNER_TAG])));
    const orphan = inventory.find((item) => !isRecorded(item) && !strays.has(identityOf(item)));
    if (orphan) throw new Violation('recorded', `${orphan.id} exists, and no record has its id or its tag.`);
  }

  #excusing<Reply>(land: () => Reply, now: number): Reply {
    const { simulation } = this.#bed;
    const measure = () => {
      const inventory = simulation.inventory();
      const ready = inventory.flatMap((item) => Object.values(readyNodesOf(simulation, item, now)));
      return {
        nodes: ready.reduce((sum, count) => sum + count, 0),
        pods: harmedPods(simulation),
        cordons: inventory.flatMap((item) => cordonedNodesOf(simulation, item)),
        settings: this.#settingsIn(inventory),
      };
    };
    const [before, reply, after] = [measure(), land(), measure()];
    const excused = this.#excused;
    excused.nodes += Math.max(0, before.nodes - after.nodes);
    excused.pods += after.pods - before.pods;
    for (const id of after.cordons) if (!before.cordons.includes(id)) excused.cordons.add(id);
    for (const [name, value] of Object.entries(after.settings))
      if (!isDeepStrictEqual(value, before.settings[name])) excused.settings.add(name);
    return reply;
  }
}
