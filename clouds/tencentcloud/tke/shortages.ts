import { counted } from '../../../model/display/counted.ts';
import type { Partly, Purchase, Shortage } from '../../../model/kind.ts';
import { problemsIn } from '../../kit/rules.ts';
import type { Reply } from '../client/actions.ts';
import type { TencentClient } from '../client/client.ts';
import { PAGE_SIZE } from '../client/pages.ts';
import { GROUP, type Spec } from './schema.ts';
import { Supply } from './supply.ts';

type Offer = Reply<'DescribeZoneInstanceConfigInfos'>['InstanceTypeQuotaSet'][number];

/** Machines that are to be bought, or that go first. */
interface Lot {
  count: number;
  /** The primary type first. */
  types: string[];
  charge: NonNullable<Spec['auto_scaling_config']['instance_charge_type']>;
  /** Empty if they are not known, and then the whole region counts. */
  zones: string[];
}

const QUOTAS = {
  POSTPAID_BY_HOUR: { set: 'PostPaidQuotaSet', unit: 'pay-as-you-go machine' },
  SPOTPAID: { set: 'SpotPaidQuotaSet', unit: 'spot vCPU' },
  PREPAID: { set: 'PrePaidQuotaSet', unit: 'prepaid machine' },
  CDCPAID: undefined,
} as const;

const inLaunch = problemsIn('auto_scaling_config');

const filter = (Name: string, Values: string[]): { Name: string; Values: string[] }[] =>
  Values.length > 0 ? [{ Name, Values: [...new Set(Values)] }] : [];

const isIn = (zones: string[], zone: string): boolean => zones.length === 0 || zones.includes(zone);

async function lotOf(supply: Supply, spec: Partly<Spec>, count: number): Promise<Lot> {
  const { subnet_ids: SubnetIds = [], zones = [], auto_scaling_config: launch = {} } = spec;
  const request = { SubnetIds, Limit: String(PAGE_SIZE) };
  const subnets = SubnetIds.length > 0 ? await supply.read('DescribeSubnets', request) : undefined;
  return {
    count,
    types: [launch.instance_type ?? [], launch.backup_instance_types ?? []].flat(),
    charge: launch.instance_charge_type ?? 'POSTPAID_BY_HOUR',
    // In a VPC the subnets decide, whatever `zones` says.
    zones: SubnetIds.length > 0 ? [...new Set(subnets?.SubnetSet.map(({ Zone }) => Zone))] : zones,
  };
}

async function offersFor(supply: Supply, { charge, zones }: Lot, types: string[]): Promise<Offer[] | undefined> {
  const Filters = [
    ...filter('zone', zones),
    ...filter('instance-type', types),
    ...filter('instance-charge-type', [charge]),
  ];
  return (await supply.read('DescribeZoneInstanceConfigInfos', { Filters }))?.InstanceTypeQuotaSet;
}

/** In the unit of its quota. Undefined if the size of a spot machine is not known. */
function quotaTakenBy({ count, charge, types }: Lot, offers: Offer[] = []): number | undefined {
  if (charge !== 'SPOTPAID') return count;
  const cpus = offers.find(({ InstanceType }) => types.includes(InstanceType))?.Cpu;
  return cpus && cpus * count;
}

/** Quota is kept for each charge type and zone, and the prepaid one counts what was bought this month. */
function quotaFreedBy(old: Lot | undefined, lot: Lot, offers: Offer[] | undefined): number {
  if (old?.charge !== lot.charge || lot.charge === 'PREPAID') return 0;
  const sharesZone = old.zones.length === 0 || old.zones.some((zone) => isIn(lot.zones, zone));
  return sharesZone ? (quotaTakenBy(old, offers) ?? 0) : 0;
}

async function lackOfQuota(supply: Supply, lot: Lot, old?: Lot, offers?: Offer[]): Promise<Shortage[]> {
  const [quota, needed] = [QUOTAS[lot.charge], quotaTakenBy(lot, offers)];
  if (!quota || needed === undefined) return [];
  const reply = await supply.read('DescribeAccountQuota', { Filters: filter('quota-type', [quota.set]) });
  const rows = reply?.AccountQuotaOverview.AccountQuota[quota.set].filter(({ Zone }) => isIn(lot.zones, Zone)) ?? [];
  const left = rows.reduce((sum, { RemainingQuota }) => sum + RemainingQuota, quotaFreedBy(old, lot, offers));
  if (rows.length === 0 || needed <= left) return [];
  const where = rows.map(({ Zone }) => Zone).join(', ');
  const message = `the new nodes need ${counted(needed, quota.unit)}, and the quota in ${where} has room for ${left}; ask Tencent for more`;
  return [{ path: [], message }];
}

async function lackOfMachines(supply: Supply, { spec, nodes, frees }: Purchase<Spec>): Promise<Shortage[]> {
  const count = nodes[GROUP] ?? 0;
  // A dedicated cluster has hosts of its own, of which these reads say nothing.
  if (count <= 0 || spec.auto_scaling_config.cdc_id) return [];
  const lot = await lotOf(supply, spec, count);
  const old = frees && (await lotOf(supply, frees.spec, frees.nodes[GROUP] ?? 0));
  // The old type is asked about only for its size.
  const offers = await offersFor(supply, lot, [...lot.types, ...(old?.types.slice(0, 1) ?? [])]);
  const onSale = offers?.filter(
    ({ InstanceType, Zone, Status }) =>
      Status !== 'SOLD_OUT' && lot.types.includes(InstanceType) && isIn(lot.zones, Zone),
  );
  if (onSale?.length !== 0) {
    return lackOfQuota(supply, { ...lot, zones: onSale?.map(({ Zone }) => Zone) ?? lot.zones }, old, offers);
  }
  const what = `${lot.types.join(', ')} ${lot.types.length > 1 ? 'are' : 'is'} sold out or not offered`;
  const where = lot.zones.join(', ') || 'every zone of the region';
  const message = `${what} as ${lot.charge} in ${where}; add backup_instance_types or a subnet in another zone, or try later`;
  return [{ ...inLaunch('instance_type', message), soldOut: true }];
}

/** Each pool takes one scaling group and one launch configuration, so one that is deleted first makes room. */
async function lackOfRoom(supply: Supply, { isNew, frees }: Purchase<Spec>): Promise<Shortage[]> {
  const limits = isNew ? await supply.read('DescribeAccountLimits', {}) : undefined;
  if (!limits) return [];
  const parts = [
    ['scaling group', limits.NumberOfAutoScalingGroups, limits.MaxNumberOfAutoScalingGroups],
    ['launch configuration', limits.NumberOfLaunchConfigurations, limits.MaxNumberOfLaunchConfigurations],
  ] as const;
  return parts
    .filter(([, used, most]) => used - (frees ? 1 : 0) >= most)
    .map(([part, used, most]) => ({
      path: [],
      message: `a new pool needs a ${part}, and the account has ${used} of the ${most} that it may have; delete one, or ask Tencent for more`,
    }));
}

export async function shortages(client: TencentClient, purchase: Purchase<Spec>): Promise<Shortage[]> {
  const supply = new Supply(client);
  const found = await Promise.all([lackOfMachines(supply, purchase), lackOfRoom(supply, purchase)]);
  const unread = supply.denials.map(({ permission, unknown }) => ({
    path: [],
    message: `Drover cannot tell ${unknown}; allow ${permission}`,
  }));
  return [...found.flat(), ...unread];
}
