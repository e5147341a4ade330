import type { Cluster } from '@azure/arm-hdinsight';
import type { Glance, Target } from '../../../model/kind.ts';
import type { AzureClient } from '../client/client.ts';

/** Past this many pages, the clusters that have not turned up are read one by one. */
const MOST_PAGES = 40;

export function glanceOf({ tags = {}, properties }: Cluster): Glance {
  const { clusterId, provisioningState, clusterState, computeProfile } = properties ?? {};
  const roles = computeProfile?.roles?.map(({ name, targetInstanceCount }) => [name, targetInstanceCount]);
  return { clusterId, provisioningState, clusterState, tags, nodes: Object.fromEntries(roles ?? []) };
}

/** The list has no filter and covers the whole subscription, so it is read only as far as that saves calls. */
export async function glanceAt(client: AzureClient, targets: Target[]): Promise<Map<string, Glance>> {
  const wanted = new Map(targets.map(({ externalId }) => [externalId.toLowerCase(), externalId]));
  const glances = new Map<string, Glance>();
  let next: string | undefined;
  for (let pages = 0; pages < Math.min(MOST_PAGES, wanted.size) && glances.size < wanted.size; pages++) {
    const page = await client.listClusters(next);
    for (const cluster of page.clusters) {
      const externalId = wanted.get(cluster.id?.toLowerCase() ?? '');
      if (externalId) glances.set(externalId, glanceOf(cluster));
    }
    next = page.next;
    if (!next) break;
  }
  return glances;
}
