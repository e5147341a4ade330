import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { validateManifest } from '../../../clouds/validate.ts';
import { POOL_BASE, pool, repository } from './repository.ts';

const baseFrom = (example) =>
  readFileSync(`examples/${example}.yaml`, 'utf8')
    .split(/^---/m)[0]
    .replace(/^name: .*\n/m, '');
const LAKE_BASE = baseFrom('alicloud/data-lake');
const over = (base, text) => repository({ '_base.yaml': base, 'a.yaml': `extends: _base.yaml\nname: a\n${text}` });
const specOver = async (base, spec) => {
  const { manifest, problems } = await over(base, `spec: ${spec}`).read();
  expect(problems).toEqual([]);
  return manifest.spec;
};
const counts = ({ node_groups }) => node_groups.map((group) => `${group.node_group_name} ${group.node_count}`);

describe('merging', () => {
  it('merges maps and blocks, replaces plain lists, and removes what is null', async () => {
    const spec = await specOver(
      `${POOL_BASE}  tags: { a: 1, b: 2 }\n  labels: { c: 3 }`,
      '{ tags: { b: null, d: 0042 }, labels: null, subnet_ids: [subnet-11111111], auto_scaling_config: { system_disk_size: 60 } }',
    );
    expect([spec.tags, spec.labels, spec.subnet_ids]).toEqual([{ a: '1', d: '0042' }, undefined, ['subnet-11111111']]);
    expect(spec.auto_scaling_config).toMatchObject({ instance_type: 'S5.LARGE8', system_disk_size: 60 });
  });

  it.each([
    ['[{ node_group_name: task, node_count: 9 }]', ['master 1', 'core 3', 'task 9']],
    ['{ node_group_name: core, node_count: 5 }', ['master 1', 'core 5', 'task 2']],
    ['[{ task: null }, { node_group_name: core, node_count: 5 }]', ['master 1', 'core 5']],
    ['[]', ['master 1', 'core 3', 'task 2']],
  ])('merges %s into a list by its key', async (groups, expected) => {
    expect(counts(await specOver(LAKE_BASE, `{ node_groups: ${groups} }`))).toEqual(expected);
  });

  it('matches a compound key whatever the case of its choice, removes by it, and adds new items last', async () => {
    const taints = '[{ key: a, value: x, effect: NoSchedule }, { key: a, value: x, effect: NoExecute }]';
    const spec = await specOver(
      `${POOL_BASE}  taints: ${taints}`,
      '{ taints: [{ key: b, value: z, effect: NoExecute }, { key: a, effect: noschedule, value: y }, a/NoExecute: null] }',
    );
    expect(spec.taints).toEqual([
      { key: 'a', value: 'y', effect: 'NoSchedule' },
      { key: 'b', value: 'z', effect: 'NoExecute' },
    ]);
  });

  it('matches an item by the default of its key', async () => {
    const base = baseFrom('alicloud/emr-v1-hadoop').replace(/host_group_name: .*\n +/g, '');
    const { host_group } = await specOver(base, '{ host_group: [{ host_group_name: core, node_count: 7 }] }');
    expect(host_group).toContainEqual(expect.objectContaining({ host_group_type: 'CORE', node_count: 7 }));
  });

  it('takes a former spelling for the same field, and a list of one for a block', async () => {
    const spec = await specOver(POOL_BASE, '{ auto_scaling_config: [{ security_group_ids: [sg-11111111] }] }');
    expect(spec.auto_scaling_config).toMatchObject({
      instance_type: 'S5.LARGE8',
      orderly_security_group_ids: ['sg-11111111'],
    });
  });

  it('lays bases down in order, a shared one only once, and passes on no rename', async () => {
    const { manifest } = await repository({
      '_b/pool.yaml': `renamed_from: old\n${POOL_BASE}  tags: { kept: 1, dropped: 1 }`,
      '_b/large.yaml': 'extends: pool.yaml\nspec: { max_size: 50, min_size: 5 }',
      '_b/tidy.yaml': 'extends: pool.yaml\nspec: { min_size: 6, tags: { dropped: null } }',
      'prod/a.yaml': 'extends: [../_b/large.yaml, ../_b/tidy.yaml]\nname: a',
    }).read();
    expect([manifest.spec.max_size, manifest.spec.min_size, manifest.spec.tags]).toEqual([50, 6, { kept: '1' }]);
    expect(manifest.renamed_from).toBeUndefined();
  });

  it('reads files as Windows saves them', async () => {
    const saved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    const { manifest } = await repository({
      '_bases/pool.yaml': saved(POOL_BASE),
      'dev/a.yaml': saved('extends: ..\\_bases\\pool.yaml\nname: a\n'),
    }).read();
    expect(manifest).toEqual((await repository({ 'a.yaml': pool('a') }).read()).manifest);
  });

  it('looks for the base of standard input from the working directory', async () => {
    const { at, read } = repository({ 'base.yaml': POOL_BASE });
    const { names } = await read({ paths: ['-'], input: `extends: ${relative('.', at('base.yaml'))}\nname: a` });
    expect(names).toEqual(['a']);
  });
});

describe('errors', () => {
  it('name the file and line of each value', async () => {
    const base = POOL_BASE.replace('min_size: 2', 'min_size: two');
    const { problems } = await over(base, 'spec:\n  max_size: ten\n  vpc_id: null\n  lables: null').read();
    expect(problems).toEqual([
      '_base.yaml:8: a: min_size: must be a whole number, not "two"',
      'a.yaml:4: a: max_size: must be a whole number, not "ten"',
      'a.yaml:5: a: vpc_id: is required; give text',
      'a.yaml:6: a: lables: unknown field; did you mean labels?',
    ]);
  });

  it("lead the API's pointers into a merged list", async () => {
    const { read, shown } = over(LAKE_BASE, 'spec:\n  node_groups:\n    - node_group_name: task\n      node_count: 9');
    const [{ locate, document }] = (await read()).manifests;
    const placeOf = (field) => shown(locate({ pointer: `/spec/node_groups/2/${field}`, message: 'no' }));
    const line = LAKE_BASE.split('\n').findIndex((text) => text.includes('ecs.c7.2xlarge')) + 1;
    expect([placeOf('node_count'), placeOf('instance_types/1')]).toEqual([
      'a.yaml:6: a: no',
      `_base.yaml:${line}: a: no`,
    ]);
    expect(document).not.toHaveProperty('extends');
  });

  it.each([
    ['[tsk: null]', 'a.yaml:3: removes the item tsk, which no base has; did you mean task?'],
    ['[node_group_name: task, node_group_name: task]', 'a.yaml:3: a: node_groups.task: repeats task'],
  ])('refuse the items %s', async (groups, message) => {
    const { names, problems } = await over(LAKE_BASE, `spec: { node_groups: ${groups} }`).read();
    expect(problems.join('\n')).toContain(message);
    expect(names).toEqual([]);
  });

  it.each([
    ['gone.yaml', 'a.yaml:1: extends: gone.yaml cannot be read: no such file or directory'],
    ['_b', 'a.yaml:1: extends: _b is not a file'],
    ['{ path: x }', 'a.yaml:1: extends: must be the path of a file, or a list of paths'],
    ['_b/two.yaml', 'a.yaml:1: extends: _b/two.yaml holds 2 documents, and a base holds one'],
    ['_b/text.yaml', "a.yaml:1: extends: _b/text.yaml is not a block of a manifest's fields"],
    ['_b/tab.yaml', '_b/tab.yaml:2: a tab is used for indentation; YAML needs spaces'],
    ['a.yaml', 'a.yaml:1: extends: closes a cycle of bases (a.yaml → a.yaml); remove one of them'],
    [
      '_b/back.yaml',
      '_b/back.yaml:1: extends: closes a cycle of bases (a.yaml → _b/back.yaml → a.yaml); remove one of them',
    ],
  ])('say why %s is no base', async (path, message) => {
    const { problems } = await repository({
      'a.yaml': `extends: ${path}\nname: a`,
      '_b/two.yaml': 'ttl: 1h\n---\nttl: 2h',
      '_b/text.yaml': 'hello',
      '_b/tab.yaml': 'spec:\n\tname: a',
      '_b/back.yaml': 'extends: ../a.yaml',
    }).read({ paths: ['a.yaml'] });
    expect(problems).toEqual([message]);
  });

  it('come once from a base that many extend, and hold them all back', async () => {
    const { names, problems } = await repository({
      '_base.yaml': `${POOL_BASE}region: ap-beijing`,
      'a.yaml': 'extends: _base.yaml\nname: a\n---\nextends: _base.yaml\nname: b',
      'c.yaml': pool('c'),
    }).read();
    expect([names, problems]).toEqual([['c'], ['_base.yaml:14: the key region appears twice in one block; keep one']]);
  });

  it('send a caller of the API to the CLI', async () => {
    expect(await validateManifest({ extends: 'base.yaml', name: 'a' })).toMatchObject({
      errors: [{ path: 'extends', message: expect.stringContaining('drover render') }],
    });
  });
});

describe('limits', () => {
  const fanOut = (levels) => {
    const bases = Array.from({ length: levels }, (_, level) => [
      `_${level}.yaml`,
      level === 0 ? POOL_BASE : `extends: [${Array(10).fill(`_${level - 1}.yaml`)}]`,
    ]);
    return repository({ ...Object.fromEntries(bases), 'a.yaml': `extends: _${levels - 1}.yaml\nname: a` });
  };

  it('allow 32 bases, by however many ways they are reached', async () => {
    expect((await fanOut(32).read()).names).toEqual(['a']);
    expect((await fanOut(33).read()).problems).toEqual([
      'a.yaml:1: extends: leads to more than 32 bases, which is the limit for one manifest',
    ]);
  });

  it('count a manifest and its bases together', async () => {
    const large = `external_id: ${'x'.repeat(200_000)}`;
    const { problems } = await over(large, large).read();
    expect(problems).toEqual(['a.yaml:3: more than 262144 bytes, once bases and variables are expanded']);
  });

  it('refuse a short file that uses a large base many times', async () => {
    const { problems } = await repository({
      '_base.yaml': `external_id: ${'x'.repeat(250_000)}`,
      'a.yaml': 'extends: _base.yaml\nname: a\n---\n'.repeat(1000),
    }).read();
    expect(problems).toEqual([expect.stringMatching(/^a.yaml:\d+: the manifests up to here come to more than/)]);
  });
});
