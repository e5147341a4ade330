import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseAllDocuments,
  type YAMLError,
} from 'yaml';
import { LIMITS } from '../contract/limits.ts';
import { asBlock, isBlock } from '../spec/paths.ts';

/** A place in a document as it was written: list items go by position. */
export type Pointer = readonly (string | number)[];

export interface SyntaxProblem {
  line: number;
  message: string;
}

export interface SourceDocument {
  /** Every scalar but null is text, as it was spelt; the schema decides what it means. */
  value: unknown;
  problems: SyntaxProblem[];
  /** The line of that place or, if nothing is written there, of the nearest block around it. */
  lineOf(pointer: Pointer): number;
}

class LimitExceeded extends Error {}

const EXPLANATIONS: Partial<Record<YAMLError['code'], string>> = {
  TAB_AS_INDENT: 'a tab is used for indentation; YAML needs spaces',
  RESOURCE_EXHAUSTION: `nested more than ${LIMITS.nesting} levels deep`,
};

/** Reads YAML or JSON. Empty documents are left out. */
export function readDocuments(text: string): SourceDocument[] {
  const lineCounter = new LineCounter();
  const lineAt = (offset = 0): number => Math.max(1, lineCounter.linePos(offset).line);
  // The library's own check for repeated keys takes quadratic time.
  const options = {
    schema: 'failsafe',
    customTags: ['null' as const],
    uniqueKeys: false,
    prettyErrors: false,
    lineCounter,
  };
  return parseAllDocuments(text, options)
    .map((document) => toSource(document, lineAt))
    .filter(({ value, problems }) => value !== null || problems.length > 0);
}

function toSource(document: Document.Parsed, lineAt: (offset?: number) => number): SourceDocument {
  const problems = document.errors.map(({ code, message, pos }) => ({
    line: lineAt(pos[0]),
    message: EXPLANATIONS[code] ?? message,
  }));
  const report = (node: unknown, message: string): void => {
    problems.push({ line: lineAt(isNode(node) ? node.range?.[0] : 0), message });
  };
  const lineOf = (pointer: Pointer): number => lineAt(offsetOf(document, pointer));
  if (problems.length > 0) return { value: undefined, problems: problems.slice(0, 1), lineOf };
  try {
    return { value: expand(document, report), problems, lineOf };
  } catch (error) {
    if (!(error instanceof LimitExceeded)) throw error;
    return { value: undefined, problems, lineOf };
  }
}

/** Turns nodes into plain data, following aliases and merge keys within the limits. */
function expand(document: Document.Parsed, report: (node: unknown, message: string) => void): unknown {
  let values = 0;
  const aliases = new Map<unknown, unknown>();
  const refuse = (node: unknown, message: string): never => {
    report(node, message);
    throw new LimitExceeded();
  };

  const visit = (node: unknown, depth: number): unknown => {
    if (depth > LIMITS.nesting) refuse(node, `nested more than ${LIMITS.nesting} levels deep`);
    if (++values > LIMITS.values) refuse(node, `more than ${LIMITS.values} values, once aliases are expanded`);
    if (isAlias(node)) {
      if (!aliases.has(node)) aliases.set(node, node.resolve(document));
      if (aliases.size > LIMITS.yamlAliases) refuse(node, `more than ${LIMITS.yamlAliases} aliases`);
      const unknown = `*${node.source} names no anchor above it in this document; quote it if it is text`;
      return visit(aliases.get(node) ?? refuse(node, unknown), depth + 1);
    }
    if (isSeq(node)) return node.items.map((item) => visit(item, depth + 1));
    if (!isMap(node)) return isScalar(node) && node.value !== null ? (node.source ?? '') : null;

    const merged: [string, unknown][] = [];
    const written = new Map<string, unknown>();
    for (const { key, value } of node.items) {
      const name = isScalar(key) ? (key.source ?? '') : visit(key, depth + 1);
      const member = visit(value, depth + 1);
      if (typeof name !== 'string') report(key, 'a key must be plain text');
      else if (name === '__proto__') report(key, '__proto__ cannot be a key');
      else if (written.has(name)) report(key, `the key ${name} appears twice in one block; keep one`);
      else if (name !== '<<' || (isScalar(key) && key.type !== 'PLAIN')) written.set(name, member);
      else if (![member].flat().every(isBlock)) report(key, '<< takes a block or a list of blocks');
      else
        merged.push(
          ...[member]
            .flat()
            .reverse()
            .flatMap((block) => Object.entries(asBlock(block))),
        );
    }
    return Object.fromEntries([...merged, ...written]);
  };
  return visit(document.contents, 0);
}

function offsetOf(document: Document.Parsed, pointer: Pointer): number | undefined {
  let node: unknown = document.contents;
  let offset = document.contents?.range[0];
  for (const segment of pointer) {
    // A single block may be written as a list of one.
    if (isSeq(node) && !/^\d+$/.test(String(segment))) node = node.items[0];
    const pair = isMap(node)
      ? node.items.find(({ key }) => isScalar(key) && key.source === String(segment))
      : undefined;
    const start = isSeq(node) ? node.items[Number(segment)] : pair?.key;
    if (!isNode(start)) break;
    offset = start.range?.[0];
    node = pair ? pair.value : start;
  }
  return offset;
}
