/** Checks a manifest as it is typed. The server has the last word, and also checks the rules between fields. */
import { type OutputUnit, type Schema, Validator } from '@cfworker/json-schema';
import type { FieldErrorView } from '../../../client/index.ts';
import type { Pointer } from '../../../model/manifest/documents.ts';
import { formatPointer, parsePointer, pointedAt } from '../../../model/manifest/pointer.ts';
import { BOOLEANS, NUMBER, suggestion } from '../../../model/manifest/spelling.ts';
import { type Block, isBlock, own } from '../../../model/spec/paths.ts';
import { allows, childOf, FILE_ONLY_FIELDS, ROOT, schemaOfManifest } from './schema.ts';

interface Place {
  schema: Schema;
  pointer: Pointer;
}

const validator = new Validator(ROOT, '7', false);

/** Errors with these keywords are dropped: each repeats an error further in, or one that this file words itself. */
const SILENT = [
  'properties',
  'items',
  'allOf',
  'anyOf',
  'if',
  '$ref',
  'additionalProperties',
  'propertyNames',
  'false',
];

const errorAt = (pointer: Pointer, message: string): FieldErrorView => ({
  path: pointer.slice(pointer[0] === 'spec' && pointer.length > 1 ? 1 : 0).join('.'),
  pointer: formatPointer(pointer),
  message,
});

function scalarFor(schema: Schema, text: string): unknown {
  const word = text.trim().toLowerCase();
  if (schema.enum) return schema.enum.find((choice) => String(choice).toLowerCase() === word) ?? text;
  if (allows(schema, 'integer') || schema.type?.[0] === 'number') return NUMBER.test(word) ? Number(word) : text;
  return schema.type?.[0] === 'boolean' ? (own(BOOLEANS, word) ?? text) : text;
}

/** Every scalar is text at first. This reads it as Drover does, and shows `visit` each block on the way. */
function typed(given: unknown, place: Place, visit: (block: Block, place: Place) => void): unknown {
  const { schema, pointer } = place;
  const member = (value: unknown, segment: string | number): unknown =>
    typed(value, { schema: childOf(schema, segment), pointer: [...pointer, segment] }, visit);
  if (given === '') return given;
  if (allows(schema, 'array') && given !== null) return [given].flat().map(member);
  const value = Array.isArray(given) && given.length <= 1 && schema.properties ? (given[0] ?? null) : given;
  if (typeof value === 'string') return scalarFor(schema, value);
  if (!isBlock(value)) return value;
  visit(value, place);
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, member(each, key)]));
}

function expectationOf(schema: Schema): string | undefined {
  if (schema.enum)
    return `one of: ${[...new Set(schema.enum.filter((choice) => choice !== null).map(String))].join(', ')}`;
  if (schema.type?.[0] === 'object')
    return schema.properties?.secret ? 'a reference, as in { secret: NAME }' : 'a block';
  return own(
    { integer: 'a whole number', number: 'a number', boolean: 'true or false', array: 'a list' },
    schema.type?.[0] ?? '',
  );
}

function errorOf({ keyword, instanceLocation, error }: OutputUnit, root: Schema): FieldErrorView {
  const pointer = parsePointer(decodeURI(instanceLocation.slice(1)));
  const schema = pointer.reduce(childOf, root);
  const [, missing] = keyword === 'required' ? error.split('"') : [];
  if (missing) return errorAt([...pointer, missing], 'is required');
  if (keyword === 'not') return errorAt(pointer, 'is required');
  if (keyword === 'minimum') return errorAt(pointer, `must be at least ${schema.minimum}`);
  if (keyword === 'maximum') return errorAt(pointer, `must be at most ${schema.maximum}`);
  if (!['type', 'pattern', 'enum'].includes(keyword)) return errorAt(pointer, error);
  const expected = expectationOf(schema) ?? (keyword === 'type' ? 'text' : `of the form ${schema.pattern}`);
  return errorAt(pointer, `must be ${expected}`);
}

/** `secrets` are the names of those that are stored. */
export function checkAgainstSchema(manifest: Block, secrets?: string[]): FieldErrorView[] {
  const root = schemaOfManifest(manifest.kind);
  const errors: FieldErrorView[] = [];
  const value = typed(manifest, { schema: root, pointer: [] }, (block, { schema, pointer }) => {
    const known = Object.keys(schema.properties ?? {});
    for (const key of schema.additionalProperties === false ? Object.keys(block) : []) {
      if (!known.includes(key)) errors.push(errorAt([...pointer, key], `unknown field; ${suggestion(key, known)}`));
      else if (pointer.length === 0 && FILE_ONLY_FIELDS.includes(key))
        errors.push(errorAt([key], 'is for files; paste what "drover render" prints'));
    }
    const { secret } = block;
    const isMissing = known.includes('secret') && typeof secret === 'string' && secrets?.includes(secret) === false;
    if (isMissing && !errors.some(({ missing_secret }) => missing_secret === secret))
      errors.push({ ...errorAt(pointer, `the secret ${secret} is not stored yet`), missing_secret: secret });
  });
  const failures = validator
    .validate(value)
    .errors.filter(({ keyword }) => !SILENT.includes(keyword))
    .map((unit) => errorOf(unit, root))
    // In some fields an empty text stands for none, and only the server knows in which.
    .filter(({ pointer }) => pointedAt(value, pointer) !== '');
  return [...new Map([...failures, ...errors].map((each) => [each.pointer, each])).values()];
}
