import type { SwitchValue, World } from '../../cloud.ts';
import { RpcError } from '../api.ts';
import type { Fleet } from '../market.ts';
import { advance } from './operations.ts';
import { type Cluster, type Group, groupById, runningOperation, type State } from './state.ts';
import type { SWITCHES } from './switches.ts';

export function illegal(message: string): RpcError {
  return new RpcError('Params.Illegal', message, 403);
}

export function requireGroup(cluster: Cluster, id: string): Group {
  const group = groupById(cluster, id);
  if (!group) throw illegal(`The host group ${id} does not exist.`);
  return group;
}

/** What every action starts from: finding its cluster as it is now, or refusing as the cloud would. */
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

  cluster(region: string, id: string): Cluster {
    if (id.startsWith('C-FOREIGN')) {
      throw new RpcError(
        'User.OtherUserResource.NotAllow',
        "It is not allowed to operate another user's resource.",
        403,
      );
    }
    const cluster = Object.hasOwn(this.state.clusters, id) ? this.state.clusters[id] : undefined;
    if (cluster?.settings.RegionId === region && this.#isKnown(cluster)) return cluster;
    throw new RpcError('ClusterId.NotFound', `ClusterId [${id}] does not exist.`, 404);
  }

  gatewaysOf({ gatewayIds }: Cluster): Cluster[] {
    const gateways = gatewayIds.flatMap((id) => this.state.clusters[id] ?? []);
    return gateways.filter((gateway) => this.#isKnown(gateway) && gateway.Status !== 'RELEASED');
  }

  /** A cluster takes one operation at a time. */
  idleCluster(region: string, id: string): Cluster {
    const cluster = this.cluster(region, id);
    if (cluster.Status !== 'IDLE')
      throw new RpcError('OperationDenied.ClusterStatus', `The cluster is ${cluster.Status}.`);
    if (runningOperation(cluster))
      throw new RpcError('ConcurrentModification', 'The cluster has an operation in progress.');
    return cluster;
  }

  page<Item>(
    items: Item[],
    request: { PageNumber: number; PageSize: number },
  ): { PageNumber: number; PageSize: number; items: Item[] } {
    const { PageNumber } = request;
    const PageSize = Math.min(request.PageSize, Number(this.setting('alicloud.v1_page_limit')));
    return { PageNumber, PageSize, items: items.slice((PageNumber - 1) * PageSize, PageNumber * PageSize) };
  }

  #isKnown(cluster: Cluster): boolean {
    advance(cluster, this.world);
    return cluster.Status !== 'RELEASED' || Boolean(this.setting('alicloud.v1_keeps_released_clusters'));
  }
}
