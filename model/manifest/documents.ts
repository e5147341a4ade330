import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  type Pair,
  parseAllDocuments,
  visit,
  type YAMLError,
} from 'yaml';
import { LIMITS } from '../contract/limits.ts';
import { type Anchors, anchorsOf, expand, isMergeKey } from './expand.ts';
import { explainSyntax, lookAlikeIn } from './syntax-messages.ts';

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
  /** The line of that place or, if nothing is written there, of the nearest block around it. */
  lineOf(pointer: Pointer): number;
  /** Whether a key stands there with nothing after it, which reads as null. */
  isBlank(pointer: Pointer): boolean;
}

interface Place {
  offset?: number;
  isBlank: boolean;
}

type LineAt = (offset?: number) => number;

const MOST_PROBLEMS = 50;

function unreadable(line: number, message: string): SourceDocument {
  return { value: undefined, problems: [{ line, message }], lineOf: () => line, isBlank: () => false };
}

/** What can be refused without parsing, which is the slow part. */
function refusalOf(lines: string[]): SourceDocument | undefined {
  const encoder = new TextEncoder();
  let [start, bytes] = [0, -1];
  for (const [index, line] of lines.entries()) {
    if (/^---(\s|$)/.test(line)) [start, bytes] = [index, -1];
    bytes += encoder.encode(line).length + 1;
    if (bytes > LIMITS.manifestBytes) {
      return unreadable(start + 1, `this document is larger than the limit of ${LIMITS.manifestBytes} bytes`);
    }
    if (line.includes('\0')) return unreadable(index + 1, 'holds a NUL character; save the file as UTF-8 text');
  }
  return undefined;
}

/** Reads YAML or JSON. Empty documents are left out. */
export function readDocuments(text: string): SourceDocument[] {
  // YAML allows a lone CR, and a byte order mark before each document as `cat` leaves them; the library does not.
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(/^\ufeff/, ''));
  const refusal = refusalOf(lines);
  if (refusal) return [refusal];
  const lineCounter = new LineCounter();
  const lineAt: LineAt = (offset = 0) => Math.max(1, lineCounter.linePos(offset).line);
  const documents = parseAllDocuments(lines.join('\n'), {
    schema: 'failsafe',
    customTags: ['null'],
    // The library's own check for repeated keys takes quadratic time.
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  });
  return documents
    .map((document) => toSource(document, lines, lineAt))
    .filter(({ value, problems }) => value !== null || problems.length > 0);
}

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

function toSource(document: Document.Parsed, lines: string[], lineAt: LineAt): SourceDocument {
  // After the first syntax error the parser is lost, and the others only mislead.
  const error = document.errors[0] ?? document.warnings.find(isLostTag);
  if (error) {
    const line = lineAt(startOf(document, error));
    const [here = '', next = ''] = lines.slice(line - 1, line + 1);
    const culprit = lookAlikeIn(here) ? undefined : lookAlikeIn(next);
    return culprit ? unreadable(line + 1, culprit) : unreadable(line, explainSyntax(error, here));
  }
  const anchors = anchorsOf(document);
  const problems = new Map<string, SyntaxProblem>();
  const value = expand(document.contents, anchors, (node, message) => {
    const line = lineAt(isNode(node) ? node.range?.[0] : document.range[0]);
    // A problem inside an anchor would otherwise be reported again for each alias.
    problems.set(`${line} ${message}`, { line, message });
  });
  const placeAt = (pointer: Pointer): Place => placeOf(document.contents, value === undefined ? [] : pointer, anchors);
  return {
    value,
    problems: [...problems.values()].slice(0, MOST_PROBLEMS),
    lineOf: (pointer) => lineAt(placeAt(pointer).offset),
    isBlank: (pointer) => placeAt(pointer).isBlank,
  };
}

const followed = (node: unknown, anchors: Anchors): unknown => (isAlias(node) ? anchors.get(node) : node);

/** Looks in a block, then in what it merges. A single block may be written as a list of one. */
function pairIn(given: unknown, name: string, anchors: Anchors): Pair | undefined {
  const node = followed(given, anchors);
  const firstIn = (nodes: unknown[]): Pair | undefined =>
    nodes.map((each) => pairIn(each, name, anchors)).find(Boolean);
  if (isSeq(node)) return firstIn(node.items);
  if (!isMap(node)) return undefined;
  const merges = node.items.filter(({ key }) => isMergeKey(key)).map(({ value }) => value);
  return node.items.find(({ key }) => isScalar(key) && key.source === name) ?? firstIn(merges);
}

function placeOf(root: unknown, pointer: Pointer, anchors: Anchors): Place {
  let node = root;
  let start = root;
  for (const segment of pointer.map(String)) {
    const list = followed(node, anchors);
    const item = isSeq(list) ? list.items[Number(segment)] : undefined;
    const pair = item ? undefined : pairIn(node, segment, anchors);
    if (item) [start, node] = [item, item];
    else if (pair) [start, node] = [pair.key, pair.value];
    // A list of one may be written as the block alone.
    else if (segment !== '0') break;
  }
  return {
    offset: isNode(start) ? start.range?.[0] : undefined,
    isBlank: isScalar(node) && node.value === null && !node.source,
  };
}
