import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.md'))
    .map((path) => join('docs', path)),
];

const proseOf = (page: string) => readFileSync(page, 'utf8').replace(/^ *```.*?^ *```$/gms, '');

/** GitHub's anchor for each heading. A heading that repeats gets `-1`, `-2` and so on. */
function anchorsOf(page: string): string[] {
  const slugs = [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((each) => each === slug).length;
    return earlier === 0 ? slug : `${slug}-${earlier}`;
  });
}

function linksOf(page: string) {
  const outsideCode = proseOf(page).replace(/`[^`\n]*`/g, '');
  return [...outsideCode.matchAll(/\]\((?!https?:)([^)]*)\)/g)].map(([, link]) => {
    const [path, anchor] = link.split('#');
    return { link, file: path ? join(dirname(page), path) : page, anchor };
  });
}

test.each(PAGES)('every relative link in %s leads to a file, and to a heading if it names one', (page) => {
  const broken = linksOf(page).filter(
    ({ file, anchor }) => !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor)),
  );

  expect(broken.map(({ link }) => link)).toEqual([]);
});

test('the README lists every page, directly or through the manifest reference', () => {
  const listed = ['README.md', 'docs/reference/manifest.md'].flatMap(linksOf).map(({ file }) => file);

  expect(PAGES.filter((page) => page !== 'README.md' && !listed.includes(page))).toEqual([]);
});
