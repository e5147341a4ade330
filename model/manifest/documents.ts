import QuickLRU from 'quick-lru';
import { type Document, isDocument, isNode, visit, type YAMLError } from 'yaml';
import { type Anchors, anchorsOf, expand } from './expand.ts';
import { type Place, placeOf } from './places.ts';
import { explainSyntax, lookAlikeIn } from './syntax-messages.ts';
import { excessOf, lineFinder, normalized, refusalOf, startOfLine } from './yaml-text.ts';
import { treesOf } from './yaml-trees.ts';

/** A place in a document as it was written: list items go by position. */
export type Pointer = readonly (string | number)[];

export interface SyntaxProblem {
  line: number;
  message: string;
}

export interface SourceDocument {
  /** Every scalar but null is text, as it was spelt; the schema decides what it means. Undefined if unreadable. */
  value: unknown;
  problems: SyntaxProblem[];
  /** How many characters of the text it takes up. */
  writtenLength: number;
  /** The line of that place or, if nothing is written there, of the nearest block around it. */
  lineOf(pointer: Pointer): number;
  /** Whether a key stands there with nothing after it, which reads as null. */
  isBlank(pointer: Pointer): boolean;
}

type LineAt = (offset: number) => number;

interface Tree {
  root: unknown;
  anchors: Anchors;
  lineAt: LineAt;
}

const MOST_PROBLEMS = 50;

/** A syntax tree takes many times the memory of its text, so only those that were last asked for a line are kept. */
const trees = new QuickLRU<object, Tree>({ maxSize: 2 });

function unreadable(line: number, message: string, writtenLength = 0): SourceDocument {
  return { value: undefined, problems: [{ line, message }], writtenLength, lineOf: () => line, isBlank: () => false };
}

/** Reads YAML or JSON, and parses no further than is asked for. Empty documents are left out. */
export function* eachDocument(given: string): Generator<SourceDocument> {
  const excess = excessOf(given);
  if (excess) return yield unreadable(1, excess);
  const text = normalized(given);
  const lineAt = lineFinder(text);
  const refusal = refusalOf(text);
  if (refusal) return yield unreadable(lineAt(refusal.offset), refusal.message);
  for (const document of treesOf(text)) {
    if ('overrun' in document)
      return yield unreadable(lineAt(document.start), document.overrun, document.end - document.start);
    const source = toSource(document, text, lineAt);
    if (source.value !== null || source.problems.length > 0) yield source;
  }
}

/** All at once, for a short text. */
export const readDocuments = (text: string): SourceDocument[] => [...eachDocument(text)];

/** The parser drops a tag that it does not know, and with it the start of a value such as `!important`. */
function isLostTag({ code, message }: YAMLError): boolean {
  return code === 'TAG_RESOLVE_FAILED' && !message.includes('tag:yaml.org,2002:');
}

/** An unclosed quote is noticed where the text runs out, which may be far from where it opens. */
function startOf(document: Document.Parsed, { message, pos: [offset] }: YAMLError): number {
  let start = offset;
  if (!message.startsWith('Missing closing')) return start;
  visit(document, {
    Scalar(_key, { range }) {
      if (range?.[1] === offset) start = Math.min(start, range[0]);
    },
  });
  return start;
}

function toSource(document: Document.Parsed, text: string, lineAt: LineAt): SourceDocument {
  // After the first syntax error the parser is lost, and the others only mislead.
  const error = document.errors[0] ?? document.warnings.find(isLostTag);
  if (error) {
    const offset = startOf(document, error);
    const line = lineAt(offset);
    const [here = '', next = ''] = text.slice(startOfLine(text, offset)).split('\n', 2);
    const culprit = lookAlikeIn(here) ? undefined : lookAlikeIn(next);
    // What is stray after a document counts as part of it.
    const length =
      Math.max(document.range[2], document.errors.at(-1)?.pos[1] ?? 0) - Math.min(document.range[0], offset);
    return culprit ? unreadable(line + 1, culprit, length) : unreadable(line, explainSyntax(error, here), length);
  }
  const problems = new Map<string, SyntaxProblem>();
  const value = expand(document.contents, anchorsOf(document), (node, message) => {
    if (problems.size === MOST_PROBLEMS) return;
    const line = lineAt((isNode(node) ? node.range?.[0] : undefined) ?? document.range[0]);
    // A problem inside an anchor would otherwise be reported again for each alias.
    problems.set(`${line} ${message}`, { line, message });
  });
  const start = startOfLine(text, document.range[0]);
  // The library joins quoted text a character at a time, which takes 32 bytes for each until it is copied.
  const data = structuredClone({ value, problems: [...problems.values()] });
  return located(data, text.slice(start, document.range[2]), lineAt(start));
}

/** Parses the document's text again when a place in it is asked for. */
function located(data: Pick<SourceDocument, 'value' | 'problems'>, text: string, firstLine: number): SourceDocument {
  const tree = (): Tree => {
    const known = trees.get(data);
    if (known) return known;
    const document = [...treesOf(text)].find((each) => isDocument(each));
    const anchors = document ? anchorsOf(document) : new Map();
    const parsed = { root: document?.contents, anchors, lineAt: lineFinder(text, firstLine) };
    trees.set(data, parsed);
    return parsed;
  };
  const placeAt = (pointer: Pointer): Place => {
    const { root, anchors } = tree();
    return placeOf(root, data.value === undefined ? [] : pointer, anchors);
  };
  return {
    ...data,
    writtenLength: text.length,
    lineOf: (pointer) => tree().lineAt(placeAt(pointer).offset ?? 0),
    isBlank: (pointer) => placeAt(pointer).isBlank,
  };
}
