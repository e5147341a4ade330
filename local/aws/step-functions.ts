import { randomUUID } from 'node:crypto';
import type { DescribeExecutionInput, ExecutionStatus, StartExecutionInput } from '@aws-sdk/client-sfn';
import { StateMachine, type StateMachineDefinition } from 'aws-local-stepfunctions';
import { asBlock } from '../../model/spec/paths.ts';
import type { Definition } from '../../statemachines/definitions.ts';
import type { Observer } from '../trace.ts';
import { AwsError, epochSeconds, type Service } from './service.ts';

// aws-local-stepfunctions calls this, and Node 20 does not have it.
if (!('withResolvers' in Promise)) {
  const withResolvers = (): object => {
    const settlers = {};
    const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
    return { promise, ...settlers };
  };
  Object.assign(Promise, { withResolvers });
}

type Json = Parameters<StateMachine['run']>[0];

interface Execution {
  executionArn: string;
  stateMachineArn: string;
  name: string;
  input: string;
  status: ExecutionStatus;
  startDate: number;
  stopDate?: number;
}

interface StepFunctionsOptions {
  definitions: Map<string, Definition>;
  speed: number;
  invoke(functionArn: string, event: unknown): Promise<unknown>;
  observe: Observer;
}

const EXECUTION_NAME = /^[^\s<>{}[\]?*"#%\\^|~`$&,;:/]{1,80}$/;

function withFasterRetries(definition: Definition, speed: number): StateMachineDefinition {
  const faster = (key: string, value: unknown): unknown => (key === 'IntervalSeconds' ? Number(value) / speed : value);
  return JSON.parse(JSON.stringify(definition), faster);
}

/** Executions live in memory. After a restart they do not exist, and the sweep resumes their operations. */
export class LocalStepFunctions {
  readonly #options: StepFunctionsOptions;
  readonly #executions = new Map<string, Execution>();
  readonly #aborts = new Set<() => void>();

  readonly actions: Service = {
    'AWSStepFunctions.StartExecution': {
      permission: 'states:StartExecution',
      resources: ({ stateMachineArn = '' }: StartExecutionInput) => [stateMachineArn],
      run: (input: StartExecutionInput) => this.#start(input),
    },
    'AWSStepFunctions.DescribeExecution': {
      permission: 'states:DescribeExecution',
      resources: ({ executionArn = '' }: DescribeExecutionInput) => [executionArn],
      run: ({ executionArn = '' }: DescribeExecutionInput) => {
        const execution = this.#executions.get(executionArn);
        if (!execution) throw new AwsError('ExecutionDoesNotExist', `Execution Does Not Exist: '${executionArn}'`);
        return execution;
      },
    },
  };

  constructor(options: StepFunctionsOptions) {
    this.#options = options;
  }

  close(): void {
    for (const abort of this.#aborts) abort();
  }

  #start({ stateMachineArn = '', name = randomUUID(), input = '{}' }: StartExecutionInput): object {
    const definition = this.#options.definitions.get(stateMachineArn);
    if (!definition)
      throw new AwsError('StateMachineDoesNotExist', `State Machine Does Not Exist: '${stateMachineArn}'`);
    if (!EXECUTION_NAME.test(name)) throw new AwsError('InvalidName', `Invalid Name: '${name}'`);
    const executionArn = `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${name}`;
    const earlier = this.#executions.get(executionArn);
    // AWS answers a repeat with the first reply only while that execution runs, and only for the same input.
    if (earlier?.status === 'RUNNING' && earlier.input === input) return { executionArn, startDate: earlier.startDate };
    if (earlier) throw new AwsError('ExecutionAlreadyExists', `Execution Already Exists: '${executionArn}'`);
    const startDate = epochSeconds();
    const execution: Execution = { executionArn, stateMachineArn, name, input, status: 'RUNNING', startDate };
    this.#executions.set(executionArn, execution);
    void this.#run(definition, executionArn, JSON.parse(input)).then((status) =>
      Object.assign(execution, { status, stopDate: epochSeconds() }),
    );
    return { executionArn, startDate };
  }

  async #run(definition: Definition, execution: string, input: Json): Promise<ExecutionStatus> {
    const { speed, invoke, observe } = this.#options;
    const states = Object.entries(definition.States);
    const waitTimeOverrides: Record<string, number> = {};
    const runTask = async (functionArn: string, event: Json): Promise<Json> => {
      const output = await invoke(functionArn, event);
      // A Wait takes its length from the last task's output, so its speeded-up length is set after each task.
      for (const [name, state] of states) {
        if (state.Type !== 'Wait') continue;
        const seconds = asBlock(output)[state.SecondsPath.replace('$.', '')];
        // A value that AWS would refuse gets no override, so the library refuses it too.
        if (Number.isInteger(seconds) && Number(seconds) >= 0)
          waitTimeOverrides[name] = (Number(seconds) * 1000) / speed;
        else delete waitTimeOverrides[name];
      }
      return output as Json;
    };
    const taskResourceLocalHandlers = Object.fromEntries(
      states.flatMap(([name, state]) =>
        state.Type === 'Task' ? [[name, (event: Json) => runTask(state.Resource, event)]] : [],
      ),
    );
    // The tests validate the definitions. These have fractions of a second in them, which AWS would not take.
    const machine = new StateMachine(withFasterRetries(definition, speed), { validationOptions: { noValidate: true } });
    const { abort, result, eventLogs } = machine.run(input, {
      overrides: { taskResourceLocalHandlers, waitTimeOverrides },
    });
    const status = result.then(
      (): ExecutionStatus => 'SUCCEEDED',
      (): ExecutionStatus => 'FAILED',
    );
    this.#aborts.add(abort);
    for await (const event of eventLogs) {
      if (event.type !== 'StateEntered') continue;
      observe({ type: 'transition', execution, state: event.state.name, input: event.state.input });
    }
    this.#aborts.delete(abort);
    return status;
  }
}
