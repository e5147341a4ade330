import { createHash } from 'node:crypto';
import * as z from 'zod';
import type {
  Call,
  InventoryItem,
  SecurePort,
  SimulatedCloud,
  SwitchValue,
  Trust,
  WireReply,
  WireRequest,
  World,
} from './cloud.ts';
import { SIMULATORS } from './registry.ts';
import { SWITCHES } from './switches.ts';

export const faultSchema = z.strictObject({
  action: z.string().min(1),
  fault: z.enum(['throttle', 'error', 'reject', 'lose-response', 'lose-request', 'delay', 'late']),
  times: z.int().min(1).default(1),
  /** Simulated seconds that `delay` holds the reply, or that a `late` request takes to land. */
  seconds: z.number().min(0).max(86_400).default(30),
});

export type Fault = z.infer<typeof faultSchema>;

export interface LoggedCall {
  cloud: string;
  action: string;
  write: boolean;
  status: number;
  fault?: Fault['fault'];
}

/** Without a reply, the connection is dropped. */
export interface Answer {
  reply?: WireReply;
  delaySeconds?: number;
}

export interface Snapshot {
  draws: number;
  clouds: Record<string, unknown>;
  trust?: Trust;
  /** What each cloud has charged, while the switch `keeps_bill` is on. */
  bill?: { until: number; charges: Record<string, { currency: string; amount: number }> };
}

export interface SimulationOptions {
  now(): number;
  speed: number;
  seed: string;
  snapshot?: Snapshot;
}

const CALLS_KEPT = 200_000;
const BILLING_STEP_MS = 60_000;

/** The simulated clouds behind one call log, one set of switches and one list of faults. */
export class Simulation {
  readonly calls: LoggedCall[] = [];
  readonly switches = new Map<string, SwitchValue>();
  /** Live state: copy it before keeping it. */
  readonly snapshot: Snapshot;
  faults: Fault[] = [];
  /** Set by the server. It is no part of the snapshot, since each start has a new port and authority. */
  securePort: SecurePort | undefined;
  /** Lets a test in this process see each listed request, and choose its fault. */
  intercept?: (call: Call, request: WireRequest) => Pick<Fault, 'fault' | 'seconds'> | undefined;

  readonly #options: SimulationOptions;
  readonly #clouds: { name: string; secure: boolean; cloud: SimulatedCloud }[];
  readonly #buckets = new Map<string, { tokens: number; at: number }>();
  #late: { at: number; land(): void }[] = [];
  #landingAt: number | undefined;

  constructor(options: SimulationOptions) {
    this.#options = options;
    this.snapshot = options.snapshot ?? { draws: 0, clouds: {} };
    const world: World = {
      now: () => this.#landingAt ?? options.now(),
      realNow: Date.now,
      speed: options.speed,
      hex: (length) => this.#hex(length),
      setting: (name) => this.setting(name),
      trust: () => this.snapshot.trust,
      securePort: () => this.securePort,
    };
    this.#clouds = SIMULATORS.map((simulator) => {
      this.snapshot.clouds[simulator.cloud] ??= simulator.emptyState();
      const cloud = simulator.open(this.snapshot.clouds[simulator.cloud], world);
      return { name: simulator.cloud, secure: simulator.secure ?? false, cloud };
    });
  }

  setting(name: string): SwitchValue {
    const value = this.switches.get(name) ?? SWITCHES[name]?.default;
    if (value === undefined) throw new Error(`There is no simulator switch called ${name}.`);
    return value;
  }

  answer(request: WireRequest): Answer {
    this.#charge();
    this.#landLateRequests();
    const isSecure = request.url.protocol === 'https:';
    for (const { name, cloud } of isSecure ? this.#clouds : []) {
      const call = cloud.recogniseKubernetes?.(request);
      if (call) return this.#perform(name, call, request);
    }
    for (const { name, secure, cloud } of this.#clouds) {
      const call = secure === isSecure ? cloud.recognise(request) : undefined;
      if (call) return call.unlisted ? { reply: call.run() } : this.#perform(name, call, request);
    }
    return { reply: { status: 404, body: { error: 'No simulated cloud recognises this request.' } } };
  }

  inventory(): InventoryItem[] {
    this.#charge();
    this.#landLateRequests();
    return this.#clouds.flatMap(({ cloud }) => cloud.inventory());
  }

  bill(): NonNullable<Snapshot['bill']>['charges'] {
    this.#charge();
    return this.snapshot.bill?.charges ?? {};
  }

  /** The cloud that holds this inventory id. */
  holderOf(id: string): SimulatedCloud | undefined {
    this.#charge();
    this.#landLateRequests();
    return this.#clouds.find(({ cloud }) => cloud.inventory().some((item) => item.id === id))?.cloud;
  }

  #perform(cloud: string, call: Call, request: WireRequest): Answer {
    const chosen = this.intercept?.(call, request) ?? this.#takeFault(call.action);
    const fault = chosen?.fault ?? (this.#withinRate(cloud, call) ? undefined : 'throttle');
    const logged = (reply: WireReply): WireReply => {
      this.calls.push({ cloud, action: call.action, write: call.write, status: reply.status, ...(fault && { fault }) });
      if (this.calls.length > CALLS_KEPT) this.calls.splice(0, CALLS_KEPT / 10);
      return reply;
    };
    switch (fault) {
      case undefined:
      case 'delay':
        return { reply: logged(call.run()), delaySeconds: chosen?.seconds };
      case 'lose-response':
        logged(call.run());
        return {};
      case 'lose-request':
        return {};
      case 'late':
        this.#late.push({ at: this.#options.now() + (chosen?.seconds ?? 0) * 1000, land: () => logged(call.run()) });
        return {};
      default:
        return { reply: logged(call.fail(fault)) };
    }
  }

  #takeFault(action: string): Fault | undefined {
    const fault = this.faults.find((each) => each.action === action || each.action === '*');
    if (fault && --fault.times === 0) this.faults = this.faults.filter((each) => each !== fault);
    return fault;
  }

  #withinRate(cloud: string, { rateLimit }: Call): boolean {
    if (!rateLimit || !this.setting('rate_limits')) return true;
    const key = `${cloud} ${rateLimit.bucket}`;
    const now = this.#options.now();
    const last = this.#buckets.get(key) ?? { tokens: rateLimit.burst, at: now };
    const tokens = Math.min(rateLimit.burst, last.tokens + ((now - last.at) / 1000) * rateLimit.perSecond);
    this.#buckets.set(key, { tokens: tokens >= 1 ? tokens - 1 : tokens, at: now });
    return tokens >= 1;
  }

  /** Runs before anything looks at the clouds, so each late request lands at its own moment without a timer. */
  #landLateRequests(): void {
    if (this.#landingAt !== undefined) return;
    const due = this.#late.filter(({ at }) => at <= this.#options.now()).sort((a, b) => a.at - b.at);
    this.#late = this.#late.filter((request) => !due.includes(request));
    for (const { at, land } of due) {
      this.#landingAt = at;
      land();
    }
    this.#landingAt = undefined;
  }

  /** Charges for the time since anything last looked, a minute at a time, since nodes come and go between requests. */
  #charge(): void {
    if (!this.setting('keeps_bill') || this.#landingAt !== undefined) return;
    const now = this.#options.now();
    this.snapshot.bill ??= { until: now, charges: {} };
    const { bill } = this.snapshot;
    while (bill.until < now) {
      const milliseconds = Math.min(BILLING_STEP_MS, now - bill.until);
      this.#landingAt = bill.until + milliseconds / 2;
      for (const { name, cloud } of this.#clouds) {
        const { currency, amount } = cloud.hourlyCost?.() ?? { currency: '', amount: 0 };
        bill.charges[name] = {
          currency,
          amount: (bill.charges[name]?.amount ?? 0) + (amount * milliseconds) / 3_600_000,
        };
      }
      bill.until += milliseconds;
    }
    this.#landingAt = undefined;
  }

  #hex(length: number): string {
    const hash = createHash('shake256', { outputLength: Math.ceil(length / 2) });
    return hash
      .update(`${this.#options.seed} ${this.snapshot.draws++}`)
      .digest('hex')
      .slice(0, length);
  }
}
