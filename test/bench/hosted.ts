// The local stack's functions share one process. Here each has its own, so that its memory and CPU can be told apart.
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { built } from '../../bin/built.js';
import { sdkEnvironment, synthesizedTemplate } from '../../local/services.ts';
import { resourcesOf } from '../../local/template.ts';
import { peakMemory } from './processes.ts';

export const bundleOf = (name: string): string => join(built('handlers'), name, `${name}.mjs`);

export const deployed = (name: string) =>
  resourcesOf(synthesizedTemplate(), 'AWS::Lambda::Function').find(({ Handler }) => Handler === `${name}.handler`);

export function environmentOf(name: string, awsUrl: string, accessKey: string) {
  const { Variables } = deployed(name).Environment;
  return { ...Variables, ...sdkEnvironment(awsUrl, accessKey), DROVER_ACCOUNTS: '[]' };
}

/** Serves one invocation at a time, as a Lambda sandbox does. */
export class HostedFunction {
  invocations = 0;
  cpuMilliseconds = 0;
  readonly #child: ChildProcess;
  #last: Promise<unknown> = Promise.resolve();

  constructor(name: string, env: NodeJS.ProcessEnv) {
    // Lambda sizes V8's heap from the function's memory in this way.
    const memory = deployed(name).MemorySize;
    const semiSpace = Math.floor(memory / 20);
    const execArgv = [`--max-semi-space-size=${semiSpace}`, `--max-old-space-size=${memory - 2 * semiSpace}`];
    const sandbox = fileURLToPath(new URL('sandbox.mjs', import.meta.url));
    this.#child = fork(sandbox, [bundleOf(name)], { env, execArgv, stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
  }

  get peakKibibytes(): number {
    return peakMemory(this.#child.pid);
  }

  invoke(event: object): Promise<unknown> {
    const result = this.#last.then(async () => {
      this.#child.send(event);
      const [{ result, error, cpuMilliseconds }] = await once(this.#child, 'message');
      this.invocations += 1;
      this.cpuMilliseconds += cpuMilliseconds;
      if (error) throw new Error(error);
      return result;
    });
    this.#last = result.catch(() => undefined);
    return result;
  }

  close(): void {
    this.#child.kill();
  }
}
