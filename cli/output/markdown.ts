/**
 * Puts untrusted text into GitHub's Markdown. It always goes in as code, because GitHub finds mentions, issue numbers
 * and emoji in any other text after the escapes have been read.
 */
import { counted, type Line, plain } from './text.ts';

const LONGEST_LINE = 1000;
/** GitHub's parser knows no code span of over 80 backticks, and lets any 255 close a longer fence. */
const OVERLONG_BACKTICKS = /(`{64})`+/g;
const HTML_ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** On one line, and short enough that it cannot crowd out the rest. */
function bounded(line: Line): string {
  const characters = [...plain(line).replace(OVERLONG_BACKTICKS, '$1…')];
  const cut = characters.splice(LONGEST_LINE).length;
  return `${characters.join('')}${cut > 0 ? `… (${counted(cut, 'more character')})` : ''}`;
}

function delimiterFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

/** Not for a table, where `|` ends a cell even inside code. */
export function codeSpan(line: Line): string {
  const text = bounded(line) || ' ';
  const delimiter = delimiterFor(text, 1);
  const padding = delimiter.length > 1 ? ' ' : '';
  return `${delimiter}${padding}${text}${padding}${delimiter}`;
}

/** A title that unfolds into lines, with those that begin with `+` or `-` in colour. */
export function folded(title: Line, lines: Line[]): string[] {
  const summary = bounded(title).replace(/[&<>]/g, (character) => HTML_ESCAPES[character] ?? character);
  const texts = lines.map(bounded);
  const fence = delimiterFor(texts.join('\n'), 3);
  const body = texts.length > 0 ? [`${fence}diff`, ...texts, fence] : ['Nothing more to show.'];
  return [`<details><summary><code>${summary}</code></summary>`, '', ...body, '', '</details>', ''];
}
