import type * as z from 'zod';
import type { Billing } from './billing.ts';
import type { Cloud } from './cloud.ts';
import type { Draining, Removal, Rolling } from './nodes.ts';
import type { Change } from './spec/diff.ts';
import type { SecretRef } from './spec/fields.ts';
import type { Path } from './spec/paths.ts';

/** Marks what Drover created. It is set by the create call, and is never part of a spec or an observed spec. */
export const OWNER_TAG = 'drover-owner';

export type Partly<Value> = Value extends readonly (infer Item)[]
  ? Partly<Item>[]
  : Value extends object
    ? { [Key in keyof Value]?: Partly<Value[Key]> }
    : Value;

/** What is wrong and how to put it right. The path starts inside the spec, and is empty for the whole resource. */
export interface Problem {
  path: Path;
  message: string;
}

export type Health =
  | { state: 'ready' }
  /** In transition. Drift is not checked and no update is sent until that is over. */
  | { state: 'busy'; reason: string }
  /** It exists and may be billed, but only a delete or a replacement can follow. */
  | { state: 'broken'; reason: string }
  /** The cloud ended it after a fault. Nothing is left to delete; building it again needs consent. */
  | { state: 'ended'; reason: string };

/** An object's health, tags and node counts, as JSON. It is only ever compared with another of the same object. */
export type Glance = object;

export interface Observation<Spec = unknown, Facts = unknown> {
  /** The cloud's values under the spec's names. For an import without a spec, it must be a valid spec as it is. */
  spec: Partly<Spec>;
  /** What `plan` and `poll` need besides the spec, such as node ids. Never stored or shown. */
  facts: Facts;
  health: Health;
  /** Tells this object from a later one with the same id. Stored when first observed, and passed back in `Target`. */
  identity?: string;
  /** The value of the ownership tag. */
  owner?: string;
  outputs: Record<string, string | number>;
  /** Nodes per group, those on their way included. */
  nodes: Record<string, number>;
  /** It is to have machines and has none at all, though the cloud may call it ready. */
  unfilled?: boolean;
  /** Conditions that a person should know of, though the object is usable. */
  notes?: string[];
  /** What `glanceAt` gives for as long as the object stays as it is. Undefined if the lists could miss a change to that. */
  glance?: Glance;
}

export interface Target {
  /** Terraform's import id. */
  externalId: string;
  identity?: string;
}

export interface Found extends Target {
  name: string;
  owner?: string;
}

/** Stored with the intent once the cloud has accepted a write. */
export interface Receipt extends Partial<Target> {
  requestId?: string;
  /** What `poll` asks about: an operation id or URL. */
  handle?: string;
}

export type Progress =
  /** The effect shows in what `observe` reads, so the next plan will not ask for the step again. */
  | { state: 'done' }
  | { state: 'pending'; note?: string }
  /** It waits for a person, as an unpaid order does. It stays open, but a delete may go past it. */
  | { state: 'blocked'; note: string }
  /** There is no trace of the write. The engine decides whether it is safe yet to plan it again. */
  | { state: 'absent' }
  /**
   * With `leftBehind`, the step left something in the cloud. Its fields count as applied, so that removing them from
   * the spec cleans it up.
   */
  | { state: 'failed'; reason: string; leftBehind?: boolean };

export interface SendContext<Spec, Client> {
  client: Client;
  desired: Spec;
  /** Its id is empty in the create step. */
  target: Target;
  /** The value for `OWNER_TAG`, where Drover created the object or is about to. */
  owner: string | undefined;
  /** The idempotency token: the same for every attempt at one create, and new for each replacement. */
  token: string;
  /** A secret's value, or the text itself. */
  reveal(value: string | SecretRef): string;
}

export interface PollContext<Spec, Client, Facts> {
  client: Client;
  /** Always known: the engine finds a created object by its tag before it polls. */
  target: Target;
  /** Undefined when the outcome of the write is unknown. */
  receipt: Receipt | undefined;
  /** Milliseconds since the epoch. */
  sentAt: number;
  /** The applied spec as it will be once this step is done. */
  applied: Partly<Spec>;
  /** One fresh read, shared by everything in this poll. */
  observe(): Promise<Observation<Spec, Facts> | undefined>;
  /** Whether the cloud now has the values that the step covers. Write-only ones count once the write is accepted. */
  shows(): Promise<boolean>;
}

export interface Step<Spec = unknown, Client = unknown, Facts = unknown, Input = unknown> {
  /** The API call, as plans and the history name it. */
  action: string;
  /** How long the step usually takes, which sets how often it is polled. */
  usualSeconds: number;
  /** The write sets absolute values, so sending it twice is harmless. */
  repeatable?: boolean;
  /** How long a write of unknown outcome may take to show. Two minutes by default, and five for a create. */
  settleSeconds?: number;
  /**
   * Makes exactly one write to the object, as its last call. Throws `CloudError` unless it was accepted.
   * A write before that must be free and harmless to repeat, as is making a tag that the cloud wants to exist first.
   */
  send(context: SendContext<Spec, Client>, input: Input): Promise<Receipt>;
  /** Reads only. Without it the step is done once `shows()`, and pending while the object is busy. */
  poll?(context: PollContext<Spec, Client, Facts>, input: Input): Promise<Progress>;
}

type InputOf<Definition> = Definition extends { send(context: never, input: infer Input): unknown } ? Input : never;

export type PlannedStep<Steps = Record<string, Step>> = {
  [Name in keyof Steps & string]: {
    step: Name;
    /**
     * JSON, stored with the intent: ids and the baseline, never a secret's value. Name and input together identify
     * the step, so the input differs between different steps and is not altered by the steps that go before.
     */
    input: InputOf<Steps[Name]>;
    summary: string;
    /** The fields that count as applied once this step is done. Every change must be covered by some step. */
    covers: Path[];
    /** It removes nodes or data. */
    destructive?: boolean;
    /** Where the kind can drain them. */
    removes?: Removal;
    /** The group whose running nodes do not get what it sets, where the kind can roll that. */
    outdates?: string;
  };
}[keyof Steps & string];

export interface Plan<Steps = Record<string, Step>> {
  /** All the calls, in order. The engine runs the first and then plans again. */
  steps: PlannedStep<Steps>[];
  /** Each names the change that cannot be made, by its path. */
  refusals?: Problem[];
  warnings?: string[];
  /** Why no step should be sent just now. */
  wait?: string;
}

export interface PlanInput<Spec, Facts> {
  /** Fields that are ignored or held back by policy have the cloud's value here, and removed ones their `resetsTo`. */
  desired: Spec;
  applied: Partly<Spec>;
  observed: Observation<Spec, Facts>;
  /** The in-place changes to make. A plan does nothing that is not asked for here. */
  changes: Change[];
}

export interface DeletePlan<Steps = Record<string, Step>> extends Plan<Steps> {
  /** Ids of machines that outlive the delete, for the history. */
  kept?: string[];
}

/** The most that a spec may take, for guardrails. */
export interface Footprint {
  /** For each group, under the cloud's autoscaler where the spec has one. */
  mostNodes: Record<string, number>;
  /** For each group that has an autoscaler, the fewest nodes that it may leave. */
  floors: Record<string, number>;
  /** Backups included. A type may repeat. */
  instanceTypes: string[];
  /** Some node or endpoint gets a public address. */
  publicIp: boolean;
  /** Some part is paid for in advance. */
  prepaid: boolean;
}

/** Nodes that a plan would buy. */
export interface Purchase<Spec = unknown> {
  spec: Spec;
  /** How many more, for each group as `declaredNodes` names it. */
  nodes: Record<string, number>;
  /** They are those of a new object. */
  isNew: boolean;
  /** The object that is deleted first, whose quota is then free. */
  frees?: Pick<Observation<Spec>, 'spec' | 'nodes'>;
}

/** A lack of stock or quota, or a read that the account may not make and what is not known for that. */
export interface Shortage extends Problem {
  /** No type that the group may use is on sale in any of its zones. */
  soldOut?: true;
}

/** What a read is for, where a kind may have to read more. A read for a delete serves a roll too. */
export type ReadPurpose = 'delete' | 'roll';

export interface Kind<Spec = unknown, Client = unknown, Facts = unknown> {
  /** Terraform's resource type. */
  name: string;
  about: string;
  cloud: Cloud<Client>;
  /** Whether the manifest has a top-level `region`. */
  regional: boolean;
  /** Strict objects, with a rule from `spec/fields.ts` on each field. It requires nothing that cannot be read back. */
  schema: z.ZodType<Spec>;
  externalId: { pattern: RegExp; example: string };
  /** Default deadlines, in seconds. */
  timeouts: { create: number; update: number; delete: number };
  steps: Record<string, Step<Spec, Client, Facts>>;

  /** Rules between fields that hold for every spec, including that of an imported object. */
  rules(spec: Spec): Problem[];
  /** Further rules for a new object, such as passwords and a version that is still sold. */
  createRules(spec: Spec): Problem[];
  /** Values that can never work. One that the stored manifest has already is only a warning, so that it locks nobody out. */
  valueRules?(spec: Spec): Problem[];
  /** Settings that are valid, but have no effect or may not do what they seem to. */
  warnings?(spec: Spec): Problem[];
  /** For `doctor`: each permission that the account lacks and Drover goes on without, and what is lost by that. Reads only. */
  missingPermissions?(client: Client): Promise<string[]>;
  /**
   * Asks the cloud, without writing, whether this spec could be built. `replacing` is the object that it would
   * replace.
   */
  preflight?(client: Client, desired: Spec, replacing: Target | undefined): Promise<Problem[]>;
  /** Asks the cloud about stock and quota. A read that is denied is a shortage of its own, and hides no other. */
  shortages?(client: Client, purchase: Purchase<Spec>): Promise<Shortage[]>;
  /** Why an object of `desired` cannot exist while the `live` one does, and what to change. */
  overlapRules?(desired: Spec, live: Partly<Spec>): Problem[];
  /** Whether a ready object has all its nodes at work. Without it, it has. */
  readiness?(observed: Observation<Spec, Facts>): Extract<Progress, { state: 'done' | 'pending' | 'failed' }>;
  billing: Billing<Spec, Client>;
  rolling?: Rolling<Spec, Client, Facts>;
  /** Only with `rolling`. */
  draining?: Draining<Spec, Client, Facts>;
  /** Why deleting this object and building `desired` might fail, or would lose a setting that only the cloud has. */
  rebuildRules?(desired: Spec, observed: Observation<Spec, Facts>): Problem[];
  /** Why this spec does not describe the object that it is to adopt. */
  adoptionRules?(desired: Spec, observed: Observation<Spec, Facts>): Problem[];
  /** Why sleep, expiry and replacement are refused for this spec: a delete would fail, or leave machines billed. */
  whyNotDisposable(spec: Spec): Problem | undefined;
  /** What the cloud calls the object, with whatever besides the account and the region sets it apart from others. */
  nameOf(spec: Spec): string;
  declaredNodes(spec: Spec): Record<string, number>;
  /** The spec may be incomplete, as where a schedule rule sets one field of a block that another rule adds. */
  footprint(spec: Partly<Spec>): Footprint;
  /**
   * What a change from one spec to the other would or might remove, such as "shrinks task from 6 to 3 nodes". It
   * forecasts `plan`'s destructive steps where there is nothing to observe yet, as for the rules of a schedule.
   */
  removals(before: Spec, after: Spec): string[];

  /**
   * Undefined only when the cloud confirms that the object is gone; a failed read throws.
   * `declared` holds the desired spec, then the applied ones, so that reads nobody needs can be left out.
   * It is empty for an import without a spec, which reads everything.
   */
  observe(
    client: Client,
    target: Target,
    declared: Partly<Spec>[],
    purpose?: ReadPurpose,
  ): Promise<Observation<Spec, Facts> | undefined>;
  /**
   * Looks at many objects at once, in as few calls as the cloud's lists allow, and gives what it saw by id. That
   * only chooses which to `observe`: any object may be left out, and that says nothing of whether it exists.
   */
  glanceAt(client: Client, targets: Target[]): Promise<Map<string, Glance>>;
  /** The id that a create would give, where an id is only a name. It is claimed before the create is sent. */
  idOf?(client: Client, spec: Spec): string;
  /** Where `find` has to look for an object of this spec, if the region does not say. */
  scopeOf?(spec: Spec): string;
  /** The objects that carry this ownership tag, apart from deleted ones. */
  find(client: Client, owner: string, scope: string | undefined): Promise<Target[]>;
  /** Every object of this kind that is not deleted, or those under one parent where the kind has parents. */
  list(client: Client, parent: string | undefined): Promise<Found[]>;

  /** The create step, then a preview of the steps that set what the create call cannot. Only those have `covers`. */
  planCreate(desired: Spec): Plan;
  plan(input: PlanInput<Spec, Facts>): Plan;
  /** The engine plans again after each step, until `observe` finds nothing. */
  planDelete(desired: Spec, observed: Observation<Spec, Facts>): DeletePlan;
}

/** The kinds that there are, for code that may not import a cloud. */
export interface Catalog {
  names: readonly string[];
  retired: Record<string, string>;
  load(name: string): Promise<Kind>;
}
