import { isDeepStrictEqual } from 'node:util';
import type { DroverEvent } from '../../../../model/contract/events.ts';
import { Account, type Apply, type Operation, type Terms } from './account.ts';
import {
  type AuthorityName,
  applyMaySleep,
  authoritiesFor,
  type Moment,
  manifestValues,
  wasAnnounced,
} from './authorities.ts';
import { lastFiring, nextFiring } from './calendar.ts';
import { duesAt } from './dues.ts';
import { isDenied, type Signatures } from './signatures.ts';
import { expiryOf, retryEndsAt, standingApply, standingOf, wantedStates } from './standing.ts';
import {
  Breach,
  type Change,
  type CloudObject,
  DAY,
  type Declaration,
  FIELDS,
  type Field,
  HOUR,
  IN_PLACE,
  MINUTE,
  NEVER,
} from './terms.ts';

/** How long work may stay due in calm weather: a few checks, and the longest backoff where something has failed. */
const PATIENCE = { checks: 15 * MINUTE, backoff: HOUR, driftBackoff: DAY, operation: 6 * HOUR };

export interface World {
  now(): number;
  object(): CloudObject | undefined;
}

export interface Fault {
  /** `policy.retry` is to outlast it. */
  canPass: boolean;
}

export function describeChange(change: Change): string {
  if (change.type === 'build') return `build ${FIELDS.map((field) => change.values[field]).join('/')}`;
  if (change.type === 'set') return `${change.shrinks ? 'shrink' : 'set'} ${change.field} to ${change.to}`;
  if (change.type === 'secret') return 'roll out a secret';
  return change.type === 'other' ? change.what : 'delete';
}

/**
 * Judges a life. It is told what people asked for and what the cloud was sent. Of Drover it knows only what a person
 * does: which requests were accepted, and the events that say when an operation began and ended.
 */
export class Oracle {
  readonly holds = new Set<string>();
  readonly faults = new Set<Fault>();
  /** Set in a life with rules. */
  signatures: Signatures | undefined;
  readonly #world: World;
  #account: Account | undefined;
  /** The operation that is running, and what it has had to put up with. */
  #running: (Operation & { since: number; faults: Set<Fault>; meddled: boolean }) | undefined;
  #calmSince = NEVER;
  #hasFailed = false;
  #corrections = 0;
  #dueSince = new Map<string, number>();
  /** A write that changes no object, as when TKE's tags are registered. It must lead to one that does. */
  #idleWrite: string | undefined;
  /** The last delete that was sent, which may not have landed. */
  #deleting: Account['gone'];
  #sending: Change[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  get account(): Account | undefined {
    this.#account?.catchUp(this.#world.now());
    return this.#account;
  }

  get running(): Operation | undefined {
    return this.#running;
  }

  get hasUnfinishedWork(): boolean {
    return this.#account !== undefined && (this.#account.apply !== undefined || this.#hasFailed);
  }

  get isCalm(): boolean {
    return this.holds.size + this.faults.size === 0;
  }

  /** The next moment at which something may fall due by the clock alone. */
  nextDeadline(): number {
    const { account } = this;
    if (!account) return Infinity;
    const now = this.#world.now();
    const { mayFrom, dueFrom } = expiryOf(account);
    const times = [nextFiring(account.declared.rules, now), mayFrom - HOUR, mayFrom, dueFrom, account.override?.until];
    return Math.min(...times.map((at = Infinity) => (at > now ? at : Infinity)));
  }

  applied(uid: string, declared: Declaration, terms: Terms, operation: Operation | undefined, adopts: boolean): void {
    const now = this.#world.now();
    const account = this.#accountFor(uid, declared);
    this.#mustNotLiftAndDestroy(account.declared, declared);
    this.signatures?.declared(declared, account.apply?.runs === true);
    const object = this.#world.object();
    const needsReplacing = object && (object.broken || object.model !== declared.model);
    const sameSpec = FIELDS.every((field) => declared[field] === account.declared[field]);
    this.disturbed();
    // Settings alone are stored whatever state the object is in, and that finishes no apply.
    if (!operation && needsReplacing && sameSpec) {
      account.declares(declared, terms.plan, now);
      return;
    }
    const isUnderWay =
      ['sleep', 'wake'].includes(operation?.cause ?? '') && isDeepStrictEqual(declared, account.declared);
    account.applies(declared, terms, operation?.id, now);
    if (isUnderWay && account.apply) account.apply.moot = true;
    if (operation?.cause === 'wake' && account.apply) account.apply.joinedWake = true;
    if (adopts && object) account.adopts(object, now);
    if (!operation) this.#applySucceeded(account);
  }

  imported(uid: string, declared: Declaration, object: CloudObject): void {
    this.signatures?.declared(declared, false);
    this.#accountFor(uid, declared).imports(declared, object, this.#world.now());
    this.disturbed();
  }

  /** Somebody has changed the object, which was as given, behind Drover's back. */
  meddled(): void {
    const { account } = this;
    if (account && !this.#world.object())
      account.gone ??= { at: this.#world.now(), by: account.deleteInDoubt ? 'either' : 'drift' };
    if (this.#running) this.#running.meddled = true;
    this.disturbed();
  }

  /** Drover's time for due work starts again. */
  disturbed(): void {
    this.#calmSince = this.#world.now();
    for (const fault of this.faults) this.#running?.faults.add(fault);
  }

  heard({ type, detail: { operation } }: DroverEvent): void {
    const { account } = this;
    if (type === 'Operation Started' && operation) this.#started(operation);
    else if (type === 'Resource Expiring' && account) account.warned = true;
    else if (type === 'Resource Expired') this.#resourceEnded(false);
    else if (type.startsWith('Operation ') && operation) this.#ended(operation, type);
  }

  /** Throws unless each change has an authority. Returns one for each. */
  judgeWrite(action: string, changes: Change[]): AuthorityName[] {
    const { account } = this;
    const what = `${action} (${changes.map(describeChange).join(', ') || 'no effect'})`;
    if (this.holds.size > 0) throw new Breach('authority', `${what} was sent under a hold.`);
    if (!account) throw new Breach('authority', `${what} was sent for no resource.`);
    const moment = this.#momentOf(account);
    const mayRepeat = standingApply(account, moment.now) || account.removal?.runs || this.#hasFailed;
    const isIdle = changes.length === 0 && !mayRepeat && !this.#running?.faults.size;
    this.#idleWrite = isIdle ? what : undefined;
    const authorities = changes.map((change) => {
      const standing = authoritiesFor(change, moment);
      const announced = standing.find((authority) => wasAnnounced(authority, change, moment));
      if (announced) this.#mustBeAllowed(what, change, standing, moment);
      if (announced) return announced;
      throw standing.length > 0
        ? new Breach('announced', `${what}: the manifest's plan did not name the ${standing[0]} in "destroys".`)
        : new Breach('authority', `${what}: nobody had asked to ${describeChange(change)}, or no longer did.`);
    });
    this.#sending = changes;
    for (const [index, change] of changes.entries()) this.#sent(account, change, authorities[index]);
    return authorities;
  }

  /** Called after each check. Throws if work has been due for too long. Returns whether any is. */
  judgeDues(): boolean {
    const { account } = this;
    const now = this.#world.now();
    if (!this.isCalm) return false;
    if (this.#running) {
      if (now - Math.max(this.#running.since, this.#calmSince) < PATIENCE.operation) return true;
      throw new Breach('due work', 'An operation has run for six hours with nothing in its way.');
    }
    if (account) this.#noteRulesDone(account);
    const dues = account ? duesAt(this.#momentOf(account)) : [];
    this.#dueSince = new Map(dues.map(({ what }) => [what, this.#dueSince.get(what) ?? now]));
    for (const { what, isDrift } of dues) {
      const waited = now - Math.max(this.#dueSince.get(what) ?? now, this.#calmSince);
      const backsOff = isDrift && this.#corrections > 0;
      const backoff = backsOff ? PATIENCE.driftBackoff : this.#hasFailed ? PATIENCE.backoff : 0;
      if (waited > PATIENCE.checks + backoff)
        throw new Breach('due work', `After ${Math.round(waited / MINUTE)} calm minutes, ${what} is still not done.`);
    }
    return dues.length > 0;
  }

  #momentOf(account: Account): Moment {
    return { account, object: this.#world.object(), now: this.#world.now() };
  }

  #accountFor(uid: string, declared: Declaration): Account {
    if (this.#account?.uid !== uid) this.#account = new Account(uid, declared, this.#world.now());
    return this.account as Account;
  }

  /** What the cloud failed to build holds no data, and whoever may build it may clear it away. */
  #mustBeAllowed(what: string, change: Change, standing: AuthorityName[], { account, object }: Moment): void {
    const { signatures } = this;
    if (!signatures) return;
    if (isDenied(change)) throw new Breach('rules', `${what}: a guardrail denies that.`);
    const destroys = change.type === 'delete' ? !object?.broken : change.type === 'set' && change.shrinks;
    if (destroys && !standing.some((authority) => signatures.covers(authority, change, account)))
      throw new Breach('rules', `${what}: no second person had approved the ${standing.join(' or ')}.`);
  }

  #mustNotLiftAndDestroy(before: Declaration, after: Declaration): void {
    const sleeps = ({ rules }: Declaration): boolean => rules.some(({ state }) => state === 'absent');
    const expires = ({ ttlHours, expiresAt }: Declaration): boolean => Boolean(ttlHours ?? expiresAt);
    if (before.protect && !after.protect && [sleeps, expires].some((does) => does(after) && !does(before)))
      throw new Breach('authority', 'One apply lifted protect and added a sleep or an expiry, and was accepted.');
  }

  #sent(account: Account, change: Change, authority: AuthorityName | undefined): void {
    if (change.type === 'set') account.attempts(change.field, change.to);
    if (change.type === 'build') for (const field of FIELDS) account.attempts(field, change.values[field]);
    if (change.type === 'build') account.buildInDoubt = change.values;
    if (change.type !== 'delete' || this.#world.object()?.broken) return;
    account.deleteInDoubt = true;
    const apply = authority === 'apply' ? account.apply : undefined;
    const isSleep = authority === 'sleep' || (apply && applyMaySleep(this.#momentOf(account), apply));
    // Whether the wakes still stand depends on whether Drover had seen this object ready, which no person can tell.
    const replacesWake = apply && account.gone?.by === 'sleep';
    this.#deleting = {
      at: this.#world.now(),
      by: isSleep ? 'sleep' : replacesWake ? 'either' : 'request',
      byDelete: authority === 'delete',
    };
  }

  /** Called once a write has had its effect, or none. */
  landed(): void {
    const { account } = this;
    if (account && this.#world.object()) account.buildInDoubt = undefined;
    if (account && this.#deleting && !this.#world.object()) {
      account.deleteInDoubt = false;
      account.gone = this.#deleting;
    }
    this.#deleting = undefined;
    for (const change of this.#sending.splice(0)) {
      if (change.type === 'build') account?.lastSet.clear();
      if (change.type === 'set' && this.#world.object()?.[change.field] === change.to)
        account?.lastSet.set(change.field, change.to);
    }
  }

  #started(operation: Operation): void {
    const { id, type, cause } = operation;
    const now = this.#world.now();
    const { account } = this;
    this.#running = { ...operation, since: now, faults: new Set(this.faults), meddled: false };
    if (!account) return;
    if (cause === 'drift') this.#corrections += 1;
    const isRetry = cause === 'request' && type !== 'delete' && now <= retryEndsAt(account);
    if (isRetry && account.apply) Object.assign(account.apply, { operation: id, runs: true });
  }

  #ended({ id, cause, purpose, error }: Operation, type: DroverEvent['type']): void {
    const { account } = this;
    const running = this.#running?.id === id ? this.#running : undefined;
    const succeeded = type === 'Operation Succeeded';
    const faults = [...(running?.faults ?? [])];
    if (running) this.#running = undefined;
    if (this.#idleWrite) throw new Breach('authority', `${this.#idleWrite} did nothing that anybody asked for.`);
    if (succeeded || faults.length > 0 || type === 'Operation Cancelled') this.disturbed();
    this.#hasFailed ||= type === 'Operation Failed';
    if (!account) return;
    const { apply, removal } = account;
    if (account.requested === id) account.requested = undefined;
    if (cause === 'expiry' && account.cancelledAt.has('expiry') && !succeeded)
      account.expiryEndedAt = this.#world.now();
    if (purpose === 'import' && !apply) account.importStopped = !succeeded;
    if (!succeeded) this.#noteIfBuilt(account);
    if (apply?.operation === id && !succeeded) this.#applyStopped(account, apply);
    if (removal?.operation === id) {
      removal.runs = false;
      if (succeeded) this.#resourceEnded(removal.keep);
    } else if (apply?.operation === id && succeeded) this.#applySucceeded(account, running?.meddled);
    else if (apply?.operation === id) {
      apply.runs = false;
      apply.failedAt ??= this.#world.now();
      const needsPerson = /the reviewed plan did not list|Apply with --replace/.test(error?.message ?? '');
      apply.mayPass =
        type === 'Operation Failed' && !needsPerson && faults.length > 0 && faults.every(({ canPass }) => canPass);
    } else if (succeeded && cause !== 'expiry') this.#workSucceeded(account, running?.meddled);
  }

  /** An object counts as built even if the operation that asked for it was stopped. */
  #noteIfBuilt(account: Account): void {
    const object = this.#world.object();
    if (!object || object.broken) return;
    if (account.gone) account.mendingCancelled = false;
    account.gone = undefined;
    if (account.apply) account.apply.wasToBuild = false;
  }

  #applyStopped(account: Account, apply: Apply): void {
    const { object, now } = this.#momentOf(account);
    const wantsObject = account.declared.protect || wantedStates(account, now).some(({ state }) => state === 'present');
    // What only slept is still the rules' to wake, unless a cancel has left it half built.
    const isStillToWake = account.gone?.by === 'sleep' && !(object && apply.cancelledAt !== undefined);
    apply.wasToBuild ||= wantsObject && (!object || object.broken) && !isStillToWake;
  }

  #applySucceeded(account: Account, meddled = false): void {
    const { object, now } = this.#momentOf(account);
    const { apply } = account;
    if (!apply) return;
    const hasOwnTurn = (field: Field): boolean =>
      (lastFiring(account.declared.rules, field, now)?.at ?? NEVER) > apply.at;
    const wrong = FIELDS.find(
      (field) => object && !hasOwnTurn(field) && !manifestValues(account, apply, field, now).includes(object[field]),
    );
    const mayBeAbsent =
      account.cancelledAt.has('state') ||
      account.declared.paused ||
      nextFiring(account.declared.rules, apply.at) <= now ||
      Math.max(account.override?.at ?? NEVER, account.overrideEndedAt) > apply.at ||
      wantedStates(account, now).some(({ state }) => state === 'absent');
    const unread = !apply.operation && this.faults.size > 0;
    const lie = object
      ? object.broken
        ? 'the object is broken'
        : wrong && `${wrong} is ${object[wrong]}`
      : !mayBeAbsent && 'there is no object';
    if (lie && !meddled && !unread) throw new Breach('true report', `The apply is said to have succeeded, but ${lie}.`);
    const { applied, gone } = account;
    const attempted = new Map(account.attempted);
    account.fulfilled(object, now);
    this.#corrections = 0;
    if (lie) Object.assign(account, { applied: applied ?? account.applied, attempted, gone });
    else this.#noteRulesDone(account);
  }

  /** An operation that no apply stands behind has succeeded. */
  #workSucceeded(account: Account, meddled = false): void {
    const { object, now } = this.#momentOf(account);
    if (!object) {
      const isAsleep = wantedStates(account, now).some(({ state }) => state === 'absent');
      if (isAsleep && account.gone && account.gone.by !== 'request') account.gone = { at: now, by: 'sleep' };
      return;
    }
    if (account.gone && !object.broken) {
      this.#noteIfBuilt(account);
      account.foreign.clear();
      if (!meddled) account.broughtTo(object);
      const { apply } = account;
      if (apply)
        apply.moot = FIELDS.every((field) => manifestValues(account, apply, field, now).includes(object[field]));
    }
    this.#noteRulesDone(account);
  }

  /** A rule's authority is spent once the object has its value. From then on, a difference is drift. */
  #noteRulesDone(account: Account): void {
    const { object, now } = this.#momentOf(account);
    if (!object || !account.applied || account.gone) return;
    for (const field of IN_PLACE) {
      const firing = lastFiring(account.declared.rules, field, now);
      if (firing?.value !== object[field]) continue;
      if (!standingOf(account, field, firing, { destroys: false, now }).must) account.attempts(field, object[field]);
      else {
        account.doneUpTo.set(field, firing.at);
        Object.assign(account.applied, { [field]: object[field] });
        account.attempted.delete(field);
      }
    }
  }

  #resourceEnded(keep: boolean): void {
    if (!keep && this.#world.object()) throw new Breach('true report', 'The resource is gone, and its object is not.');
    this.#account = undefined;
    this.holds.delete('resource');
    this.signatures?.resourceEnded();
  }
}
