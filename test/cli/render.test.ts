// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Drover's variables
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { processHost } from '../../cli/host.ts';
import { loadManifests } from '../../cli/manifests/load.ts';
import { WHOLE_EXAMPLES } from '../bed/example-files.ts';
import { openShell, POOL } from './shell.ts';

async function manifestsIn(paths, { input = '', ...options } = {}) {
  const host = { ...processHost, stdin: Readable.from([Buffer.from(input)]) };
  return (await loadManifests(host, paths, options)).map(({ manifest }) => manifest);
}

const fleet = (environment) => ['-f', `examples/fleet/manifests/${environment}`];

describe('render', () => {
  it('prints every example so that it reads back the same, with no server', async () => {
    const { drover } = await openShell();
    const paths = WHOLE_EXAMPLES.map((path) => `examples/${path}`);
    const { stdout } = await drover(['render', '-f', ...paths], {
      fetch: () => Promise.reject(new Error('It called.')),
    });
    expect(await manifestsIn(['-'], { input: stdout })).toEqual(await manifestsIn(paths));
  });

  it('gives each value the type of its field, drops nulls, adds no defaults and escapes what is literal', async () => {
    const { drover, file } = await openShell();
    file('base.yaml', POOL);
    const path = file(
      'a.yaml',
      `extends: base.yaml
policy: { protect: "\${var.yes}" }
schedule: { rules: [{ at: 0 7 * * *, set: { max_size: "\${var.n}" } }] }
spec: { max_size: "\${var.n}", labels: null, tags: { n: "\${var.n}", v: "\${var.raw}", e: "$\${var.e}" } }`,
    );
    const variables = ['n=012', 'yes=yes', 'raw=${var.n}'];
    const args = ['render', '-f', path, ...variables.flatMap((each) => ['--var', each])];
    const [item] = (await drover([...args, '--json'])).json().items;
    expect(item.policy).toEqual({ protect: true });
    expect(item.schedule).toEqual({ rules: [{ at: '0 7 * * *', set: { max_size: 12 } }] });
    expect(item.spec).toMatchObject({ max_size: 12, tags: { n: '012', v: '$${var.n}', e: '$${var.e}' } });
    expect(item.spec).not.toHaveProperty('labels');
    const { stdout } = await drover(args);
    expect(await manifestsIn(['-'], { input: stdout })).toEqual(await manifestsIn([path], { var: variables }));
  });
});

describe('variables', () => {
  it.each(['validate', 'render', 'import', 'trial'])('reach the manifests of %s', async (command) => {
    const { drover, file } = await openShell();
    const path = file('a.yaml', POOL.replace('max_size: 10', 'max_size: ${var.a}${var.b}'));
    const { stderr } = await drover([command, '-f', path, '--var', 'a=x', '--var-file', file('v.yaml', 'b: y')]);
    expect(stderr).toContain('not "xy" (var.a is set by --var; var.b is set at v.yaml:1)');
  });

  it('are refused by an import that has no file', async () => {
    const { drover } = await openShell();
    expect((await drover(['import', 'a', 'c-1', '--var', 'a=1'])).stderr).toContain('they need -f PATH');
  });
});

describe('the example fleet', () => {
  it.each(['dev', 'staging', 'prod'])('builds %s on three clouds, and then plans no change', async (environment) => {
    const { bed, drover, given } = await openShell();
    for (const secret of ['gateway-password', 'ssh-password', 'storage-key']) {
      await bed.api.putSecret(`risk-${environment}-${secret}`, 'Dummy-password-1');
    }
    expect((await drover(['validate', ...fleet(environment)])).stdout).toContain('3 manifests checked, no problems.');
    const { stdout: input } = await drover(['render', ...fleet(environment)]);
    await given(input);
    const { items } = await bed.api.listResources();
    expect(items.map(({ name, status, policy }) => [name, status.phase, policy.protect])).toEqual(
      ['lake', 'pool', 'spark'].map((thing) => [`risk-${environment}-${thing}`, 'ready', environment === 'prod']),
    );
    expect((await drover(['plan', '--detailed-exitcode', '-f', '-'], { input })).code).toBe(0);
  });
});
