import { inBatches } from '../../../../model/batches.ts';
import type { Glance, Target } from '../../../../model/kind.ts';
import { readEach } from '../../../kit/glancing.ts';
import type { AlicloudClient } from '../../client/client.ts';
import { tagMapOf } from '../../client/tags.ts';
import { ClusterApi, listClusters } from '../api.ts';
import type { ClusterReply, GroupReply } from '../replies.ts';

const MOST_IDS = 100;

export function glanceOf({ ClusterState, Tags }: ClusterReply, groups: GroupReply[]): Glance {
  const sizes = groups.map((group) => [group.NodeGroupId, [group.NodeGroupState, group.RunningNodeCount]]);
  return { state: ClusterState, tags: tagMapOf(Tags), groups: Object.fromEntries(sizes) };
}

/** No list gives the groups of several clusters, so that takes a call for each. */
export async function glanceAt(client: AlicloudClient, targets: Target[]): Promise<Map<string, Glance>> {
  const ids = targets.map(({ externalId }) => externalId);
  const listed = await readEach(inBatches(ids, MOST_IDS), (ClusterIds) => listClusters(client, { ClusterIds }));
  const glances = await readEach(listed.flat(), async (cluster): Promise<[string, Glance]> => {
    const groups = await new ClusterApi(client, { externalId: cluster.ClusterId }).groups();
    return [cluster.ClusterId, glanceOf(cluster, groups)];
  });
  return new Map(glances);
}
