import type { Account } from '../../model/accounts.ts';
import type { OperationType, Turn } from '../../model/contract/deployment.ts';
import type { DroverEvent } from '../../model/contract/events.ts';
import type { PriceFile } from '../../model/cost/price-file.ts';
import type { Identity } from '../../model/federation.ts';
import type { Rules } from '../../model/rules/schema.ts';
import type { Address } from '../store/records/resource.ts';
import type { Store } from '../store/table.ts';

export interface Executions {
  /** Does nothing if an execution of this name exists. */
  start(machine: OperationType, name: string, input: Turn): Promise<void>;
  isRunning(machine: OperationType, name: string): Promise<boolean>;
  arnOf(machine: OperationType, name: string): string;
}

/** The vault will not hand a secret over until a person changes a policy, a key or the configuration. */
export class SecretWithheld extends Error {
  override readonly name = 'SecretWithheld';
}

/** Manifest secrets go by name under one prefix; credentials go by the id in the deployed configuration. */
export interface Vault {
  /** Undefined if there is no such secret. It may throw `SecretWithheld`. */
  readCredential(id: string): Promise<string | undefined>;
  read(name: string, version: string): Promise<string | undefined>;
  write(name: string, version: string, value: string): Promise<void>;
  remove(name: string): Promise<void>;
}

export interface CheckRequest {
  names: string[];
  /** Someone asked, so a paused resource is checked too. */
  forced?: boolean;
  /** The id of the survey that asked. */
  survey?: string;
}

export interface Survey {
  id: string;
  address: Address;
  /** Its resources, each with the revision that the index has for an idle one. */
  revs: [name: string, rev: string | null][];
}

export interface Message {
  /** A backlog in one group does not delay another. */
  group: string;
  request: CheckRequest | Survey;
  delaySeconds?: number;
}

export type Fields = Record<string, unknown>;

/** Everything outside the engine: AWS, the configured accounts, the clock and randomness. */
export interface Services extends Store {
  accounts: Account[];
  /** Only requests are judged by them, so only the API has them. */
  rules?: Rules;
  /** The operator's own prices. Only the API has them. */
  prices?: PriceFile;
  /** How many times faster than real time every duration passes. */
  speed: number;
  /** For how long after a full check the cloud's lists may stand in for another. Only checks are told. */
  restSeconds: number;
  now(): number;
  /** Milliseconds that this invocation may still spend on calls to a cloud. They are real ones at any speed. */
  timeLeft(): number;
  /** Only between two attempts at a read, of a cloud or the vault. Any longer wait is a state machine's. */
  pause(milliseconds: number): Promise<void>;
  /** From 0 up to 1. */
  random(): number;
  executions: Executions;
  vault: Vault;
  /** A token that AWS has signed, for a keyless account's cloud. It fails with a `CloudError`. */
  identityToken(identity: Identity, audience: string, timeoutMs: number): Promise<string>;
  /** For the check function. */
  enqueue(messages: Message[]): Promise<void>;
  publish(events: DroverEvent[]): Promise<void>;
  log: Record<'info' | 'warn' | 'error', (message: string, fields: Fields) => void>;
  /** Lasts as long as the function's instance does. */
  memory: Map<string, { value: Promise<unknown>; until: number }>;
}

/** Seconds as milliseconds of the clock, at the stack's speed. */
export function span({ speed }: Pick<Services, 'speed'>, seconds: number): number {
  return Math.round((seconds * 1000) / speed);
}

export const iso = (time: number): string => new Date(time).toISOString();

/** Caches what `load` returns, unless it fails. How long for may depend on the value. */
export function remember<Value>(
  { memory, now }: Services,
  key: string,
  milliseconds: number | ((value: Value) => number),
  load: () => Promise<Value>,
): Promise<Value> {
  const known = memory.get(key);
  if (known && now() < known.until) return known.value as Promise<Value>;
  const value = load();
  const startedAt = now();
  const entry = { value, until: Infinity };
  memory.set(key, entry);
  value.then(
    (loaded) => {
      entry.until = startedAt + (typeof milliseconds === 'number' ? milliseconds : milliseconds(loaded));
    },
    () => memory.delete(key),
  );
  return value;
}
