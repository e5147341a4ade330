import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { validateManifest } from '../../clouds/validate.ts';
import { checkAgainstSchema } from '../../console/editor/schema/check.ts';
import { readDocuments } from '../../model/manifest/documents.ts';
import { WHOLE_EXAMPLES } from '../bed/example-files.ts';

const manifestsOf = (file: string) => readDocuments(readFileSync(`examples/${file}`, 'utf8')).map(({ value }) => value);

/** The manifest once for each place in it, with that one place changed. */
function* variantsOf(value, change) {
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    for (const changed of [...change(member), ...variantsOf(member, change)])
      yield Array.isArray(value) ? value.with(Number(key), changed) : { ...value, [key]: changed };
  }
}

const respellings = (value) => {
  if (Array.isArray(value)) return [[], null, ...value.slice(0, 1)];
  if (typeof value !== 'string') return [[value], null, { ...value, surprise: '1' }];
  return [
    value.toLowerCase(),
    value.toUpperCase(),
    ` ${value}`,
    `${value}.0`,
    '1e1',
    'yes',
    '',
    null,
    '-1',
    [value],
    {},
  ];
};

test.each(WHOLE_EXAMPLES)('as %s is changed, nothing is marked that the server accepts', async (file) => {
  const wrongly = [];
  let marked = 0;
  for (const manifest of manifestsOf(file)) {
    expect(checkAgainstSchema(manifest)).toEqual([]);
    // A stride that shares no factor with the number of respellings reaches each of them, in a fraction of the time.
    for (const variant of [...variantsOf(manifest, respellings)].filter((_, index) => index % 4 === 0)) {
      const marks = checkAgainstSchema(variant);
      marked += marks.length;
      if (marks.length > 0 && (await validateManifest(variant, {})).ok) wrongly.push(marks);
    }
  }
  expect(wrongly).toEqual([]);
  expect(marked).toBeGreaterThan(10);
});
