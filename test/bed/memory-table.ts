import type { Expected, Item, Key, Range, Slice, Table } from '../../lambdas/store/table.ts';

const MOST_ITEM_BYTES = 400 * 1024;
const MOST_SLICE_BYTES = 1024 * 1024;

/** As DynamoDB counts it: every attribute's name and value. */
export function sizeOf(item: object): number {
  return Object.entries(item).reduce(
    (sum, [name, value]) => sum + name.length + Buffer.byteLength(typeof value === 'number' ? String(value) : value),
    0,
  );
}

function slice<Entry extends Key>(sorted: Entry[], { after, limit = Infinity, descending }: Range): Slice<Entry> {
  const ordered = descending ? sorted.toReversed() : sorted;
  const items: Entry[] = [];
  let bytes = 0;
  for (const item of ordered) {
    if (after !== undefined && (descending ? item.sk >= after : item.sk <= after)) continue;
    items.push(item);
    bytes += sizeOf(item);
    if (items.length === limit || bytes >= MOST_SLICE_BYTES) return { items, last: item.sk };
  }
  return { items };
}

const bySortKey = (one: Key, other: Key): number => (one.sk < other.sk ? -1 : 1);

/** Held to the same tests as the real adapter on dynalite. */
export class MemoryTable implements Table {
  id = 'the first table';
  readonly #partitions = new Map<string, Map<string, Item>>();

  constructor(items: Item[] = []) {
    for (const item of items) this.#set(item);
  }

  get items(): Item[] {
    return [...this.#partitions.values()].flatMap((partition) => [...partition.values()]);
  }

  async get(key: Key) {
    return this.#find(key);
  }

  async getMany(keys: Key[]) {
    return keys.flatMap((key) => this.#find(key) ?? []);
  }

  async put(item: Item, expected: Expected) {
    if (sizeOf(item) > MOST_ITEM_BYTES)
      throw new Error(`The item ${item.pk} is ${sizeOf(item)} bytes, over the limit.`);
    if (!this.#holds(item, expected) && this.#find(item)?.rev !== item.rev) return false;
    this.#set(item);
    return true;
  }

  async delete(key: Key, expected: Expected) {
    if (!this.#holds(key, expected)) return false;
    this.#partitions.get(key.pk)?.delete(key.sk);
    return true;
  }

  async query(pk: string, range: Range) {
    return slice([...(this.#partitions.get(pk)?.values() ?? [])].sort(bySortKey), range);
  }

  async queryFleet(range: Range) {
    const entries = this.items.flatMap(({ pk, sk, fleet, summary }) =>
      fleet && summary ? [{ pk, sk, fleet, summary }] : [],
    );
    return slice(entries.sort(bySortKey), range);
  }

  async identity() {
    return this.id;
  }

  #find({ pk, sk }: Key): Item | undefined {
    return this.#partitions.get(pk)?.get(sk);
  }

  #set(item: Item): void {
    this.#partitions.set(item.pk, (this.#partitions.get(item.pk) ?? new Map()).set(item.sk, item));
  }

  #holds(key: Key, expected: Expected): boolean {
    return expected === 'anything' || this.#find(key)?.rev === (expected === 'absent' ? undefined : expected.rev);
  }
}
