/** What the inventory does not show, read from each simulator's own state. */
import type { State as EmrV1State } from '../../../simulators/alicloud/emr-v1/state.ts';
import type { State as EmrV2State } from '../../../simulators/alicloud/emr-v2/state.ts';
import type { AzureState } from '../../../simulators/azure/estate.ts';
import type { InventoryItem } from '../../../simulators/cloud.ts';
import type { Simulation } from '../../../simulators/simulation.ts';
import type { State as TencentState } from '../../../simulators/tencentcloud/state.ts';

/** The simulators' state. Listing the inventory brings it up to the present. */
interface Clouds {
  alicloud: { '2016-04-08': EmrV1State; '2021-03-20': EmrV2State };
  azure: AzureState;
  tencentcloud: TencentState;
}

/** The one group of an object that the campaign rolls. */
export interface RolledGroup {
  /** For each node, its value of the setting that reaches only new nodes. */
  builtWith: (string | undefined)[];
  /** All that a roll changes for a while. */
  settings: object;
}

export const POOL = 'tencentcloud_kubernetes_node_pool';
export const EMR_V1 = 'alicloud_emr_cluster';
export const EMR_V2 = 'alicloud_emrv2_cluster';

const cloudsOf = ({ snapshot }: Simulation) => snapshot.clouds as unknown as Clouds;
const poolOf = ({ tencentcloud }: Clouds, { id }: InventoryItem) => tencentcloud.pools[id.split('#')[1] ?? ''];
const emrOf = ({ alicloud }: Clouds, { id }: InventoryItem) => alicloud['2021-03-20'].clusters[id];

type Reader = (clouds: Clouds, item: InventoryItem, now: number) => Record<string, number>;

const readyInPool: Reader = (clouds, item, now): Record<string, number> => {
  const pool = poolOf(clouds, item);
  if (!pool || pool.transition.state === 'deleting') return {};
  return { nodes: pool.machines.filter(({ readyAt, cordoned }) => readyAt <= now && !cordoned).length };
};

const readyInEmrV1: Reader = ({ alicloud }, { id }) => {
  const cluster = alicloud['2016-04-08'].clusters[id];
  if (cluster?.Status !== 'IDLE') return {};
  const moving = cluster.operations.flatMap((operation) => operation.moving);
  const ready: Record<string, number> = {};
  // Two groups may have one name.
  for (const { HostGroupName: name, nodes } of cluster.groups)
    ready[name] = (ready[name] ?? 0) + nodes.filter(({ InstanceId }) => !moving.includes(InstanceId)).length;
  return ready;
};

const readyInEmrV2: Reader = (clouds, item) => {
  const cluster = emrOf(clouds, item);
  if (cluster?.view.ClusterState !== 'RUNNING') return {};
  return Object.fromEntries(
    cluster.groups
      .filter(({ view }) => view.NodeGroupState !== 'TERMINATED')
      .map(({ view, nodes }) => [view.NodeGroupName, nodes.filter((node) => node.NodeState === 'Running').length]),
  );
};

const readyInHdinsight: Reader = ({ azure }, { name, nodes }, now) => {
  const cluster = Object.values(azure.clusters).find((each) => each.name === name);
  if (!cluster) return {};
  const { creation, running } = cluster;
  return creation.endsAt <= now && !creation.error && running?.effect.type !== 'delete' ? nodes : {};
};

function readerOf(kind: string): Reader {
  if (kind.startsWith('azurerm_hdinsight_')) return readyInHdinsight;
  const reader = { [POOL]: readyInPool, [EMR_V1]: readyInEmrV1, [EMR_V2]: readyInEmrV2 }[kind];
  if (!reader) throw new Error(`Say in test/chaos/upgrades/fleet.ts which nodes of a ${kind} are ready.`);
  return reader;
}

/** By group, the nodes that can take work. An object that is being built or deleted, or that failed, has none. */
export function readyNodesOf(simulation: Simulation, item: InventoryItem, now: number): Record<string, number> {
  return readerOf(item.kind)(cloudsOf(simulation), item, now);
}

export function rolledGroupOf(simulation: Simulation, item: InventoryItem, name: string): RolledGroup | undefined {
  const clouds = cloudsOf(simulation);
  const pool = poolOf(clouds, item);
  if (pool) {
    const { machines, group, autoscaler } = pool;
    const settings = { min_size: group.MinSize, max_size: group.MaxSize, enable_auto_scale: autoscaler.on };
    return { builtWith: machines.map(({ built }) => built?.os), settings };
  }
  const group = emrOf(clouds, item)?.groups.find(({ view }) => view.NodeGroupName === name);
  if (!group) return undefined;
  const { ScalingPolicyId: _, ...policy } = group.policy ?? {};
  // Through JSON, so that a key without a value is no difference.
  const settings = JSON.parse(JSON.stringify({ graceful: group.view.GracefulShutdown ?? false, policy }));
  return { builtWith: group.nodes.map(({ InstanceType }) => InstanceType), settings };
}

/** Workload pods that went with their node, before their eviction or within its grace period. */
export function harmedPods(simulation: Simulation): number {
  const { killedPods = 0, interruptedPods = 0 } = cloudsOf(simulation).tencentcloud;
  return killedPods + interruptedPods;
}

export function cordonedNodesOf(simulation: Simulation, item: InventoryItem): string[] {
  const machines = poolOf(cloudsOf(simulation), item)?.machines ?? [];
  return machines.filter(({ cordoned }) => cordoned).map(({ id }) => id);
}
