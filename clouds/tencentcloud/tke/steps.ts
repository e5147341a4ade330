import { CloudError } from '../../../model/cloud.ts';
import type { PlannedStep, Progress, Receipt, SendContext, Step, Target } from '../../../model/kind.ts';
import { ABSENT, DONE } from '../../kit/progress.ts';
import type { As, Tke } from '../client/actions.ts';
import type { TencentClient } from '../client/client.ts';
import { beforeWrite } from '../client/failures.ts';
import { withTagsCreated } from './account-tags.ts';
import { readPurchases } from './activities.ts';
import { securityAgents } from './machines.ts';
import type { Facts, PoolObservation } from './observe.ts';
import { readGroup, readLaunch } from './parts.ts';
import { addressOf, externalIdOf, readPool } from './pools.ts';
import { createRequest, type PoolRequest, withOwner } from './requests.ts';
import { scaleProgress } from './scale-progress.ts';
import type { Spec } from './schema.ts';
import { wholeGroupRequest, wholeLaunchRequest, wholePoolRequest } from './whole-requests.ts';

export type PoolStep<Input> = Step<Spec, TencentClient, Facts, Input>;

export const receiptOf = ({ RequestId }: { RequestId: string }): Receipt => ({ requestId: RequestId });

/** Pending until the pool is ready; then `judge` gives the step's progress. */
export function whenSettled(
  observed: PoolObservation | undefined,
  judge: (pool: PoolObservation) => Progress,
): Progress {
  if (!observed) return ABSENT;
  return observed.health.state === 'ready' ? judge(observed) : { state: 'pending', note: observed.health.reason };
}

const create: PoolStep<null> = {
  action: 'CreateClusterNodePool',
  usualSeconds: 120,
  async send({ client, desired, owner, reveal }) {
    const { password } = desired.auto_scaling_config;
    const request = createRequest(desired, owner, password && reveal(password));
    const reply = await withTagsCreated(client, request.Tags ?? [], () =>
      client.call('CreateClusterNodePool', request),
    );
    const externalId = externalIdOf({ ClusterId: desired.cluster_id, NodePoolId: reply.NodePoolId });
    return { ...receiptOf(reply), externalId };
  },
  poll: async ({ observe, applied }) =>
    whenSettled(await observe(), (pool) => scaleProgress(pool, applied, { nodes: 0 })),
};

export async function sendPoolEdit(context: SendContext<Spec, TencentClient>, changed: PoolRequest): Promise<Receipt> {
  const { client, target, desired } = context;
  const address = addressOf(target);
  const pool = await beforeWrite(readPool(client, address));
  const request = { ...address, ...(pool ? wholePoolRequest(changed, pool, desired) : changed) };
  const isNew = ({ Key, Value }: Tke.Tag): boolean => !pool?.Tags.some((tag) => tag.Key === Key && tag.Value === Value);
  const newTags = changed.Tags?.filter(isNew) ?? [];
  return receiptOf(await withTagsCreated(client, newTags, () => client.call('ModifyClusterNodePool', request)));
}

const modifyPool: PoolStep<{ request: PoolRequest; owner?: string }> = {
  action: 'ModifyClusterNodePool',
  usualSeconds: 15,
  repeatable: true,
  // The list of tags is replaced whole, so the ownership tag has to go along.
  send: (context, { request, owner = context.owner }) =>
    sendPoolEdit(context, { ...request, Tags: withOwner(request.Tags, owner) }),
};

const setBounds: PoolStep<{ min: number; max: number }> = {
  action: 'ModifyClusterNodePool',
  usualSeconds: 15,
  repeatable: true,
  send: (context, { min, max }) => sendPoolEdit(context, { MinNodesNum: min, MaxNodesNum: max }),
  poll: async ({ observe }, { min, max }) =>
    whenSettled(await observe(), ({ facts: { sizes } }) => (sizes.min === min && sizes.max === max ? DONE : ABSENT)),
};

/** The autoscaler may pass the number between the plan and the call, which would turn a growth into a shrink. */
async function refuseHiddenShrink(client: TencentClient, target: Target, nodes: number): Promise<void> {
  const present = (await readPool(client, addressOf(target)))?.DesiredNodesNum ?? 0;
  if (present <= nodes) return;
  const message = `the pool has grown to ${present} nodes since the plan, so the call was not sent`;
  throw new CloudError({ class: 'busy', action: resize.action, code: 'PoolHasGrown', message });
}

const resize: PoolStep<{ from: number; to: number; groupId: string }> = {
  action: 'ModifyNodePoolDesiredCapacityAboutAsg',
  usualSeconds: 90,
  repeatable: true,
  async send({ client, target }, { from, to, groupId }) {
    if (to > from) await beforeWrite(refuseHiddenShrink(client, target, to));
    const [lastFailure] = (await beforeWrite(readPurchases(client, groupId))).failures;
    const request = { ...addressOf(target), DesiredCapacity: to };
    const reply = await client.call('ModifyNodePoolDesiredCapacityAboutAsg', request);
    return { ...receiptOf(reply), handle: lastFailure?.id };
  },
  poll: async ({ observe, applied, receipt }, { from, to }) =>
    whenSettled(await observe(), (pool) => {
      if (pool.facts.sizes.desired === to)
        return scaleProgress(pool, applied, { nodes: from, lastFailure: receipt?.handle });
      // The autoscaler may already have moved on from a number that was accepted.
      return receipt && pool.spec.enable_auto_scale ? DONE : ABSENT;
    }),
};

const setInstanceTypes: PoolStep<string[]> = {
  action: 'ModifyNodePoolInstanceTypes',
  usualSeconds: 15,
  repeatable: true,
  send: async ({ client, target }, InstanceTypes) =>
    receiptOf(await client.call('ModifyNodePoolInstanceTypes', { ...addressOf(target), InstanceTypes })),
};

const modifyGroup: PoolStep<As.ModifyAutoScalingGroupRequest> = {
  action: 'ModifyAutoScalingGroup',
  usualSeconds: 5,
  repeatable: true,
  async send({ client, desired }, changed) {
    const group = await beforeWrite(readGroup(client, changed.AutoScalingGroupId));
    const request = group ? wholeGroupRequest(changed, group, desired) : changed;
    return receiptOf(await client.call('ModifyAutoScalingGroup', request));
  },
};

const modifyLaunch: PoolStep<As.ModifyLaunchConfigurationAttributesRequest> = {
  action: 'ModifyLaunchConfigurationAttributes',
  usualSeconds: 5,
  repeatable: true,
  async send({ client }, changed) {
    const launch = await beforeWrite(readLaunch(client, changed.LaunchConfigurationId));
    const request = launch ? wholeLaunchRequest(changed, launch) : changed;
    return receiptOf(await client.call('ModifyLaunchConfigurationAttributes', request));
  },
};

const clearLaunch: PoolStep<As.ClearLaunchConfigurationAttributesRequest> = {
  action: 'ClearLaunchConfigurationAttributes',
  usualSeconds: 5,
  repeatable: true,
  send: async ({ client }, request) => receiptOf(await client.call('ClearLaunchConfigurationAttributes', request)),
};

/** Tencent's public command that installs the Cloud Workload Protection agent. */
const INSTALL_AGENT = { CommandId: 'cmd-d8jj2skv', Parameters: '{}', Timeout: 60 };

const installAgents: PoolStep<string[]> = {
  action: 'InvokeCommand',
  usualSeconds: 60,
  async send({ client }, InstanceIds) {
    const reply = await client.call('InvokeCommand', { ...INSTALL_AGENT, InstanceIds });
    return { ...receiptOf(reply), handle: reply.InvocationId };
  },
  async poll({ client, receipt, observe }, machines) {
    const agents = (await observe())?.facts.agents ?? [];
    const waiting = agents.filter(({ machine, agent }) => !agent && machines.includes(machine));
    if (waiting.length === 0) return DONE;
    if (!receipt?.handle) return ABSENT;
    const { InvocationSet } = await client.call('DescribeInvocations', { InvocationIds: [receipt.handle] });
    const status = InvocationSet[0]?.InvocationStatus ?? 'PENDING';
    const note = `the security agent is not running on ${waiting.map(({ machine }) => machine).join(', ')}`;
    if (['PENDING', 'RUNNING', 'SUCCESS'].includes(status)) return { state: 'pending', note };
    return { state: 'failed', reason: `${note}: the installer (${receipt.handle}) ended as ${status}` };
  },
};

const removeAgent: PoolStep<{ machine: string; agent: string }> = {
  action: 'DeleteMachine',
  usualSeconds: 10,
  send: async ({ client }, { agent }) => receiptOf(await client.call('DeleteMachine', { Uuid: agent })),
  poll: async ({ client }, { machine }) => ((await securityAgents(client)).has(machine) ? ABSENT : DONE),
};

const remove: PoolStep<{ keepMachines: boolean }> = {
  action: 'DeleteClusterNodePool',
  usualSeconds: 60,
  async send({ client, target }, { keepMachines }) {
    const { ClusterId, NodePoolId } = addressOf(target);
    const request = { ClusterId, NodePoolIds: [NodePoolId], KeepInstance: keepMachines };
    return receiptOf(await client.call('DeleteClusterNodePool', request));
  },
  async poll({ observe }) {
    const observed = await observe();
    if (!observed) return DONE;
    return observed.facts.lifeState === 'deleting' ? { state: 'pending', note: 'the pool is deleting' } : ABSENT;
  },
};

export const STEPS = {
  create,
  modifyPool,
  setBounds,
  resize,
  setInstanceTypes,
  modifyGroup,
  modifyLaunch,
  clearLaunch,
  installAgents,
  removeAgent,
  delete: remove,
};

export type Planned = PlannedStep<typeof STEPS>;
