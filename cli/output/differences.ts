import type { EditView } from '../../client/index.ts';
import { isNewSecretVersion } from '../../model/display/plans.ts';
import { fitsInline, inline, labelled } from '../../model/display/values.ts';
import { dim, green, red, type Span, yellow } from './text.ts';

function signed(sign: '+' | '-', path: string, value: unknown): Span[][] {
  const paint = sign === '+' ? green : red;
  return labelled(path, value).map((line, index) => [paint(`${index === 0 ? sign : ' '} ${line}`)]);
}

/** One field that is set, removed or changed. */
export function differenceLines(edit: EditView): Span[][] {
  const { path, from, to } = edit;
  if (from === null || from === undefined) return signed('+', path, to);
  if (to === null || to === undefined) return signed('-', path, from);
  // The history cuts long values short, and what is left of two may be the same.
  if (typeof to === 'string' && from === to) return [[yellow(`~ ${path}: `), inline(to), dim(' (differs further on)')]];
  if (isNewSecretVersion(edit)) return [[yellow(`~ ${path}: `), inline(to), dim(' (new version)')]];
  if (!fitsInline(from) || !fitsInline(to)) return [...signed('-', path, from), ...signed('+', path, to)];
  return [[yellow(`~ ${path}: `), red(inline(from)), ' → ', green(inline(to))]];
}
