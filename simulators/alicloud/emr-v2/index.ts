import type { InventoryItem, InventoryPatch, World } from '../../cloud.ts';
import { RpcError, type SimulatedApi } from '../api.ts';
import { applicationActions } from './applications.ts';
import { billingActions } from './billing.ts';
import { clusterActions } from './clusters.ts';
import { groupActions } from './groups.ts';
import { billedInstancesOf, instancesOf } from './instances.ts';
import { managedScalingActions } from './managed-scaling.ts';
import { nodeActions } from './nodes.ts';
import { launch, terminate } from './operations.ts';
import { scriptActions } from './scripts.ts';
import { Service } from './service.ts';
import { type Cluster, groupByName, isBilled, livingGroups, type State } from './state.ts';
import { SWITCHES } from './switches.ts';
import { removeTags, setTags, tagActions, userTags } from './tags.ts';

const ACTION_TABLES = [
  clusterActions,
  groupActions,
  nodeActions,
  managedScalingActions,
  billingActions,
  applicationActions,
  scriptActions,
  tagActions,
];

function inventoryItem(cluster: Cluster): InventoryItem {
  return {
    kind: 'alicloud_emrv2_cluster',
    id: cluster.view.ClusterId,
    name: cluster.view.ClusterName,
    tags: Object.fromEntries(userTags(cluster).map(({ Key, Value }) => [Key, Value])),
    nodes: Object.fromEntries(livingGroups(cluster).map(({ view, nodes }) => [view.NodeGroupName, nodes.length])),
  };
}

function patchCluster(cluster: Cluster, { tags = {}, nodes = {} }: InventoryPatch, world: World): string | undefined {
  const unknown = Object.keys(nodes).find((name) => !groupByName(cluster, name));
  if (unknown !== undefined) return `The cluster has no node group called ${unknown}.`;
  const before = cluster.view.Tags;
  try {
    removeTags(
      cluster,
      Object.keys(tags).filter((key) => tags[key] === null),
    );
    setTags(
      cluster,
      Object.entries(tags).flatMap(([Key, Value]) => (Value === null ? [] : [{ Key, Value }])),
    );
  } catch (error) {
    cluster.view.Tags = before;
    if (error instanceof RpcError) return error.message;
    throw error;
  }
  for (const [name, count] of Object.entries(nodes)) {
    const group = groupByName(cluster, name);
    group?.nodes.splice(count);
    if (group) launch(group, count - group.nodes.length, 'Running', world);
  }
  return undefined;
}

export const EMR_V2: SimulatedApi<State> = {
  version: '2021-03-20',
  switches: SWITCHES,
  emptyState: () => ({ clusters: {}, tokens: {} }),

  open(state, world, fleet) {
    const service = new Service(state, world, fleet);
    return {
      actions: Object.assign({}, ...ACTION_TABLES.map((table) => table(service))),
      inventory: () => service.clusters().filter(isBilled).map(inventoryItem),
      instances: () => service.clusters().flatMap(instancesOf),
      billedInstances: () => Object.values(state.clusters).flatMap((cluster) => billedInstancesOf(cluster, world)),
      patch(id, patch) {
        const cluster = state.clusters[id];
        return cluster && patchCluster(cluster, patch, world);
      },
      remove(id) {
        const cluster = state.clusters[id];
        if (cluster)
          terminate(cluster, 'TERMINATED', { Code: 'UserRequest', Message: 'Released in the console.' }, world);
      },
    };
  },
};
