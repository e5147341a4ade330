// A fleet too large to build one cluster at a time: one is built on the bed, and copied under other names.
import type { AzureState } from '../../simulators/azure/estate.ts';
import { SPARK } from '../bed/examples.ts';
import { openBed } from './beds.ts';
import { copiesOf, nameAt } from './manifests.ts';

export const PER_ACCOUNT = 1000;

export const accountAt = (index: number): string =>
  index < PER_ACCOUNT ? 'default' : `account-${Math.floor(index / PER_ACCOUNT)}`;

export async function openCopier(start?: string) {
  const bed = await openBed({ start, shortestWait: 300, sweepSeconds: 0 });
  await bed.apply(copiesOf(SPARK, 1)[0]);
  await bed.sweep();
  const saved = bed.save();
  const record = JSON.stringify(saved.items.find(({ pk }) => pk.startsWith('resource#')));
  const cluster = JSON.stringify(Object.entries((saved.clouds.clouds.azure as AzureState).clusters)[0]);
  const named = (json: string, index: number): string => json.replaceAll(nameAt(0), nameAt(index));
  const copier = {
    record: (index: number) =>
      JSON.parse(named(record, index).replaceAll('\\"account\\":\\"default', `\\"account\\":\\"${accountAt(index)}`)),
    /** The simulators' state with these clusters in it. */
    clouds(first: number, count: number) {
      const clouds = structuredClone(saved.clouds);
      const clusters = Array.from({ length: count }, (_, index) => JSON.parse(named(cluster, first + index)));
      (clouds.clouds.azure as AzureState).clusters = Object.fromEntries(clusters);
      return clouds;
    },
    /** For a bed, which has one account. */
    saved(count: number) {
      const others = saved.items.filter(({ pk }) => !/^(resource|heartbeat)#/.test(pk));
      const records = Array.from({ length: count }, (_, index) => copier.record(index));
      return { ...saved, items: [...others, ...records], clouds: copier.clouds(0, count) };
    },
  };
  return copier;
}

export type Copier = Awaited<ReturnType<typeof openCopier>>;
