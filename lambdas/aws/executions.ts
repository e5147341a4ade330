import type { Executions } from '../engine/services.ts';
import { CLIENT_SETTINGS, isNamed, onDemand } from './client-settings.ts';

const stepFunctions = onDemand(async () => {
  const { SFNClient, StartExecutionCommand, DescribeExecutionCommand } = await import('@aws-sdk/client-sfn');
  return { client: new SFNClient(CLIENT_SETTINGS), StartExecutionCommand, DescribeExecutionCommand };
});

export function executionsOf(machineArnPrefix: string): Executions {
  const arnOf: Executions['arnOf'] = (machine, name) =>
    `${machineArnPrefix.replace(':stateMachine:', ':execution:')}${machine}:${name}`;
  return {
    arnOf,
    async start(machine, name, turn) {
      const { client, StartExecutionCommand } = await stepFunctions();
      try {
        await client.send(
          new StartExecutionCommand({ stateMachineArn: machineArnPrefix + machine, name, input: JSON.stringify(turn) }),
        );
      } catch (error) {
        if (!isNamed(error, 'ExecutionAlreadyExists')) throw error;
      }
    },
    async isRunning(machine, name) {
      const { client, DescribeExecutionCommand } = await stepFunctions();
      try {
        return (
          (await client.send(new DescribeExecutionCommand({ executionArn: arnOf(machine, name) }))).status === 'RUNNING'
        );
      } catch (error) {
        // The answer may lag behind a start. Resuming is safe even then, since it fences the old execution off.
        if (isNamed(error, 'ExecutionDoesNotExist')) return false;
        throw error;
      }
    },
  };
}
