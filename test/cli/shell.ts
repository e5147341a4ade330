import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { Host } from '../../cli/host.ts';
import { run } from '../../cli/program.ts';
import type { Fault } from '../../simulators/simulation.ts';
import { Bed, type BedOptions } from '../bed/bed.ts';

export const example = (path: string) => readFileSync(join('examples', path), 'utf8');

export const LAKE = example('alicloud/data-lake.yaml');
export const SANDBOX = example('alicloud/small.yaml');
export const SPARK = example('azure/spark.yaml');
export const POOL = example('tencent/on-demand.yaml');
export const withTasks = (count: number) => LAKE.replace('node_count: 2', `node_count: ${count}`);

interface RunOptions {
  /** Piped to standard input. */
  input?: string | Buffer;
  /** Makes it a terminal. Each is typed at a prompt, in turn. */
  typed?: (string | (() => Promise<string>))[];
  env?: Host['env'];
  fetch?: Host['fetch'];
  /** Runs at each of the command's pauses, and may press Ctrl-C. */
  meanwhile?(pause: { count: number; stdout: string; interrupt(): void }): unknown;
}

/** The CLI in this process, on the real API and engine. Its pauses move the bed's clock. */
export async function openShell(options?: BedOptions) {
  const bed = await Bed.open({ shortestWait: 30, ...options });
  const folder = mkdtempSync(join(tmpdir(), 'drover-cli-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));

  // The bed runs one thing at a time.
  let queue: Promise<unknown> = Promise.resolve();
  const inTurn = <Result>(work: () => Promise<Result>) => {
    const result = queue.then(work);
    queue = result.catch(() => undefined);
    return result;
  };

  function file(name: string, text: string | Buffer) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
    return path;
  }

  async function drover(args: string[], { input, typed, env = {}, fetch = bed.fetch, meanwhile }: RunOptions = {}) {
    const isTTY = typed !== undefined;
    const printed = { stdout: '', stderr: '' };
    const stdin = Object.assign(new PassThrough(), { isTTY });
    if (!isTTY) stdin.end(input);
    const screen = (name: keyof typeof printed) => {
      const write = (chunk, _encoding, done) => {
        printed[name] += chunk;
        if (/(\[y\/N\]|:) $/.test(String(chunk)) && typed?.length) {
          const keys = typed.shift();
          setImmediate(async () => stdin.write(typeof keys === 'function' ? await keys() : keys));
        }
        done();
      };
      return Object.assign(new Writable({ write }), { isTTY, columns: 120, rows: 40 });
    };
    let interrupt = () => {};
    let count = 0;
    const code = await run(args, {
      stdin,
      stdout: screen('stdout'),
      stderr: screen('stderr'),
      env,
      fetch: (url, request) => inTurn(() => fetch(url, request)),
      now: () => bed.clock.now,
      wait: (milliseconds) =>
        inTurn(async () => {
          await bed.advance(Math.max(milliseconds / 1000, 20));
          await meanwhile?.({ count: ++count, stdout: printed.stdout, interrupt });
        }),
      onInterrupt(listener) {
        interrupt = listener;
        return () => {};
      },
    });
    return {
      code,
      stdout: printed.stdout.replaceAll(`${folder}/`, ''),
      stderr: printed.stderr.replaceAll(`${folder}/`, ''),
      json: () => JSON.parse(printed.stdout),
    };
  }

  /** Applies, and throws unless that works. */
  async function given(...manifests: string[]) {
    const { code, stdout, stderr } = await drover(['apply', '--yes', '-f', '-'], { input: manifests.join('\n---\n') });
    if (code !== 0) throw new Error(stdout + stderr);
  }

  const inCloud = (name = 'analytics') => bed.simulation.inventory().find((item) => item.name === name);
  const meddle = (patch, name = 'analytics') => {
    const { id } = inCloud(name);
    bed.simulation.holderOf(id).patch(id, patch);
  };

  /** The next calls of this action go wrong in the cloud. */
  const fail = (action: string, fault: Fault['fault'], times = 1) =>
    bed.simulation.faults.push({ action, fault, times, seconds: 0 });

  /** A `fetch` for somebody other than the usual caller. */
  const asCaller = (userArn: string) => bed.fetchAs(userArn);

  return { bed, folder, file, drover, given, inCloud, meddle, fail, asCaller };
}
