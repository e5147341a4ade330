import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { inOrder } from '../../cli/manifests/order.ts';
import { LAKE, openShell, SANDBOX } from './shell.ts';

const lineOf = (text, part) => text.split('\n').findIndex((line) => line.includes(part)) + 1;

describe('validate', () => {
  it('accepts every example without calling a server', async () => {
    const { drover } = await openShell();
    const fetch = () => Promise.reject(new Error('It called.'));
    const { code, stdout } = await drover(['validate', '-f', 'examples'], { fetch });
    expect(stdout).toContain('✓ analytics (alicloud_emrv2_cluster)');
    expect(code).toBe(0);
  });

  it('refuses a value that can never work, and passes a setting without effect with a warning', async () => {
    const { drover, file } = await openShell();
    const spark = readFileSync('examples/azure/spark.yaml', 'utf8');
    const bad = spark.replace(/\.(blob|dfs)\./, '.privatelink.$1.');
    const refused = await drover(['validate', '-f', file('bad.yaml', bad)]);
    expect(refused.code).toBe(1);
    expect(refused.stderr).toMatch(new RegExp(`^bad.yaml:${lineOf(bad, 'privatelink')}: .*refuses a privatelink host`));

    const inert = spark.replace('\nspec:\n', '\nspec:\n  compute_isolation: { host_sku: ESv3-Type1 }\n');
    const path = file('inert.yaml', inert);
    const { code, stdout } = await drover(['validate', '-f', path]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /Warnings\n +inert.yaml:\d+: .*host_sku: has no effect.*\n1 manifest checked, no problems, 1 warning/,
    );
    expect((await drover(['validate', '--json', '-f', path])).json().warnings).toMatchObject([
      { line: lineOf(inert, 'host_sku'), path: 'compute_isolation.host_sku' },
    ]);
  });

  it('lists the problems of every file at once, each with its line, path and fix', async () => {
    const { drover, file } = await openShell();
    const broken = LAKE.replace('node_count: 3', 'node_count: three').replace('ram_role', 'ram_rol');
    const paths = [
      file('a b.yaml', broken),
      file('c.yml', 'kind: x\n\tname: y'),
      file('d.yaml', `${SANDBOX}---\n${SANDBOX}`),
    ];
    const { code, stdout, stderr } = await drover(['validate', ...paths.flatMap((path) => ['-f', path])]);
    const [name, again] = [lineOf(SANDBOX, 'name:'), lineOf(SANDBOX, 'name:') + SANDBOX.split('\n').length];
    expect(stderr.split('\n')).toEqual([
      `a b.yaml:${lineOf(broken, 'ram_rol')}: analytics: node_attributes.ram_rol: unknown field; did you mean ram_role?`,
      `a b.yaml:${lineOf(broken, 'three')}: analytics: node_groups.core.node_count: must be a whole number, not "three"`,
      'c.yml:2: a tab is used for indentation; YAML needs spaces',
      `d.yaml:${again}: emr-sandbox: name: is also the name at d.yaml:${name}; each resource needs its own`,
      '',
      'Error: 4 problems found.',
      '',
    ]);
    expect([code, stdout]).toEqual([1, '']);
  });

  it('reads a folder at any depth, each file once, and passes over what is hidden or no manifest', async () => {
    const { drover, file, folder } = await openShell();
    const lake = file('数据 湖/lake.YML', LAKE);
    file('sandbox.yaml', SANDBOX);
    file('.github/ci.yaml', 'on: push');
    file('README.md', '# Ours');
    const { json } = await drover(['validate', '--json', '-f', folder, '-f', lake]);
    expect(json().items.map(({ name }) => name)).toEqual(['emr-sandbox', 'analytics']);
  });

  it('takes a list for its manifests, and finds the line inside it', async () => {
    const { drover } = await openShell();
    const { json } = await drover(['validate', '--json', '-f', '-'], { input: '[\n{"name": "a",\n"kind": "emr"}\n]' });
    expect(json().error.problems).toMatchObject([{ file: '(standard input)', line: 3, resource: 'a', path: 'kind' }]);
  });

  it.each([
    ['empty.yaml', '# nothing yet\n', 'holds no manifest'],
    ['utf16.yaml', Buffer.from(`\ufeff${LAKE}`, 'utf16le'), 'is not UTF-8 text; save it again as UTF-8'],
    ['latin1.yaml', Buffer.from(`${LAKE}# café`, 'latin1'), 'is not UTF-8 text; save it again as UTF-8'],
    ['huge.yaml', '#'.repeat(9_000_000), 'is larger than the limit of 8388608 bytes'],
    ['main.tf', 'resource "a" "b" {}', 'is Terraform source'],
  ])('says why %s cannot be used', async (name, text, message) => {
    const { drover, file } = await openShell();
    const { code, stderr } = await drover(['validate', '-f', file(name, text)]);
    expect(stderr).toContain(`${name}: ${message}`);
    expect(code).toBe(1);
  });

  it('names a path that is missing, and a folder with nothing to read', async () => {
    const { drover, folder } = await openShell();
    const { stderr } = await drover(['validate', '-f', `${folder}/gone.yaml`, '-f', folder]);
    expect(stderr).toContain('gone.yaml: cannot be read: no such file or directory');
    expect(stderr).toContain('holds no .yaml, .yml or .json file');
  });
});

describe('ordering', () => {
  const linked = (links) => Object.entries(links).map(([name, after]) => ({ name, after }));

  it('puts parents first and leaves the rest as given', () => {
    const { ordered, cycles } = inOrder(linked({ c: ['b'], z: ['elsewhere'], b: ['a'], a: [] }));
    expect([ordered.map(({ name }) => name).join(''), cycles]).toEqual(['abcz', []]);
  });

  it('names each cycle once', () => {
    const { cycles } = inOrder(linked({ x: ['a'], a: ['b'], b: ['a'], c: ['c'] }));
    expect(cycles.map((cycle) => cycle.join(''))).toEqual(['aba', 'cc']);
  });
});
