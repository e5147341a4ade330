import type { Price } from '../../model/billing.ts';
import { fromItem, type Key, type Store, toItem } from './table.ts';

/** A cloud's answer, and when it was given. */
export interface Quote extends Price {
  at: number;
}

const keyOf = (id: string): Key => ({ pk: `price#${id}`, sk: id });

export async function readQuotes({ table }: Store, ids: string[]): Promise<Map<string, Quote>> {
  return new Map((await table.getMany(ids.map(keyOf))).map((item) => [item.sk, fromItem<Quote>(item).value]));
}

export async function writeQuote(store: Store, id: string, quote: Quote): Promise<void> {
  await store.table.put(toItem(store, keyOf(id), quote), 'anything');
}
