// examples/fleet as a git repository, applied by its workflow's own script to the whole local stack. The tests build on each other.
import { execFile, execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { parse } from 'yaml';
import { startPlane } from './plane.ts';

const { jobs } = parse(readFileSync('examples/fleet/.github/workflows/drover.yml', 'utf8'));
const scriptOf = (job, step) => jobs[job].steps.find(({ name }) => name === step).run;

const folder = mkdtempSync(join(tmpdir(), 'drover-fleet-'));
const repository = join(folder, 'repository');
const inDev = (file) => join(repository, 'manifests/dev', file);
const git = (...words) =>
  execFileSync(
    'git',
    ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ...words],
    { cwd: repository },
  );

let plane: Awaited<ReturnType<typeof startPlane>>;
beforeAll(async () => {
  plane = await startPlane({ speed: 600 });
  cpSync('examples/fleet', repository, { recursive: true });
  mkdirSync(join(folder, 'bin'));
  symlinkSync(resolve('bin/drover.js'), join(folder, 'bin/drover'));
  git('init', '--quiet', '--initial-branch=main');
  return () => plane.close().finally(() => rmSync(folder, { recursive: true }));
});

function bash(script) {
  const env = {
    PATH: `${join(folder, 'bin')}:${process.env.PATH}`,
    DROVER_ENDPOINT: plane.url,
    ENVIRONMENT: 'dev',
    RUNNER_TEMP: folder,
  };
  return new Promise<{ code: number; output: string }>((done) =>
    execFile('bash', ['-eo', 'pipefail', '-c', script], { cwd: repository, env }, (error, stdout, stderr) =>
      done({ code: Number(error?.code ?? 0), output: stdout + stderr }),
    ),
  );
}

async function comment() {
  expect(await bash(scriptOf('plan', 'Plan'))).toMatchObject({ code: 0 });
  return readFileSync(join(folder, 'plan.md'), 'utf8');
}

/** Returns the writes that it made to the clouds. */
async function merge(message) {
  git('add', '--all');
  git('commit', '--quiet', '--message', message);
  const before = (await plane.writes()).length;
  const { code, output } = await bash(scriptOf('apply', 'Apply'));
  expect(code, output).toBe(0);
  return (await plane.writes()).slice(before);
}

const edit = (file, from, to) => writeFileSync(inDev(file), readFileSync(inDev(file), 'utf8').replace(from, to));
const names = async () => (await plane.client.listResources({ workspace: 'risk-dev' })).items.map(({ name }) => name);
const coreNodes = async () => (await plane.sim('inventory')).find(({ name }) => name === 'risk-dev-lake').nodes.core;

test('the first merge adds three clusters', async () => {
  for (const name of ['gateway-password', 'ssh-password', 'storage-key'])
    await plane.client.putSecret(`risk-dev-${name}`, 'Dummy-password-1');
  const text = await comment();
  expect(text).toMatch(/^<!-- drover-plan risk-dev -->[\s\S]*3 to create/);
  expect(scriptOf('plan', 'Comment')).toContain('marker="<!-- drover-plan risk-$ENVIRONMENT -->"');
  await merge('Add dev');
  expect(await names()).toEqual(['risk-dev-lake', 'risk-dev-pool', 'risk-dev-spark']);
});

test('an edit changes one of them, and the history says who and why', async () => {
  edit('lake.yaml', 'node_groups:', 'node_groups:\n    - { node_group_name: core, node_count: 3 }');
  expect(await merge('Grow the lake; "$(date)" `id`')).toEqual(['IncreaseNodes']);
  const { output } = await bash('drover history risk-dev-lake --since 1d');
  expect(output).toMatch(/revision 2[\s\S]*Test: Grow the lake; \\?"\$\(date\)\\?" `id`[\s\S]*node_count: 2 → 3/);
});

test('a pipeline for an older commit is refused', async () => {
  git('checkout', '--quiet', 'HEAD~1');
  const { code, output } = await bash(scriptOf('apply', 'Apply'));
  git('checkout', '--quiet', 'main');
  expect([code, output]).toEqual([1, expect.stringContaining('Revision 1 is older than 2')]);
  expect(await coreNodes()).toBe(3);
});

test('a changed name would build a second cluster, and with renamed_from it writes nothing', async () => {
  edit('pool.yaml', 'name: risk-dev-pool', 'name: risk-dev-workers');
  expect(await comment()).toMatch(/1 to create, 1 to delete[\s\S]*renamed_from: risk-dev-pool/);
  edit('pool.yaml', 'spec:', 'renamed_from: risk-dev-pool\nspec:');
  expect(await comment()).toContain('1 to rename');
  expect(await merge('Rename the pool')).toEqual([]);
  expect(await names()).toEqual(['risk-dev-lake', 'risk-dev-spark', 'risk-dev-workers']);
});

test('a bad edit is rolled back by applying an old generation, which the next merge leaves alone', async () => {
  edit('pool.yaml', 'max_size: 2', 'max_size: 9');
  await merge('Raise the bound');
  const rollback = 'drover export risk-dev-workers --generation 1 | drover apply -f - --yes --message "Roll back"';
  expect(await bash(rollback)).toMatchObject({ code: 0 });
  writeFileSync(join(repository, 'README.md'), 'Our clusters.\n');
  expect(await merge('Add a README')).toEqual([]);
  expect(await plane.client.getResource('risk-dev-workers')).toMatchObject({
    generation: 3,
    observed: { max_size: 2 },
  });
});

test('a removed file takes its cluster along', async () => {
  rmSync(inDev('lake.yaml'));
  expect(await comment()).toMatch(/1 to delete[\s\S]*risk-dev-lake/);
  expect(await merge('Remove the lake')).toEqual(['DeleteCluster']);
  expect(await names()).toEqual(['risk-dev-spark', 'risk-dev-workers']);
  expect((await bash('drover history')).output).toMatch(/risk-dev-lake: Asked to delete it[\s\S]*Remove the lake/);
});
