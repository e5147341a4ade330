import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parseAllDocuments } from 'yaml';
import { KIND_NAMES } from '../../clouds/registry.ts';
import { validateManifest } from '../../clouds/validate.ts';
import { WHOLE_EXAMPLES } from '../bed/example-files.ts';

const examples = WHOLE_EXAMPLES.flatMap((path) =>
  parseAllDocuments(readFileSync(`examples/${path}`, 'utf8')).map((each) => [path, each.toJS()]),
).filter(([, document]) => KIND_NAMES.includes(document?.kind));

/** Each copy of `value` that has `stranger` in one place. A list's item is doubled, so that its key repeats. */
function* spoilt(value, stranger) {
  yield stranger;
  if (typeof value !== 'object' || value === null) return;
  for (const [key, member] of Object.entries(value)) {
    for (const next of spoilt(member, stranger)) {
      yield Array.isArray(value) ? value.toSpliced(Number(key), 1, next, next) : { ...value, [key]: next };
    }
  }
}

test.each(examples)('no message about %s shows a misplaced block as text', async (_, example) => {
  const errors = [];
  for (const stranger of [{ fill_in: 'unknown' }, [{ fill_in: 'unknown' }]]) {
    for (const document of spoilt(example, stranger)) errors.push(...((await validateManifest(document)).errors ?? []));
  }
  expect(errors).not.toEqual([]);
  expect(errors.filter((error) => JSON.stringify(error).includes('[object'))).toEqual([]);
});
