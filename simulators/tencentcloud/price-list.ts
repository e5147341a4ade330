/** Made-up prices in yuan, the same in every region and zone. */
import { type Disk, entry } from './state.ts';

/** Before and after the account's discount. */
export interface Amount {
  list: number;
  paid: number;
}

const CPUS: Record<string, number> = { SMALL: 1, MEDIUM: 2 };
const HOURLY = { cpu: 0.12, memoryGb: 0.04, gpu: 6, extraThroughput: 0.0008 };
const HOURLY_PER_GB: Record<string, number> = {
  CLOUD_BASIC: 0.0008,
  CLOUD_PREMIUM: 0.001,
  CLOUD_BSSD: 0.0014,
  CLOUD_SSD: 0.0026,
  CLOUD_HSSD: 0.003,
  CLOUD_TSSD: 0.005,
};
/** How much of the list price is paid. */
const SHARES = { usual: 0.9, spot: 0.2, oneYear: 0.8, threeYears: 0.5 };
/** A prepaid month is listed at the price of this many hours. */
const HOURS_IN_PREPAID_MONTH = 450;

export const CLOUD_DISK_TYPES = Object.keys(HOURLY_PER_GB);

const amountOf = (list: number, share: number): Amount => ({
  list: Number(list.toFixed(6)),
  paid: Number((list * share).toFixed(6)),
});

export function cpusOf(instanceType: string): number {
  const [, times = '', size = ''] = /\.(\d*)X?([A-Z]+)/.exec(instanceType) ?? [];
  return entry(CPUS, size) ?? 4 * (Number(times) || 1);
}

function machineListPrice(instanceType: string): number {
  const cpus = cpusOf(instanceType);
  const memory = Number(/\d+$/.exec(instanceType)?.[0] ?? 2 * cpus);
  const gpus = /^(G|PN)/.test(instanceType) ? 1 : 0;
  // The family's name moves the price a little, so that a backup type of the same size costs something else.
  const [family = ''] = instanceType.split('.');
  const markup = [...family].reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % 8;
  return (cpus * HOURLY.cpu + memory * HOURLY.memoryGb + gpus * HOURLY.gpu) * (1 + markup / 20);
}

/** As in Tencent's example for an S2, the oldest families get cheaper after 96 hours, and again after 360. */
function tierOf(instanceType: string, ageHours: number): number {
  if (!/^[A-Z][12]\./.test(instanceType) || ageHours < 96) return 1;
  return ageHours < 360 ? 0.5 : 0.35;
}

export const machineByHour = (instanceType: string, ageHours: number): Amount =>
  amountOf(machineListPrice(instanceType) * tierOf(instanceType, ageHours), SHARES.usual);

export const spotMachineByHour = (instanceType: string): Amount =>
  amountOf(machineListPrice(instanceType), SHARES.spot);

function prepaid(hourly: number, months: number): Amount {
  const longTerm = months >= 36 ? SHARES.threeYears : SHARES.oneYear;
  return amountOf(hourly * HOURS_IN_PREPAID_MONTH * months, months >= 12 ? longTerm : SHARES.usual);
}

export const machineForMonths = (instanceType: string, months: number): Amount =>
  prepaid(machineListPrice(instanceType), months);

/** A local disk comes with its machine. */
const diskListPrice = ({ type, gb, throughput }: Disk): number =>
  (entry(HOURLY_PER_GB, type) ?? 0) * gb + throughput * HOURLY.extraThroughput;

export const diskByHour = (disk: Disk): Amount => amountOf(diskListPrice(disk), SHARES.usual);

export const diskForMonths = (disk: Disk, months: number): Amount => prepaid(diskListPrice(disk), months);
