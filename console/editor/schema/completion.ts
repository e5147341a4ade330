import type { Schema } from '@cfworker/json-schema';
import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { parseDocument, visit } from 'yaml';
import { asBlock, type Block, isBlock } from '../../../model/spec/paths.ts';
import { accountsFor, type Known } from '../mistakes.ts';
import { allows, childOf, FILE_ONLY_FIELDS, schemaOfManifest } from './schema.ts';

interface Cursor {
  pointer: string[];
  /** The block whose next key is being typed, if it is a key. */
  block?: Block;
}

/** Put in the place of the word at the cursor, so that the parser can tell where in the manifest that is. */
const MARK = 'drover-cursor';
const WORD = /[\w.-]*/;
const BEFORE_KEY = /(^\s*(-\s+)*|[{,]\s*)$/;

function findMark(value: unknown, pointer: string[]): Cursor | undefined {
  if (value === MARK) return { pointer };
  if (isBlock(value) && MARK in value) return { pointer, block: value };
  if (typeof value !== 'object' || value === null) return undefined;
  return Object.entries(value)
    .map(([key, member]) => findMark(member, [...pointer, key]))
    .find(Boolean);
}

function fieldsOf(schema: Schema, block: Block, hasColon: boolean): Completion[] {
  const unused = Object.keys(schema.properties ?? {}).filter(
    (name) => !(name in block) && !FILE_ONLY_FIELDS.includes(name),
  );
  return unused.map((label) => ({
    label,
    apply: hasColon ? label : `${label}: `,
    info: childOf(schema, label).description,
  }));
}

function valuesOf(schema: Schema, pointer: string[], kind: unknown, known: Known): string[] {
  if (pointer.join() === 'account') return accountsFor(kind, known);
  if (pointer.at(-1) === 'secret') return known.secrets ?? [];
  if (schema.enum) return schema.enum.filter((choice) => typeof choice === 'string');
  if (schema.properties?.secret) return (known.secrets ?? []).map((name) => `{ secret: ${name} }`);
  return allows(schema, 'boolean') && !allows(schema, 'number') ? ['true', 'false'] : [];
}

export function complete(context: CompletionContext, known: Known): CompletionResult | null {
  const { state, pos, explicit } = context;
  const from = context.matchBefore(/\w[\w.-]*/)?.from ?? pos;
  const line = state.doc.lineAt(pos);
  const isKey = BEFORE_KEY.test(state.sliceDoc(line.from, from));
  if (from === pos && !explicit && (isKey || state.sliceDoc(pos - 2, pos) !== ': ')) return null;

  const after = state.sliceDoc(pos).replace(WORD, '');
  const hasColon = after.startsWith(':');
  const marked = state.sliceDoc(0, from) + MARK + (isKey && !hasColon ? ': ' : '') + after;
  const document = parseDocument(marked, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' });
  // Aliases are left out, since one that is half typed would throw.
  visit(document, { Alias: () => visit.REMOVE });
  const manifest: unknown = document.toJS();
  const cursor = findMark(manifest, []);
  if (!cursor) return null;
  const { kind } = asBlock(manifest);
  const schema = cursor.pointer.reduce(childOf, schemaOfManifest(kind));
  const options =
    cursor.block && schema.properties
      ? fieldsOf(schema, cursor.block, hasColon)
      : valuesOf(schema, cursor.pointer, kind, known).map((label) => ({ label }));
  return { from, options, validFor: /^[\w.-]*$/ };
}
