import type { Glance, Target } from '../../../../model/kind.ts';
import { readEach } from '../../../kit/glancing.ts';
import type { AlicloudClient } from '../../client/client.ts';
import { type Tag, tagMapOf } from '../../client/tags.ts';
import { ClusterApi, listClusters } from '../api.ts';
import type { GroupReply } from '../replies.ts';

/** Any other state needs a full read, and released clusters would only lengthen the list. */
const STATES = ['IDLE', 'RUNNING'];

/** A cluster goes from IDLE to RUNNING and back with its jobs, which is no news. */
export function glanceOf(status: string, tags: Tag[], groups: GroupReply[]): Glance {
  const sizes = groups.map((group) => [
    group.HostGroupId,
    [group.Status, group.HostGroupChangeStatus, group.NodeCount],
  ]);
  return { works: STATES.includes(status), tags: tagMapOf(tags), groups: Object.fromEntries(sizes) };
}

/** The list has no filter by id, and none gives the groups of several clusters. */
export async function glanceAt(client: AlicloudClient, targets: Target[]): Promise<Map<string, Glance>> {
  const wanted = new Set(targets.map(({ externalId }) => externalId));
  const listed = (await listClusters(client, { StatusList: STATES })).filter(({ Id }) => wanted.has(Id));
  const glances = await readEach(
    listed,
    async ({ Id, Status, Tags }): Promise<[string, Glance]> => [
      Id,
      glanceOf(Status, Tags, await new ClusterApi(client, { externalId: Id }).groups()),
    ],
  );
  return new Map(glances);
}
