import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { LAKE, openShell, SANDBOX, withTasks } from './shell.ts';

const ANN = 'arn:aws:iam::123456789012:user/ann';

async function openFleet() {
  const shell = await openShell();
  /** Applies as Ann, and throws unless that works. */
  const apply = async (input, ...flags) => {
    const { code, stdout, stderr } = await shell.drover(['apply', '-y', '-f', '-', ...flags], {
      input,
      fetch: shell.asCaller(ANN),
    });
    if (code !== 0) throw new Error(stdout + stderr);
  };
  return { ...shell, apply };
}

describe('history', () => {
  it('says who changed which fields, and why, newest first', async () => {
    const { drover, apply } = await openFleet();
    await apply(LAKE, '--workspace', 'prod', '--revision', '11');
    await apply(SANDBOX);
    const edited = `${withTasks(4)}policy: { protect: true }`;
    await apply(edited, '--workspace', 'prod', '--revision', '12', '--message', 'Month end\u001b[2J');
    const { stdout } = await drover(['history', 'analytics']);
    const [newest, oldest] = stdout.split('\n\n');
    expect(newest).toContain(`by ${ANN}, generation 2, workspace prod, revision 12`);
    expect(newest).toContain('"Month end\\u001b[2J"');
    expect(newest).toContain('~ node_groups.task.node_count: 2 → 4');
    expect(newest).toContain('~ policy.protect: false → true');
    expect(oldest).toContain('generation 1, workspace prod, revision 11');
    const { items } = (await drover(['history', '--json'])).json();
    expect(items.map(({ resource }) => resource)).toEqual(['analytics', 'emr-sandbox', 'analytics']);
  });

  it('stops at a limit and says so, unless --since alone is given', async () => {
    const { bed, drover } = await openShell();
    const shown = async (...flags) => {
      const { json, stderr } = await drover(['history', '--json', ...flags]);
      return [json().items.length, stderr.includes('older entries')];
    };
    expect((await drover(['history'])).stdout).toBe('No history yet.\n');
    await bed.api.holdAll('long ago');
    await bed.advance(7200);
    for (let count = 0; count < 105; count++) await bed.api.holdAll(`reason ${count}`);
    expect(await shown()).toEqual([20, true]);
    expect(await shown('--since', '1h')).toEqual([105, false]);
    expect(await shown('--since', '1h', '--limit', '3')).toEqual([3, true]);
    expect(await shown('--limit', '106')).toEqual([106, false]);
  });

  it.each([
    [['--since', 'lately'], /since/],
    [['--limit', '0'], /whole number/],
    [['typo'], /typo/],
  ])('refuses %j', async (args, words) => {
    const { drover } = await openShell();
    expect(await drover(['history', ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(words) });
  });

  it('names who set the ttl that deleted a resource', async () => {
    const { bed, drover, apply } = await openFleet();
    await apply(`${LAKE}ttl: 2h`, '--workspace', 'prod', '--revision', '7', '--message', 'A demo');
    await bed.advance(3 * 3600);
    const [expiry] = (await drover(['operations', 'analytics', '--json'])).json().items;
    const asker = new RegExp(`Asked for by +${ANN}, generation 1, workspace prod, revision 7, on .*: "A demo"`);
    expect((await drover(['history', 'analytics'])).stdout).toMatch(asker);
    expect((await drover(['operations', 'analytics', expiry.id])).stdout).toMatch(asker);
    expect((await drover(['operations', 'analytics'])).stdout).toContain(` for ${ANN}`);
  });

  it('keeps the message of a sleep and of a wake', async () => {
    const { drover, given } = await openShell();
    await given(LAKE);
    await drover(['sleep', 'analytics', '-y', '--message', 'Holidays']);
    await drover(['wake', 'analytics', '--message', 'Back again']);
    expect((await drover(['history', 'analytics'])).stdout).toMatch(/"Back again".*"Holidays"/s);
  });

  it('names in describe who wrote the rule that put it to sleep', async () => {
    const { bed, drover, apply } = await openFleet();
    const rules = '[{ at: "0 20 * * *", state: absent }, { at: "0 6 * * *", state: present }]';
    await apply(`${LAKE}schedule: { rules: ${rules} }`, '--message', 'Nights off');
    await bed.advance(24 * 3600);
    expect((await drover(['describe', 'analytics'])).stdout).toMatch(
      new RegExp(`Asked for by\n(.*\n)?.* sleep +${ANN}, generation 1, on .*: "Nights off"`),
    );
  });
});

describe('export --generation', () => {
  it('rolls back by an apply, on the same object', async () => {
    const { bed, drover, given, inCloud } = await openShell();
    await given(LAKE);
    const first = (await drover(['export', 'analytics'])).stdout;
    await given(`${withTasks(4)}policy: { drift: report }`);
    const { stdout } = await drover(['export', 'analytics', '--generation', '1']);
    expect(parse(stdout)).toEqual({ ...parse(first), external_id: inCloud().id });
    await given(stdout);
    expect(await bed.api.getResource('analytics')).toMatchObject({
      generation: 3,
      policy: { drift: 'correct' },
      status: { nodes: { actual: { task: 2 } } },
    });
  });

  it('prints the present name', async () => {
    const { drover, given } = await openShell();
    await given(LAKE);
    await given(LAKE.replace('\nname: analytics', '\nname: lake\nrenamed_from: analytics'));
    expect((await drover(['export', 'lake', '--generation', '1', '--json'])).json().name).toBe('lake');
  });

  it('brings back a deleted resource, without the id that it had adopted', async () => {
    const { drover, given, inCloud } = await openShell();
    await given(LAKE);
    const adopting = (await drover(['export', 'analytics'])).stdout;
    await drover(['delete', 'analytics', '--keep', '-y']);
    await given(adopting);
    await drover(['delete', 'analytics', '-y']);
    const { stdout } = await drover(['export', 'analytics', '--generation', '1']);
    expect(parse(stdout)).not.toHaveProperty('external_id');
    await given(stdout);
    expect(inCloud()).toBeDefined();
  });

  it.each([[[]], [['--json']], [['--generation', '1']]])(
    'escapes what would read as a variable, with %j',
    async (flags) => {
      const { drover, given } = await openShell();
      const literal = `$\{var.team}`;
      await given(`${SANDBOX}  tags: { team: "$${literal}" }`);
      const { stdout } = await drover(['export', 'emr-sandbox', ...flags]);
      expect(parse(stdout).spec.tags).toEqual({ team: `$${literal}` });
      expect((await drover(['plan', '-f', '-'], { input: stdout })).stdout).toContain('No changes.');
    },
  );

  it.each([
    [['--generation', '9'], /generation 9/],
    [['--generation', '0'], /whole number/],
    [['--generation', '1', '--terraform'], /cannot be used with/],
  ])('refuses %j', async (flags, words) => {
    const { drover, given } = await openShell();
    await given(SANDBOX);
    expect(await drover(['export', 'emr-sandbox', ...flags])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(words),
    });
  });
});

describe('workspaces', () => {
  it('shows the owner in get and describe, and filters by it', async () => {
    const { drover, apply } = await openFleet();
    await apply(SANDBOX);
    expect((await drover(['get'])).stdout).not.toContain('WORKSPACE');
    await apply(LAKE, '--workspace', 'prod');
    expect((await drover(['get'])).stdout).toMatch(/WORKSPACE +NOTES\nanalytics .* prod\nemr-sandbox .* -\n$/);
    expect((await drover(['get', '--workspace', 'prod', '--json'])).json().items).toMatchObject([
      { name: 'analytics' },
    ]);
    expect((await drover(['describe', 'analytics'])).stdout).toMatch(/Workspace +prod/);
  });

  it('prints the headings again when a watch gains the column', async () => {
    const { bed, drover, given } = await openShell();
    await given(SANDBOX);
    const meanwhile = ({ count, interrupt }) =>
      count === 1 ? bed.api.putResource('emr-sandbox', parse(SANDBOX), { workspace: 'dev' }) : count > 3 && interrupt();
    expect((await drover(['get', '--watch'], { meanwhile })).stdout).toMatch(
      /^NAME.* AGE +NOTES\n.*\nNAME.* WORKSPACE +NOTES\nemr-sandbox .* dev\n$/,
    );
  });

  it('lists those with a revision and those with resources', async () => {
    const { bed, drover, apply } = await openFleet();
    expect((await drover(['workspace', 'list'])).stdout).toContain('No workspaces yet.');
    await apply(LAKE, '--workspace', 'prod', '--revision', '0');
    await apply(SANDBOX, '--workspace', 'dev');
    await bed.api.putWorkspace('empty', { revision: 3 });
    expect((await drover(['workspace', 'list', '--json'])).json().items).toMatchObject([
      { name: 'dev', revision: null, caller: null, at: null, resources: 1 },
      { name: 'empty', revision: 3, resources: 0 },
      { name: 'prod', revision: 0, caller: ANN, resources: 1 },
    ]);
    expect((await drover(['workspace', 'list'])).stdout).toMatch(/dev +1 +- +- +-\n.*\nprod +1 +0 +\w+ ago +arn:/);
  });

  it('resets a mistyped revision, once that is agreed', async () => {
    const { drover, apply } = await openFleet();
    const next = () => apply(withTasks(3), '--workspace', 'prod', '--revision', '13');
    const reset = ['workspace', 'reset', 'prod', '--revision', '12'];
    await apply(LAKE, '--workspace', 'prod', '--revision', '1200');
    expect(await drover(reset, { typed: ['n\r'] })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(`at revision 1200, set by ${ANN}`),
    });
    await expect(next()).rejects.toThrow(/1200/);
    expect((await drover([...reset, '-y', '--json'])).json()).toMatchObject({ name: 'prod', revision: 12 });
    await expect(next()).resolves.toBeUndefined();
  });

  it('does not start a workspace by a reset of a mistyped name', async () => {
    const { bed, drover } = await openShell();
    expect((await drover(['workspace', 'reset', 'prdo', '--revision', '1', '-y'])).stderr).toContain(
      'nothing to reset',
    );
    expect((await drover(['workspace', 'reset', 'prod', '-y'])).stderr).toContain('--revision');
    expect((await bed.api.listWorkspaces()).items).toEqual([]);
  });
});
