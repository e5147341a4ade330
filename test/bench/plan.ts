// A plan that finds no change, from Terraform and from Drover, for the same clusters in the same simulator.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { CONCURRENCY } from '../../cli/session.ts';
import { DroverClient } from '../../client/index.ts';
import { type RunningSimulators, startSimulators } from '../../simulators/server.ts';
import type { Manifest } from '../bed/bed.ts';
import { SPARK, storeSparkSecrets } from '../bed/examples.ts';
import { openWorkspace, toArguments } from '../interop/terraform.ts';
import { type Figure, mebibytes, race, seconds } from './figures.ts';
import { copiesOf } from './manifests.ts';
import { DROVER, peakMemory, peakMemoryWhile, run, serving } from './processes.ts';

/** Terraform waits for its creates in real time. */
const SPEED = 10_000;
const ROUNDS = 7;
const SECRET = 'Bench+Password+1';

async function buildWithTerraform({ accounts }: RunningSimulators, manifests: Manifest[]) {
  const workspace = await openWorkspace(accounts);
  const clusters = manifests.map(({ name, spec }) => [name, toArguments(spec, () => SECRET)]);
  workspace.write('main.tf.json', { resource: { [String(SPARK.kind)]: Object.fromEntries(clusters) } });
  await workspace.apply();
  return workspace;
}

/** Returns a folder with a file for each cluster. */
async function adopt(url: string, folder: string, { simulation }: RunningSimulators, manifests: Manifest[]) {
  await storeSparkSecrets({ api: new DroverClient({ endpoint: url }) });
  const files = mkdtempSync(join(folder, 'manifests-'));
  for (const manifest of manifests) {
    const external_id = simulation.inventory().find(({ name }) => name === manifest.name).id;
    writeFileSync(join(files, `${manifest.name}.yaml`), stringify({ ...manifest, external_id }));
  }
  await run(process.execPath, [DROVER, 'apply', '-f', files, '--yes', '--endpoint', url]);
  return files;
}

async function* compare(count: number, folder: string): AsyncGenerator<Figure> {
  const simulators = await startSimulators({ speed: SPEED });
  const { simulation } = simulators;
  const closers: (() => unknown)[] = [simulators.close];
  try {
    const manifests = copiesOf(SPARK, count);
    const { binary, env, folder: cwd, close } = await buildWithTerraform(simulators, manifests);
    closers.push(close);
    const data = join(folder, `data-${count}`);
    const stack = await serving(process.execPath, [DROVER, 'local', '--data', data, '--clouds', simulators.url]);
    closers.push(stack.stop);
    const files = await adopt(stack.url, folder, simulators, manifests);

    // Each exits with an error if it finds a change.
    const terraform = () => run(binary, ['plan', '-detailed-exitcode', `-parallelism=${CONCURRENCY}`], { cwd, env });
    // Neither inherits the environment, in which NODE_EXTRA_CA_CERTS alone can double the start of Node.
    const drover = () =>
      run(process.execPath, [DROVER, 'plan', '-f', files, '--detailed-exitcode', '--endpoint', stack.url], { env: {} });
    const footprintOf = async (planner: typeof drover) => {
      simulation.calls.length = 0;
      const memory = mebibytes(await peakMemoryWhile(planner()));
      return { memory, calls: simulation.calls.length };
    };
    const [theirs, ours] = [await footprintOf(terraform), await footprintOf(drover)];
    yield { measure: `${count}, calls`, result: `Drover ${ours.calls}, Terraform ${theirs.calls}` };

    for (const latency of [0, 50]) {
      simulation.intercept = () => ({ fault: 'delay', seconds: (latency / 1000) * SPEED });
      const [slow, fast] = await race(ROUNDS, terraform, drover);
      yield {
        measure: `${count}, with ${latency} ms a call`,
        result: `Drover ${seconds(fast)}, Terraform ${seconds(slow)}: ${(slow / fast).toFixed(1)} times as fast`,
        target: '5 times',
        met: slow / fast >= 5,
      };
    }
    yield {
      measure: `${count}, peak memory`,
      result: `Drover ${ours.memory} and its stack ${mebibytes(peakMemory(stack.pid))}, Terraform ${theirs.memory}`,
    };
  } finally {
    for (const close of closers.toReversed()) await close();
  }
}

export async function* plan(): AsyncGenerator<Figure> {
  const folder = mkdtempSync(join(tmpdir(), 'drover-bench-'));
  try {
    for (const count of [1, 100]) yield* compare(count, folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
