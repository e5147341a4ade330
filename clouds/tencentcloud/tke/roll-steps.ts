import { CloudError } from '../../../model/cloud.ts';
import { ABSENT, DONE } from '../../kit/progress.ts';
import type { Tke } from '../client/actions.ts';
import type { TencentClient } from '../client/client.ts';
import { beforeWrite } from '../client/failures.ts';
import { readPurchases } from './activities.ts';
import { instancesOf, type Machine, machinesOf, namesOf } from './machines.ts';
import { readGroup } from './parts.ts';
import { addressOf, type PoolAddress } from './pools.ts';
import { purchaseProgress } from './scale-progress.ts';
import { type PoolStep, receiptOf, sendPoolEdit, whenSettled } from './steps.ts';

const switchAutoscaler: PoolStep<{ on: boolean }> = {
  action: 'ModifyClusterNodePool',
  usualSeconds: 20,
  repeatable: true,
  send: (context, { on }) => sendPoolEdit(context, { EnableAutoscale: on }),
  poll: async ({ observe }, { on }) =>
    whenSettled(await observe(), ({ spec }) => (spec.enable_auto_scale === on ? DONE : ABSENT)),
};

const changedSincePlan = (action: string, what: string): CloudError =>
  new CloudError({ class: 'busy', action, code: 'PoolHasChanged', message: `${what}, so the call was not sent` });

/** Unlike an update's resize, it never removes a machine, and it waits until every new one is bought. */
const askForNodes: PoolStep<{ to: number; groupId: string; batch: string }> = {
  action: 'ModifyNodePoolDesiredCapacityAboutAsg',
  usualSeconds: 60,
  repeatable: true,
  async send({ client, target }, { to, groupId }) {
    // In this order, so that a purchase which ends between the two reads shows in one of them.
    const { failures, underWay } = await beforeWrite(readPurchases(client, groupId));
    const group = await beforeWrite(readGroup(client, groupId));
    if (group && (group.InstanceCount > to || (underWay && group.DesiredCapacity > to))) {
      throw changedSincePlan(askForNodes.action, `the pool has or is buying more than ${to} machines`);
    }
    const request = { ...addressOf(target), DesiredCapacity: to };
    const reply = await client.call('ModifyNodePoolDesiredCapacityAboutAsg', request);
    return { ...receiptOf(reply), handle: failures[0]?.id };
  },
  poll: async ({ observe, receipt }, { to }) =>
    whenSettled(await observe(), (pool) => {
      const { sizes, bought } = pool.facts;
      if (sizes.desired !== to) return ABSENT;
      return bought >= to ? DONE : purchaseProgress(pool, `the pool has ${bought} of ${to} machines`, receipt?.handle);
    }),
};

/** The call names no pool, so it is given only machines that are still this pool's. */
async function stillIn(client: TencentClient, address: PoolAddress, ids: string[]): Promise<Machine[]> {
  return (await machinesOf(client, address)).filter(({ id }) => ids.includes(id));
}

async function removalOf(
  client: TencentClient,
  machines: Machine[],
): Promise<Omit<Tke.DeleteClusterInstancesRequest, 'ClusterId'>> {
  const InstanceIds = machines.map(({ id }) => id);
  const instances = await instancesOf(client, InstanceIds);
  // TKE removes a node that is still joining only when it is forced to.
  const which = { InstanceIds, ForceDelete: machines.some(({ running }) => !running) };
  const prepaid = instances.filter((each) => each.prepaid).map(({ id }) => id);
  if (prepaid.length === machines.length) return { ...which, InstanceDeleteMode: 'retain' };
  if (prepaid.length > 0) throw changedSincePlan(removeNodes.action, `${namesOf(prepaid)} turned out to be prepaid`);
  // One mode holds for every disk, so all are kept if any is to be.
  const disks = instances.flatMap(({ disksGoWithIt }) => disksGoWithIt);
  const DeleteMode = disks.length > 0 && disks.every(Boolean) ? 'terminate' : 'retain';
  return { ...which, InstanceDeleteMode: 'terminate', ResourceDeleteOptions: [{ ResourceType: 'CBS', DeleteMode }] };
}

const notRemoved = (ids: string[]): string =>
  `TKE could not remove ${ids.join(', ')}, and gives no reason; check for termination protection in the CVM console`;

const removeNodes: PoolStep<{ ids: string[] }> = {
  action: 'DeleteClusterInstances',
  usualSeconds: 30,
  repeatable: true,
  async send({ client, target }, { ids }) {
    const address = addressOf(target);
    const machines = await beforeWrite(stillIn(client, address, ids));
    if (machines.length === 0) return {};
    const request = { ClusterId: address.ClusterId, ...(await beforeWrite(removalOf(client, machines))) };
    const { RequestId: requestId, FailedInstanceIds: failed } = await client.call('DeleteClusterInstances', request);
    // A refusal promises that nothing happened, so a failure of only some is left for the poll to report.
    if (failed.length < machines.length) return { requestId, handle: failed.join(',') || undefined };
    const { action } = removeNodes;
    throw new CloudError({
      class: 'refused',
      action,
      code: 'FailedInstanceIds',
      message: notRemoved(failed),
      requestId,
    });
  },
  async poll({ client, target, receipt, observe }, { ids }) {
    const observed = await observe();
    if (!observed) return DONE;
    const left = (await stillIn(client, addressOf(target), ids)).map(({ id }) => id);
    if (left.length === 0) return whenSettled(observed, () => DONE);
    if (!receipt) return ABSENT;
    const failed = receipt.handle?.split(',') ?? [];
    if (left.every((id) => failed.includes(id))) return { state: 'failed', reason: notRemoved(left) };
    return { state: 'pending', note: `TKE is removing ${namesOf(left)}` };
  },
};

/** Kubernetes' own autoscaler shrinks a group with this call alone, so it lowers the desired number. */
const removeFromGroup: PoolStep<{ ids: string[]; groupId: string }> = {
  ...removeNodes,
  action: 'RemoveInstances',
  async send({ client, target }, { ids, groupId }) {
    const InstanceIds = (await beforeWrite(stillIn(client, addressOf(target), ids))).map(({ id }) => id);
    if (InstanceIds.length === 0) return {};
    return receiptOf(await client.call('RemoveInstances', { AutoScalingGroupId: groupId, InstanceIds }));
  },
};

export const ROLL_STEPS = { switchAutoscaler, askForNodes, removeNodes, removeFromGroup };
