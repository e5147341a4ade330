import type { PlanView } from '../../../../model/contract/plans.ts';
import type { OperationView } from '../../../../model/contract/views.ts';
import { lastFiring, nextFiring, type Topic } from './calendar.ts';
import {
  type CloudObject,
  type Declaration,
  FIELDS,
  type Field,
  HOUR,
  NEVER,
  type State,
  type Value,
  type Values,
} from './terms.ts';

export type Operation = Pick<OperationView, 'id' | 'type' | 'cause' | 'purpose'> &
  Partial<Pick<OperationView, 'error'>>;

/** What came with a manifest. */
export interface Terms {
  replace: boolean;
  /** What the person read first, if anything. */
  plan?: PlanView;
  /** Which destructive steps may run. */
  approves: 'any' | 'those planned' | 'none';
  /** The secrets' values when the plan was made, if the request was tied to them. */
  secrets?: string[];
}

/** A request that has not succeeded. */
interface Request {
  /** The operation that last carried it out. */
  operation?: string;
  /** That operation has neither ended nor been cancelled. */
  runs: boolean;
  cancelledAt?: number;
}

export interface Apply extends Request, Terms {
  at: number;
  /** When it first failed. */
  failedAt?: number;
  /** A fault that can pass was in force while it ran, and no other. */
  mayPass?: boolean;
  /** It ended without the object that was wanted, which no rule then has to build. */
  wasToBuild?: boolean;
  /** A person has since asked for that object with `wake`. */
  woken?: boolean;
  /** It took a running wake over, so a cancel of it, or of its retry, cancels that too. */
  joinedWake?: boolean;
  /** Nothing may be left of it: a wake has built its manifest, or it changed nothing and met a sleep or a wake. */
  moot?: boolean;
}

export interface Override {
  state: State;
  at: number;
  until: number;
  /** A rule has fired since, which the docs neither count nor discount: it was paused, or not yet declared. */
  doubtful?: boolean;
  /** The state that it took the place of. The docs do not say whether that or the schedule's follows its time. */
  before: State;
}

const TOPICS = ['state', ...FIELDS] as const;

/** Who asked for what, and when, for one resource from its first manifest to its end. It judges nothing. */
export class Account {
  readonly uid: string;
  declared: Declaration;
  declaredAt: number;
  /** The plan of the stored manifest, if anybody read one. */
  plan?: PlanView;
  apply?: Apply;
  removal?: Request & { keep: boolean };
  override?: Override;
  overrideEndedAt = NEVER;
  /** What the last cancel of a sleep or a wake kept. */
  keptState?: State;

  /** What the object was last brought to. Undefined until an apply or an import has succeeded. */
  applied?: Values;
  /** Values that were sent with authority since then, by work that did not finish. */
  attempted = new Map<Field, Set<Value>>();
  /** What Drover last set on this object, whatever became of the operation. */
  readonly lastSet = new Map<Field, Value>();
  /** What differed at the import. */
  readonly foreign = new Set<Field>();
  /** The latest firing that has been carried out. */
  readonly doneUpTo = new Map<Topic, number>();
  /** When a manifest last changed what the rules that had already fired come to, and whether its apply succeeded. */
  readonly redecided = new Map<Topic, { at: number; applied: boolean }>();
  readonly cancelledAt = new Map<Topic | 'expiry', number>();
  mendingCancelled = false;
  importedAt = NEVER;
  /** The import failed or was cancelled, so nothing has been applied that could drift. */
  importStopped = false;
  /** When `protect` or `paused` was last taken away. */
  liftedAt = NEVER;
  /** Only a pause makes a shrink overdue, since `protect` does not block one. */
  unpausedAt = NEVER;
  /** When the pause began, and the schedule stopped. */
  pausedAt?: number;
  /** The operation of the last `retry`, `sleep` or `wake`, while it runs. */
  requested?: string;
  /** The first apply that had a `ttl`, and the first since one that had none. */
  ttlFrom?: { earliest: number; latest?: number };
  warned = false;
  /** When the operation of a cancelled expiry ended. */
  expiryEndedAt = NEVER;

  /** Since when there has been no object that Drover finished building, and what took the last one away. */
  gone?: { at: number; by: 'sleep' | 'drift' | 'either' | 'request'; byDelete?: boolean };
  /** A delete was sent and had no effect. If the object goes after that, `either` may have taken it. */
  deleteInDoubt = false;
  /** A create was sent and had no effect. It may be sent again as it was, since it could still land. */
  buildInDoubt?: Values;

  constructor(uid: string, declared: Declaration, now: number) {
    this.uid = uid;
    this.declared = { ...declared, rules: [], protect: false, paused: false };
    this.declaredAt = now;
    this.gone = { at: now, by: 'request' };
  }

  /** A delete is running, or has failed. */
  get isBeingRemoved(): boolean {
    return this.removal !== undefined && this.removal.cancelledAt === undefined;
  }

  /** Ends an override whose time is up, or after which a state rule has fired. */
  catchUp(now: number): void {
    const { override, declared } = this;
    if (!override) return;
    const stateRules = declared.rules.filter(({ state }) => state);
    const ruleAt = nextFiring(stateRules, Math.max(override.at, this.declaredAt));
    const endsAt = Math.min(override.until, declared.paused ? Infinity : ruleAt);
    override.doubtful ||= (lastFiring(stateRules, 'state', now)?.at ?? NEVER) > override.at;
    if (endsAt > now) return;
    const goesBack = endsAt === override.until && endsAt < ruleAt;
    this.override = goesBack ? { ...override, state: override.before, until: Infinity, doubtful: true } : undefined;
    this.overrideEndedAt = endsAt;
    this.catchUp(now);
  }

  applies(declared: Declaration, terms: Terms, operation: string | undefined, now: number): void {
    const earlier = this.apply;
    // Consent is given to the resource, so an edit that joins a running replacement keeps it.
    const replace = terms.replace || Boolean(earlier?.runs && earlier.replace);
    // The spec from before this apply has its rules' values, even those that were still to be set.
    for (const field of earlier ? [] : FIELDS) {
      const firing = lastFiring(this.declared.rules, field, this.pausedAt ?? now);
      if (firing) this.attempts(field, firing.value);
    }
    this.declares(declared, terms.plan, now);
    this.apply = { ...terms, replace, at: now, operation, runs: operation !== undefined };
    this.removal = undefined;
  }

  imports(declared: Declaration, object: CloudObject, now: number): void {
    this.declares(declared, undefined, now);
    this.redecided.clear();
    this.adopts(object, now);
    for (const field of FIELDS) {
      const ruled = lastFiring(declared.rules, field, now)?.value;
      if ([declared[field], ruled ?? declared[field]].some((value) => value !== object[field])) this.foreign.add(field);
    }
  }

  adopts(object: CloudObject, now: number): void {
    this.importedAt = now;
    this.applied = { ...object };
    this.gone = undefined;
    // An adopted object has no earlier spec, so its next one is built from this manifest.
    for (const field of FIELDS) if (this.declared[field] !== object[field]) this.attempts(field, this.declared[field]);
  }

  removes(keep: boolean, operation: string, now: number): void {
    this.removal = { operation, runs: true, keep };
    if (this.apply) Object.assign(this.apply, { operation: undefined, runs: false, cancelledAt: now });
  }

  overrides(state: State, hours: number | undefined, operation: string | undefined, now: number): void {
    const { apply, removal } = this;
    // Lifting protect or paused has withdrawn a sleep from before it.
    const isLifted = this.override?.state === 'absent' && this.override.at < this.liftedAt && !this.gone;
    const override = isLifted ? undefined : this.override;
    const earlier = override?.until === Infinity ? override.state : override?.before;
    // A person who wakes the resource no longer wants the delete that failed.
    if (state === 'present' && operation && removal && !removal.runs) removal.cancelledAt ??= now;
    const before = earlier ?? this.#stateByRules(now);
    this.override = { state, before, at: now, until: now + (hours ?? Infinity) * HOUR };
    this.requested = operation;
    if (state === 'present' && apply && (apply.wasToBuild || this.gone?.by === 'request'))
      Object.assign(apply, { wasToBuild: false, woken: true });
  }

  /** A sleep or a wake has taken the place of this running apply, which nobody cancelled. */
  carriesOn(apply: Apply, operation: string): void {
    this.apply = { ...apply, operation };
  }

  retries({ id, purpose }: Operation, replace: boolean): void {
    const { apply, removal } = this;
    this.requested = id;
    // A cancel is no failure, so the time for policy.retry has yet to begin.
    if (apply?.cancelledAt !== undefined) apply.failedAt = undefined;
    if (removal && (purpose === 'delete' || purpose === 'forget'))
      Object.assign(removal, { operation: id, runs: true, cancelledAt: undefined });
    else if (apply)
      Object.assign(apply, { operation: id, runs: true, replace: apply.replace || replace, cancelledAt: undefined });
    if (apply && replace) apply.approves = 'any';
  }

  cancels({ id, cause, purpose }: Operation, object: CloudObject | undefined, now: number): void {
    const { apply } = this;
    const isApply = apply?.operation === id;
    if (isApply) Object.assign(apply, { runs: false, cancelledAt: now, replace: false, approves: 'none' });
    if (this.requested === id) this.requested = undefined;
    if (this.removal?.operation === id) Object.assign(this.removal, { runs: false, cancelledAt: now });
    else if (cause === 'expiry') this.cancelledAt.set('expiry', now);
    else if (cause === 'drift' && !isApply) this.mendingCancelled = true;
    else if ([cause, purpose].some((word) => word === 'sleep' || word === 'wake') || (isApply && apply.joinedWake)) {
      this.cancelledAt.set('state', now);
      this.keptState = object ? 'present' : 'absent';
      // A cancel that comes after the write leaves an override to run its time.
      if (this.override?.state === this.keptState) this.override.doubtful = true;
      else this.override = undefined;
    } else if (cause === 'schedule') for (const field of FIELDS) this.cancelledAt.set(field, now);
  }

  /** The apply has succeeded, and left this object. */
  fulfilled(object: CloudObject | undefined, now: number): void {
    this.apply = undefined;
    this.importStopped = false;
    this.mendingCancelled = false;
    this.foreign.clear();
    for (const each of this.redecided.values()) each.applied = true;
    this.broughtTo(object ?? this.declared);
    this.gone = object ? undefined : { at: this.gone?.at ?? now, by: 'sleep' };
  }

  broughtTo({ nodes, team, shift, model }: Values): void {
    this.applied = { nodes, team, shift, model };
    this.attempted.clear();
  }

  attempts(field: Field, value: Value): void {
    this.attempted.set(field, (this.attempted.get(field) ?? new Set()).add(value));
  }

  /** The last rule's state, unless that was withdrawn. */
  #stateByRules(now: number): State {
    const firing = lastFiring(this.declared.rules, 'state', now);
    const firedAt = firing?.at ?? NEVER;
    if (this.keptState && (this.cancelledAt.get('state') ?? NEVER) > firedAt) return this.keptState;
    const isWithdrawn = this.declared.paused || firedAt < Math.max(this.liftedAt, this.importedAt);
    if (isWithdrawn || this.redecided.get('state')?.applied === false) return this.gone ? 'absent' : 'present';
    return (firing?.value as State | undefined) ?? 'present';
  }

  declares(declared: Declaration, plan: PlanView | undefined, now: number): void {
    if (this.declared.paused && !declared.paused) this.unpausedAt = now;
    if (this.unpausedAt === now || (this.declared.protect && !declared.protect)) this.liftedAt = now;
    // A rule that has fired since a cancel has ended it, and new rules do not bring it back.
    const firedAt = lastFiring(this.declared.rules, 'state', this.pausedAt ?? now)?.at ?? NEVER;
    if (firedAt > (this.cancelledAt.get('state') ?? Infinity)) this.cancelledAt.delete('state');
    for (const topic of TOPICS) {
      const [before, after] = [this.declared, declared].map(({ rules }) => lastFiring(rules, topic, now)?.value);
      if (before !== after) this.redecided.set(topic, { at: now, applied: false });
    }
    if (declared.ttlHours) this.ttlFrom = { earliest: now, ...this.ttlFrom, latest: this.ttlFrom?.latest ?? now };
    else if (this.ttlFrom) this.ttlFrom.latest = undefined;
    this.declared = declared;
    this.declaredAt = now;
    this.plan = plan;
    this.pausedAt = declared.paused ? (this.pausedAt ?? now) : undefined;
  }
}
