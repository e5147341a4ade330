import { describe, expect, it } from 'vitest';
import { LAKE, openShell, POOL, SANDBOX } from './shell.ts';

const tagged = (name, tags) =>
  `${SANDBOX.replace('\nname: emr-sandbox', `\nname: ${name}`).replace(/cluster_name: .*/, `cluster_name: ${name}`)}  tags: ${JSON.stringify(tags)}\n`;

describe('output', () => {
  it('prints one value, or all of them with the cloud id', async () => {
    const { drover, given, inCloud } = await openShell();
    await given(LAKE, POOL);
    const { id } = inCloud();
    expect(await drover(['output', 'analytics', 'id'])).toMatchObject({ code: 0, stdout: `${id}\n`, stderr: '' });
    expect((await drover(['output', 'analytics'])).stdout).toMatch(new RegExp(`^id=${id}\n(\\S+=.+\n)+$`));
    expect((await drover(['output', 'analytics', '--json'])).json()).toMatchObject({ id, cluster_state: 'RUNNING' });
    expect((await drover(['output', 'tke-on-demand', 'node_count', '--json'])).json()).toBeTypeOf('number');
  });

  it.each(['typo', 'constructor'])('lists the keys when asked for %s', async (key) => {
    const { drover, given } = await openShell();
    await given(LAKE);
    expect(await drover(['output', 'analytics', key])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('It has id, cluster_id, '),
    });
  });

  it('says why there is no object', async () => {
    const { drover, given, fail } = await openShell();
    const refusal = (words) => ({ code: 1, stdout: '', stderr: expect.stringMatching(words) });
    await given(LAKE);
    await drover(['sleep', 'analytics', '-y']);
    expect(await drover(['output', 'analytics'])).toMatchObject(refusal(/asleep.*\n.*drover wake analytics/));
    await drover(['wake', 'analytics', '--no-wait']);
    expect(await drover(['output', 'analytics', 'id'])).toMatchObject(refusal(/creating.*\n.*drover watch analytics/));
    await drover(['watch', 'analytics']);
    fail('RunCluster', 'reject');
    await drover(['apply', '-y', '-f', '-'], { input: SANDBOX });
    expect(await drover(['output', 'emr-sandbox'])).toMatchObject(refusal(/no object in the cloud: .*RunCluster/));
  });

  it('does not give the id of an object that has vanished', async () => {
    const { bed, drover, given, inCloud } = await openShell();
    await given(`${LAKE}policy: { drift: report }`);
    const { id } = inCloud();
    bed.simulation.holderOf(id).remove(id);
    await drover(['reconcile', 'analytics']);
    expect(await drover(['output', 'analytics', 'id'])).toMatchObject({ code: 1, stdout: '' });
  });

  it('warns on standard error while the values may still change', async () => {
    const { drover, given, inCloud } = await openShell();
    await given(LAKE);
    await drover(['delete', 'analytics', '-y', '--no-wait']);
    expect(await drover(['output', 'analytics', 'id'])).toMatchObject({
      code: 0,
      stdout: `${inCloud().id}\n`,
      stderr: 'Warning: analytics is deleting, so its outputs may change.\n',
    });
  });
});

describe('get', () => {
  it('filters by tags, all of which must match exactly', async () => {
    const { drover, given } = await openShell();
    await given(tagged('one', { team: 'data', rule: 'a=b' }), tagged('two', { team: 'database' }), SANDBOX);
    const names = async (...tags) =>
      (await drover(['get', '--json', ...tags.flatMap((tag) => ['--tag', tag])])).json().items.map(({ name }) => name);
    expect(await names('team')).toEqual(['one', 'two']);
    expect(await names('team=data')).toEqual(['one']);
    expect(await names('team', 'rule=a=b')).toEqual(['one']);
    expect(await names('team=database', 'rule')).toEqual([]);
    expect(await names('team=')).toEqual([]);
    expect(await names('constructor')).toEqual([]);
    expect((await drover(['get', '--tag', '=data'])).stderr).toContain('Give KEY=VALUE');
    expect((await drover(['get', 'one', '--tag', 'team'])).stderr).toContain('either names or filters');
  });

  it('gives the reasons for the first few failures', async () => {
    const { drover, fail } = await openShell();
    fail('RunCluster', 'reject', 7);
    const input = [...'abcdefg'].map((letter) => tagged(`lake-${letter}`, {})).join('---\n');
    await drover(['apply', '-y', '-f', '-'], { input });
    expect((await drover(['get'])).stdout).toMatch(/\n\nFailed\n( {2}lake-\w: .*RunCluster.*\n){5} {2}and 2 more\n$/);
  });
});
