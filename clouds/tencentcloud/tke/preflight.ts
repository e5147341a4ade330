import { OWNER_TAG, type Problem, type Target } from '../../../model/kind.ts';
import type { TencentClient } from '../client/client.ts';
import { lacksRoomForOwnerTag, MOST_VALUES_PER_KEY, mayManageTags, TAG_PERMISSIONS } from './account-tags.ts';
import { addressOf, clusterExists, ownerOf, readPool } from './pools.ts';
import type { Spec } from './schema.ts';
import { deniedSupplyReads } from './supply.ts';

/**
 * Without the tag calls, a pool that has an ownership tag may have been built without them too, so that account keeps
 * its rebuilds and sleeps. The plan of the delete warns of that, and of all else that reads cannot show.
 */
async function whyNoOwnerTag(client: TencentClient, replacing: Target): Promise<string | undefined> {
  const pool = await readPool(client, addressOf(replacing));
  if (!pool) return undefined;
  const owner = ownerOf(pool);
  if (!(await mayManageTags(client))) {
    return owner
      ? undefined
      : `TKE may refuse a new pool, since Drover cannot create its tags; allow ${TAG_PERMISSIONS}`;
  }
  return (await lacksRoomForOwnerTag(client, owner))
    ? `a new pool needs its own ${OWNER_TAG} tag, and the account has the ${MOST_VALUES_PER_KEY} values that a key may have; delete some in the tag console`
    : undefined;
}

export async function preflight(
  client: TencentClient,
  { cluster_id }: Spec,
  replacing: Target | undefined,
): Promise<Problem[]> {
  if (!(await clusterExists(client, cluster_id))) {
    return [{ path: ['cluster_id'], message: `there is no cluster ${cluster_id} in ${client.region}` }];
  }
  const message = replacing && (await whyNoOwnerTag(client, replacing));
  return message ? [{ path: [], message }] : [];
}

export async function missingPermissions(client: TencentClient): Promise<string[]> {
  const [hasTags, supply] = await Promise.all([mayManageTags(client), deniedSupplyReads(client)]);
  const tags = `${TAG_PERMISSIONS}: TKE may refuse every new pool and every new tag, and an adopted pool is not rebuilt.`;
  return hasTags ? supply : [tags, ...supply];
}
