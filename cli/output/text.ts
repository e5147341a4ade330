export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan' | 'magenta';

/** Colour travels beside the text until it is printed, so that all text can be escaped in one place. */
export type Span = string | { text: string; style: Style };
export type Line = Span | Span[];

export const styled = (style: Style, text: string): Span => ({ text, style });
export const bold = (text: string): Span => styled('bold', text);
export const dim = (text: string): Span => styled('dim', text);
export const red = (text: string): Span => styled('red', text);
export const green = (text: string): Span => styled('green', text);
export const yellow = (text: string): Span => styled('yellow', text);
export const cyan = (text: string): Span => styled('cyan', text);

export const warningLine = (text: string): Line => [yellow('Warning: '), text];

const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;
const SHORT_ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Spells out, as JSON does, whatever could move the cursor, start a line or reorder text. */
export function printable(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => SHORT_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export const spansOf = (line: Line): Span[] => [line].flat();
export const textOf = (span: Span): string => (typeof span === 'string' ? span : span.text);
export const plain = (line: Line): string => printable(spansOf(line).map(textOf).join(''));

export function indented(lines: Line[], spaces = 2): Line[] {
  return lines.map((line) => [' '.repeat(spaces), ...spansOf(line)]);
}

/** A blank line, a title and its lines; or nothing, if there are no lines. */
export function section(title: string, lines: Line[]): Line[] {
  return lines.length > 0 ? ['', bold(title), ...indented(lines)] : [];
}

export { counted } from '../../model/display/counted.ts';
