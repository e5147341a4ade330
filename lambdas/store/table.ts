import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import { FORMAT, migrate } from './migrations/index.ts';

export interface Key {
  pk: string;
  sk: string;
}

export interface Item extends Key {
  format: number;
  /** New with every write, which is conditional on the one before. */
  rev: string;
  /** JSON, as text or, when it is large, compressed with Brotli. */
  data: string | Uint8Array;
  /** Present on the items that the index holds. */
  fleet?: string;
  summary?: string;
}

/** The revision that a write expects to find. */
export type Expected = { rev: string } | 'absent' | 'anything';

export interface Range {
  after?: string;
  limit?: number;
  descending?: boolean;
}

export interface Slice<Entry> {
  items: Entry[];
  /** Where the next slice starts, if there may be one. */
  last?: string;
}

/** Single-item conditional writes and consistent reads. Only the index lags. */
export interface Table {
  get(key: Key): Promise<Item | undefined>;
  getMany(keys: Key[]): Promise<Item[]>;
  /** False if the expectation did not hold. */
  put(item: Item, expected: Expected): Promise<boolean>;
  delete(key: Key, expected: Expected): Promise<boolean>;
  query(pk: string, range: Range): Promise<Slice<Item>>;
  queryFleet(range: Range): Promise<Slice<{ sk: string; summary: string }>>;
  /** Differs between a table and a copy restored from its backup. */
  identity(): Promise<string>;
}

export interface Store {
  table: Table;
  /** Random lower-case hex digits. */
  hex(length: number): string;
}

export interface Stored<Value> {
  value: Value;
  rev: string;
}

export const FLEET = 'fleet';
const PLAIN_BYTES = 100_000;

/** A large item holds one spec several times over, which Brotli's long window stores once. */
function pack(value: unknown): Item['data'] {
  const json = JSON.stringify(value);
  if (Buffer.byteLength(json) <= PLAIN_BYTES) return json;
  return brotliCompressSync(json, { params: { [constants.BROTLI_PARAM_QUALITY]: 5 } });
}

export function toItem(store: Store, key: Key, value: unknown): Item {
  return { ...key, format: FORMAT, rev: store.hex(16), data: pack(value) };
}

export function fromItem<Value>({ pk, sk, format, rev, data }: Item): Stored<Value> {
  if (format > FORMAT) {
    throw new Error(
      `The item ${pk} ${sk} has format ${format}, which a newer Drover wrote. Deploy that version again.`,
    );
  }
  const value = JSON.parse(typeof data === 'string' ? data : brotliDecompressSync(data).toString());
  return { rev, value: migrate(pk, format, value) as Value };
}

export async function read<Value>({ table }: Store, key: Key): Promise<Stored<Value> | undefined> {
  const item = await table.get(key);
  return item && fromItem<Value>(item);
}

/** By sort key. An item that does not exist is left out. */
export async function readMany<Value>({ table }: Store, keys: Key[]): Promise<Map<string, Value>> {
  return new Map((await table.getMany(keys)).map((item) => [item.sk, fromItem<Value>(item).value]));
}

export async function* everyEntry<Entry>(slice: (after?: string) => Promise<Slice<Entry>>): AsyncGenerator<Entry> {
  let after: string | undefined;
  do {
    const { items, last } = await slice(after);
    yield* items;
    after = last;
  } while (after !== undefined);
}

export async function readPartition<Value>({ table }: Store, pk: string): Promise<Value[]> {
  const values: Value[] = [];
  for await (const item of everyEntry((after) => table.query(pk, { after }))) values.push(fromItem<Value>(item).value);
  return values;
}
