import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { Bed, type BedOptions } from '../bed/bed.ts';
import { REGION, small } from '../tencent/specs.ts';

/** A node costs 1 USD an hour with its disks, so a month of it is 730. */
export const ROUND_PRICES = {
  currency: 'USD',
  prices: ['tencentcloud', 'alicloud'].flatMap((cloud) => [
    { cloud, machine: '*', hourly: 1 },
    { cloud, disk: '*', hourly: 0 },
    { cloud, fee: '*', hourly: 0 },
  ]),
};

export const WEEKDAYS = {
  rules: [
    { at: '0 7 * * MON-FRI', state: 'present' },
    { at: '0 19 * * MON-FRI', state: 'absent' },
  ],
};

/** Two nodes, and no autoscaler. */
export const pool = (edits = {}, settings: { name?: string; [key: string]: unknown } = {}) => ({
  kind: NODE_POOL.name,
  name: 'pool',
  region: REGION,
  spec: small({ name: (settings.name ?? 'pool').replaceAll('-', '_'), ...edits }),
  ...settings,
});

export const openPriced = (options: BedOptions = {}) =>
  Bed.open({ prices: ROUND_PRICES, shortestWait: 60, sweepSeconds: 900, ...options });

export const priceCalls = (bed: Bed) =>
  bed.simulation.calls.filter(({ action }) => /Price|DescribeZoneInstanceConfigInfos/i.test(action)).length;

export function scale(bed: Bed, nodes: object, cloudName = 'pool') {
  const { id } = bed.simulation.inventory().find(({ name }) => name === cloudName);
  const problem = bed.simulation.holderOf(id).patch(id, { nodes });
  if (problem) throw new Error(problem);
}
