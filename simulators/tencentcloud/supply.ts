/** The calls that tell, before a purchase, whether it can succeed. */
import * as z from 'zod';
import { type Action, action } from './action.ts';
import { refuseIf } from './errors.ts';
import { type Filters, filters, ids } from './parameters.ts';
import { cpusOf } from './price-list.ts';
import { machineQuote } from './quotes.ts';
import { isSoldOut } from './scaling.ts';
import { type Pool, poolsIn, type Scope } from './state.ts';

/** Every type is offered, but a request that names none gets these. */
const USUAL_TYPES = ['S5.MEDIUM4', 'S5.LARGE8', 'SA2.LARGE8'];
const CHARGE_TYPES = ['POSTPAID_BY_HOUR', 'SPOTPAID', 'PREPAID'];
/** What is left of any quota that no switch uses up. */
const PLENTY = 100_000;

const zonesOf = ({ region }: Scope): string[] => [`${region}-3`, `${region}-4`];

/** Every subnet exists, and the last character of its id decides its zone. */
const zoneOf = ({ region }: Scope, subnetId: string): string =>
  `${region}-${3 + (subnetId.charCodeAt(subnetId.length - 1) % 2)}`;

function valuesOf<Name extends string>(given: Filters, all: Record<Name, string[]>): Record<Name, string[]> {
  for (const { Name } of given)
    refuseIf(!Object.hasOwn(all, Name), 'InvalidFilter', `The filter ${Name} is not valid.`);
  return { ...all, ...Object.fromEntries(given.map(({ Name, Values }) => [Name, Values])) };
}

const isShortOf = ({ world }: Scope, what: string): boolean => world.setting('tencentcloud.short_of') === what;

function quotaIn(scope: Scope, Zone: string, chargeType: string): object {
  const usedBy = ({ machines, instanceTypes: [type = ''] }: Pool): number =>
    machines.filter((machine) => machine.chargeType === chargeType).length *
    (chargeType === 'SPOTPAID' ? cpusOf(type) : 1);
  const pools = poolsIn(scope).filter(({ group }) => zoneOf(scope, group.SubnetIds[0] ?? '') === Zone);
  const UsedQuota = pools.reduce((sum, pool) => sum + usedBy(pool), 0);
  const RemainingQuota = isShortOf(scope, 'quota') ? 0 : PLENTY;
  return { Zone, UsedQuota, RemainingQuota, TotalQuota: UsedQuota + RemainingQuota };
}

export const CVM_SUPPLY_ACTIONS: Record<string, Action> = {
  DescribeZoneInstanceConfigInfos: action(z.strictObject({ Filters: filters }), ({ Filters }, scope) => {
    const { world } = scope;
    const all = { zone: zonesOf(scope), 'instance-type': USUAL_TYPES, 'instance-charge-type': CHARGE_TYPES };
    const { zone: zones, 'instance-type': types, 'instance-charge-type': charges } = valuesOf(Filters, all);
    const InstanceTypeQuotaSet = types.flatMap((InstanceType) => {
      const stock =
        isSoldOut(world, InstanceType) && !world.setting('tencentcloud.stale_stock')
          ? {
              Status: 'SOLD_OUT',
              StatusCategory: 'WithoutStock',
              SoldOutReason: 'ResourcesSoldOut.SpecifiedInstanceType',
            }
          : { Status: 'SELL', StatusCategory: 'EnoughStock', SoldOutReason: '' };
      const offer = { InstanceType, Cpu: cpusOf(InstanceType), ...stock };
      return zones.flatMap((Zone) =>
        charges.map((InstanceChargeType) => ({
          Zone,
          InstanceChargeType,
          ...offer,
          Price: machineQuote(world, InstanceType, InstanceChargeType),
        })),
      );
    });
    return { InstanceTypeQuotaSet };
  }),

  DescribeAccountQuota: action(z.strictObject({ Filters: filters }), ({ Filters }, scope) => {
    const sets = { PostPaidQuotaSet: 'POSTPAID_BY_HOUR', SpotPaidQuotaSet: 'SPOTPAID', PrePaidQuotaSet: 'PREPAID' };
    const asked = valuesOf(Filters, { zone: zonesOf(scope), 'quota-type': Object.keys(sets) });
    const quotas = Object.entries(sets).map(([set, chargeType]) => [
      set,
      asked['quota-type'].includes(set) ? asked.zone.map((zone) => quotaIn(scope, zone, chargeType)) : [],
    ]);
    return { AccountQuotaOverview: { Region: scope.region, AccountQuota: Object.fromEntries(quotas) } };
  }),
};

export const VPC_ACTIONS: Record<string, Action> = {
  DescribeSubnets: action(
    z.strictObject({ SubnetIds: ids.default([]), Limit: z.string().regex(/^\d+$/).default('20') }),
    ({ SubnetIds, Limit }, scope) => {
      const used = poolsIn(scope).flatMap(({ group }) => group.SubnetIds);
      const subnets = [...new Set(SubnetIds.length > 0 ? SubnetIds : used)];
      const SubnetSet = subnets
        .slice(0, Number(Limit))
        .map((SubnetId) => ({ SubnetId, Zone: zoneOf(scope, SubnetId) }));
      return { SubnetSet, TotalCount: subnets.length };
    },
  ),
};

export const SCALING_LIMIT_ACTIONS: Record<string, Action> = {
  DescribeAccountLimits: action(z.strictObject({}), (_, scope) => {
    const used = poolsIn(scope).filter(({ transition }) => transition.state !== 'deleting').length;
    return {
      NumberOfAutoScalingGroups: used,
      MaxNumberOfAutoScalingGroups: used + (isShortOf(scope, 'groups') ? 0 : PLENTY),
      NumberOfLaunchConfigurations: used,
      MaxNumberOfLaunchConfigurations: used + PLENTY,
    };
  }),
};
