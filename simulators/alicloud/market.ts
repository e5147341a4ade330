/** The stock and quota of ECS, which both versions of EMR buy their nodes from. */
import type { World } from '../cloud.ts';

export interface Disk {
  Category: string;
  Size: number;
  PerformanceLevel?: string | undefined;
  Count?: number;
}

/** Some instances of one group. */
export interface Instances {
  region: string;
  type: string | undefined;
  billing: 'prepaid' | 'postpaid' | 'spot';
  count: number;
  /** Those of each instance. */
  disks?: Disk[];
}

/** Every instance of the account, whichever API bought it. */
export type Fleet = () => Instances[];

/** What ECS reports where no switch sets a quota. Nothing is held to it. */
const AMPLE_VCPUS = 1_000_000;

const SMALL_SIZES = new Map([
  ['small', 1],
  ['large', 2],
]);

/** Any family exists, in the sizes `small`, `large`, `xlarge` and its multiples. */
export function vcpusOf(type: string | undefined): number | undefined {
  const size = /^ecs\.[\w-]+\.(\w+)$/.exec(type?.toLowerCase() ?? '')?.[1] ?? '';
  const multiple = /^(\d*)xlarge$/.exec(size);
  return multiple ? 4 * Number(multiple[1] || 1) : SMALL_SIZES.get(size);
}

export function isSoldOut(world: World, type: string): boolean {
  return String(world.setting('alicloud.sold_out_types')).toLowerCase().split(',').includes(type.toLowerCase());
}

/** The first that is on sale. If none is, the first of all, which cannot be bought. */
export function typeToBuy(world: World, types: string[] = []): string | undefined {
  return types.find((type) => !isSoldOut(world, type)) ?? types[0];
}

export function vcpusIn(instances: Instances[], where: Pick<Instances, 'region' | 'billing'>): number {
  return instances
    .filter(({ region, billing }) => region === where.region && billing === where.billing)
    .reduce((sum, { type, count }) => sum + count * (vcpusOf(type) ?? 0), 0);
}

/** The same for pay-as-you-go and for spot instances, which are counted apart. */
export function vcpuLimit(world: World): number {
  if (world.setting('alicloud.short_of') === 'quota') return 0;
  return Number(world.setting('alicloud.vcpu_quota')) || AMPLE_VCPUS;
}
