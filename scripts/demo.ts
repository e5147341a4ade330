// Walks the examples through their life with the real CLI, against a local stack and simulated clouds.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import colours from 'picocolors';
import { parseDocument } from 'yaml';
import { ROOT } from '../bin/built.js';
import { CLOUD_NAMES } from '../model/accounts.ts';
import type { CostReportView } from '../model/contract/cost.ts';
import type { InventoryItem } from '../simulators/cloud.ts';
import type { LoggedCall } from '../simulators/simulation.ts';

const SPEED = 120;
/** With this flag of `drover local`, the same life runs on keyless accounts. */
const FEDERATED = process.argv.slice(2).filter((word) => word === '--federated');
const CLI = join(ROOT, 'bin', 'drover.js');
const DATA_LAKE = 'examples/alicloud/data-lake.yaml';
const POOL = 'examples/tencent/on-demand.yaml';
const EXAMPLES = [DATA_LAKE, 'examples/alicloud/emr-v1-hadoop.yaml', 'examples/azure/spark.yaml', POOL];
const SECRETS = ['hdinsight-gateway-password', 'hdinsight-ssh-password', 'hdinsight-storage-key'];
const FILES = EXAMPLES.flatMap((path) => ['-f', path]);
const MENDING_PATIENCE_MILLISECONDS = 30_000;

interface Stack {
  url: string;
  clouds_url: string;
}

function chapter(title: string): void {
  console.log(`\n${colours.bold(colours.magenta(`── ${title}`))}`);
}

function check(holds: boolean, claim: string): void {
  if (!holds) throw new Error(`This should be so, and is not: ${claim}`);
  console.log(`${colours.green('✓')} ${claim}`);
}

async function drover({ url }: Stack, args: string[], input?: string): Promise<void> {
  console.log(colours.bold(`\n$ drover ${args.join(' ')}`));
  const env = { ...process.env, DROVER_ENDPOINT: url };
  const child = spawn(process.execPath, [CLI, ...args], { cwd: ROOT, env, stdio: ['pipe', 'inherit', 'inherit'] });
  child.stdin.end(input);
  const [code, signal] = await once(child, 'exit');
  if (code !== 0) throw new Error(`drover ${args[0]} ended with ${code ?? signal}.`);
}

async function inventory({ clouds_url }: Stack): Promise<InventoryItem[]> {
  return (await fetch(`${clouds_url}/_sim/inventory`)).json();
}

async function dataLake(stack: Stack): Promise<InventoryItem> {
  const found = (await inventory(stack)).find(({ name }) => name === 'analytics');
  if (!found) throw new Error('The simulated cloud holds no cluster called analytics.');
  return found;
}

async function create(stack: Stack): Promise<void> {
  chapter('Store the secrets that the manifests name');
  for (const name of SECRETS) await drover(stack, ['secret', 'set', name], 'Example-Password-1');
  chapter('Plan, with prices, and create, on three clouds at once');
  await drover(stack, ['apply', '--yes', ...FILES]);
  await drover(stack, ['get']);
  await drover(stack, ['plan', '--detailed-exitcode', ...FILES]);
}

async function scale(stack: Stack, folder: string): Promise<void> {
  chapter("Scale the data lake's task group to 5 nodes");
  const manifest = parseDocument(await readFile(join(ROOT, DATA_LAKE), 'utf8'));
  manifest.setIn(['spec', 'node_groups', 2, 'node_count'], 5);
  const edited = join(folder, 'data-lake.yaml');
  await writeFile(edited, String(manifest));
  await drover(stack, ['apply', '--yes', '-f', edited]);
  check((await dataLake(stack)).nodes.task === 5, 'The cloud has 5 task nodes.');
}

async function roll(stack: Stack, folder: string): Promise<void> {
  chapter('Give the node pool a new image, and roll its nodes with their pods drained');
  const manifest = parseDocument(await readFile(join(ROOT, POOL), 'utf8'));
  manifest.setIn(['spec', 'node_os'], 'ubuntu22.04x86_64');
  manifest.setIn(['policy', 'drain'], '15m');
  const edited = join(folder, 'pool.yaml');
  await writeFile(edited, String(manifest));
  const name = String(manifest.get('name'));
  const outdated = async (): Promise<number> =>
    (await (await fetch(`${stack.url}/v1/resources/${name}`)).json()).status.outdated_nodes;
  await drover(stack, ['apply', '--yes', '-f', edited]);
  const before = await outdated();
  check(before > 0, `${before} nodes still run the old image.`);
  await drover(stack, ['roll', name, '--surge', '2', '--yes']);
  check((await outdated()) === 0, 'No node runs the old image.');
}

async function meddle(stack: Stack): Promise<void> {
  chapter("Change a tag behind Drover's back, and wait for the five-minute check");
  const { id, tags } = await dataLake(stack);
  const body = JSON.stringify({ tags: { team: 'someone-else' } });
  const reply = await fetch(`${stack.clouds_url}/_sim/inventory/${encodeURIComponent(id)}`, { method: 'PATCH', body });
  const changed: InventoryItem = await reply.json();
  check(changed.tags.team === 'someone-else', 'The tag team is now someone-else.');
  const deadline = Date.now() + MENDING_PATIENCE_MILLISECONDS;
  const mended = async (): Promise<boolean> => (await dataLake(stack)).tags.team === tags.team;
  while (!(await mended()) && Date.now() < deadline) await sleep(200);
  check(await mended(), `The tag team is ${tags.team} again, and nobody ran a command.`);
  await drover(stack, ['watch', 'analytics']);
  await drover(stack, ['operations', 'analytics']);
}

async function showCost(stack: Stack): Promise<void> {
  chapter("See what it has cost so far, at the simulators' made-up prices");
  await drover(stack, ['cost']);
  const { items }: CostReportView = await (await fetch(`${stack.url}/v1/cost`)).json();
  check(items.length > 0 && items.every(({ spent }) => spent !== null && spent > 0), 'Each resource has a cost.');
}

async function tearDown(stack: Stack): Promise<void> {
  chapter('Delete everything');
  await drover(stack, ['delete', '--yes', ...FILES]);
  check((await inventory(stack)).length === 0, 'The simulated clouds hold nothing.');
}

async function countSignIns({ clouds_url }: Stack): Promise<void> {
  const calls: LoggedCall[] = await (await fetch(`${clouds_url}/_sim/calls`)).json();
  const signIns = calls.filter(({ action }) => /^(AssumeRole|Token$)/.test(action));
  for (const name of CLOUD_NAMES) {
    const { length } = signIns.filter(({ cloud }) => cloud === name);
    check(length > 0, `Drover had no key for ${name}, and exchanged a token ${length} times.`);
  }
}

/** Once it serves, `drover local --json` prints its addresses on one line. */
async function addressesIn(output: Readable): Promise<Stack> {
  for await (const line of createInterface({ input: output })) {
    // An error is printed over several lines.
    if (line.startsWith('{"url"')) return JSON.parse(line);
  }
  throw new Error('The local stack did not start.');
}

async function demo(folder: string): Promise<void> {
  chapter(`Start a control plane and simulated clouds, at ${SPEED} times real speed`);
  const args = ['local', '--json', '--port', '0', '--speed', String(SPEED), '--data', join(folder, 'data')];
  const server = spawn(process.execPath, [CLI, ...args, ...FEDERATED], {
    cwd: ROOT,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = once(server, 'exit');
  let log = '';
  server.stderr.setEncoding('utf8').on('data', (text) => {
    log += text;
  });
  try {
    const stack = await addressesIn(server.stdout);
    console.log(`Drover is serving at ${stack.url}`);
    if (FEDERATED.length > 0) await drover(stack, ['doctor']);
    await create(stack);
    await scale(stack, folder);
    await roll(stack, folder);
    await meddle(stack);
    await showCost(stack);
    await tearDown(stack);
    if (FEDERATED.length > 0) await countSignIns(stack);
  } catch (error) {
    console.error(`\nThe local stack's log:\n${log}`);
    throw error;
  } finally {
    server.kill();
    await ended;
  }
}

// Ctrl-C reaches the commands too, and their ending unwinds the demo, which then tidies up.
process.on('SIGINT', () => undefined);
const folder = await mkdtemp(join(tmpdir(), 'drover-demo-'));
try {
  await demo(folder);
  chapter(`Done in ${Math.round(process.uptime())} seconds. To try it yourself: npm start -- --speed 60`);
} catch (error) {
  console.error(`The demo failed. ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
} finally {
  await rm(folder, { recursive: true, force: true });
}
