import type { InventoryItem, InventoryPatch, World } from '../../cloud.ts';
import { RpcError, type SimulatedApi } from '../api.ts';
import { clusterActions } from './clusters.ts';
import { configActions } from './configs.ts';
import { groupActions } from './groups.ts';
import { billedInstancesOf, instancesOf } from './instances.ts';
import { launch, markReleased } from './operations.ts';
import { Service } from './service.ts';
import type { Cluster, State } from './state.ts';
import { SWITCHES } from './switches.ts';
import { isUserTag, setTags, tagActions } from './tags.ts';

const ACTION_TABLES = [clusterActions, groupActions, configActions, tagActions];

function inventoryItem({ Id, settings, tags, groups }: Cluster): InventoryItem {
  const nodes = new Map<string, number>();
  for (const { HostGroupName: name, nodes: members } of groups)
    nodes.set(name, (nodes.get(name) ?? 0) + members.length);
  return {
    kind: 'alicloud_emr_cluster',
    id: Id,
    name: settings.Name,
    tags: Object.fromEntries(tags.filter(isUserTag).map(({ Key, Value }) => [Key, Value])),
    nodes: Object.fromEntries(nodes),
  };
}

function patchCluster(cluster: Cluster, { tags = {}, nodes = {} }: InventoryPatch, world: World): string | undefined {
  const groupNamed = (name: string): Cluster['groups'][number] | undefined =>
    cluster.groups.find(({ HostGroupName, deleted }) => HostGroupName === name && !deleted);
  const unknown = Object.keys(nodes).find((name) => !groupNamed(name));
  if (unknown !== undefined) return `The cluster has no host group called ${unknown}.`;
  const given = Object.entries(tags).flatMap(([Key, Value]) => (Value === null ? [] : [{ Key, Value }]));
  const removed = Object.keys(tags).filter((key) => tags[key] === null);
  try {
    setTags(cluster, given, removed);
  } catch (error) {
    if (error instanceof RpcError) return error.message;
    throw error;
  }
  for (const [name, count] of Object.entries(nodes)) {
    const group = groupNamed(name);
    group?.nodes.splice(count);
    if (group) launch(cluster, group, count - group.nodes.length, world);
  }
  return undefined;
}

export const EMR_V1: SimulatedApi<State> = {
  version: '2016-04-08',
  switches: SWITCHES,
  emptyState: () => ({ clusters: {}, tokens: {} }),

  open(state, world, fleet) {
    const service = new Service(state, world, fleet);
    return {
      actions: Object.assign({}, ...ACTION_TABLES.map((table) => table(service))),
      inventory: () =>
        service
          .clusters()
          .filter(({ Status }) => Status !== 'RELEASED')
          .map(inventoryItem),
      instances: () => service.clusters().flatMap(instancesOf),
      billedInstances: () => Object.values(state.clusters).flatMap((cluster) => billedInstancesOf(cluster, world)),
      patch(id, patch) {
        const cluster = state.clusters[id];
        return cluster && patchCluster(cluster, patch, world);
      },
      remove(id) {
        const cluster = state.clusters[id];
        if (cluster) markReleased(cluster);
      },
    };
  },
};
