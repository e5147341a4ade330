import { loadKind } from '../../clouds/registry.ts';
import { check } from '../../lambdas/engine/checks/check.ts';
import { sweep } from '../../lambdas/engine/checks/sweep.ts';
import { lockOf } from '../../lambdas/store/records/resource.ts';
import type { InventoryItem, SwitchValue } from '../../simulators/cloud.ts';
import { Bed, DAY, type Saved } from '../bed/bed.ts';
import type { Effect, Mishap } from '../bed/invocation.ts';
import { watchForLeaks } from './leaks.ts';
import { Ledger, Violation } from './ledger.ts';
import { watchOverdueWrites, windowOf } from './overdue.ts';
import { BED, NAME, type Opening, type Scenario, type Start } from './scenarios.ts';
import { SURGE } from './upgrades/scenarios.ts';
import { UpgradeWatch } from './upgrades/watch.ts';
import { User } from './user.ts';

const WATCHFUL_WAIT_SECONDS = 35;
const SWEEP_SECONDS = 300;

export interface Setting {
  seed?: string;
  /** A moment of the fault-free run to go on from, its opening made. */
  from?: Saved;
  switches?: Record<string, SwitchValue>;
  /** Changes the product from outside. Returns how to undo what would outlast the bed. */
  mutation?: (bed: Bed) => (() => void) | undefined;
  trace?: (line: string) => void;
}

/** One scenario on one bed, under watch. */
export class Run {
  readonly bed: Bed;
  readonly start: Start;
  readonly ledger: Ledger;
  readonly user: User;
  /** Only in the scenarios that promise capacity. */
  readonly upgrade?: UpgradeWatch;
  readonly leak: () => string | undefined;
  /** Chooses what goes wrong. */
  fault: (effect: Effect) => Mishap | undefined = () => undefined;
  /** When the last late request will have landed, and lists will show it. */
  calmAt = 0;
  readonly #setting: Setting;
  #broken: unknown;
  #watchfulUntil = 0;
  #wroteAt = 0;
  #unchangedAt: number | undefined;

  static async of<Result>(scenario: Scenario, setting: Setting, play: (run: Run) => Promise<Result>): Promise<Result> {
    const start = await scenario.start();
    const bed = await Bed.open({ ...BED, seed: setting.seed ?? 'run', from: setting.from ?? start.saved });
    const switches = { ...setting.switches, ...scenario.switches, ...start.upgrade?.failing };
    for (const [name, value] of Object.entries(switches)) bed.simulation.switches.set(name, value);
    const { by, honouredIf } = scenario.subject.duplicateGuard;
    const refusesRepeats = by !== 'nothing' && (!honouredIf || bed.simulation.setting(honouredIf) === true);
    const ledger = new Ledger(await loadKind(scenario.subject.kind), start.manifest, refusesRepeats);
    const undo = setting.mutation?.(bed);
    try {
      return await play(new Run(bed, start, ledger, setting));
    } finally {
      undo?.();
    }
  }

  private constructor(bed: Bed, start: Start, ledger: Ledger, setting: Setting) {
    this.bed = bed;
    this.start = start;
    this.ledger = ledger;
    this.user = new User(bed, ledger);
    this.leak = watchForLeaks(bed);
    this.#setting = setting;
    bed.mishap = (effect) => this.#meet(effect);
    watchOverdueWrites(bed.simulation, ledger, (judge) => this.#holdBack(judge));
    if (start.upgrade) this.upgrade = new UpgradeWatch(bed, ledger, start.upgrade, (judge) => this.#holdBack(judge));
    if (start.upgrade?.roll) ledger.surge = { [start.upgrade.roll.group]: SURGE };
    if (start.upgrade?.failing) ledger.causes.add('failing build');
  }

  note(line: string): void {
    this.#setting.trace?.(`${String((this.bed.clock.now - this.start.saved.now) / 1000).padStart(7)}s  ${line}`);
  }

  /** The inventory, held to the invariants of every moment. */
  look(): InventoryItem[] {
    const inventory = this.bed.simulation.inventory();
    this.#holdBack(() => this.upgrade?.watch(inventory));
    this.#holdBack(() => this.ledger.watch(inventory));
    return inventory;
  }

  throwIfBroken(): void {
    this.look();
    if (this.#broken) throw this.#broken;
  }

  /** Enters the scenario's opening in the ledger, as made and accepted. */
  assumeOpened(): void {
    const { ledger, start } = this;
    const { opening } = start;
    if ('put' in opening) {
      ledger.manifest = opening.put;
      ledger.allow(opening.put);
    }
    if ('remove' in opening) ledger.state = 'gone';
    if ('due' in opening) ledger.state = opening.due;
    this.user.asleep.scheduled = ledger.state === 'asleep';
    if ('cancel' in opening) {
      ledger.causes.add('cancel');
      this.user.endedRoll = true;
    }
    const replaces = ('put' in opening && opening.replace) || ('ask' in opening && opening.ask !== 'roll');
    if (replaces && 'put' in opening && ledger.createsFirst) ledger.consented = true;
    if (replaces) for (const identity of start.existing) ledger.doomed.add(identity);
    if (replaces || ledger.state !== 'present') ledger.removals = 1;
  }

  async open(): Promise<void> {
    const { user, start } = this;
    const { opening } = start;
    this.look();
    this.assumeOpened();
    if ('due' in opening) return this.check();
    const { removals } = this.ledger;
    const accepted = await this.#request(opening);
    this.ledger.removals = removals;
    if (accepted) return;
    if (!this.ledger.causes.has('refusal')) throw new Violation('converged', `Refused: ${user.refusal?.message}`);
    this.fault = () => undefined;
    this.ledger.causes.delete('refusal');
    await this.open();
  }

  #request(opening: Opening): Promise<boolean> {
    const { user } = this;
    if ('put' in opening) return user.put(opening.put, opening.replace);
    if ('adopt' in opening) return user.adopt(opening.adopt);
    if ('ask' in opening) return user.upgrade(opening.ask);
    return 'cancel' in opening ? user.cancel(opening.cancel) : user.remove();
  }

  /** The bed itself reports any error that was not injected. */
  async check(): Promise<void> {
    await this.bed.invoke('check', (services) => check(services, { names: [NAME] })).catch(() => undefined);
  }

  async sweep(): Promise<void> {
    await this.bed.invoke('sweep', sweep);
    await this.advance(0);
  }

  async advance(seconds: number, done: () => boolean = () => false): Promise<void> {
    const { bed } = this;
    await bed.until(() => {
      bed.machines.shortestWait = this.#shortestWait();
      return this.#broken !== undefined || done();
    }, seconds);
    this.throwIfBroken();
  }

  /** Until no execution runs and no lock is left, with the sweeps that it takes to resume a dead one. */
  async settle(): Promise<void> {
    const { bed } = this;
    const giveUpAt = bed.clock.now + DAY * 1000;
    while (bed.clock.now < giveUpAt) {
      await this.advance(DAY, () => bed.machines.running.length === 0);
      // At once, since a later check would mend as drift what a roll had failed to put back.
      if (!bed.records.some(lockOf)) return this.upgrade?.judgeRest(this.look());
      await this.advance(SWEEP_SECONDS);
      await this.sweep();
    }
    throw new Violation('no lock', `After a day: ${JSON.stringify(lockOf(bed.records[0])?.operation)}`);
  }

  #shortestWait(): number {
    const { now } = this.bed.clock;
    const { upgrade } = this.start;
    // An upgrade must meet new nodes that are not ready, and evicted pods that have not gone.
    if (upgrade && now === this.#wroteAt) return 0;
    return now < this.#watchfulUntil ? WATCHFUL_WAIT_SECONDS : (upgrade?.shortestWait ?? BED.shortestWait ?? 0);
  }

  /** Keeps a violation for later. Thrown at once, it would reach the function whose call is on its way. */
  #holdBack(judge: () => void): void {
    try {
      judge();
    } catch (violation) {
      this.#broken ??= violation;
    }
  }

  #meet(effect: Effect): Mishap | undefined {
    const { clock, machines, simulation } = this.bed;
    const changesCloud = effect.type === 'cloud-call' && effect.write;
    // Only a write can undo what another has done, so a look before each one sees every peak.
    if (changesCloud || (this.upgrade && this.#unchangedAt !== clock.now)) this.look();
    // A read changes nothing, so the effect after it finds what it found.
    this.#unchangedAt = effect.write ? undefined : clock.now;
    const mishap = this.fault(effect);
    if (mishap || changesCloud)
      this.note(`${effect.function}: ${effect.label} ${mishap ? JSON.stringify(mishap) : ''}`);
    if (changesCloud) this.#wroteAt = clock.now;
    if (!mishap) return undefined;
    const late = typeof mishap === 'object' ? mishap.lateBySeconds : 0;
    if (late > 0 || changesCloud)
      this.calmAt = Math.max(this.calmAt, clock.now + (late + Number(simulation.setting('list_lag_seconds'))) * 1000);
    if (effect.function === 'send' && effect.write) {
      this.#watchfulUntil = clock.now + windowOf(effect) * 1000;
      machines.shortestWait = WATCHFUL_WAIT_SECONDS;
    }
    if (mishap === 'reject') this.ledger.causes.add('refusal');
    return mishap;
  }
}
