/** The price list in the shapes that CVM and CBS answer with. */
import * as z from 'zod';
import type { World } from '../cloud.ts';
import { type Action, action } from './action.ts';
import { refuseIf } from './errors.ts';
import { prepaidPeriod } from './parameters.ts';
import {
  type Amount,
  CLOUD_DISK_TYPES,
  diskByHour,
  diskForMonths,
  machineByHour,
  machineForMonths,
  spotMachineByHour,
} from './price-list.ts';

function isUnpriced(world: World, type: string): boolean {
  const types = String(world.setting('tencentcloud.unpriced')).split(',');
  return types.includes(type) || types.includes('*');
}

const percentPaid = ({ list, paid }: Amount): number => Math.round((100 * paid) / list);

const hourly = (amount: Amount, step = ''): object => ({
  [`UnitPrice${step}`]: amount.list,
  [`UnitPriceDiscount${step}`]: amount.paid,
});

const inAdvance = (amount: Amount, period = ''): object => ({
  [`OriginalPrice${period}`]: amount.list,
  [`DiscountPrice${period}`]: amount.paid,
  [`Discount${period}`]: percentPaid(amount),
});

/** The `Price` of an offer. */
export function machineQuote(world: World, type: string, chargeType: string): object | undefined {
  if (isUnpriced(world, type)) return undefined;
  switch (chargeType) {
    case 'POSTPAID_BY_HOUR':
      return {
        ChargeUnit: 'HOUR',
        Discount: percentPaid(machineByHour(type, 0)),
        ...hourly(machineByHour(type, 0)),
        ...hourly(machineByHour(type, 96), 'SecondStep'),
        ...hourly(machineByHour(type, 360), 'ThirdStep'),
      };
    case 'SPOTPAID':
      return { ChargeUnit: 'HOUR', Discount: percentPaid(spotMachineByHour(type)), ...hourly(spotMachineByHour(type)) };
    case 'PREPAID':
      return {
        ...hourly({ list: 0, paid: 0 }),
        ...inAdvance(machineForMonths(type, 1)),
        ...inAdvance(machineForMonths(type, 12), 'OneYear'),
        ...inAdvance(machineForMonths(type, 36), 'ThreeYear'),
      };
    default:
      return undefined;
  }
}

/** CBS gives each amount twice: as a number with two decimals, and exactly as text. Both are null if it does not apply. */
const twice = (name: string, amount: number | undefined): object => ({
  [name]: amount === undefined ? null : Number(amount.toFixed(2)),
  [`${name}High`]: amount === undefined ? null : String(amount),
});

const diskQuote = ({ byHour, forPeriod }: { byHour?: Amount; forPeriod?: Amount }): object => ({
  DiskPrice: {
    ChargeUnit: byHour ? 'HOUR' : null,
    ...twice('UnitPrice', byHour?.list),
    ...twice('UnitPriceDiscount', byHour?.paid),
    ...twice('OriginalPrice', forPeriod?.list),
    ...twice('DiscountPrice', forPeriod?.paid),
  },
});

export const DISK_PRICE_ACTIONS: Record<string, Action> = {
  InquiryPriceCreateDisks: action(
    z.strictObject({
      DiskChargeType: z.enum(['PREPAID', 'POSTPAID_BY_HOUR']),
      DiskType: z.enum(CLOUD_DISK_TYPES),
      DiskSize: z.int().min(10).max(32_000),
      ThroughputPerformance: z.int().min(0).default(0),
      DiskChargePrepaid: z.strictObject({ Period: prepaidPeriod }).optional(),
    }),
    ({ DiskChargeType, DiskType, DiskSize, ThroughputPerformance, DiskChargePrepaid }, { world }) => {
      const isPrepaid = DiskChargeType === 'PREPAID';
      refuseIf(isPrepaid && !DiskChargePrepaid, 'MissingParameter', 'The request is missing `DiskChargePrepaid`.');
      if (isUnpriced(world, DiskType)) return diskQuote({});
      const disk = { type: DiskType, gb: DiskSize, throughput: ThroughputPerformance };
      const months = DiskChargePrepaid?.Period ?? 1;
      return diskQuote(isPrepaid ? { forPeriod: diskForMonths(disk, months) } : { byHour: diskByHour(disk) });
    },
  ),
};
