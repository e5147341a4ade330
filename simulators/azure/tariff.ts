/** Made-up prices in US dollars, which the price list shows and the bill charges. */
import { coresOf, realSize } from './catalogue.ts';
import { rolesOf } from './checks.ts';
import { type Cluster, Estate, equalIgnoringCase } from './estate.ts';

export const CURRENCY = 'USD';

const HOURS_A_MONTH = 730;

/** A core for an hour, by the first letter of its series. */
const CORE_RATES: Record<string, number> = { a: 0.05, d: 0.08, e: 0.09, f: 0.06, g: 0.3, l: 0.11, n: 0.2 };

/** A Kafka disk for a month. */
export const DISK_PRICES = { S30: 45, P30: 140 };

export function nodePrice(size: string, region: string): number {
  const series = realSize(size).replace('standard_', '').charAt(0);
  const markup = region.includes(' US') ? 1 : 1.1;
  return Number(((coresOf(size) ?? 0) * (CORE_RATES[series] ?? 0) * markup).toFixed(4));
}

function clusterCost(cluster: Cluster): number {
  const { region, body, running } = cluster;
  const disk = DISK_PRICES[equalIgnoringCase(body.properties.tier ?? '', 'Premium') ? 'P30' : 'S30'] / HOURS_A_MONTH;
  const ordered = running?.effect.type === 'resize' ? running.effect.workers : 0;
  return rolesOf(cluster).reduce((total, { name, targetInstanceCount, hardwareProfile, dataDisksGroups = [] }) => {
    const nodes = Math.max(targetInstanceCount, equalIgnoringCase(name, 'workernode') ? ordered : 0);
    const disks = dataDisksGroups.reduce((sum, { disksPerNode }) => sum + disksPerNode, 0);
    return total + nodes * (nodePrice(hardwareProfile.vmSize, region) + disks * disk);
  }, 0);
}

export function hourlyCost({ state, world }: Estate): { currency: string; amount: number } {
  const now = world.now();
  // Looking at a cluster finishes an operation that is due, so such a cluster is looked at as a copy.
  const clusters = Object.entries(state.clusters)
    .filter(([, { creation }]) => creation.startedAt <= now)
    .map(([key, each]) => [key, each.running && each.running.endsAt <= now ? structuredClone(each) : each]);
  const present = new Estate({ clusters: Object.fromEntries(clusters), operations: {} }, world).all();
  return { currency: CURRENCY, amount: present.reduce((total, cluster) => total + clusterCost(cluster), 0) };
}
