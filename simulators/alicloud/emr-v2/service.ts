import type { SwitchValue, World } from '../../cloud.ts';
import { RpcError } from '../api.ts';
import type { Fleet } from '../market.ts';
import { invalid } from '../parameters.ts';
import { advance } from './operations.ts';
import { type Cluster, type Group, groupById, type State } from './state.ts';
import type { SWITCHES } from './switches.ts';

interface Address {
  RegionId: string;
  ClusterId: string;
}

/** What every action starts from: finding its cluster or group as it is now, or refusing as the cloud would. */
export class Service {
  readonly state: State;
  readonly world: World;
  readonly fleet: Fleet;

  constructor(state: State, world: World, fleet: Fleet) {
    this.state = state;
    this.world = world;
    this.fleet = fleet;
  }

  setting(name: keyof typeof SWITCHES): SwitchValue {
    return this.world.setting(name);
  }

  /** When something that is made now starts to show in lists. */
  listedAt(): number {
    return this.world.now() + Number(this.world.setting('list_lag_seconds')) * 1000;
  }

  clusters(): Cluster[] {
    return Object.values(this.state.clusters).filter((cluster) => this.#isKnown(cluster));
  }

  cluster({ RegionId, ClusterId }: Address): Cluster {
    const cluster = Object.hasOwn(this.state.clusters, ClusterId) ? this.state.clusters[ClusterId] : undefined;
    if (cluster?.view.RegionId === RegionId && this.#isKnown(cluster)) return cluster;
    const code = String(this.setting('alicloud.missing_cluster_code'));
    throw new RpcError(code, `The specified ClusterId ${ClusterId} does not exist.`);
  }

  runningCluster(address: Address): Cluster {
    const cluster = this.cluster(address);
    if (cluster.view.ClusterState !== 'RUNNING') throw wrongState(cluster);
    return cluster;
  }

  /** A cluster whose software can be read. */
  installedCluster(address: Address): Cluster {
    return this.setting('alicloud.failed_cluster_has_configs') ? this.cluster(address) : this.runningCluster(address);
  }

  page(name: string, items: unknown[], request: { MaxResults?: number; NextToken?: string }): object {
    const { MaxResults = 20, NextToken } = request;
    if (NextToken && !/^page-\d+$/.test(NextToken)) throw invalid('NextToken', 'no list gave it');
    const start = NextToken ? Number(NextToken.slice('page-'.length)) : 0;
    const end = start + MaxResults;
    const lastTokens: Record<string, string> = { next: `page-${end}`, same: `page-${start}` };
    return {
      [name]: items.slice(start, end),
      MaxResults,
      TotalCount: items.length,
      NextToken:
        end < items.length ? `page-${end}` : (lastTokens[String(this.setting('alicloud.last_page_token'))] ?? ''),
    };
  }

  #isKnown(cluster: Cluster): boolean {
    advance(cluster, this.world);
    return cluster.view.ClusterState !== 'TERMINATED' || Boolean(this.setting('alicloud.keeps_deleted_clusters'));
  }
}

export function wrongState({ view }: Cluster): RpcError {
  return new RpcError('OperationDenied.ClusterStatus', `The cluster is ${view.ClusterState}.`);
}

export function denied(message: string): RpcError {
  return new RpcError('OperationDenied', message);
}

export function requireGroup(cluster: Cluster, id: string): Group {
  const group = groupById(cluster, id);
  if (!group) throw new RpcError('NodeGroupNotFound', `The node group ${id} does not exist.`);
  return group;
}

export function idleGroup(cluster: Cluster, id: string): Group {
  const group = requireGroup(cluster, id);
  const state = group.view.NodeGroupState;
  if (state !== 'RUNNING') throw new RpcError('ConcurrentModification', `The node group ${id} is ${state}.`);
  return group;
}

/** A filter that was not given lets everything through. */
export function passes(filter: string | string[] | undefined, value: string | undefined): boolean {
  return filter === undefined || (value !== undefined && [filter].flat().includes(value));
}
