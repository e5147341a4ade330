// Counts what a bed's control plane would be billed for, as DynamoDB and SQS count it.
import type { Bed } from '../bed/bed.ts';
import { sizeOf } from '../bed/memory-table.ts';
import { sum } from './figures.ts';

const readUnitsOf = (items: object[]): number => Math.max(1, Math.ceil(sum(items.map(sizeOf)) / 4096));

export function meterUsage(bed: Bed) {
  const usage = { readUnits: 0, writeUnits: 0, queueRequests: 0, invocations: 0 };
  const { services } = bed;
  const watch = (owner: object, method: string, count: (result, ...given) => void): void => {
    const original = owner[method].bind(owner);
    owner[method] = async (...given) => {
      const result = await original(...given);
      count(result, ...given);
      return result;
    };
  };
  const read = (units: number): void => {
    usage.readUnits += units;
  };
  watch(services.table, 'get', (item) => read(readUnitsOf(item ? [item] : [])));
  watch(services.table, 'getMany', (items, keys) =>
    read(sum(items.map((item) => readUnitsOf([item]))) + keys.length - items.length),
  );
  watch(services.table, 'query', ({ items }) => read(readUnitsOf(items)));
  // The index is read with eventual consistency, at half the price. Its entries also hold the table's keys.
  watch(services.table, 'queryFleet', ({ items }) =>
    read(readUnitsOf(items.map((each) => ({ ...each, pk: `resource#${each.sk}`, fleet: 'fleet' }))) / 2),
  );
  watch(services.table, 'put', (_, item) => {
    usage.writeUnits += Math.ceil(sizeOf(item) / 1024);
  });
  watch(services, 'enqueue', (_, messages) => {
    const chunks = messages.map(({ request }) => Math.ceil(JSON.stringify(request).length / 65_536));
    // Sent ten at a time, and each received and deleted.
    usage.queueRequests += Math.ceil(messages.length / 10) + sum(chunks) + messages.length;
  });
  bed.ended = () => {
    usage.invocations += 1;
  };
  /** Gives what was used since it was last called. */
  return () => {
    const used = { ...usage };
    for (const key of Object.keys(usage)) usage[key] = 0;
    return used;
  };
}
