import type { AlicloudClient } from '../client/client.ts';
import { DENIED, isRefusal } from '../client/errors.ts';
import { missingEcsPermissions } from '../ecs/permissions.ts';
import { ClusterApi } from './api.ts';
import { list } from './observe/cluster.ts';

const NO_CLUSTER = { externalId: 'c-0000000000000000' };

export async function missingPermissions(client: AlicloudClient): Promise<string[]> {
  return (await Promise.all([missingEmrPermissions(client), missingEcsPermissions(client)])).flat();
}

async function missingEmrPermissions(client: AlicloudClient): Promise<string[]> {
  // A real cluster where there is one, since EMR may look for it before it asks RAM.
  const [target = NO_CLUSTER] = await list(client);
  try {
    await new ClusterApi(client, target).managedPolicy();
    return [];
  } catch (error) {
    if (!isRefusal(error)) throw error;
    const loss =
      "managed scaling is then looked for in the cluster's clone data, and if it does not show there, its moves are undone as drift";
    return isRefusal(error, DENIED) ? [`emr:GetManagedScalingPolicy: ${loss}`] : [];
  }
}
