import { inspect } from 'node:util';
import { fromItem } from '../../lambdas/store/table.ts';
import type { Bed } from '../bed/bed.ts';

/** Every secret of the campaign has this word in it. Base64 spells it in three ways, by where it starts. */
const CANARY = /[Cc]anary|Q2FuYXJ5|NhbmFye|DYW5hcn/;

export const holdsCanary = (text: string): boolean => CANARY.test(text);

/** Watches all that leaves a function, and returns a way to ask where a secret's value has shown. */
export function watchForLeaks(bed: Bed): () => string | undefined {
  let leak: string | undefined;
  const look = (place: string, text = ''): void => {
    const at = text.search(CANARY);
    if (at >= 0) leak ??= `${place}: …${text.slice(Math.max(0, at - 80), at + 40)}…`;
  };
  const put = bed.table.put.bind(bed.table);
  bed.table.put = (item, expected) => {
    const data = typeof item.data === 'string' ? item.data : JSON.stringify(fromItem(item));
    look(`The item ${item.pk}`, `${item.summary} ${data}`);
    return put(item, expected);
  };
  bed.ended = (name, result) =>
    look(`What ${name} ended with`, result instanceof Error ? inspect(result, { depth: 8 }) : JSON.stringify(result));
  return () => {
    look("An execution's history", JSON.stringify(bed.machines.all));
    look('The log', bed.logs.join('\n'));
    look('An event', JSON.stringify(bed.events));
    return leak;
  };
}
