import { type Kind, OWNER_TAG } from '../../model/kind.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import type { InventoryItem } from '../../simulators/cloud.ts';
import type { Manifest } from '../bed/bed.ts';
import { tidy } from '../conformance/edits.ts';

export type Invariant =
  | 'one object'
  | 'node count'
  | 'capacity'
  | 'drained'
  | 'put back'
  | 'no unasked delete'
  | 'loss is reported'
  | 'converged'
  | 'operation ends well'
  | 'recorded'
  | 'no lock'
  | 'at rest'
  | 'events'
  | 'no secret'
  | 'no stray error';

export class Violation extends Error {
  readonly invariant: Invariant;

  constructor(invariant: Invariant, message: string) {
    super(message);
    this.invariant = invariant;
  }
}

/** What a run did that Drover is not meant to ride out unaided. No crash, lost reply or throttle is among them. */
export type Cause =
  | 'cancel'
  | 'refusal'
  | 'failing build'
  | 'destroyed'
  | 'resized'
  | 'changed during import'
  | 'overdue write'
  | 'overdue create'
  | 'overdue delete'
  | 'loss'
  | 'lagging list';

export type State = 'present' | 'asleep' | 'gone' | 'kept';

/** Azure's ids are names, so only the tag tells a rebuilt cluster from the one before. */
export const identityOf = ({ id, tags }: InventoryItem): string => `${id} ${tags[OWNER_TAG]}`;

/** The campaign's own account of what was asked for, against which it holds the simulator's inventory. */
export class Ledger {
  manifest: Manifest;
  /** Every manifest that was accepted since the start. */
  readonly accepted: Manifest[] = [];
  state: State = 'present';
  /** Where the request for `state` was cancelled, the states in which that may leave the resource. */
  fallbacks: State[] = [];
  readonly causes = new Set<Cause>();
  /** Objects that a replacement was accepted for. */
  readonly doomed = new Set<string>();
  /** Whether any accepted request consented to a replacement, even of an object that did not show yet. */
  consented = false;
  /** Every object so far, as it was last seen. */
  readonly seen = new Map<string, InventoryItem>();
  /** Requests so far that may each take one object away. */
  removals = 0;
  /** Objects that an overdue create made. */
  readonly strays = new Set<string>();
  /** Objects that a delete meant for an earlier one has hit. */
  readonly lost = new Set<string>();
  /** By group, how many nodes a roll may add for a while. */
  surge: Record<string, number> = {};
  /** Until a delete or a sleep is asked for. Only upgrades are held to it. */
  owesCapacity = true;
  /** A request to drop the record and keep its objects has been sent. */
  mayForget = false;
  /** Strays that were one too many at some time, and so may go without a request. */
  readonly #surplus = new Set<string>();
  readonly #refusesRepeats: boolean;
  readonly #kind: Kind;
  readonly #asked: Record<string, number>[] = [];
  readonly #meddled = { added: 0, removed: 0 };

  /** `refusesRepeats`: a client token or the name keeps one create from making two objects. */
  constructor(kind: Kind, manifest: Manifest, refusesRepeats: boolean) {
    this.#refusesRepeats = refusesRepeats;
    this.#kind = kind;
    this.manifest = manifest;
    this.allow(manifest);
  }

  nodesOf({ spec }: Manifest): Record<string, number> {
    return this.#kind.declaredNodes(tidy(shapeOf(this.#kind.schema), spec));
  }

  /** Called before a manifest is sent, since it may be stored though no answer comes. */
  allow(manifest: Manifest): void {
    this.#asked.push(this.nodesOf(manifest));
  }

  get createsFirst(): boolean {
    return Object(this.manifest.policy).replace === 'create_first';
  }

  /** By group, the fewest nodes that any request asked for. */
  fewestNodes(): Record<string, number> {
    const fewest = (group: string) => Math.min(...this.#asked.map((each) => each[group] ?? 0));
    return Object.fromEntries(Object.keys(this.#asked[0] ?? {}).map((group) => [group, fewest(group)]));
  }

  /** Nodes that came or went, and that Drover could not prevent. */
  allowForNodes(by: number): void {
    this.#meddled[by > 0 ? 'added' : 'removed'] += Math.abs(by);
  }

  /** The invariants that hold at every moment. */
  watch(inventory: InventoryItem[]): void {
    this.#watchObjects(inventory);
    for (const item of inventory) {
      this.#watchNodes(item, this.seen.get(identityOf(item)));
      this.seen.set(identityOf(item), item);
    }
    const existing = inventory.map(identityOf);
    const gone = [...this.seen.keys()].filter(
      (identity) => !existing.includes(identity) && !this.#surplus.has(identity) && !this.lost.has(identity),
    );
    if (gone.length > this.removals)
      throw new Violation('no unasked delete', `${gone.length} objects have gone, and ${this.removals} were to.`);
  }

  #watchObjects(inventory: InventoryItem[]): void {
    const strays = inventory.map(identityOf).filter((identity) => this.strays.has(identity));
    const repeated = new Set(inventory.map(({ tags }) => tags[OWNER_TAG])).size < inventory.length;
    const most = this.createsFirst ? 2 : 1;
    if (inventory.length - strays.length > most || (repeated && this.#refusesRepeats))
      throw new Violation('one object', `The cloud holds ${inventory.map(({ id }) => id).join(' and ')}.`);
    const unwanted =
      inventory.length > 1 || this.state === 'gone' || [this.state, ...this.fallbacks].includes('asleep');
    if (unwanted) for (const identity of strays) this.#surplus.add(identity);
  }

  #watchNodes({ nodes }: InventoryItem, before: InventoryItem | undefined): void {
    for (const [group, count] of Object.entries(nodes)) {
      const asked = this.#asked.map((each) => each[group] ?? 0);
      const tooMany = count > Math.max(...asked) + (this.surge[group] ?? 0) + this.#meddled.added;
      const shrank = count < (before?.nodes[group] ?? 0) && this.removals === 0;
      if (tooMany || (shrank && count < Math.min(...asked) - this.#meddled.removed))
        throw new Violation('node count', `${group} has ${count} nodes, and was asked for ${asked.join(', ')}.`);
    }
  }

  /** How an object differs from the newest accepted manifest. */
  differences(item: InventoryItem): string[] {
    const spec = Object(this.manifest.spec);
    const wanted = this.nodesOf(this.manifest);
    const compare = (what: string, found: unknown, declared: unknown) =>
      found === declared ? [] : [`${what} is ${found}, not ${declared}`];
    return [
      ...compare('name', item.name, spec.cluster_name ?? spec.name),
      ...Object.entries(spec.tags ?? {}).flatMap(([key, value]) => compare(`tags.${key}`, item.tags[key], value)),
      ...Object.keys({ ...wanted, ...item.nodes }).flatMap((group) =>
        compare(`nodes.${group}`, item.nodes[group], wanted[group]),
      ),
      ...(this.doomed.has(identityOf(item)) ? ['it was not replaced'] : []),
    ];
  }
}
