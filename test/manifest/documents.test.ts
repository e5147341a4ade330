import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { LIMITS } from '../../model/contract/limits.ts';
import { readDocuments } from '../../model/manifest/documents.ts';

const CLEAN = 'name: lake\nspec:\n  script: |\n    one\n    two\n  tags:\n    team: 数据 café\n';
const VALUE = { name: 'lake', spec: { script: 'one\ntwo\n', tags: { team: '数据 café' } } };

const valuesOf = (text) => readDocuments(text).map(({ value, problems }) => (problems.length > 0 ? problems : value));
const problemsOf = (text) => readDocuments(text).flatMap(({ problems }) => problems);

describe('a file as people save it', () => {
  it.each([
    ['a byte order mark', `\ufeff${CLEAN}`],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n')],
    ['lone CRs', CLEAN.replaceAll('\n', '\r')],
    ['comments', `# the lake\n${CLEAN.replace('lake', 'lake # ours')}# end`],
    ['empty documents', `---\n---\n# nothing\n---\n${CLEAN}---\n...\n`],
    ['a YAML 1.1 directive', `%YAML 1.1\n---\n${CLEAN}`],
    ['JSON indented with tabs', JSON.stringify(VALUE, undefined, '\t')],
  ])('reads the same with %s', (_, text) => {
    expect(valuesOf(text)).toEqual([VALUE]);
  });

  it('reads files that were joined with their byte order marks', () => {
    expect(valuesOf(`\ufeff${CLEAN}\ufeff---\n\ufeff${CLEAN}`)).toEqual([VALUE, VALUE]);
  });

  it.each(['5.10', '0042', 'no', '2027-01-31', '1e3', '0x1F', '12:30', '12345678901234567890', 'True'])(
    'keeps the spelling of %s',
    (word) => {
      expect(valuesOf(`a: ${word}\n${word}: b`)).toEqual([{ a: word, [word]: 'b' }]);
    },
  );

  it('tells null from the word in quotes', () => {
    expect(valuesOf('a:\nb: ~\nc: null\nd: "null"\ne: ""')).toEqual([{ a: null, b: null, c: null, d: 'null', e: '' }]);
  });

  it('lets written keys win over merged ones, and earlier merges over later', () => {
    const [{ c }] = valuesOf('a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc: {x: 3, <<: [*a, *b]}');
    expect(c).toEqual({ x: '3', y: '1', z: '2' });
  });

  it('follows an alias to the latest anchor of its name', () => {
    expect(valuesOf('[&a 1, *a, &a 2, *a]')).toEqual([['1', '1', '2', '2']]);
  });

  it('reads back any text that the CLI sends as JSON', () => {
    const text = fc.string({ unit: 'binary' });
    const blocks = fc.dictionary(
      text.filter((key) => key !== '__proto__'),
      text,
      { noNullPrototype: true },
    );
    fc.assert(
      fc.property(blocks, (tags) => {
        expect(valuesOf(JSON.stringify({ tags }))).toEqual([{ tags }]);
      }),
      { seed: 9, numRuns: 300 },
    );
  });
});

describe('a mistake gets its line and its cause', () => {
  it.each([
    ['a:\n  b: 1\n\tc: 2', 3, 'a tab is used'],
    ['a: 1\nb: 2\na: 3', 3, 'the key a appears twice'],
    ['kind: a\nkind: b', 2, 'a line of ---'],
    ['a:\n\u00a0\u00a0b: 1', 2, 'non-breaking'],
    ['a: 1\nb：2\nc: 3', 2, 'full-width colon'],
    ['a: 1\nb:2\nc: 3', 2, 'a space after the colon'],
    ['a: 1\nb = 2\nc: 3', 2, 'as Terraform does'],
    ['a: 1\nb: “x”', 2, 'curly quotes'],
    ['a: 1\nb: "x\nc: 2\nd: 3\n', 2, 'never closed'],
    ['a:\n    b: 1\n  c: 2', 3, 'indentation'],
    ['a: 1\nat: */5 * * * *', 2, 'put the value in quotes'],
    ['a: 1\nb: !important', 2, 'YAML tag'],
    ['a: 1\nb: "C:\\Users"', 2, 'backslash'],
    ['a: 1\nb: {{ name }}', 2, 'template'],
    ['a: 1\nb: *gone', 2, 'names no anchor'],
    ['```yaml\na: 1\n```', 1, 'Markdown code fence'],
    ['```json\n{\n"a": 1\n}\n```', 1, 'Markdown code fence'],
    ['a: 1\n<<: text', 2, '<< takes a block'],
    ['a: 1\n__proto__: {b: 1}', 2, 'cannot be a key'],
    ['{\n  "a": 1\n  "b": 2\n}', 2, 'comma'],
    ['{\n  // why\n  "a": 1\n}', 2, 'JSON has no comments'],
    ['a: 1\n<<<<<<< HEAD\nb: 1\n=======\nb: 2\n>>>>>>> theirs', 2, 'merge conflict'],
    ['a: 1\n---\nb: 1\n---\nc: 1\nc: 2', 6, 'appears twice'],
  ])('%j', (text, line, cause) => {
    expect(problemsOf(text)).toEqual([{ line, message: expect.stringContaining(cause) }]);
  });

  it.each(['*hunter2', '!hunter2', '|hunter2', '"\\Uhunter22"', '@hunter2', '"x"hunter2', ']hunter2'])(
    'without repeating the password %s',
    (password) => {
      const problems = problemsOf(`password: ${password}`);
      expect(problems).toHaveLength(1);
      expect(problems[0].message).not.toContain('hunter');
    },
  );

  it('never throws, whatever is typed', () => {
    const pieces = fc.constantFrom(...'a:-[]{},*&!|>"\'#%? \t\n\\', ': ', '\n  ', '<<', '---', '&a ', '*a');
    fc.assert(
      fc.property(fc.string({ unit: pieces, maxLength: 40, size: 'max' }), (text) => {
        for (const document of readDocuments(text)) {
          expect(document.lineOf(['a', 0, 'a'])).toBeLessThanOrEqual(text.split('\n').length);
        }
      }),
      { seed: 9, numRuns: 3000 },
    );
  });
});

describe('limits', () => {
  const sized = (bytes) => `a: ${'x'.repeat(bytes - 3)}`;
  const nested = (levels) => `${'['.repeat(levels)}x${']'.repeat(levels)}`;
  const aliased = (count) => `[&a x${', *a'.repeat(count)}]`;
  const listed = (count) => `[${'1,'.repeat(count - 1)}]`;

  it.each([
    ['bytes', sized, LIMITS.manifestBytes],
    ['levels', nested, LIMITS.nesting],
    ['aliases', aliased, LIMITS.yamlAliases],
    ['values', listed, LIMITS.values],
  ])('takes the most %s that are allowed, and refuses one more', (unit, make, limit) => {
    expect(problemsOf(make(limit))).toEqual([]);
    expect(problemsOf(make(limit + 1))).toEqual([{ line: 1, message: expect.stringContaining(`${limit} ${unit}`) }]);
  });

  it.each([
    ['lines', (count) => `${`${'\r'.repeat(99_999)}---\r`.repeat(10)}${'\r'.repeat(count - 1_000_000)}`, LIMITS.lines],
    ['document markers', (count) => '---\n'.repeat(count), LIMITS.documentMarkers],
    ['document markers', (count) => '...\n'.repeat(count), LIMITS.documentMarkers],
  ])('refuses too many %s', (unit, make, limit) => {
    expect(problemsOf(make(limit + 1))).toMatchObject([{ message: expect.stringContaining(`${limit} ${unit}`) }]);
  });

  it.each([
    ['[', 'levels deep'],
    ['- ', 'levels deep'],
    ['{}', 'stray characters'],
    ['&a ', 'stray characters'],
  ])('stops at a flood of %j, and keeps the documents before it', (piece, cause) => {
    const [first, ...rest] = valuesOf(`a: 1\n---\n${piece.repeat(60_000)}\n---\nb: 1`);
    expect([first, rest.at(-1)]).toEqual([{ a: '1' }, [{ line: 2, message: expect.stringContaining(cause) }]]);
  });

  it('takes the most values with a key and a comma for each', () => {
    const keys = Array.from({ length: LIMITS.values - 1 }, (_, index) => `${index}: a,\n `);
    expect(problemsOf(`{${keys.join('')}}`)).toEqual([]);
  });

  it('takes no look-alike of a marker for the start of a document', () => {
    const text = `${sized(200_000)}\n---\u00a0${sized(200_000)}`;
    expect(problemsOf(text)).toEqual([{ line: 1, message: expect.stringContaining('larger than the limit') }]);
  });

  it('finds a line in any document, in any order, after its tree is dropped', () => {
    const documents = readDocuments(
      `%YAML 1.1\n${'--- # next\n  a: 1\n\n  b: [x,\n    y]\n...\n'.repeat(8)}  a: 1\n  b: [x, y]`,
    );
    const lines = [4, 10, 16, 22, 28, 34, 40, 46, 49].map((line) => line + 2);
    expect(documents.map(({ lineOf }) => lineOf(['b', 1]))).toEqual(lines);
    expect(documents.toReversed().map(({ lineOf }) => lineOf(['b', 1]))).toEqual(lines.toReversed());
  });

  it('measures each document of a file by itself', () => {
    expect(problemsOf(`${sized(200_000)}\n---\n${sized(200_000)}`)).toEqual([]);
    expect(problemsOf(`a: 1\n---\n${sized(300_000)}`)).toMatchObject([{ line: 2 }]);
  });

  it.each([
    ['nesting that would overflow the stack', nested(50_000), 'levels deep'],
    ['an anchor that holds itself', '&a [*a]', 'levels deep'],
    ['long text that aliases multiply', `[&a ${'x'.repeat(100_000)}, *a, *a]`, 'once aliases are expanded'],
    [
      'aliases of aliases',
      ['a0: &a0 []', ...[1, 2, 3, 4, 5, 6, 7, 8, 9].map((n) => `a${n}: &a${n} [${`*a${n - 1}, `.repeat(9)}]`)].join(
        '\n',
      ),
      'once aliases are expanded',
    ],
  ])('refuses %s', (_, text, cause) => {
    expect(readDocuments(text)).toMatchObject([
      { value: undefined, problems: [{ message: expect.stringContaining(cause) }] },
    ]);
  });
});

describe('the line of a pointer', () => {
  const [{ lineOf }] = readDocuments(`# a comment
groups:
  - &base
    name: core
    size: 2
  - <<: *base
    name: task
  - *base
single:
  - zone: a
    vpc: b
list:
  name: only
  size: 1
`);

  it.each([
    ['a field of a list item', ['groups', 1, 'name'], 7],
    ['a field that is merged in', ['groups', '1', 'size'], 5],
    ['a field behind an alias', ['groups', 2, 'name'], 4],
    ['a block written as a list of one', ['single', 'vpc'], 11],
    ['a list of one written as a block', ['list', 0, 'size'], 14],
    ['a missing field', ['groups', 1, 'disk'], 6],
    ['the whole document', [], 2],
  ])('finds %s', (_, pointer, line) => {
    expect(lineOf(pointer)).toBe(line);
  });
});
