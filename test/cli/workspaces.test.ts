import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { gatewayOf, manifestOf, SMALL } from '../alicloud-v1/specs.ts';
import { LAKE, openShell, POOL, SANDBOX, SPARK, withTasks } from './shell.ts';

const PARENT = JSON.stringify(manifestOf(SMALL, 'parent'));
const CHILD = JSON.stringify(manifestOf(gatewayOf({ ref: 'parent' }), 'child'));
const REPLACED = LAKE.replace('EMR-5.17.0', 'EMR-5.18.0');

/** A folder of these files that the workspace prod has applied. */
async function workspaceOf(files: Record<string, string>) {
  const shell = await openShell({ sweepSeconds: 0 });
  const folder = join(shell.folder, 'prod');
  const write = (name, text) => shell.file(`prod/${name}.yaml`, text);
  const run = (command, ...flags) => shell.drover([command, '-f', folder, '--workspace', 'prod', ...flags]);
  const apply = (...flags) => run('apply', '--yes', ...flags);
  for (const [name, text] of Object.entries(files)) write(name, text);
  expect((await apply()).code).toBe(0);
  shell.bed.simulation.calls.length = 0;
  return {
    ...shell,
    write,
    apply,
    plan: (...flags) => run('plan', ...flags),
    remove: (...names) => names.map((name) => rmSync(join(folder, `${name}.yaml`))),
    names: async () => (await shell.bed.api.listResources()).items.map(({ name }) => name),
  };
}

describe('--prune', () => {
  it("deletes the workspace's resources that no file holds, last and dependants first", async () => {
    const { bed, given, write, remove, plan, apply, names } = await workspaceOf({
      parent: PARENT,
      child: CHILD,
      lake: LAKE,
    });
    await given(POOL);
    bed.simulation.calls.length = 0;
    remove('parent', 'child');
    expect((await plan('--detailed-exitcode')).code).toBe(0);
    write('lake', withTasks(3));
    const planned = await plan('--prune', '--json', '--detailed-exitcode');
    expect([planned.code, planned.json().pruned.map(({ name }) => name)]).toEqual([2, ['child', 'parent']]);

    const { code, stderr, json } = await apply('--prune', '--no-wait', '--json', '--message', 'Tidy up');
    await bed.settle();
    expect(stderr).toContain('Plan: 1 to update, 2 to delete.');
    expect(stderr).toContain('Destroys now: child (delete), parent (delete).');
    expect([code, bed.writes]).toEqual([0, ['IncreaseNodes', 'ReleaseCluster', 'ReleaseCluster']]);
    expect(json().items).toMatchObject([
      { name: 'analytics', status: 'succeeded', outputs: { id: expect.stringMatching(/^c-/) } },
      { name: 'child', pruned: true },
      { name: 'parent', pruned: true },
    ]);
    expect(await names()).toEqual(['analytics', 'tke-on-demand']);
    expect((await bed.api.listResourceHistory('child')).items[0]).toMatchObject({
      event: 'delete',
      message: 'Tidy up',
    });
  });

  it('forgets one with on_delete: keep, and is refused for one that is protected', async () => {
    const files = {
      lake: LAKE,
      kept: `${POOL}policy: { on_delete: keep }`,
      safe: `${SANDBOX}policy: { protect: true }`,
    };
    const { bed, remove, apply, names } = await workspaceOf(files);
    remove('kept', 'safe');
    const refused = await apply('--prune');
    expect([refused.code, refused.stderr]).toEqual([
      1,
      expect.stringMatching(/cannot be pruned. emr-sandbox is protected/),
    ]);
    expect(await names()).toHaveLength(3);
    const { code, stdout } = await apply('--prune', '--keep-going');
    expect([code, stdout]).toEqual([1, expect.stringContaining('1 to forget, 1 unchanged, 1 refused')]);
    expect([await names(), bed.writes]).toEqual([['analytics', 'emr-sandbox'], []]);
  });

  it('is refused for the parent of a resource that stays', async () => {
    const { remove, plan, given } = await workspaceOf({ parent: PARENT, child: CHILD, lake: LAKE });
    await given(CHILD.replace('"child"', '"outsider"'));
    remove('parent');
    expect((await plan('--prune')).stderr).toContain('while it is the parent of child, outsider');
  });

  it('deletes nothing if a file fails to load, even with --keep-going', async () => {
    const { bed, write, remove, apply } = await workspaceOf({ lake: LAKE, pool: POOL, small: SANDBOX });
    remove('small');
    write('pool', `${POOL}\n\t: [`);
    write('lake', withTasks(3));
    expect([(await apply('--prune')).code, bed.writes]).toEqual([1, []]);
    const { code, stdout } = await apply('--prune', '--keep-going');
    expect([code, bed.writes]).toEqual([1, ['IncreaseNodes']]);
    expect(stdout).toContain('Nothing is pruned, since a file failed to load.');
  });

  it('waits for the applies to succeed or, with --keep-going, for the new resources', async () => {
    const { fail, write, remove, apply, names } = await workspaceOf({ lake: LAKE, pool: POOL });
    remove('pool');
    write('lake', withTasks(3));
    fail('IncreaseNodes', 'reject', 9);
    expect((await apply('--prune')).stdout).toContain(
      'Nothing was pruned, since the apply of analytics did not succeed.',
    );
    write('new', SPARK);
    expect((await apply('--prune', '--keep-going')).stdout).toMatch(
      /Nothing is pruned, since \S+ is new and was refused/,
    );
    write('new', SANDBOX);
    fail('RunCluster', 'reject', 2);
    for (const _ of ['at first', 'once it is stored'])
      expect((await apply('--prune', '--keep-going')).stdout).toContain('the apply of emr-sandbox did not succeed');
    expect(await names()).toContain('tke-on-demand');
    expect((await apply('--prune', '--keep-going')).code).toBe(1);
    expect(await names()).toEqual(['analytics', 'emr-sandbox']);
  });

  it('needs --allow-empty for an empty input, and a workspace', async () => {
    const { drover, remove, apply, names } = await workspaceOf({ lake: LAKE });
    remove('lake');
    expect((await apply('--prune')).stderr).toContain('add --allow-empty');
    expect((await drover(['apply', '-f', '-', '--prune'], { input: POOL })).stderr).toContain(
      '--prune needs --workspace',
    );
    expect(await names()).toEqual(['analytics']);
    expect([(await apply('--prune', '--allow-empty', '--revision', '3')).code, await names()]).toEqual([0, []]);
    expect((await apply('--prune', '--allow-empty', '--revision', '2')).stderr).toContain('older than 3');
  });
});

describe('a saved plan', () => {
  async function saved() {
    const shell = await workspaceOf({ lake: LAKE, pool: POOL });
    const path = join(shell.folder, 'plan.json');
    shell.remove('pool');
    shell.write('lake', withTasks(3));
    await shell.plan('--prune', '--revision', '5', '--out', path);
    return { ...shell, path, applySaved: (...flags) => shell.drover(['apply', '--plan', path, ...flags]) };
  }

  it('holds its deletes and its terms, in a format that an older CLI refuses', async () => {
    const { bed, path, applySaved, names } = await saved();
    expect(JSON.parse(readFileSync(path, 'utf8')).drover_plan).toBe(2);
    expect((await applySaved('--workspace', 'dev')).stderr).toContain('saved with --workspace prod');
    expect([(await applySaved('--prune')).code, await names()]).toEqual([0, ['analytics']]);
    expect((await bed.api.listWorkspaces()).items).toMatchObject([{ name: 'prod', revision: 5 }]);
  });

  it('that has no revision is refused once the workspace has moved on, unless it is given one', async () => {
    const { bed, path, plan, applySaved } = await saved();
    await plan('--prune', '--out', path);
    await bed.api.putWorkspace('prod', { revision: 6 });
    expect((await applySaved()).stderr).toContain('has gone on to revision 6');
    expect((await applySaved('--revision', '7')).code).toBe(0);
  });

  it('is refused whole once a resource that it deletes has changed, or a newer revision has been seen', async () => {
    const { bed, given, applySaved } = await saved();
    await given(`${POOL}ttl: 9d`);
    expect((await applySaved()).stdout).toContain('tke-on-demand: It has changed since');
    await bed.api.putWorkspace('prod', { revision: 6 });
    expect((await applySaved()).stderr).toContain('older than 6');
    expect(bed.writes).toEqual([]);
  });
});

describe('a rename in the files', () => {
  const renamed = JSON.stringify({ ...JSON.parse(PARENT), name: 'main', renamed_from: 'parent' });

  it('takes a dependant along in the same apply, and is not pruned', async () => {
    const { bed, write, plan, apply, names } = await workspaceOf({ parent: PARENT, child: CHILD });
    write('parent', renamed);
    expect((await plan('--prune')).stderr).toContain('refers to parent, which is being renamed; write { ref: main }');
    write('child', CHILD.replace('"ref":"parent"', '"ref":"main"'));
    const { code, stdout } = await apply('--prune');
    expect(stdout).toContain('Plan: 1 to rename, 1 unchanged.');
    expect([code, await names(), bed.writes]).toEqual([0, ['child', 'main'], []]);
    expect((await plan('--prune', '--detailed-exitcode')).code).toBe(0);
  });

  it('cannot give its old name to another in the same apply, and is not passed over by a delete', async () => {
    const { drover, write, plan } = await workspaceOf({ parent: PARENT });
    const file = write('main', renamed);
    expect((await plan()).stderr).toContain('is being renamed to main; use the name again in a later apply');
    expect((await drover(['delete', '--yes', '-f', file])).stderr).toContain('is still called parent');
  });

  it('that names nothing is refused rather than have what it meant pruned', async () => {
    const { bed, write, apply } = await workspaceOf({ parent: PARENT });
    write('parent', renamed.replace('"renamed_from":"parent"', '"renamed_from":"parnet"'));
    const { code, stdout } = await apply('--prune', '--keep-going');
    expect([code, bed.writes]).toEqual([1, []]);
    expect(stdout).toContain('renamed_from: names no resource, while parent would be pruned');
  });

  it('once it is done, spares no later resource of the old name, and a delete of that name is told', async () => {
    const { drover, write, remove, apply, names } = await workspaceOf({ parent: PARENT });
    write('parent', renamed);
    await apply('--prune');
    const missed = await drover(['delete', 'parent', '--ignore-missing', '--yes']);
    expect([missed.code, missed.stderr]).toEqual([1, expect.stringContaining('renamed to main')]);
    write('another', SANDBOX.replace(/^name: .*$/m, 'name: parent'));
    await apply('--prune');
    expect(await names()).toEqual(['main', 'parent']);
    remove('another');
    await apply('--prune');
    expect(await names()).toEqual(['main']);
  });

  it('spares the old resource where both exist', async () => {
    const { write, remove, apply, names } = await workspaceOf({
      parent: PARENT,
      main: PARENT.replace('"parent"', '"main"'),
    });
    remove('parent');
    write('main', renamed);
    expect((await apply('--prune')).stdout).toContain('parent is not pruned while main has "renamed_from: parent".');
    expect(await names()).toEqual(['main', 'parent']);
  });
});

describe('--keep-going', () => {
  it('applies the rest while one cloud is down and one replacement lacks consent, and exits 1', async () => {
    const { bed, fail, write, plan, apply } = await workspaceOf({ lake: LAKE, pool: POOL });
    write('lake', REPLACED);
    write('new', SANDBOX);
    fail('DescribeClusterNodePoolDetail', 'error', 1000);
    const planned = await plan('--keep-going', '--detailed-exitcode');
    expect([planned.code, planned.stdout]).toEqual([
      1,
      expect.stringContaining('1 to create, 1 to replace, 1 refused'),
    ]);
    expect([(await apply()).code, bed.writes]).toEqual([1, []]);
    const { code, json } = await apply('--keep-going', '--json');
    expect([code, bed.writes]).toEqual([1, ['RunCluster']]);
    expect(json().items).toMatchObject([
      { name: 'emr-sandbox', status: 'succeeded' },
      { name: 'tke-on-demand', status: 'error' },
      { name: 'analytics', status: 'error', problems: [{ message: expect.stringContaining('--replace analytics') }] },
    ]);
  });

  it('leaves out the dependant of a refused parent', async () => {
    const { write, plan } = await workspaceOf({ lake: LAKE });
    write('parent', JSON.stringify({ ...JSON.parse(PARENT), account: 'missing' }));
    write('child', CHILD);
    expect((await plan('--keep-going')).stdout).toContain('child: It is left out with its parent parent.');
  });
});

it('--only-changed leaves an emergency scale-out, and applies an edit beside it', async () => {
  const { bed, meddle, write, apply } = await workspaceOf({ lake: LAKE });
  meddle({ nodes: { task: 6 } });
  write('new', SANDBOX);
  expect([(await apply('--only-changed')).code, bed.writes]).toEqual([0, ['RunCluster']]);
});

it('--fail-on-hold fails at once, also for a hold that comes later', async () => {
  const { bed, drover, write, apply } = await workspaceOf({ lake: LAKE });
  const file = write('lake', withTasks(3).replace('team: data-platform', 'team: risk'));
  await bed.api.holdAll('freeze');
  const refused = await apply('--fail-on-hold');
  expect([refused.code, refused.stdout]).toEqual([1, expect.stringMatching(/Error: On hold by .*freeze/)]);
  expect((await bed.api.getResource('analytics')).generation).toBe(1);
  await bed.api.releaseAll();
  const meanwhile = () => bed.api.holdAll('freeze');
  const stopped = await drover(['apply', '--yes', '--fail-on-hold', '-f', file], { meanwhile });
  expect([stopped.code, stopped.stdout]).toEqual([1, expect.stringContaining('It has met a hold')]);
});

it('one missing secret is one error, however many fields and resources use it', async () => {
  const { drover } = await openShell();
  const { name } = /^name: (?<name>.*)$/m.exec(SPARK).groups;
  const input = `${SPARK}\n---\n${SPARK.replaceAll(`name: ${name}`, 'name: second')}`;
  const { error } = (await drover(['plan', '--json', '-f', '-'], { input })).json();
  expect(error.problems.map(({ missing_secret, also }) => [missing_secret, also])).toEqual(
    ['gateway-password', 'ssh-password', 'storage-key'].map((secret) => [`hdinsight-${secret}`, ['second']]),
  );
});

it('a --var that nothing uses is a warning, and a base of vars serves as a file of them', async () => {
  const { drover } = await openShell();
  const words = ['render', '-f', 'examples/fleet/manifests/dev', '--var', 'enviroment=x', '--var', 'protect=false'];
  const { stdout, stderr } = await drover([...words, '--var-file', 'examples/fleet/manifests/prod/_environment.yaml']);
  expect([stderr, stdout]).toEqual([
    'Warning: no manifest uses --var enviroment.\n',
    expect.stringContaining('vpc-bp1prod'),
  ]);
});

it('a key that is left empty over a base is an error, where a written null removes', async () => {
  const { drover, file } = await openShell();
  file('_base.yaml', `${POOL}policy: { protect: true }`);
  const render = (text) => drover(['render', '-f', file('a.yaml', `extends: _base.yaml\nname: a\npolicy:${text}`)]);
  expect((await render('\n  # drift: report\n')).stderr).toContain('a.yaml:3: policy is empty; write null');
  expect(await render(' null')).toMatchObject({ code: 0, stdout: expect.not.stringContaining('protect') });
});

it('two new resources with one name in the cloud get a warning', async () => {
  const { drover } = await openShell();
  const input = `${LAKE}\n---\n${LAKE.replace(/^name: .*$/m, 'name: copy')}`;
  expect((await drover(['plan', '-f', '-'], { input })).stdout).toContain('analytics gives its object the same name');
});

it('delete has a dry run, and can pass over a missing name', async () => {
  const { drover, names } = await workspaceOf({ lake: LAKE });
  const dry = await drover(['delete', 'analytics', 'gone', '--dry-run', '--ignore-missing', '--json']);
  expect([dry.code, dry.json().items]).toMatchObject([0, [{ name: 'analytics', destroys: [{ cause: 'delete' }] }]]);
  expect((await drover(['delete', 'analytics', 'gone', '--yes'])).code).toBe(1);
  expect(await names()).toEqual(['analytics']);
  expect([(await drover(['delete', 'analytics', 'gone', '--yes', '--ignore-missing'])).code, await names()]).toEqual([
    0,
    [],
  ]);
});
