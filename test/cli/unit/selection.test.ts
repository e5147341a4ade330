import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { namesInCycles } from '../../../cli/manifests/order.ts';
import { POOL_BASE, pool, repository } from './repository.ts';

describe('what is a manifest', () => {
  it.each([
    ['nothing under _ without a name', { '_b/x.yaml': POOL_BASE, '_vars.yaml': 'name: risk\nsize: 3' }, []],
    ['whatever under _ has a name', { '_old/b.yaml': pool('b'), '_c.yaml': pool('c') }, ['c', 'b']],
    ['a file under _ that inherits its name', { '.b.yaml': pool('b'), '_b.yaml': 'extends: .b.yaml' }, ['b']],
    ['no extended file without a name', { 'x.yaml': POOL_BASE, 'b.yaml': 'extends: x.yaml\nname: b' }, ['b']],
    ['no rules file', { 'rules.yaml': 'admins: []\nguardrails: []' }, []],
    ['a whole manifest that is extended', { 'b.yaml': 'extends: a.yaml\nname: b' }, ['b']],
  ])('%s', async (_, files, others) => {
    const { names, problems } = await repository({ 'a.yaml': pool('a'), ...files }).read();
    expect([names.toSorted(), problems]).toEqual([['a', ...others].sort(), []]);
  });

  it('is no base that the shell has listed, and no file of variables', async () => {
    const { read } = repository({ 'a.yaml': pool('a'), '_x.yaml': POOL_BASE, 'dev.yaml': 'size: 3' });
    const { names, problems } = await read({
      paths: ['_x.yaml', 'a.yaml', 'dev.yaml'],
      varFile: ['dev.yaml', 'a.yaml'],
    });
    expect([names, problems]).toEqual([['a'], []]);
  });

  it.each([
    ['a nameless file that nothing extends', { 'x.yaml': POOL_BASE }, 'x.yaml:1: name: is required'],
    ['a rules file with a foreign field', { 'x.yaml': 'admins: []\nspec: {}' }, 'x.yaml:1: kind'],
    ['a file under _ that cannot be parsed', { '_x.yaml': `${pool('x')}\tbad: 1` }, '_x.yaml:15: a tab'],
    ['a file under _ with a misspelt name', { '_x.yaml': pool('x').replace('name', 'nme') }, 'did you mean name?'],
    ['a file under _ with a misspelt kind', { '_x.yaml': pool('x').replace('kind', 'knd') }, 'did you mean kind?'],
    [
      'a named file under _ that is extended',
      { '_x.yaml': pool('x'), 'b.yaml': 'extends: _x.yaml\nname: b' },
      '_x.yaml:1: has a name like a manifest, but is kept under _ and extended by b.yaml like a base; remove the name',
    ],
  ])('is in doubt for %s', async (_, files, message) => {
    expect((await repository(files).read()).problems.join('\n')).toContain(message);
  });

  it('does not depend on the folders above the given one', async () => {
    const { problems } = await repository({ '_work/repo/x.yaml': POOL_BASE }).read({ paths: ['_work/repo'] });
    expect(problems).toEqual([expect.stringContaining('name: is required')]);
  });
});

describe('links', () => {
  it('are followed into folders, once, and leave a base where it is', async () => {
    const { at, read } = repository({
      'dev/a.yaml': pool('a'),
      'team/b.yaml': 'extends: ../x.yaml\nname: b',
      'x.yaml': POOL_BASE,
    });
    symlinkSync(at('team'), at('dev/team'));
    symlinkSync(at('dev'), at('team/back'));
    const { names, problems } = await read({ paths: ['dev'] });
    expect([names, problems]).toEqual([['a', 'b'], []]);
  });

  it.each([
    ['gone', 'no such file or directory'],
    ['..', 'it links to a folder above the one that is searched'],
  ])('are a problem if they lead to %s', async (target, message) => {
    const { at, read } = repository({ 'dev/a.yaml': pool('a'), 'prod/b.yaml': pool('b') });
    symlinkSync(target, at('dev/team'));
    const { names, problems } = await read({ paths: ['dev'], allowEmpty: true });
    expect([names, problems]).toEqual([['a'], [`dev/team: cannot be read: ${message}`]]);
  });
});

describe('empty input', () => {
  it.each(['bare', 'bases', 'empty.yaml', '-'])('in %s is a problem unless it is allowed', async (path) => {
    const { at, read } = repository({ 'bases/_x.yaml': POOL_BASE, 'empty.yaml': '' });
    mkdirSync(at('bare'));
    expect((await read({ paths: [path] })).problems).toEqual([expect.stringContaining('holds no')]);
    expect(await read({ paths: [path], allowEmpty: true })).toMatchObject({ names: [], problems: [] });
  });

  it('is never a path that does not exist', async () => {
    const { problems } = await repository({}).read({ paths: ['gone'], allowEmpty: true });
    expect(problems).toEqual(['gone: cannot be read: no such file or directory']);
  });
});

describe('beside a problem', () => {
  it('only the manifests that have none are returned', async () => {
    const [, gateway] = readFileSync('examples/alicloud/emr-v1-hadoop.yaml', 'utf8').split(/^---/m);
    const { names, problems } = await repository({
      'good.yaml': pool('good'),
      'twins.yaml': `${pool('twin')}---\n${pool('twin')}`,
      'half-twins.yaml': `${pool('half')}---\nname: half\nextends: gone.yaml`,
      'key.yaml': `${pool('key')}region: ap-beijing`,
      'cycle.yaml': gateway.replace(/^name: .*/m, 'name: loop').replace(/ref: [\w-]+/, 'ref: loop'),
    }).read();
    expect(names).toEqual(['good']);
    expect(problems).toHaveLength(5);
  });

  it('two manifests that inherit one name are both named', async () => {
    const { problems } = await repository({
      '.x.yaml': pool('x'),
      'a.yaml': 'extends: .x.yaml',
      'b.yaml': 'extends: .x.yaml',
    }).read();
    expect(problems).toEqual(['b.yaml:1: x: name: is also the name at a.yaml:1; each resource needs its own']);
  });

  it('every member of overlapping cycles is found', () => {
    const links = Object.entries({ a: ['b', 'c'], b: ['a'], c: ['b'], d: ['a'] });
    expect(namesInCycles(links.map(([name, after]) => ({ name, after })))).toEqual(['a', 'b', 'c']);
  });
});
