import type * as z from 'zod';
import { refuseIf } from './errors.ts';
import { type Filters, parseParameters } from './parameters.ts';
import type { Scope } from './state.ts';

export interface Action {
  parameters: z.ZodType;
  run(scope: Scope, body: string): object | undefined;
}

export function action<Schema extends z.ZodType>(
  parameters: Schema,
  perform: (request: z.output<Schema>, scope: Scope) => object | undefined,
): Action {
  return { parameters, run: (scope, body) => perform(parseParameters(parameters, body), scope) };
}

export function pageOf<Item>(items: Item[], { Offset, Limit }: { Offset: number; Limit: number }): Item[] {
  return items.slice(Offset, Offset + Limit);
}

/** Keeps the items that have one of each filter's values. `readers` gives an item's values by filter name. */
export function filtered<Item>(
  items: Item[],
  filters: Filters,
  readers: Record<string, (item: Item) => string[]>,
  unknownCode: string,
): Item[] {
  return filters.reduce((left, { Name, Values }) => {
    refuseIf(!Object.hasOwn(readers, Name), unknownCode, `The filter ${Name} is not supported.`);
    return left.filter((item) => readers[Name]?.(item).some((value) => Values.includes(value)));
  }, items);
}
