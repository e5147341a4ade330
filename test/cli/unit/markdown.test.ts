import fc from 'fast-check';
import { micromark } from 'micromark';
import { gfm, gfmHtml } from 'micromark-extension-gfm';
import { parseFragment } from 'parse5';
import { describe, expect, it } from 'vitest';
import { printable } from '../../../cli/output/text.ts';
import { renderMarkdown } from '../../../cli/plans/markdown.ts';
import { call, inHours, NOW, planned } from './views.ts';

const GITHUB_LIMIT = 65_536;

const comment = (fields) =>
  `${renderMarkdown({ workspace: 'prod', plans: [], removals: [], problems: [], notes: [], ...fields }, NOW).join('\n')}\n`;

const destruction = (cause, at = null, summary = `The ${cause}.`) => ({ cause, at, summary });
const update = (name, to, fields = {}) =>
  planned({ action: 'update', changes: [{ path: 'tags.team', from: 'a', to }], ...fields }, name);
const removal = (name, plan = {}, kept = false) => ({
  name,
  kind: 'kind',
  kept,
  after: [],
  plan: { steps: [], warnings: [], destroys: kept ? [] : [destruction('delete')], ...plan },
});

/** As a browser would get it: the tags and the prose, and apart from them the text of each piece of code. */
function read(markdown) {
  const html = micromark(markdown, { allowDangerousHtml: true, extensions: [gfm()], htmlExtensions: [gfmHtml()] });
  const code = [];
  const outline = (node) => {
    if (node.nodeName === '#text') return node.value;
    if (node.nodeName === '#comment') return `<!--${node.data}-->`;
    if (node.nodeName === 'code' && node.childNodes.every((child) => child.nodeName === '#text')) {
      code.push(node.childNodes.map((child) => child.value).join(''));
      return '<code/>';
    }
    return `<${node.nodeName}>${node.childNodes.map(outline).join('')}</${node.nodeName}>`;
  };
  return { outline: parseFragment(html).childNodes.map(outline).join(''), code };
}

const count = (text, pattern) => text.match(pattern)?.length ?? 0;

describe('the pull request comment', () => {
  it('gives the summary, all destruction and the refusals before any details', () => {
    const text = comment({
      revision: 12,
      plans: [
        update('tagged', 'b', { destroys: [destruction('expiry', inHours(48))] }),
        planned({ action: 'replace', destroys: [destruction('replace')], steps: [call('Delete', true)] }, 'rebuilt'),
        planned({ destroys: [destruction('sleep', inHours(9))] }, 'nightly'),
        planned({ warnings: ['It is on hold.'] }, 'held'),
      ],
      removals: [removal('old'), removal('asleep', { destroys: [] }), removal('kept', {}, true)],
      problems: [{ file: 'bad.yaml', line: 3, resource: 'bad', path: 'region', message: 'is required' }],
      notes: ['A remark.'],
    });
    expect(text).toMatchInlineSnapshot(`
      "<!-- drover-plan prod -->
      ## Drover plan for \`prod\`, revision 12

      **Plan: 1 to update, 1 to replace, 2 to delete, 1 to forget, 2 unchanged, 1 refused. 1 destructive call.**

      ### Destroys now

      - **\`rebuilt\`**: \`replace: The replace.\` **Needs \`--replace rebuilt\`.**
      - **\`old\`**: \`delete: The delete.\` Pruned, since no file holds it.
      - **\`asleep\`**: \`delete: Deletes the resource asleep.\` Pruned, since no file holds it.

      ### Destroys later

      - **\`tagged\`** on \`2027-01-06 09:00 UTC (in 2d)\`: \`expiry: The expiry.\`

      ### Destroys later, with or without this change

      - **\`nightly\`** on \`2027-01-04 18:00 UTC (in 9h)\`: \`sleep: The sleep.\`

      ### Refused

      - \`bad.yaml:3: bad: region: is required\`

      ### Forgotten, and left running and billed

      - \`kept\`

      ### Notes

      - \`A remark.\`

      ### Details

      <details><summary><code>~ tagged (kind) will be updated in place, and will expire in 2d</code></summary>

      \`\`\`diff
      Destroys:
        2027-01-06 09:00 UTC (in 2d), expiry: The expiry.
      ~ tags.team: "a" → "b"
      \`\`\`

      </details>

      <details><summary><code>-/+ rebuilt (kind) must be replaced: deleted and built again</code></summary>

      \`\`\`diff
      Destroys:
        now, replace: The replace.
      Calls, in order:
        1. Call Delete (Delete)  destructive
      \`\`\`

      </details>

      <details><summary><code>= held (kind) is up to date</code></summary>

      \`\`\`diff
      Warning: It is on hold.
      \`\`\`

      </details>

      <details><summary><code>- old (kind) will be deleted</code></summary>

      \`\`\`diff
      Destroys:
        now, delete: The delete.
      \`\`\`

      </details>

      <details><summary><code>- asleep (kind) will be deleted</code></summary>

      Nothing more to show.

      </details>

      <details><summary><code>- kept (kind) will be forgotten, and left running and billed</code></summary>

      Nothing more to show.

      </details>

      "
    `);
  });

  it('is short when nothing changes', () => {
    expect(comment({ workspace: undefined, plans: [planned()] })).toBe(
      '<!-- drover-plan -->\n## Drover plan\n\n**No changes. 1 resource as declared.**\n',
    );
  });

  it('names --rebuild where that was asked for, and nothing that a skipped manifest would destroy', () => {
    const text = comment({
      plans: [
        { ...planned({ action: 'replace', destroys: [destruction('replace')] }), rebuild: true },
        planned({ action: 'create', expired: true, destroys: [destruction('expiry', inHours(1))] }, 'expired'),
      ],
    });
    expect(text).toContain('Needs `--rebuild lake`');
    expect(text).not.toContain('Destroys later');
  });
});

describe("users' and clouds' text", () => {
  const everywhere = (text) => ({
    plans: [
      planned(
        {
          action: 'replace',
          renames: text,
          adopts: text,
          destroys: [destruction('replace', null, text), destruction(`x${text}`, inHours(1), text)],
          changes: [{ path: text, from: text, to: { [text]: [text] } }],
          steps: [{ action: text, summary: text, destructive: true }],
          warnings: [text],
        },
        text,
      ),
    ],
    removals: [removal(text, { warnings: [text] }), removal(text, {}, true)],
    problems: [{ file: text, line: 1, resource: text, path: text, message: text }],
    notes: [text],
  });
  const harmless = read(comment(everywhere('word')));

  const MARKUP = [
    ...[
      '`',
      '``',
      '```',
      '~~~',
      '\n',
      '\r',
      '\n\n',
      '\u2028',
      '\0',
      '\t',
      ' ',
      '    ',
      '\\',
      '|',
      '*',
      '**',
      '_',
      '$$',
    ],
    ...[
      '</details>',
      '</summary>',
      '</code>',
      '<img src=x>',
      '<!--',
      '-->',
      '<',
      '>',
      '&',
      '&#64;',
      '# ',
      '- ',
      '[^1]',
    ],
    ...['[a](http://a.test)', '![a](b)', 'www.a.test', 'a@b.test', '@octocat', '#123', ':tada:', '日本', '🌈', 'a'],
  ];
  const texts = fc.string({ unit: fc.constantFrom(...MARKUP), minLength: 1, maxLength: 8 });

  it('changes nothing outside code, and can be read there', () => {
    const staysText = fc.property(texts, (text) => {
      const { outline, code } = read(comment(everywhere(text)));
      expect(outline).toBe(harmless.outline);
      expect(code.map((each) => each.trim())).toContain(printable(text).trim());
      expect(code.join('\n')).toContain(`Warning: ${printable(text)}\n`);
    });
    fc.assert(staysText, { seed: 18, numRuns: 150, examples: MARKUP.map((each) => [each]) });
  });

  it("needs no more backticks than GitHub's parser counts", () => {
    const text = comment(everywhere('`'.repeat(300)));
    expect(text).not.toMatch(/`{80}/);
    expect(read(text).outline).toBe(harmless.outline);
  });

  it('cannot end the marker', () => {
    expect(comment({ workspace: 'a --> <b>' })).toMatch(/^<!-- drover-plan [\w-]+ -->\n/);
  });
});

describe("GitHub's size limit", () => {
  const many = (length, make) => Array.from({ length }, (_, index) => make(`lake-${index}`));

  it('drops details first, each one whole, and counts them', () => {
    const text = comment({
      plans: many(200, (name) => update(name, '日'.repeat(300), { destroys: [destruction('shrink')] })),
    });
    const { outline } = read(text);
    const shown = count(outline, /<details><summary><code\/><\/summary>\s*<pre><code\/><\/pre>\s*<\/details>/g);
    expect(Buffer.byteLength(text)).toBeLessThan(GITHUB_LIMIT);
    expect(count(outline, /<li>/g)).toBe(200);
    expect(shown).toBeGreaterThan(30);
    expect(outline).toContain(`</details>\n<p><strong>Not listed: ${200 - shown} resources</strong>`);
  });

  it('counts the destructions that do not fit, and still shows a refusal', () => {
    const text = comment({ removals: many(5000, removal), problems: [{ message: 'is protected' }] });
    expect(Buffer.byteLength(text)).toBeLessThan(GITHUB_LIMIT);
    expect(text).toContain(`Not listed: ${5000 - count(text, /Pruned, since/g)} destructions`);
    expect(text).toContain('- `is protected`');
    expect(text).not.toContain('<details>');
  });

  it('cuts a long line, and does not let one huge resource keep out the others', () => {
    const warnings = many(100, () => 'x'.repeat(900));
    const text = comment({ plans: [update('huge', 'b', { warnings }), update('wide', '🌈'.repeat(20_000))] });
    expect(text).toMatch(/<code>~ wide .*🌈… \(\d+ more characters\)\n.*Not listed: 1 resource\*/su);
  });

  it('holds for any mixture', () => {
    const size = fc.nat(120);
    const text = fc.tuple(fc.constantFrom('a', '日', '🌈', '`', '<'), fc.nat(1200)).map(([unit, n]) => unit.repeat(n));
    const fits = fc.property(size, size, size, size, text, (plans, removals, problems, notes, words) => {
      const destroys = [destruction('shrink', null, words), destruction('sleep', inHours(1), words)];
      const markdown = comment({
        plans: many(plans, (name) => update(name, words, { destroys })),
        removals: many(removals, (name) => removal(name, {}, name.endsWith('0'))),
        problems: many(problems, () => ({ message: words })),
        notes: many(notes, () => words),
      });
      expect(Buffer.byteLength(markdown)).toBeLessThan(GITHUB_LIMIT);
      expect(count(markdown, /^<details>/gm)).toBe(count(markdown, /^<\/details>/gm));
    });
    fc.assert(fits, { seed: 18, numRuns: 25 });
  });
});
