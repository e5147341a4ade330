// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are Drover's variables
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Expansion } from '../../../cli/manifests/expansion.ts';
import { plainOf } from '../../../cli/manifests/traced.ts';
import { escapeVariables } from '../../../cli/manifests/variables.ts';
import { POOL_BASE, repository } from './repository.ts';

/** The spec's first field is on line 4. */
const using = (spec, files = {}) =>
  repository({ '_base.yaml': POOL_BASE, 'a.yaml': `extends: _base.yaml\nname: a\nspec:\n  ${spec}`, ...files });
const read = (spec, vars, options = {}) =>
  using(spec, { 'vars.yaml': vars }).read({ varFile: ['vars.yaml'], ...options });

describe('filling in', () => {
  it('keeps the type of a lone variable, and the spelling of text', async () => {
    const { manifest } = await read(
      'max_size: ${var.most}\n  subnet_ids: ${var.subnets}\n  labels: ${var.labels}\n  tags: { "${var.key}": "v${var.version}", n: "${var.none}" }',
      'most: 20\nsubnets: [subnet-11111111]\nlabels: { id: 0042 }\nkey: spark\nversion: 5.10\nnone: null',
    );
    const { max_size, subnet_ids, labels, tags } = manifest.spec;
    expect([max_size, subnet_ids, labels, tags]).toEqual([20, ['subnet-11111111'], { id: '0042' }, { spark: 'v5.10' }]);
  });

  it("takes a manifest's own `vars` over its base's, and the command line's over both, for that manifest alone", async () => {
    const files = repository({
      '_base.yaml': `vars: { a: base, b: base, c: base }\n${POOL_BASE}  tags: { all: "\${var.a} \${var.b} \${var.c}" }`,
      'one.yaml': 'extends: _base.yaml\nname: one\nvars: { b: own, c: own }',
      'two.yaml': 'extends: _base.yaml\nname: two',
      'wrong.yaml': 'extends: _base.yaml\nname: wrong\nvars: [a]',
    });
    const { manifests, problems } = await files.read({ var: ['c=given'] });
    expect(manifests.map(({ manifest }) => manifest.spec.tags)).toEqual([
      { all: 'base own given' },
      { all: 'base base given' },
    ]);
    expect(problems).toEqual(['wrong.yaml:3: vars: must be a map of names to values']);
  });

  it('leaves other placeholders alone, and expands no value again', async () => {
    const { manifest } = await read(
      'tags: { a: "${HOME} $${x} ${variable} $${var.a} ${var.b}", b: "${var.b}" }',
      'b: $& ${var.b} $${var.b}',
    );
    expect(manifest.spec.tags).toEqual({
      a: '${HOME} $${x} ${variable} ${var.a} $& ${var.b} $${var.b}',
      b: '$& ${var.b} $${var.b}',
    });
  });

  it('lets a later file beat an earlier one, and --var beat both', async () => {
    const { manifest } = await using('tags: { t: "${var.a} ${var.b} ${var.c}" }', {
      '_1.yaml': 'a: 1\nb: 1\nc: 1',
      '_2.json': '\ufeff{\r\n\t"b": 2,\r\n\t"c": 2\r\n}',
    }).read({ var: ['c=x=3'], varFile: ['_1.yaml', '_2.json'] });
    expect(manifest.spec.tags).toEqual({ t: '1 2 x=3' });
  });

  it("serves for a base's path, the kind and an item's key", async () => {
    const base = `${POOL_BASE.replace(/^kind: .*/, 'kind: ${var.kind}')}  taints: [{ key: dev, value: a, effect: NoSchedule }]`;
    const { manifest } = await repository({
      '_dev.yaml': base,
      'a.yaml': 'extends: _${var.env}.yaml\nname: a\nspec: { taints: [{ key: "${var.env}", effect: NoSchedule }] }',
    }).read({ var: ['env=dev', 'kind=tencentcloud_kubernetes_node_pool'] });
    expect(manifest.spec.taints).toEqual([{ key: 'dev', value: 'a', effect: 'NoSchedule' }]);
  });

  it('undoes the escaping of any text', () => {
    const text = fc.string({ unit: fc.constantFrom('$', '{', '}', 'var.', '${var.', 'a') });
    const source = { value: null, problems: [], lineOf: () => 1, file: 'a.yaml', folder: '.' };
    fc.assert(
      fc.property(fc.dictionary(text, fc.array(text), { noNullPrototype: true }), (value) => {
        expect(plainOf(new Expansion(new Map()).fill(escapeVariables(value), source))).toEqual(value);
      }),
      { seed: 1 },
    );
  });
});

describe("Terraform's outputs", () => {
  const outputs = JSON.stringify(
    {
      subnets: { sensitive: false, type: ['list', 'string'], value: ['subnet-11111111'] },
      password: { sensitive: true, type: 'string', value: 'Canary-1' },
    },
    undefined,
    2,
  );

  it('are read from standard input, whatever unused ones are sensitive', async () => {
    const { manifest } = await using('subnet_ids: ${var.subnets}').read({ varFile: ['-'], input: outputs });
    expect(manifest.spec.subnet_ids).toEqual(['subnet-11111111']);
  });

  it.each(['${var.password}', 'a ${var.password}'])('are refused in %s if sensitive', async (text) => {
    const { names, problems } = await read(`name: ${text}`, outputs);
    expect(problems).toEqual([
      'a.yaml:4: var.password is a sensitive output, and a manifest holds no secret value; run "terraform output -raw password | drover secret set password" and write { secret: password }',
    ]);
    expect(names).toEqual([]);
  });
});

describe('errors', () => {
  const VARS = 'most: many\nsubnets:\n  - subnet-11111111\n  - [a]\nnone: null\nproto: __proto__';

  it.each([
    ['name: ${var.subnet}', 'var.subnet is not set; did you mean subnets?'],
    [
      'name: ${var.region}',
      'var.region is not set; give --var region=VALUE or a --var-file, or write $${var. for the text itself',
    ],
    ['name: ${var.subnets[0]}', 'a variable is written ${var.NAME}; write $${var. for the text itself'],
    [
      'name: a${var.subnets}',
      'var.subnets is a list or a map, which cannot be part of a text or a key (var.subnets is set at vars.yaml:2)',
    ],
    [
      'name: a${var.none}',
      'var.none is null, which cannot be part of a text or a key (var.none is set at vars.yaml:5)',
    ],
    ['max_size: ${var.most}', 'a: max_size: must be a whole number, not "many" (var.most is set at vars.yaml:1)'],
    ['max_size: 1${var.x}', 'a: max_size: must be a whole number, not "1y" (var.x is set by --var)'],
    [
      'subnet_ids: ${var.subnets}',
      'a: subnet_ids.1: must be text, not a list of 1 (var.subnets is set at vars.yaml:4)',
    ],
    ['tags: { y: 1, "${var.x}": 2 }', 'the key y appears twice in one block; keep one (var.x is set by --var)'],
    ['tags: { "${var.proto}": 2 }', '__proto__ cannot be a key (var.proto is set at vars.yaml:6)'],
    ['subnet_ids: [${var.x}]', 'a variable inside [ ] or { } needs quotes, as in ["${var.NAME}"]'],
    ['tags: { a: b-${var.x} }', 'a variable inside [ ] or { } needs quotes, as in ["${var.NAME}"]'],
  ])('explain %s', async (spec, message) => {
    expect((await read(spec, VARS, { var: ['x=y'] })).problems).toEqual([`a.yaml:4: ${message}`]);
  });

  it.each([
    ['', { var: ['size'] }, '--var size: must be NAME=VALUE'],
    ['size = 3', {}, 'vars.yaml:1: a file of variables is one map of names to values'],
    ['a: 1\n---\nb: 2', {}, 'vars.yaml:3: a file of variables is one map of names to values'],
    ['a: 1\na: 2', {}, 'vars.yaml:2: the key a appears twice'],
    ['', { varFile: ['gone.yaml'] }, 'gone.yaml: cannot be read: no such file or directory'],
    ['', { varFile: ['-'], paths: ['-'] }, 'can hold the manifests or the variables, but not both'],
  ])('in %j or %j leave no manifest', async (vars, options, message) => {
    const { names, problems } = await read('max_size: 5', vars, options);
    expect([names, problems]).toEqual([[], [expect.stringContaining(message)]]);
  });

  it.each([
    [`name: ${'${var.v}'.repeat(20_000)}`, `v: ${'x'.repeat(200_000)}`, 'more than 262144 bytes'],
    [`subnet_ids: [${Array(5000).fill('"${var.v}"')}]`, `v: [${Array(5000).fill('a')}]`, 'more than 20000 values'],
    [
      `name: ${'['.repeat(20)}"\${var.v}"${']'.repeat(20)}`,
      `v: ${'['.repeat(20)}${']'.repeat(20)}`,
      'more than 32 levels',
    ],
  ])('stop oversize expansion %#', async (spec, vars, message) => {
    expect((await read(spec, vars)).problems).toEqual([expect.stringContaining(message)]);
  });
});
