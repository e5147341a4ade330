/** Edge nodes are no part of a create request, so Azure's dry run never sees their size. */
import type { Problem } from '../../../model/kind.ts';
import type { AzureClient } from '../client/client.ts';
import { isWithheld } from '../client/denial.ts';
import type { ClusterSpec } from './schema.ts';
import { compactLocation, isAlias, sameSize } from './spelling.ts';

export async function sizesIn(client: AzureClient, location: string): Promise<string[]> {
  const { vmSizes = [], vmSizeProperties = [] } = await client.read('Locations_ListBillingSpecs', (sdk, options) =>
    sdk.locations.listBillingSpecs(compactLocation(location), options),
  );
  return [...vmSizes, ...vmSizeProperties.flatMap(({ name }) => name ?? [])];
}

/** Finds nothing where Azure withholds its list of sizes, or gives an empty one. */
export async function edgeSizeProblems(client: AzureClient, { location, roles }: ClusterSpec): Promise<Problem[]> {
  const size = roles.edge_node?.vm_size;
  if (!size || isAlias(size)) return [];
  const offered = await sizesIn(client, location).catch((error): string[] => {
    if (isWithheld(error)) return [];
    throw error;
  });
  if (offered.length === 0 || offered.some((each) => sameSize(each, size))) return [];
  const message = `Azure does not offer ${size} for HDInsight in ${location}`;
  return [{ path: ['roles', 'edge_node', 'vm_size'], message }];
}
