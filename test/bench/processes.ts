import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ROOT } from '../../bin/built.js';

export const DROVER = join(ROOT, 'bin', 'drover.js');

export const run = promisify(execFile);

/** In KiB, for a process and all below it. It reads /proc, so it needs Linux. */
export function peakMemory(pid: number): number {
  try {
    const own = Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s*(\d+)/)?.[1] ?? 0);
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8').match(/\d+/g) ?? [],
    );
    return children.reduce((total, child) => total + peakMemory(Number(child)), own);
  } catch {
    // It ended while it was being read.
    return 0;
  }
}

export async function peakMemoryWhile(running: Promise<unknown> & { child: ChildProcess }): Promise<number> {
  let most = 0;
  const sampler = setInterval(() => {
    most = Math.max(most, peakMemory(running.child.pid));
  }, 10);
  await running.finally(() => clearInterval(sampler));
  return most;
}

/** Resolves once the command has said where it serves. */
export async function serving(command: string, args: string[]) {
  const child = spawn(command, [...args, '--port', '0', '--json'], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    env: { ...process.env, npm_config_update_notifier: 'false' },
  });
  const ended = once(child, 'close');
  const [line] = await Promise.race([once(child.stdout, 'data'), ended]);
  if (child.exitCode !== null) throw new Error(`${args.join(' ')} exited with ${child.exitCode}.`);
  const stop = async (): Promise<void> => {
    process.kill(-child.pid, 'SIGINT');
    await ended;
  };
  return { url: JSON.parse(line).url as string, pid: child.pid, stop };
}
