/** What the account is charged. */
import type { World } from '../cloud.ts';
import { orderOf } from './launch.ts';
import {
  type Amount,
  diskByHour,
  diskForMonths,
  machineByHour,
  machineForMonths,
  spotMachineByHour,
} from './price-list.ts';
import { isGone, type Machine, type Pool, type State } from './state.ts';

const HOURS_PER_MONTH = 730;
const HOUR_MS = 3_600_000;
/** For a kept machine in data that was saved before types were recorded. */
const USUAL_TYPE = 'S5.LARGE8';

const paidFor = (amounts: Amount[]): number => amounts.reduce((sum, { paid }) => sum + paid, 0);

/** Where older data does not say what a machine was bought with, it has what its pool would buy now. */
function costOf(machine: Machine, world: World, pool?: Pool): number {
  const { chargeType, boughtAt, built, order = orderOf(pool?.launch ?? {}) } = machine;
  const ageHours = (world.now() - boughtAt) / HOUR_MS;
  // A dedicated cluster is paid for as a whole.
  if (ageHours < 0 || chargeType === 'CDCPAID') return 0;
  const type = built?.instanceType ?? pool?.instanceTypes[0] ?? USUAL_TYPE;
  const { disks, months } = order;
  if (chargeType === 'PREPAID') {
    const total = paidFor([machineForMonths(type, months), ...disks.map((disk) => diskForMonths(disk, months))]);
    return total / (months * HOURS_PER_MONTH);
  }
  const bare = chargeType === 'SPOTPAID' ? spotMachineByHour(type) : machineByHour(type, ageHours);
  return paidFor([bare, ...disks.map(diskByHour)]);
}

export function hourlyCostOf({ pools, kept }: State, world: World): { currency: string; amount: number } {
  const live = Object.values(pools).filter((pool) => !isGone(pool, world));
  const costs = [
    ...live.flatMap((pool) => pool.machines.map((machine) => costOf(machine, world, pool))),
    ...Object.values(kept).map((machine) => costOf(machine, world)),
  ];
  return { currency: 'CNY', amount: costs.reduce((sum, cost) => sum + cost, 0) };
}
