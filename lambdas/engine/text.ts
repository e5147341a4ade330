import type { Problem } from '../../model/kind.ts';
import { formatPath } from '../../model/spec/paths.ts';

/** Bounds what a cloud or a user can make Drover store. */
export function clip(text: string, length = 1000): string {
  return text.length <= length ? text : `${text.slice(0, length - 1)}…`;
}

/** A value whose JSON is longer becomes the start of that, as text. */
export function clipValue(value: unknown, length: number): unknown {
  const json = JSON.stringify(value);
  return json.length > length ? clip(json, length) : value;
}

export function describeProblems(problems: Problem[]): string {
  return problems
    .map(({ path, message }) => (path.length > 0 ? `${formatPath(path)}: ${message}` : message))
    .join('; ');
}

/** A cloud's words, or a field's, may lack their full stop. */
export function sentences(texts: string[]): string {
  return texts.map((text, index) => (index === texts.length - 1 || /[.!?]$/.test(text) ? text : `${text}.`)).join(' ');
}

export function listOf(words: string[], most = 10): string {
  const rest = words.length - most;
  return words.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
