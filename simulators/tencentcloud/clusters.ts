/** TKE's calls about a cluster's nodes and its Kubernetes API, which name no pool. */
import * as z from 'zod';
import { type Action, action } from './action.ts';
import { refuseIf } from './errors.ts';
import { kubeconfigFor } from './kubernetes/access.ts';
import { ids } from './parameters.ts';
import { refillLater, release } from './scaling.ts';
import { lifeStateOf, type Machine, poolsOfCluster } from './state.ts';
import { boughtMachines } from './views.ts';

/** Every other well-formed id is a cluster that exists. */
export const MISSING_CLUSTER = 'cls-missing0';

export const isCluster = (id: string): boolean => /^cls-[a-z0-9]+$/.test(id) && id !== MISSING_CLUSTER;

export function checkCluster(id: string, code = 'ResourceNotFound.ClusterNotFound'): void {
  refuseIf(!isCluster(id), code, `The cluster ${id} was not found.`);
}

const deleteMode = z.enum(['terminate', 'retain']);
const endpoint = z.strictObject({ ClusterId: z.string(), IsExtranet: z.boolean().default(false) });

const idsOf = (machines: Machine[]): string[] => machines.map(({ id }) => id);

const deleteInstances = action(
  z.strictObject({
    ClusterId: z.string(),
    InstanceIds: ids.min(1),
    InstanceDeleteMode: deleteMode,
    ForceDelete: z.boolean().optional(),
    ResourceDeleteOptions: z.array(z.strictObject({ ResourceType: z.string(), DeleteMode: deleteMode })).optional(),
  }),
  ({ ClusterId, InstanceIds, InstanceDeleteMode, ForceDelete }, scope) => {
    const { state, world } = scope;
    checkCluster(ClusterId);
    const stuck = String(world.setting('tencentcloud.stuck_machines')).split(',');
    const lowers = world.setting('tencentcloud.removal_lowers_desired');
    const mayGo = ({ id, readyAt, chargeType }: Machine): boolean =>
      !(stuck.includes(id) || stuck.includes('*')) &&
      (ForceDelete || readyAt <= world.now()) &&
      (InstanceDeleteMode === 'retain' || chargeType !== 'PREPAID');
    const removals = poolsOfCluster(scope, ClusterId).flatMap((pool) => {
      const named = boughtMachines(pool, world).filter(({ id }) => InstanceIds.includes(id));
      return named.length > 0 ? [{ pool, named, going: named.filter(mayGo) }] : [];
    });

    for (const { pool, going } of removals) {
      const life = lifeStateOf(pool, world);
      refuseIf(life !== 'normal', 'ResourceUnavailable.NodePoolStateNotNormal', `The node pool is ${life}.`);
      refuseIf(
        lowers && pool.group.DesiredCapacity - going.length < pool.group.MinSize,
        'FailedOperation.AsCommon',
        'Code=ResourceInsufficient.AutoScalingGroupBelowMinSize, Message=The group would fall below its minimum.',
      );
    }
    for (const { pool, going } of removals) {
      pool.machines = pool.machines.filter((machine) => !going.includes(machine));
      release(state, world, pool, going, InstanceDeleteMode === 'retain');
      if (lowers) pool.group.DesiredCapacity -= going.length;
      else if (going.length > 0) refillLater(state, world, pool);
    }

    const found = idsOf(removals.flatMap(({ named }) => named));
    const gone = idsOf(removals.flatMap(({ going }) => going));
    const orNull = (list: string[]): string[] | null => (list.length > 0 ? list : null);
    return {
      SuccInstanceIds: orNull(gone),
      FailedInstanceIds: orNull(found.filter((id) => !gone.includes(id))),
      NotFoundInstanceIds: orNull(InstanceIds.filter((id) => !found.includes(id))),
    };
  },
);

export const CLUSTER_ACTIONS: Record<string, Action> = {
  DeleteClusterInstances: deleteInstances,

  // No simulated cluster has a private endpoint.
  DescribeClusterEndpointStatus: action(endpoint, ({ ClusterId, IsExtranet }, { world }) => {
    checkCluster(ClusterId);
    const isOpen = IsExtranet && !world.setting('tencentcloud.no_public_endpoint');
    return { Status: isOpen ? 'Created' : 'NotFound', ErrorMsg: '' };
  }),

  DescribeClusterKubeconfig: action(endpoint, ({ ClusterId, IsExtranet }, scope) => {
    checkCluster(ClusterId);
    const isOpen = IsExtranet && !scope.world.setting('tencentcloud.no_public_endpoint');
    return { Kubeconfig: kubeconfigFor(scope, ClusterId, isOpen) };
  }),
};
