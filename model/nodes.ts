/** What a kind supplies so that the engine can roll and drain its nodes. The engine decides the order. */
import type { Observation, Partly, PlannedStep, Target } from './kind.ts';

export interface Node {
  id: string;
  /** As `Observation.nodes` names it. */
  group: string;
  /** It can take work. */
  ready: boolean;
}

export const nodesIn = (groups: Record<string, number> = {}): number =>
  Object.values(groups).reduce((sum, count) => sum + count, 0);

export interface GroupSize {
  /** The number that the cloud has been asked for. More than are listed while some are not bought. */
  asked: number;
  /** A purchase is under way, so a lower number might remove a running node in place of the new one. */
  buying: boolean;
}

/**
 * All but `list` are pure, and get an object that is ready and was read for a roll or a delete.
 * Their steps cover no field, so each needs a `poll` of its own. `Settings` is JSON, and is stored.
 */
export interface Rolling<Spec = unknown, Client = unknown, Facts = unknown, Settings = unknown> {
  /** The nodes that the object bought, oldest first, those that are still joining included. */
  list(client: Client, target: Target): Promise<Node[]>;
  /** Why this group cannot be rolled, where new nodes follow `spec`. */
  whyNot(observed: Observation<Spec, Facts>, group: string, spec: Partly<Spec>): string | undefined;
  sizeOf(observed: Observation<Spec, Facts>, group: string): GroupSize;
  /** What `prepare` may change, as it is now. */
  settingsOf(observed: Observation<Spec, Facts>, group: string): Settings;
  /** The steps that are still needed to stop the autoscaler and make room for `most` nodes. */
  prepare(observed: Observation<Spec, Facts>, group: string, most: number): PlannedStep[];
  /** The steps that are still needed to put the settings back. None removes a node: bounds stay wide enough. */
  putBack(observed: Observation<Spec, Facts>, group: string, saved: Settings): PlannedStep[];
  /** Asks for this many nodes. It lowers the number only where the rest were never bought. `batch` goes in the input. */
  resize(observed: Observation<Spec, Facts>, group: string, to: number, batch: string): PlannedStep;
  /** Destroys these nodes. Its `removes` names them. */
  remove(observed: Observation<Spec, Facts>, group: string, ids: string[]): PlannedStep;
}

export interface DrainState {
  /** Those that take new pods. */
  schedulable: string[];
  cordoned: string[];
  /** The pods that a drain has to see gone, as `namespace/name`, each with the id of its node. */
  pods: { name: string; node: string; terminating: boolean }[];
}

export interface Draining<Spec = unknown, Client = unknown, Facts = unknown> {
  /** Reads only. A node that Kubernetes does not know is left out. */
  inspect(client: Client, target: Target, ids: string[]): Promise<DrainState>;
  /** Of a group's nodes, oldest first, the `count` that a shrink takes. */
  leaving(observed: Observation<Spec, Facts>, nodes: Node[], count: number): Node[];
  /** Removes these nodes and lowers the number with them, for a cloud that buys again what `Rolling.remove` took. */
  shrink(observed: Observation<Spec, Facts>, ids: string[]): PlannedStep;
  /** These three may make a write for each node or pod, since each is harmless to repeat. */
  cordon(ids: string[]): PlannedStep;
  uncordon(ids: string[]): PlannedStep;
  /** While a disruption budget forbids an eviction, its `send` fails as `busy` and names the budget. */
  evict(ids: string[]): PlannedStep;
}

/** The nodes that a step destroys or takes from their cluster: by id, or as many as bring a group down to a size. */
export type Removal = { ids: string[] } | { group: string; downTo: number };
