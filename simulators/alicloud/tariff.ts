/** Made-up prices, which DescribePrice quotes and the bill charges. */
import type { World } from '../cloud.ts';
import { type Disk, type Instances, vcpusOf } from './market.ts';

type Billing = Instances['billing'];

const HOURS_A_MONTH = 730;

/** A vCPU for an hour, by the first letter of its family. Local disks are in the price of `d` and `i`. */
const VCPU_RATES: Record<string, number> = { c: 0.2, g: 0.25, r: 0.32, d: 0.45, i: 0.4 };
const OTHER_VCPU_RATE = 0.28;

/** A GiB for an hour. */
const DISK_RATES: Record<string, number> = { cloud: 0.0004, cloud_efficiency: 0.0005, cloud_ssd: 0.0014 };
const ESSD_RATES: Record<string, number> = { PL0: 0.001, PL1: 0.002, PL2: 0.004, PL3: 0.008 };

/** A month in advance costs as much as this many hours. */
const PREPAID_HOURS = 480;
const SPOT_SHARE = 0.3;

/** Everybody gets a discount, so that no two figures of a quote are alike. */
const PAID_SHARE = 0.9;

export const rounded = (amount: number): number => Number(amount.toFixed(6));

export const paidFor = (listPrice: number): number => rounded(listPrice * PAID_SHARE);

export const currencyOf = (world: World): string => String(world.setting('alicloud.currency'));

/** For a month if it is prepaid, and otherwise for an hour. Undefined for a type that does not exist. */
export function instanceListPrice(type: string | undefined, billing: Billing): number | undefined {
  const vcpus = vcpusOf(type);
  if (!type || !vcpus) return undefined;
  const [, family = '', generation = '0'] = /^ecs\.(.)[a-z]*(\d)?/.exec(type.toLowerCase()) ?? [];
  const hourly = vcpus * ((VCPU_RATES[family] ?? OTHER_VCPU_RATE) + Number(generation) / 500);
  return rounded(hourly * { prepaid: PREPAID_HOURS, postpaid: 1, spot: SPOT_SHARE }[billing]);
}

/** Likewise. A local disk costs nothing of its own. */
export function diskListPrice({ Category, Size, PerformanceLevel = 'PL1' }: Disk, billing: Billing): number {
  const category = Category.toLowerCase();
  const rate = category === 'cloud_essd' ? ESSD_RATES[PerformanceLevel] : DISK_RATES[category];
  return rounded((rate ?? 0) * Size * (billing === 'prepaid' ? PREPAID_HOURS : 1));
}

export function hourlyCostOf({ type, billing, count, disks = [] }: Instances): number {
  const machine = paidFor(instanceListPrice(type, billing) ?? 0);
  const node = disks.reduce((sum, disk) => sum + (disk.Count ?? 1) * paidFor(diskListPrice(disk, billing)), machine);
  return (count * node) / (billing === 'prepaid' ? HOURS_A_MONTH : 1);
}
