/** A region's cores, in total and for each family of sizes. */
import { coresOf, familyOf, SIZES } from './catalogue.ts';
import { coresFor, rolesOf } from './checks.ts';
import type { Role } from './definitions.ts';
import type { Cluster, Estate } from './estate.ts';
import { CREDENTIAL } from './identity.ts';

/** What Azure reports where no switch sets a limit. Nothing is held to it. */
const AMPLE_CORES = 1_000_000;

const TOTAL = 'cores';
const QUOTAS = [TOTAL, ...new Set(SIZES.map(([name]) => familyOf(name)))];

function coresAgainst(quota: string, roles: Role[]): number {
  const counts = ({ hardwareProfile: { vmSize } }: Role): boolean =>
    quota === TOTAL || (coresOf(vmSize) !== undefined && familyOf(vmSize) === quota);
  return coresFor(roles.filter(counts));
}

const limitOf = ({ world }: Estate, quota: string): number =>
  Number(world.setting(quota === TOTAL ? 'azure.core_quota' : 'azure.family_quota'));

const rolesIn = (estate: Estate, region: string): Role[] =>
  estate
    .all()
    .filter((cluster) => cluster.region === region)
    .flatMap(rolesOf);

export function usagesIn(estate: Estate, region: string): object[] {
  const roles = rolesIn(estate, region);
  return QUOTAS.map((value) => ({
    name: { value, localizedValue: value === TOTAL ? 'Total Regional vCPUs' : value },
    unit: 'Count',
    currentValue: coresAgainst(value, roles),
    limit: limitOf(estate, value) || AMPLE_CORES,
  }));
}

export function quotaComplaints(
  estate: Estate,
  { name, region }: Pick<Cluster, 'name' | 'region'>,
  added: Role[],
): string[] {
  return QUOTAS.filter((quota) => limitOf(estate, quota) > 0).flatMap((quota) => {
    const required = coresAgainst(quota, added);
    const available = Math.max(0, limitOf(estate, quota) - coresAgainst(quota, rolesIn(estate, region)));
    if (required <= available) return [];
    return `User SubscriptionId '${CREDENTIAL.subscription_id}' does not have cores left to create resource '${name}'. Required: ${required}, Available: ${available}.`;
  });
}
