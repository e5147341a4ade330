import type { Price } from '../../model/billing.ts';
import { type Key, readMany, type Store, toItem } from './table.ts';

/** A cloud's answer, and when it was given. */
export interface Quote extends Price {
  at: number;
}

const keyOf = (id: string): Key => ({ pk: `price#${id}`, sk: id });

export function readQuotes(store: Store, ids: string[]): Promise<Map<string, Quote>> {
  return readMany(store, ids.map(keyOf));
}

export async function writeQuote(store: Store, id: string, quote: Quote): Promise<void> {
  await store.table.put(toItem(store, keyOf(id), quote), 'anything');
}
