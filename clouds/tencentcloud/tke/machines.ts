import { inBatches } from '../../../model/batches.ts';
import type { TencentClient } from '../client/client.ts';
import { allPages, PAGE_SIZE } from '../client/pages.ts';
import type { PoolAddress } from './pools.ts';

export interface Machine {
  id: string;
  running: boolean;
  addedAt: string;
}

export interface Instance {
  id: string;
  prepaid: boolean;
  /** For each data disk, whether it is to be destroyed with the machine. */
  disksGoWithIt: boolean[];
}

export async function machinesOf(
  client: TencentClient,
  { ClusterId, NodePoolId }: PoolAddress,
  which: 'ALL' | 'AUTOSCALING_ADDED' = 'ALL',
): Promise<Machine[]> {
  const Filters = [
    { Name: 'nodepool-id', Values: [NodePoolId] },
    { Name: 'nodepool-instance-type', Values: [which] },
  ];
  const nodes = await allPages(
    async (page) => (await client.call('DescribeClusterInstances', { ClusterId, Filters, ...page })).InstanceSet,
  );
  return nodes
    .filter((node) => node.NodePoolId === NodePoolId)
    .map((node) => ({ id: node.InstanceId, running: node.InstanceState === 'running', addedAt: node.CreatedTime }));
}

/** Read from the machines, since the launch configuration only says what the next one will be like. */
export async function instancesOf(client: TencentClient, ids: string[]): Promise<Instance[]> {
  const instances: Instance[] = [];
  for (const InstanceIds of inBatches(ids, PAGE_SIZE)) {
    const { InstanceSet } = await client.call('DescribeInstances', { InstanceIds, Limit: InstanceIds.length });
    for (const { InstanceId: id, InstanceChargeType, DataDisks } of InstanceSet) {
      const disksGoWithIt = DataDisks.map((disk) => disk.DeleteWithInstance ?? false);
      instances.push({ id, prepaid: InstanceChargeType === 'PREPAID', disksGoWithIt });
    }
  }
  return instances;
}

/** The id of each live security agent in the region, by its machine's id. The API filters by one machine at most. */
export async function securityAgents(client: TencentClient): Promise<Map<string | undefined, string | undefined>> {
  const where = { MachineType: 'CVM', MachineRegion: client.region };
  const machines = await allPages(
    async (page) => (await client.call('DescribeMachines', { ...where, ...page })).Machines,
  );
  const online = machines.filter(({ MachineStatus }) => MachineStatus === 'ONLINE');
  return new Map(online.map(({ InstanceId, Uuid, Quuid }) => [InstanceId, Uuid ?? Quuid]));
}

/** For a summary or an error: the ids, or their number where there are many. */
export const namesOf = (ids: string[]): string => (ids.length <= 3 ? ids.join(', ') : `${ids.length} nodes`);
