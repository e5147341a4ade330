import type { Item, Key, Table } from './table.ts';

const idOf = ({ pk, sk }: Key): string => JSON.stringify([pk, sk]);

/**
 * The table as one request sees it, which reads each thing once: `expected` together and at the start, and the rest
 * when it is first asked for. Only an item that it tries to write is read again.
 */
export function withSharedReads(table: Table, expected: Key[]): Table {
  const items = new Map<string, Promise<Item | undefined>>();
  const slices = new Map<string, Promise<unknown>>();
  const once = <Value>(
    known: Map<string, Promise<unknown>>,
    id: string,
    read: () => Promise<Value>,
  ): Promise<Value> => {
    if (!known.has(id)) known.set(id, read());
    return known.get(id) as Promise<Value>;
  };
  const getMany: Table['getMany'] = async (keys) => {
    const unread = [...new Map(keys.filter((key) => !items.has(idOf(key))).map((key) => [idOf(key), key]))];
    const reading = table.getMany(unread.map(([, key]) => key));
    for (const [id] of unread)
      items.set(
        id,
        reading.then((found) => found.find((item) => idOf(item) === id)),
      );
    return (await Promise.all(keys.map((key) => items.get(idOf(key))))).filter((item) => item !== undefined);
  };
  // Whoever asks for one of these meets its error.
  getMany(expected).catch(() => undefined);
  return {
    get: (key) => once(items, idOf(key), () => table.get(key)),
    getMany,
    query: (pk, range) => once(slices, JSON.stringify([pk, range]), () => table.query(pk, range)),
    queryFleet: (range) => once(slices, JSON.stringify(range), () => table.queryFleet(range)),
    put: (item, condition) => table.put(item, condition).finally(() => items.delete(idOf(item))),
    delete: (key, condition) => table.delete(key, condition).finally(() => items.delete(idOf(key))),
    identity: () => table.identity(),
  };
}
