/** Values by field path, such as `node_groups.task.node_count`. Null removes the field. */
export type Edits = Record<string, unknown>;

/**
 * `converges`: planned as an update; applying it changes the simulator's own state; the next plan is `none`.
 * `replaces`: a PUT is 409 without consent; with it, one new object stands in place of the old.
 * `refused`: 422 with a reason, at validation or in the plan, and no write.
 * `local`: accepted and stored with no call. The field is declared local, or is only an autoscaler's starting value.
 * `same`: for a removal only. The base has the value that the field resets to, or defaults to, so nothing is to do.
 */
export type Outcome = 'converges' | 'replaces' | 'refused' | 'local' | 'same';

export interface LeafCase {
  /** The base to start from. By default, the first that declares this leaf. */
  base?: string;
  /** The field path to edit. By default, the first place where the base declares this leaf. */
  at?: string;
  /** Another valid value. */
  to: unknown;
  /** Edits that must come with the change for the manifest to be valid. */
  with?: Edits;
  change: Outcome;
  /** May be left out for a required field, whose removal is `refused`. */
  remove?: Outcome;
  /** Edits that must come with the removal. */
  removeWith?: Edits;
}

export interface Base {
  /** A whole manifest but for its name. */
  manifest: Record<string, unknown>;
  /** Whole manifests, with names, that it refers to. They are applied first. */
  parents?: Record<string, unknown>[];
  /** A delete is refused, as for prepaid machines or the cloud's deletion protection. */
  undeletable?: true;
}

/** What keeps a create that lands twice from building two objects. */
export type DuplicateGuard =
  /** `honouredIf` names a simulator switch, where it is unconfirmed that the cloud heeds the token. */
  | { by: 'client-token'; honouredIf?: string }
  /** The object's id is its name. */
  | { by: 'name' }
  | { by: 'nothing' };

/** What one family brings to the benchmarks. */
export interface Benchmark {
  title: string;
  /** A file in `examples/` that holds one manifest, without `.yaml`. */
  example: string;
  /** The vendor documents a rate limit, so a burst of creates can be measured against it. */
  rateLimited: boolean;
  /** The target for one routine check of 100, averaged over an hour. */
  mostCheckCalls: number;
}

/** What one kind brings to the conformance suite and the fault campaign. */
export interface Subject {
  kind: string;
  duplicateGuard: DuplicateGuard;
  /** Between them they declare every leaf. The first is a small, ordinary, pay-as-you-go object with `tags`. */
  bases: Record<string, Base>;
  /** Valid values for every secret that the bases and cases name. Each contains `Canary`. */
  secrets?: Record<string, string>;
  /**
   * One case for every leaf of the schema, by its path with `*` for a list item or map key: `node_groups.*.node_count`,
   * `tags.*`. A list of plain values is one leaf. A key that names a list or optional block (or `list.*`) is an extra case.
   */
  leaves: Record<string, LeafCase>;
  /** Edits to the first base. `scaleIn` is left out where nothing can shrink; `multiStep` takes three calls or more. */
  scenarios: { scaleOut: Edits; scaleIn?: Edits; multiStep: Edits; replace: Edits };
}
