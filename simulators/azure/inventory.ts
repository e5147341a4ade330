import type { InventoryItem, InventoryPatch } from '../cloud.ts';
import { rolesOf } from './checks.ts';
import type { Role } from './definitions.ts';
import { type Cluster, type Estate, idOf } from './estate.ts';

const GROUPS: Record<string, string> = {
  headnode: 'head_node',
  workernode: 'worker_node',
  zookeepernode: 'zookeeper_node',
  kafkamanagementnode: 'kafka_management_node',
  edgenode: 'edge_node',
};

const groupOf = ({ name }: Role): string => GROUPS[name.toLowerCase()] ?? name;

function nodesOf(cluster: Cluster): Record<string, number> {
  const nodes: Record<string, number> = {};
  for (const role of rolesOf(cluster)) nodes[groupOf(role)] = (nodes[groupOf(role)] ?? 0) + role.targetInstanceCount;
  const effect = cluster.running?.effect;
  if (effect?.type === 'resize') nodes.worker_node = Math.max(effect.workers, nodes.worker_node ?? 0);
  return nodes;
}

export function inventory(estate: Estate): InventoryItem[] {
  return estate.all().map((cluster) => {
    const kind = cluster.body.properties.clusterDefinition.kind.toLowerCase();
    return {
      kind: `azurerm_hdinsight_${kind === 'interactivehive' ? 'interactive_query' : kind}_cluster`,
      id: idOf(cluster),
      name: cluster.name,
      tags: { ...cluster.body.tags },
      nodes: nodesOf(cluster),
    };
  });
}

export function patch(cluster: Cluster | undefined, { tags = {}, nodes = {} }: InventoryPatch): string | undefined {
  if (!cluster) return 'The cluster no longer exists.';
  const resizable = rolesOf(cluster).filter((role) => ['worker_node', 'edge_node'].includes(groupOf(role)));
  const groups = resizable.map(groupOf);
  const wrong = Object.keys(nodes).find((group) => !groups.includes(group));
  if (wrong) return `${wrong} cannot be resized; this cluster can resize ${groups.join(' and ')}.`;
  if (Object.values(nodes).includes(0)) return 'A role has at least one node.';
  for (const role of resizable) role.targetInstanceCount = nodes[groupOf(role)] ?? role.targetInstanceCount;
  const merged = Object.entries({ ...cluster.body.tags, ...tags });
  cluster.body.tags = Object.fromEntries(merged.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
  return undefined;
}
