import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { Invocation, Outcome, RuntimeSettings } from './runtime.ts';
import type { Deployed } from './template.ts';
import type { Observer } from './trace.ts';

export interface FunctionHost {
  /** Where `runtime.mjs` is. */
  runtimeFolder: string;
  handlersFolder: string;
  /** Laid over the template's variables. Nothing of this process's own environment is passed on. */
  environmentOf(name: string): Record<string, string>;
  /** Whether a thread stands still while it has no invocation. */
  freezes?: boolean;
  observe: Observer;
}

interface Sandbox {
  worker: Worker;
  invocations: RuntimeSettings['invocations'];
  running: Map<string, (outcome: Outcome) => void>;
}

/** Its name is what a state machine's Retry and Catch match. */
export class InvocationError extends Error {
  constructor(name: string, message: string) {
    super(message);
    this.name = name;
  }
}

/**
 * One Lambda function, in a worker thread that starts on first use and serves any number of invocations at once.
 * A timeout ends the thread, because the engine counts on a function being dead once its time is up.
 * To the other invocations in that thread it is a crash, which they are built to survive.
 */
export class LocalFunction {
  readonly name: string;
  readonly deployed: Deployed<'AWS::Lambda::Function'>;
  readonly #exportName: string;
  readonly #host: FunctionHost;
  #sandbox: Sandbox | undefined;
  #closed = false;

  constructor(deployed: Deployed<'AWS::Lambda::Function'>, host: FunctionHost) {
    [this.name = '', this.#exportName = ''] = deployed.Handler.split('.');
    this.deployed = deployed;
    this.#host = host;
  }

  async invoke(event: unknown): Promise<unknown> {
    if (this.#closed) throw new InvocationError('Lambda.ServiceException', 'The local stack is stopping.');
    this.#sandbox ??= this.#start();
    const startedAt = performance.now();
    const outcome = await this.#run(this.#sandbox, JSON.stringify(event));
    const error = 'errorType' in outcome ? outcome.errorType : undefined;
    this.#host.observe({ type: 'invocation', function: this.name, milliseconds: performance.now() - startedAt, error });
    if ('payload' in outcome) return JSON.parse(outcome.payload);
    const { errorType, errorMessage } = outcome;
    throw new InvocationError(errorType, JSON.stringify({ errorType, errorMessage }));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#sandbox?.worker.terminate();
  }

  #run(sandbox: Sandbox, payload: string): Promise<Outcome> {
    const { Timeout } = this.deployed;
    const invocation: Invocation = { id: randomUUID(), payload, deadline: Date.now() + Timeout * 1000 };
    const { id } = invocation;
    return new Promise((resolve) => {
      const settle = (outcome: Outcome): void => {
        clearTimeout(timer);
        sandbox.running.delete(id);
        resolve(outcome);
      };
      const timer = setTimeout(() => {
        const errorMessage = `Task timed out after ${Timeout} seconds`;
        this.#retire(sandbox, errorMessage);
        // The timeout is reported when the thread exits, so that the function is dead by the time its caller hears.
        sandbox.running.set(id, () => settle({ id, errorType: 'Sandbox.Timedout', errorMessage }));
        void sandbox.worker.terminate();
      }, Timeout * 1000);
      sandbox.running.set(id, settle);
      sandbox.worker.postMessage(invocation);
      if (!sandbox.invocations) return;
      Atomics.add(sandbox.invocations, 0, 1);
      Atomics.notify(sandbox.invocations, 0);
    });
  }

  #retire(sandbox: Sandbox, message: string, stack?: string): void {
    if (this.#sandbox === sandbox) this.#sandbox = undefined;
    this.#output(JSON.stringify({ level: 'ERROR', message, stack }));
  }

  #output(line: string): void {
    this.#host.observe({ type: 'output', function: this.name, line });
  }

  #start(): Sandbox {
    const { ref, arn, MemorySize, Environment } = this.deployed;
    const { runtimeFolder, handlersFolder, freezes } = this.#host;
    const invocations = freezes ? new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT)) : undefined;
    const workerData: RuntimeSettings = {
      moduleUrl: pathToFileURL(join(handlersFolder, this.name, `${this.name}.mjs`)).href,
      exportName: this.#exportName,
      invocations,
      context: {
        functionName: ref,
        functionVersion: '$LATEST',
        invokedFunctionArn: arn,
        memoryLimitInMB: `${MemorySize}`,
      },
    };
    const env = { ...Environment.Variables, AWS_LAMBDA_FUNCTION_NAME: ref, ...this.#host.environmentOf(this.name) };
    const options = { workerData, env, execArgv: [], stdout: true, stderr: true };
    const worker = new Worker(join(runtimeFolder, 'runtime.mjs'), options);
    const sandbox: Sandbox = { worker, invocations, running: new Map() };
    for (const input of [worker.stdout, worker.stderr])
      createInterface({ input }).on('line', (line) => this.#output(line));
    worker.on('message', (outcome: Outcome) => sandbox.running.get(outcome.id)?.(outcome));
    worker.on('error', (error) => this.#retire(sandbox, `The function crashed: ${error}`, error?.stack));
    worker.on('exit', () => {
      if (this.#sandbox === sandbox) this.#sandbox = undefined;
      const errorMessage = 'The function ended before it answered.';
      for (const [id, settle] of sandbox.running) settle({ id, errorType: 'Lambda.Unknown', errorMessage });
    });
    return sandbox;
  }
}
