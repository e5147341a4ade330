/** What is done with a YAML text before and without parsing it. */
import { LIMITS } from '../contract/limits.ts';

const DOCUMENT_START = /(?<=\n)---(?![^ \t\n])/g;

/** YAML allows a lone CR, and a byte order mark before each document as `cat` leaves them; the library does not. */
export const normalized = (text: string): string => text.replace(/\r\n?/g, '\n').replace(/(?<![^\n])\ufeff/g, '');

function countOf(pattern: RegExp, text: string): number {
  let count = 0;
  while (pattern.test(text)) count++;
  return count;
}

/** These two take a text that is not normalized yet, since that too takes memory for each line. */
export const lineEndsIn = (text: string): number => countOf(/\r\n?|\n/g, text);
export const markersIn = (text: string): number => countOf(/(?<![^\r\n])\ufeff?(---|\.\.\.)(?![^ \t\r\n])/g, text);

/** Gives the line of an offset, counting from the one that was asked for last. */
export function lineFinder(text: string, firstLine = 1): (offset: number) => number {
  let [reached, line] = [0, firstLine];
  return (offset) => {
    for (; reached < offset; reached++) if (text[reached] === '\n') line++;
    for (; reached > offset; reached--) if (text[reached - 1] === '\n') line--;
    return line;
  };
}

export const startOfLine = (text: string, offset: number): number =>
  offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;

/** Blank lines and empty documents take as long to parse as others. */
export function excessOf(text: string): string | undefined {
  if (lineEndsIn(text) > LIMITS.lines) return `more than ${LIMITS.lines} lines, which is the limit`;
  if (markersIn(text) <= LIMITS.documentMarkers) return undefined;
  return `more than ${LIMITS.documentMarkers} document markers (--- or ...), which is the limit`;
}

/** What can be refused without parsing, which is the slow part. */
export function refusalOf(text: string): { offset: number; message: string } | undefined {
  const encoder = new TextEncoder();
  const tooLarge = `this document is larger than the limit of ${LIMITS.manifestBytes} bytes`;
  const isTooLarge = (from: number, to: number): boolean =>
    encoder.encode(text.slice(from, to)).length > LIMITS.manifestBytes;
  if (text.includes('\0')) {
    return { offset: text.indexOf('\0'), message: 'holds a NUL character; save the file as UTF-8 text' };
  }
  let start = 0;
  for (const { index } of text.matchAll(DOCUMENT_START)) {
    if (isTooLarge(start, index - 1)) return { offset: start, message: tooLarge };
    start = index;
  }
  return isTooLarge(start, text.length) ? { offset: start, message: tooLarge } : undefined;
}
