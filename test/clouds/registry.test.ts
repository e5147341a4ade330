import { existsSync, readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { cloudOf, FAMILIES, KIND_NAMES, kindsOn, loadKind, loadStarter, titleOf } from '../../clouds/registry.ts';
import { validateManifest } from '../../clouds/validate.ts';
import { CLOUD_NAMES } from '../../model/accounts.ts';
import { bundle } from '../../scripts/build/bundle.ts';
import { WHOLE_EXAMPLES } from '../bed/example-files.ts';
import { loadSubjects, SUBJECTS } from '../conformance/families.ts';

const kindsWithExamples = WHOLE_EXAMPLES.flatMap((path) =>
  parseAllDocuments(readFileSync(`examples/${path}`, 'utf8')),
).map((document) => document.get('kind'));

describe.each(FAMILIES)('the family $name', (family) => {
  it('has a page in the manual and a file that runs the conformance suite', () => {
    const files = [`docs/clouds/${family.name}.md`, `test/conformance/${family.name}.test.ts`];
    expect(files.filter((file) => !existsSync(file))).toEqual([]);
  });

  it('has an example for the benchmarks', async () => {
    const { benchmark } = await loadSubjects(family);
    const [document] = parseAllDocuments(readFileSync(`examples/${benchmark.example}.yaml`, 'utf8'));
    expect(family.kinds.map(({ name }) => name)).toContain(document.get('kind'));
  });

  describe.each(family.kinds.map(({ name }) => name))('%s', (name) => {
    it("loads the kind of that name, on the family's cloud", async () => {
      const kind = await loadKind(name);
      expect([kind.name, kind.cloud.name, cloudOf(name)]).toEqual([name, family.cloud, family.cloud]);
    });

    it('has a valid starter', async () => {
      const starter = await loadStarter(name);
      expect(await validateManifest({ kind: name, name: 'first', ...starter('first') })).toMatchObject({ ok: true });
    });

    it('has an example', () => {
      expect(kindsWithExamples).toContain(name);
    });
  });
});

it('gives each kind its own name and title, and one cloud', () => {
  expect(new Set(KIND_NAMES).size).toBe(KIND_NAMES.length);
  expect(new Set(KIND_NAMES.map(titleOf)).size).toBe(KIND_NAMES.length);
  expect(CLOUD_NAMES.flatMap(kindsOn).sort()).toEqual(KIND_NAMES.toSorted());
});

it('builds a kind once, even for callers that ask at the same moment', async () => {
  for (const name of KIND_NAMES) {
    const [one, other] = await Promise.all([loadKind(name), loadKind(name)]);
    expect(one).toBe(other);
  }
});

it('loads no kind, starter, dialect or package until one is asked for', async () => {
  const entry = 'clouds/registry.ts';
  const { modules } = await bundle('unwritten', { input: entry, write: false });
  const loadedWith = (file) => {
    const imports = modules.get(file)?.importedIds ?? [];
    return [file, ...imports.flatMap((id) => loadedWith(relative('.', id)))];
  };
  const listsKinds = (file) => /^clouds\/[^/]+\/[^/]+\/(index|cluster-types)\.ts$/.test(file);
  expect(loadedWith(entry).filter((file) => !listsKinds(file))).toEqual([entry]);
});

it('has a test subject for every kind', () => {
  expect(SUBJECTS.map(({ kind }) => kind)).toEqual(KIND_NAMES);
});

it('fails the tests over all kinds when a kind has no subject', async () => {
  const [family] = FAMILIES;
  const grown = { ...family, kinds: [...family.kinds, { name: 'new_kind' }] };
  await expect(loadSubjects(grown)).rejects.toThrow('new_kind has no subject');
});
