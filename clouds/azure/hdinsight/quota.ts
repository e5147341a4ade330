/** HDInsight limits the cores of a region, in total and for each family of sizes. It has no call for stock. */
import type { Usage } from '@azure/arm-hdinsight';
import type { Partly, Purchase, Shortage } from '../../../model/kind.ts';
import type { AzureClient } from '../client/client.ts';
import { isDenied, isWithheld } from '../client/denial.ts';
import type { ClusterSpec } from './schema.ts';
import { compactLocation, sameLocation } from './spelling.ts';
import { vmSizeOf } from './vm-sizes.ts';

const TOTAL = 'cores';

export const USAGES_READ = 'Microsoft.HDInsight/locations/usages/read';
export const WITHOUT_USAGES = 'the core quota is not checked before nodes are added';

export async function usagesIn(client: AzureClient, location: string): Promise<Usage[]> {
  const { value = [] } = await client.read('Locations_ListUsages', (sdk, options) =>
    sdk.locations.listUsages(compactLocation(location), options),
  );
  return value;
}

/** The cores that these nodes take of one quota. A size that is not known takes none. */
function coresOf({ roles = {} }: Partly<ClusterSpec>, nodes: Record<string, number>, quota: string): number {
  return Object.entries(roles).reduce((sum, [name, role]) => {
    const size = vmSizeOf(role?.vm_size ?? '');
    return size && [TOTAL, size.family].includes(quota) ? sum + size.cores * (nodes[name] ?? 0) : sum;
  }, 0);
}

function shortageOf({ name, limit, currentValue: used = 0 }: Usage, purchase: Purchase<ClusterSpec>): Shortage[] {
  const { spec, nodes, frees } = purchase;
  const quota = name?.value?.toLowerCase();
  if (!quota || limit === undefined) return [];
  const needed = coresOf(spec, nodes, quota);
  const freed = frees && sameLocation(frees.spec.location, spec.location) ? coresOf(frees.spec, frees.nodes, quota) : 0;
  const left = Math.max(limit - Math.max(used - freed, 0), 0);
  if (needed <= left) return [];
  const cores = quota === TOTAL ? 'cores' : `cores of ${name?.value}`;
  const fact = `the new nodes need ${needed} ${cores}, and ${left} of the ${limit} in ${spec.location} are left`;
  const when = freed > 0 ? ' once the old cluster is gone' : '';
  return [{ path: [], message: `${fact}${when}; ask Azure to raise the subscription's HDInsight quota` }];
}

export async function shortages(client: AzureClient, purchase: Purchase<ClusterSpec>): Promise<Shortage[]> {
  const { spec, nodes } = purchase;
  if (coresOf(spec, nodes, TOTAL) === 0) return [];
  try {
    return (await usagesIn(client, spec.location)).flatMap((usage) => shortageOf(usage, purchase));
  } catch (error) {
    if (!isWithheld(error)) throw error;
    const { action, code } = error.failure;
    const cause = isDenied(error) ? `the account lacks ${USAGES_READ}` : `${action} failed with ${code}`;
    return [{ path: [], message: `${cause}: ${WITHOUT_USAGES}` }];
  }
}
