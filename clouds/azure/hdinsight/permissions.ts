import type { AzureClient } from '../client/client.ts';
import { isDenied, isWithheld } from '../client/denial.ts';
import type { ClusterType } from './cluster-types.ts';
import { sizesIn } from './edge-size.ts';
import { USAGES_READ, usagesIn, WITHOUT_USAGES } from './quota.ts';

/** Azure checks the role before the region, so any will do to try a permission. */
const ANY_REGION = 'eastus';

const WITHOUT_SIZES = "without it, an edge node's size that Azure does not offer shows only once the cluster is built";

async function ifDenied(read: Promise<unknown>, line: string): Promise<string[]> {
  try {
    await read;
    return [];
  } catch (error) {
    if (!isWithheld(error)) throw error;
    return isDenied(error) ? [line] : [];
  }
}

export async function missingPermissions(type: ClusterType, client: AzureClient): Promise<string[]> {
  const missing = await Promise.all([
    type.features.includes('edge-node')
      ? ifDenied(sizesIn(client, ANY_REGION), `Microsoft.HDInsight/locations/billingSpecs/read: ${WITHOUT_SIZES}`)
      : [],
    ifDenied(usagesIn(client, ANY_REGION), `${USAGES_READ}: without it, ${WITHOUT_USAGES}`),
  ]);
  return missing.flat();
}
