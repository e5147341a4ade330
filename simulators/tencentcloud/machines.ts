import * as z from 'zod';
import { type Action, action, pageOf } from './action.ts';
import { ApiError, refuseIf } from './errors.ts';
import { ids, paging } from './parameters.ts';
import { entry, type Machine, poolOf, poolsIn, type Scope, secondsFromNow } from './state.ts';
import { boughtMachines } from './views.ts';

const INSTALL_AGENT = 'cmd-d8jj2skv';
const INSTALL_SECONDS = 40;

function machineOf(scope: Scope, id: string): Machine | undefined {
  const kept = entry(scope.state.kept, id);
  return kept?.region === scope.region ? kept : poolOf(scope, id)?.machines.find((machine) => machine.id === id);
}

const hasAgent = ({ agentAt }: Machine, { world }: Scope): boolean => agentAt !== undefined && agentAt <= world.now();

export const CVM_ACTIONS: Record<string, Action> = {
  DescribeInstances: action(z.strictObject({ InstanceIds: ids, ...paging }), (request, scope) => {
    const machines = request.InstanceIds.flatMap((id) => machineOf(scope, id) ?? []);
    const InstanceSet = pageOf(machines, request).map(({ id, uuid, chargeType, built }) => ({
      InstanceId: id,
      Uuid: uuid,
      InstanceChargeType: chargeType,
      InstanceType: built?.instanceType,
      OsName: built?.os,
      DataDisks: built?.disksGoWithIt.length
        ? built.disksGoWithIt.map((DeleteWithInstance) => ({ DeleteWithInstance }))
        : null,
    }));
    return { InstanceSet, TotalCount: machines.length };
  }),
};

export const AUTOMATION_ACTIONS: Record<string, Action> = {
  InvokeCommand: action(
    z.strictObject({
      CommandId: z.string(),
      InstanceIds: z.array(z.string()).min(1).max(200),
      Parameters: z.string().optional(),
      Timeout: z.int().min(1).max(86_400).optional(),
    }),
    ({ CommandId, InstanceIds }, scope) => {
      const { state, world } = scope;
      refuseIf(CommandId !== INSTALL_AGENT, 'ResourceNotFound.CommandNotFound', `${CommandId} was not found.`);
      const machines = InstanceIds.flatMap((id) => machineOf(scope, id) ?? []);
      refuseIf(machines.length < InstanceIds.length, 'ResourceNotFound.InstanceNotFound', 'An instance was not found.');

      const InvocationId = `inv-${world.hex(8)}`;
      const endAt = secondsFromNow(world, INSTALL_SECONDS);
      const fails = Boolean(world.setting('tencentcloud.agent_install_fails'));
      state.invocations[InvocationId] = { endAt, fails };
      for (const machine of fails ? [] : machines) machine.agentAt ??= endAt;
      return { InvocationId };
    },
  ),

  DescribeInvocations: action(z.strictObject({ InvocationIds: ids }), ({ InvocationIds }, { state, world }) => {
    const InvocationSet = InvocationIds.flatMap((InvocationId) => {
      const invocation = entry(state.invocations, InvocationId);
      if (!invocation) return [];
      const outcome = invocation.fails ? 'FAILED' : 'SUCCESS';
      return [{ InvocationId, InvocationStatus: world.now() < invocation.endAt ? 'RUNNING' : outcome }];
    });
    return { InvocationSet, TotalCount: InvocationSet.length };
  }),
};

export const WORKLOAD_PROTECTION_ACTIONS: Record<string, Action> = {
  DescribeMachines: action(
    z.strictObject({
      MachineType: z.literal('CVM'),
      MachineRegion: z.string(),
      Offset: paging.Offset,
      Limit: paging.Limit.unwrap().default(10),
    }),
    (request, scope) => {
      const pools = poolsIn({ ...scope, region: request.MachineRegion });
      const machines = pools.flatMap((pool) => boughtMachines(pool, scope.world));
      const Machines = pageOf(machines, request).map((machine) => ({
        InstanceId: machine.id,
        Quuid: machine.uuid,
        Uuid: hasAgent(machine, scope) ? machine.uuid : '',
        MachineStatus: hasAgent(machine, scope) ? 'ONLINE' : 'UNINSTALLED',
      }));
      return { Machines, TotalCount: machines.length };
    },
  ),

  DeleteMachine: action(z.strictObject({ Uuid: z.string() }), ({ Uuid }, scope) => {
    const machine = machineOf(scope, `ins-${Uuid.slice(0, 8)}`);
    if (machine?.uuid !== Uuid || !hasAgent(machine, scope)) throw new ApiError('ResourceNotFound', 'No such agent.');
    delete machine.agentAt;
    return undefined;
  }),
};
