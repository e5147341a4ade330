/** How people spell values and names. */
import { closest, distance } from 'fastest-levenshtein';

export const BOOLEANS: Record<string, boolean> = {
  true: true,
  yes: true,
  on: true,
  false: false,
  no: false,
  off: false,
};
export const NUMBER = /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i;

export function suggestion(written: string, known: readonly string[]): string {
  const word = written
    .slice(0, 100)
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();
  const nearest = known.length > 0 ? closest(word, [...known]) : '';
  const near = nearest !== '' && distance(word, nearest) <= Math.max(2, nearest.length / 3);
  const fuller = known.filter((name) => word.length > 2 && name.includes(word)).slice(0, 3);
  const guesses = near ? [nearest] : fuller;
  return guesses.length > 0 ? `did you mean ${guesses.join(' or ')}?` : `expected one of: ${known.join(', ')}`;
}
