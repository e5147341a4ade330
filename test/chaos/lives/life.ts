import { ApiError, type DroverClient } from '../../../client/index.ts';
import { sweep } from '../../../lambdas/engine/checks/sweep.ts';
import type { DroverEvent } from '../../../model/contract/events.ts';
import type { Call, WireRequest } from '../../../simulators/cloud.ts';
import type { Bed } from '../../bed/bed.ts';
import type { Dice } from '../dice.ts';
import { describeChange, Oracle } from './oracle/oracle.ts';
import { Breach, DAY, type Declaration, HOUR, MINUTE } from './oracle/terms.ts';
import type { Specimen } from './specimen.ts';
import { Story } from './story.ts';
import { Witness } from './witness.ts';

const CHECK_INTERVAL = 5 * MINUTE;

export interface Watchers {
  count(what: string): void;
  trace?: (line: string) => void;
}

/** One resource on one bed, with the oracle watching. It makes time pass; what people do is in the acts. */
export class Life {
  readonly bed: Bed;
  readonly dice: Dice;
  readonly specimen: Specimen;
  readonly witness: Witness;
  readonly oracle: Oracle;
  readonly story: Story;
  readonly count: Watchers['count'];
  /** Whoever owns the resource. */
  api: DroverClient;
  /** The manifest that was last accepted, which outlives the resource as a file does. */
  file: Declaration | undefined;
  /** The value that each secret has now. */
  readonly secrets = new Map<string, string>();
  /** What is to happen at a set time, such as the end of an outage. */
  #agenda: { at: number; run(): Promise<void> }[] = [];
  #checkAt = Infinity;
  #gap = CHECK_INTERVAL;
  #operations = 0;
  #breach: unknown;

  constructor(bed: Bed, dice: Dice, specimen: Specimen, { count, trace }: Watchers) {
    this.bed = bed;
    this.api = bed.api;
    this.dice = dice;
    this.specimen = specimen;
    this.count = count;
    this.witness = new Witness(bed, specimen);
    this.oracle = new Oracle({ now: () => this.now, object: () => this.witness.object });
    this.story = new Story(() => this.now, trace);
    const { intercept } = bed.simulation;
    bed.simulation.intercept = (call, request) => {
      if (call.write) this.#watch(call, request);
      return intercept?.(call, request);
    };
    bed.services.publish = async (events) => {
      for (const event of events) this.#hear(event);
    };
  }

  get now(): number {
    return this.bed.clock.now;
  }

  /** Makes a request and tells of it. Undefined if it is refused, or the cloud could not be read. */
  async ask<Reply>(text: string, request: () => Promise<Reply>): Promise<Reply | undefined> {
    try {
      const reply = await request();
      this.story.tell(text);
      return reply;
    } catch (error) {
      this.#throwIfBreached();
      if (!(error instanceof ApiError) || error.status === 500) throw error;
      if (error.status > 500 && this.oracle.faults.size === 0) throw new Breach('no stray error', `${text}: ${error}`);
      this.story.tell(`${text}: refused, ${error.code}: ${error.message.slice(0, 100)}`);
      return undefined;
    }
  }

  /** For a breach that something between the finder and the life would swallow. */
  breached(breach: unknown): never {
    this.#breach ??= breach;
    throw breach;
  }

  async storeSecret(name: string, value: string): Promise<void> {
    await this.bed.api.putSecret(name, value);
    this.secrets.set(name, value);
    this.witness.secrets.add(value);
  }

  later(milliseconds: number, run: () => Promise<void>): void {
    this.#agenda = [...this.#agenda, { at: this.now + milliseconds, run }].sort((one, other) => one.at - other.at);
  }

  /** A person's deed takes a second, so that no two share a moment, and a check follows within the usual interval. */
  async does(deed: () => Promise<void>): Promise<void> {
    this.bed.clock.now += 1000;
    await deed();
    this.oracle.disturbed();
    this.#checkSoon();
    this.#throwIfBreached();
  }

  /** Runs what is left on the agenda now. */
  async endTroubles(): Promise<void> {
    for (const { run } of this.#agenda.splice(0)) await this.does(run);
  }

  /** Lets the state machines enter so many states. */
  async passStates(states: number): Promise<void> {
    let left = states;
    await this.pass(HOUR, () => left-- <= 0 || this.bed.machines.running.length === 0);
  }

  /** Until Drover begins an operation by itself. */
  async passUntilBusy(longest: number): Promise<void> {
    const before = this.#operations;
    await this.pass(longest, () => this.#operations > before);
  }

  /**
   * Checks come within five minutes of anything that happens or falls due, and then ever more rarely. Skipping the idle
   * ones is what makes weeks cheap.
   */
  async pass(milliseconds: number, done: () => boolean = () => false): Promise<void> {
    const end = this.now + milliseconds;
    while (this.now < end) {
      const [checkAt, deadline] = [this.#checkAt, this.oracle.nextDeadline()];
      const stop = Math.min(end, checkAt, deadline, this.#agenda[0]?.at ?? Infinity);
      let isDone = false;
      const interrupted = (): boolean => {
        isDone = done();
        return isDone || this.#breach !== undefined || this.#checkAt < checkAt;
      };
      await this.bed.until(interrupted, Math.max(0, stop - this.now) / 1000);
      this.#throwIfBreached();
      if (isDone) return;
      if (this.now >= deadline) this.#checkSoon();
      const [next] = this.#agenda;
      if (next && next.at <= this.now) await this.does((this.#agenda.shift() ?? next).run);
      else if (this.now >= this.#checkAt) await this.#check();
    }
  }

  #checkSoon(): void {
    this.#gap = CHECK_INTERVAL;
    this.#checkAt = Math.min(this.#checkAt, this.now + this.dice.between(1, CHECK_INTERVAL / 1000) * 1000);
  }

  async #check(): Promise<void> {
    const { bed, oracle } = this;
    this.#checkAt = Infinity;
    if (!bed.down) {
      const before = this.#operations;
      await bed.invoke('sweep', sweep);
      // An operation that the check begins is left at its start, where an act may meet it.
      await bed.until(() => this.#operations > before, 0);
    }
    this.#throwIfBreached();
    const isOwed = oracle.judgeDues();
    const gap = oracle.running && oracle.isCalm ? HOUR : isOwed ? this.#gap : oracle.isCalm ? 3 * DAY : this.#gap * 6;
    this.#gap = Math.min(this.#gap * 2, isOwed ? 4 * HOUR : DAY);
    this.#checkAt = Math.min(this.#checkAt, this.now + gap);
  }

  #watch(call: Call, request: WireRequest): void {
    this.#judge(() => {
      const changes = this.witness.changesBy(request);
      const text = `  ${call.action}: ${changes.map(describeChange).join(', ') || 'no effect'}`;
      let authorities = ['nobody'];
      try {
        authorities = this.oracle.judgeWrite(call.action, changes);
      } finally {
        this.story.tell(`${text}${authorities.length > 0 ? `, for ${[...new Set(authorities)].join(' and ')}` : ''}`);
      }
      for (const authority of authorities) this.count(`life write for: ${authority}`);
    });
    const { run } = call;
    call.run = () => {
      const reply = run.call(call);
      this.witness.changed(request);
      this.oracle.landed();
      return reply;
    };
  }

  #hear(event: DroverEvent): void {
    const { type, detail } = event;
    const { purpose, cause, error } = detail.operation ?? {};
    const what = detail.operation ? ` (${purpose}, cause ${cause})` : '';
    if (!type.startsWith('Drift'))
      this.story.tell(`  ${type}${what}${error ? `: ${error.message.slice(0, 140)}` : ''}`);
    if (type === 'Operation Started') this.#operations += 1;
    else if (detail.operation) this.#checkSoon();
    this.#judge(() => this.oracle.heard(event));
  }

  /** Thrown here, a breach would reach the function of Drover's that is running. */
  #judge(judge: () => void): void {
    try {
      if (this.#breach === undefined) judge();
    } catch (breach) {
      this.#breach = breach;
    }
  }

  #throwIfBreached(): void {
    if (this.#breach !== undefined) throw this.#breach;
  }
}
