import { createHash } from 'node:crypto';
import { DroverClient, type Fetch, type OperationView, type PutOptions } from '../../client/index.ts';
import { answer } from '../../lambdas/api/router.ts';
import { check } from '../../lambdas/engine/checks/check.ts';
import { sweep } from '../../lambdas/engine/checks/sweep.ts';
import type { Services } from '../../lambdas/engine/services.ts';
import { finish } from '../../lambdas/engine/tasks/finish.ts';
import { plan } from '../../lambdas/engine/tasks/plan.ts';
import { poll } from '../../lambdas/engine/tasks/poll.ts';
import { send } from '../../lambdas/engine/tasks/send.ts';
import { lockOf, type Resource } from '../../lambdas/store/records/resource.ts';
import { fromItem, type Item } from '../../lambdas/store/table.ts';
import { type Account, accountSchema } from '../../model/accounts.ts';
import type { FunctionName, Turn } from '../../model/contract/deployment.ts';
import type { DroverEvent } from '../../model/contract/events.ts';
import { checkPriceFile } from '../../model/cost/price-file.ts';
import { rulesSchema } from '../../model/rules/schema.ts';
import type { Call } from '../../simulators/cloud.ts';
import { SIMULATORS } from '../../simulators/registry.ts';
import { type RunningSimulators, startSimulators } from '../../simulators/server.ts';
import { type Fault, Simulation, type Snapshot } from '../../simulators/simulation.ts';
import type { TaskFunction } from '../../statemachines/fragments.ts';
import { Clock } from './clock.ts';
import { CALLER, gatewayTo } from './gateway.ts';
import { type Effect, Invocation, type Mishap, wasInjected } from './invocation.ts';
import { type Execution, Machines } from './machines.ts';
import { MemoryTable } from './memory-table.ts';
import { Tokens } from './tokens.ts';
import { DirectWire } from './wire.ts';

/** A bed's whole state between two invocations, from which any number of others can start. */
export interface Saved {
  now: number;
  draws: number;
  items: Item[];
  secrets: [string, string][];
  clouds: Snapshot;
  executions: Execution[];
}

export interface BedOptions {
  seed?: string;
  /** RFC 3339. */
  start?: string;
  from?: Saved;
  /** Seconds that every Wait takes at least, which spares polls. */
  shortestWait?: number;
  /** Zero for no schedule. */
  sweepSeconds?: number;
  /** As in a deployed stack by default. With zero, every check is a full one. */
  restSeconds?: number;
  /** Calls reach the simulators without a socket, so that a seed replays exactly. */
  direct?: boolean;
  /** As a rules file has them. */
  rules?: object;
  /** As a price file has them. */
  prices?: object;
  /** Every account is keyless. */
  federated?: boolean;
  /** Each is a variation on the `default` account of its cloud. */
  accounts?: (Partial<Account> & Pick<Account, 'name' | 'cloud'>)[];
}

export type Manifest = { name: string } & Record<string, unknown>;

export const MINUTE = 60;
export const HOUR = 3600;
export const DAY = 86_400;

const TASKS = { plan, send, poll, finish };
let simulators: Promise<RunningSimulators> | undefined;
let wire: DirectWire | undefined;

/** The control plane in one process, on virtual time, with the real SDKs calling the simulators. One at a time. */
export class Bed {
  readonly clock: Clock;
  readonly table: MemoryTable;
  readonly machines: Machines;
  readonly simulation: Simulation;
  readonly services: Services;
  readonly fetch: Fetch;
  readonly api: DroverClient;
  readonly credentials = new Map<string, string>();
  readonly tokens = new Tokens();
  readonly secrets: Map<string, string>;
  readonly events: DroverEvent[] = [];
  readonly logs: string[] = [];
  /** While true, the schedule does not fire. */
  down = false;
  /** Sees every effect, and may make it go wrong. */
  mishap: (effect: Effect) => Mishap | undefined = () => undefined;
  /** Runs just before and just after each write to AWS, while the function that makes it stands still. */
  meanwhile: (effect: Effect) => Promise<void> | undefined = () => undefined;
  /** Sees what each invocation returns or throws. */
  ended: (name: FunctionName, result: unknown) => void = () => undefined;
  /** Whether to deliver this invocation twice at once. */
  twice: (task: TaskFunction, turn: Turn) => boolean = () => false;

  readonly #seed: string;
  readonly #bugs: unknown[] = [];
  #draws: number;
  /** When the last message in the queue is due. */
  #queuedUntil = 0;
  /** A cloud call is put down to the newest. */
  #active: Invocation[] = [];

  static async open(options: BedOptions = {}): Promise<Bed> {
    simulators ??= startSimulators();
    const running = await simulators;
    if (options.direct) wire ??= new DirectWire(running);
    if (wire) wire.connected = options.direct ?? false;
    const bed = new Bed(running, options);
    if (options.federated) bed.simulation.snapshot.trust = await bed.tokens.trust();
    return bed;
  }

  /** Lets a script's process end. */
  static async closeAll(): Promise<void> {
    await (await simulators)?.close();
    if (wire) wire.connected = false;
    simulators = undefined;
    wire = undefined;
  }

  private constructor(running: RunningSimulators, options: BedOptions) {
    const { seed = 'bed', start = '2027-01-04T09:00:00Z', from, sweepSeconds = 300 } = options;
    this.#seed = seed;
    this.#draws = from?.draws ?? 0;
    this.clock = new Clock(from?.now ?? Date.parse(start));
    this.table = new MemoryTable(from?.items);
    this.secrets = new Map(from?.secrets);
    this.machines = new Machines(this.clock, (task, turn) => this.#runTask(task, turn));
    this.machines.shortestWait = options.shortestWait ?? 0;
    this.machines.resume(from?.executions ?? []);
    this.simulation = new Simulation({
      now: () => this.clock.now,
      speed: 1,
      seed,
      snapshot: structuredClone(from?.clouds),
    });
    this.simulation.intercept = (call, { body }) => this.#faultFor(call, body);
    running.simulation = this.simulation;
    this.services = this.#servicesFor(this.#accountsOn(running, options), options.restSeconds ?? 55 * MINUTE);
    if (options.rules) this.setRules(options.rules);
    if (options.prices) this.services.prices = checkPriceFile(options.prices).file;
    this.fetch = this.fetchAs(CALLER);
    this.api = this.as(CALLER);
    const tick = async (): Promise<void> => {
      this.clock.after(sweepSeconds, tick);
      if (!this.down) await this.invoke('sweep', sweep).catch(() => undefined);
    };
    if (sweepSeconds > 0) this.clock.after(sweepSeconds, tick);
  }

  /** Every resource item, tombstones included. */
  get records(): Resource[] {
    return this.table.items
      .filter(({ pk }) => pk.startsWith('resource#'))
      .map((item) => fromItem<Resource>(item).value);
  }

  /** The actions of the writes that reached a cloud, refused ones included. */
  get writes(): string[] {
    return this.simulation.calls.filter(({ write }) => write).map(({ action }) => action);
  }

  /** As a deploy does. */
  setRules(rules: object): void {
    this.services.rules = rulesSchema.parse(rules);
  }

  fetchAs(caller: string): Fetch {
    return gatewayTo((event) => this.invoke('api', (services) => answer(services, event)), caller);
  }

  as(caller: string): DroverClient {
    return new DroverClient({ endpoint: 'http://bed', fetch: this.fetchAs(caller), attempts: 1 });
  }

  save(): Saved {
    const { clock, table, secrets, simulation } = this;
    return {
      now: clock.now,
      draws: this.#draws,
      items: table.items,
      secrets: [...secrets],
      clouds: structuredClone(simulation.snapshot),
      executions: structuredClone(this.machines.running),
    };
  }

  async advance(seconds: number): Promise<void> {
    await this.until(() => false, seconds);
  }

  /** Returns whether it came true in time. It throws any error of a function that the test did not cause. */
  async until(done: () => boolean, seconds: number = 2 * DAY): Promise<boolean> {
    const reached = await this.clock.run(seconds, () => this.#bugs.length > 0 || done());
    if (this.#bugs.length > 0) throw this.#bugs.shift();
    return reached;
  }

  /** Runs until no operation is left, which may take a sweep. */
  async settle(seconds: number = 2 * DAY): Promise<void> {
    const quiet = (): boolean => this.machines.running.length === 0 && !this.records.some(lockOf);
    if (!(await this.until(quiet, seconds))) {
      throw new Error(
        `Still running: ${JSON.stringify(this.records.flatMap((record) => lockOf(record)?.operation ?? []))}`,
      );
    }
  }

  /** One sweep, and whatever it starts. */
  async sweep(): Promise<void> {
    await this.checkAll();
    await this.settle();
  }

  /** One sweep and its checks. An operation that they start may still be running, or be held. */
  async checkAll(): Promise<void> {
    await this.invoke('sweep', sweep);
    for (const _ of ['surveys', 'checks']) await this.advance(Math.max(0, this.#queuedUntil - this.clock.now) / 1000);
  }

  /** The operation that a request started, once it has ended. */
  async finished(request: Promise<{ operation?: OperationView }>): Promise<OperationView | undefined> {
    const { operation } = await request;
    await this.settle();
    return operation && this.api.getOperation(operation.resource, operation.id);
  }

  /** Throws unless it succeeds. */
  async apply(manifest: Manifest, options?: PutOptions): Promise<OperationView | undefined> {
    const operation = await this.finished(this.api.putResource(manifest.name, manifest, options));
    if (operation?.error) throw new Error(`Applying ${manifest.name} ${operation.status}: ${operation.error.message}`);
    return operation;
  }

  async invoke<Result>(name: FunctionName, work: (services: Services) => Promise<Result>): Promise<Result> {
    const invocation = new Invocation(name);
    this.#active.push(invocation);
    try {
      const result = await work(invocation.wrap(this.services, this)).finally(() => invocation.assertAlive());
      this.ended(name, result);
      return result;
    } catch (error) {
      this.ended(name, error);
      if (!wasInjected(error)) this.#bugs.push(error);
      throw error;
    } finally {
      await invocation.drained();
      if (wire?.connected) await wire.drained();
      this.#active = this.#active.filter((each) => each !== invocation);
    }
  }

  async #runTask(task: TaskFunction, turn: Turn): Promise<Turn> {
    const run = (): Promise<Turn> => this.invoke(task, (services) => TASKS[task](services, structuredClone(turn)));
    const results = await Promise.allSettled(this.twice(task, turn) ? [run(), run()] : [run()]);
    const heard = results[Math.floor(this.services.random() * results.length)];
    if (heard?.status !== 'fulfilled') throw heard?.reason;
    return heard.value;
  }

  #faultFor({ action, write }: Call, body: string): Pick<Fault, 'fault' | 'seconds'> | undefined {
    const invocation = this.#active.at(-1);
    if (!invocation) return undefined;
    const mishap = invocation.dead
      ? 'crash-before'
      : this.mishap({ function: invocation.function, type: 'cloud-call', label: action, write, body });
    if (typeof mishap === 'object') return { fault: 'late', seconds: mishap.lateBySeconds };
    invocation.dead = mishap === 'crash-before' || mishap === 'crash-after';
    const faults = {
      'crash-before': 'lose-request',
      'crash-after': 'lose-response',
      'lose-reply': 'lose-response',
      throttle: 'throttle',
      error: 'error',
      reject: 'reject',
    } as const;
    return mishap && { fault: faults[mishap], seconds: 0 };
  }

  #accountsOn({ accounts }: RunningSimulators, options: BedOptions): Account[] {
    return accounts.flatMap(({ credential, ...base }) =>
      [{ name: 'default' }, ...(options.accounts ?? []).filter(({ cloud }) => cloud === base.cloud)].map((extra) => {
        if (options.federated) {
          const { federation } = SIMULATORS.find(({ cloud }) => cloud === base.cloud) ?? {};
          return accountSchema.parse({ ...base, federation, ...extra });
        }
        const credential_secret = `${base.cloud}/${extra.name}`;
        this.credentials.set(credential_secret, JSON.stringify(credential));
        return accountSchema.parse({ ...base, credential_secret, ...extra });
      }),
    );
  }

  #servicesFor(accounts: Account[], restSeconds: number): Services {
    const hex = (length: number): string =>
      createHash('sha256')
        .update(`${this.#seed} ${this.#draws++}`)
        .digest('hex')
        .slice(0, length);
    const log = (message: string, fields: object): void => {
      this.logs.push(
        `${message} ${JSON.stringify(fields, (_, value) => (value instanceof Error ? value.stack : value))}`,
      );
    };
    return {
      accounts,
      speed: 1,
      restSeconds,
      now: () => this.clock.now,
      timeLeft: () => Infinity,
      pause: async () => {},
      hex,
      random: () => Number.parseInt(hex(8), 16) / 2 ** 32,
      table: this.table,
      executions: this.machines,
      vault: {
        readCredential: async (id) => this.credentials.get(id),
        read: async (name, version) => this.secrets.get(`${name} ${version}`),
        write: async (name, version, value) => void this.secrets.set(`${name} ${version}`, value),
        remove: async (name) => {
          for (const key of this.secrets.keys()) if (key.startsWith(`${name} `)) this.secrets.delete(key);
        },
      },
      identityToken: this.tokens.issue,
      enqueue: async (messages) => {
        for (const { request, delaySeconds = 0 } of messages) {
          this.#queuedUntil = Math.max(this.#queuedUntil, this.clock.now + delaySeconds * 1000);
          this.clock.after(delaySeconds, () =>
            this.invoke('check', (services) => check(services, request)).catch(() => undefined),
          );
        }
      },
      publish: async (events) => void this.events.push(...structuredClone(events)),
      log: { info: log, warn: log, error: log },
      memory: new Map(),
    };
  }
}
