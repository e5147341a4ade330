/** All that is wrong with a text, each on the line where it stands now. */
import type { AccountView, FieldErrorView } from '../../client/index.ts';
import { readDocuments, type SourceDocument } from '../../model/manifest/documents.ts';
import { parsePointer, pointedAt } from '../../model/manifest/pointer.ts';
import { isBlock } from '../../model/spec/paths.ts';
import { checkAgainstSchema } from './schema/check.ts';

export interface Mistake extends Partial<FieldErrorView> {
  line: number;
  message: string;
  /** The server found it, in the text as it was before the latest edits. */
  earlier?: boolean;
}

/** What the control plane has for this caller. Undefined until that has been read. */
export interface Known {
  secrets?: string[];
  accounts?: AccountView[];
}

/** What the server said of a text. */
export interface Refusal {
  text: string;
  errors: FieldErrorView[];
}

/** The one manifest in a text, or why it has none. */
export function manifestIn(text: string): SourceDocument | Mistake[] {
  const [source, another] = readDocuments(text);
  if (!source) return text.trim() === '' ? [] : [{ line: 1, message: 'There is no manifest here yet.' }];
  if (source.problems.length > 0) return source.problems;
  if (!another) return source;
  return [{ line: another.lineOf([]), message: 'A second manifest starts here; use drover apply for several.' }];
}

export function accountsFor(kind: unknown, { accounts = [] }: Known): string[] {
  return accounts
    .filter(({ cloud }) => cloud === (typeof kind === 'string' && CLOUDS_BY_KIND[kind]))
    .map(({ name }) => name);
}

function accountErrors({ kind, account }: Record<string, unknown>, known: Known): FieldErrorView[] {
  const names = accountsFor(kind, known);
  if (typeof account !== 'string' || names.length === 0 || names.includes(account)) return [];
  return [
    { path: 'account', pointer: '/account', message: `you have no such account; expected one of: ${names.join(', ')}` },
  ];
}

const valueAt = ({ value }: SourceDocument, pointer: string): string => JSON.stringify(pointedAt(value, pointer));

/** A complaint is dropped once the value that it is about has changed, or its secret is stored. */
function stillStanding(source: SourceDocument, { text, errors }: Refusal, { secrets = [] }: Known): FieldErrorView[] {
  const refused = manifestIn(text);
  if (Array.isArray(refused)) return [];
  return errors.filter(
    ({ pointer, missing_secret = '' }) =>
      valueAt(refused, pointer) === valueAt(source, pointer) && !secrets.includes(missing_secret),
  );
}

function errorsSeenIn(manifest: unknown, known: Known): FieldErrorView[] {
  try {
    return isBlock(manifest) ? [...checkAgainstSchema(manifest, known.secrets), ...accountErrors(manifest, known)] : [];
  } catch {
    // The validator throws on a few odd keys. That must not lock anyone out of their draft, and Plan names the fault.
    return [];
  }
}

export function mistakesIn(text: string, known: Known, refusal?: Refusal): Mistake[] {
  const source = manifestIn(text);
  if (Array.isArray(source)) return source;
  const reported = refusal ? stillStanding(source, refusal, known) : [];
  const seen = errorsSeenIn(source.value, known);
  const isReported = (error: FieldErrorView): boolean => reported.some(({ pointer }) => pointer === error.pointer);
  const errors = [
    ...reported.map((error) => ({ ...error, earlier: refusal?.text !== text })),
    ...seen.filter((error) => !isReported(error)),
  ];
  return errors
    .map((error) => ({ ...error, line: source.lineOf(parsePointer(error.pointer)) }))
    .sort((one, other) => one.line - other.line);
}
