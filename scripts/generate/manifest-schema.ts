import type * as z from 'zod';
import type { Kind } from '../../model/kind.ts';
import { envelope } from '../../model/manifest/envelope.ts';
import { asBlock, type Block } from '../../model/spec/paths.ts';
import { type Shape, shapeOf } from '../../model/spec/shape.ts';
import { howItChanges } from './changes.ts';
import { jsonSchemaOf } from './json-schema.ts';
import { demandsOf, EXTENDS, partial, REUSE_DEFINITIONS } from './reuse-schema.ts';
import { withSharedDefinitions } from './shared-definitions.ts';

/** Draft 7 is the newest that every YAML editor understands. */
const DRAFT = 'http://json-schema.org/draft-07/schema#';

const TEXT = ['string', 'number', 'boolean'];
const NUMERAL = String.raw`^[-+]?\d+(\.\d+)?$`;

type Describe = (field: Shape) => string | undefined;

/** Widens a strict schema to the usual ways of writing the same value, which Drover also reads. */
function lenient(shape: Shape, strict: Block, describe: Describe): Block {
  switch (shape.type) {
    case 'block':
      return lenientBlock(shape.fields, strict, describe);
    case 'list':
      return { ...strict, items: lenient(shape.item, asBlock(strict.items), describe) };
    case 'map':
      return {
        ...strict,
        additionalProperties: orNull(lenient(shape.item, asBlock(strict.additionalProperties), describe)),
      };
    case 'text':
      return { ...strict, type: TEXT };
    case 'text-or-secret':
    case 'text-or-ref': {
      const [text, reference] = [strict.anyOf].flat().map(asBlock);
      return { ...text, ...reference, type: [...TEXT, 'object'] };
    }
    case 'integer':
    case 'number':
      return { ...strict, type: [shape.type, 'string'], pattern: NUMERAL };
    case 'enum':
      // An unquoted 1.2 reaches the editor as a number.
      return { default: strict.default, enum: [...shape.values, ...shape.values.map(Number).filter(Number.isFinite)] };
    default:
      return strict;
  }
}

function orNull(schema: Block): Block {
  if (Array.isArray(schema.enum)) return { ...schema, enum: [...schema.enum, null] };
  return schema.type ? { ...schema, type: [schema.type, 'null'].flat() } : schema;
}

function lenientBlock(fields: Record<string, Shape>, strict: Block, describe: Describe): Block {
  const properties: Block = {};
  for (const [name, field] of Object.entries(fields)) {
    const schema = lenient(field, asBlock(asBlock(strict.properties)[name]), describe);
    properties[name] = { description: describe(field), ...(field.required ? schema : orNull(schema)) };
    for (const former of field.rule.formerly ?? [])
      properties[former] = { description: `An older name of \`${name}\`.` };
  }
  const required = Object.entries(fields).filter(([, field]) => field.required);
  const renamed = required.filter(([, { rule }]) => rule.formerly);
  const underAnyName = renamed.map(([name, { rule }]) => ({
    anyOf: [name, ...(rule.formerly ?? [])].map((spelling) => ({ required: [spelling] })),
  }));
  return {
    ...strict,
    properties,
    required: required.filter((entry) => !renamed.includes(entry)).map(([name]) => name),
    allOf: underAnyName.length > 0 ? underAnyName : undefined,
  };
}

function editorSchema(schema: z.ZodType, describe: Describe): Block {
  return lenient(shapeOf(schema), jsonSchemaOf(schema, { target: 'draft-7' }), describe);
}

export function envelopeSchema(kinds: Kind[]): Block {
  const schema = editorSchema(envelope, ({ rule }) => rule.about);
  const properties = asBlock(schema.properties);
  const kind = { description: asBlock(properties.kind).description, enum: kinds.map(({ name }) => name) };
  return { ...schema, properties: { ...properties, kind } };
}

function when(condition: Block, consequence: Block): Block {
  // biome-ignore lint/suspicious/noThenProperty: a keyword of JSON Schema
  return { if: condition, then: consequence };
}

const isKind = (name: string): Block => ({ properties: { kind: { const: name } }, required: ['kind'] });

const VARS = {
  type: 'object',
  description: 'Values of variables, for this manifest and its bases. The command line beats them.',
};

/** A base has no name, and what extends one may leave anything to it. */
const IS_WHOLE = { required: ['name'], not: { required: ['extends'] } };

function fieldsFor({ name, regional }: Kind): Block {
  const region = { anyOf: [{ type: 'null' }, { $ref: '#/definitions/variable' }] };
  return when(isKind(name), { properties: { spec: { $ref: `#/definitions/${name}` }, ...(!regional && { region }) } });
}

function demandsFor({ name, regional, schema }: Kind, specSchema: Block): Block {
  const spec = { ...demandsOf(shapeOf(schema), specSchema), type: ['object', 'string'] };
  return when(isKind(name), { properties: { spec }, required: regional ? ['region'] : [] });
}

/** Each field is checked wherever it is written, and what must be there is asked of whole manifests alone. */
export function manifestSchema(kinds: Kind[]): Block {
  const describe: Describe = (field) =>
    [field.rule.about, `On edit: ${howItChanges(field)}.`].filter(Boolean).join(' ');
  const specs = kinds.map((kind) => ({ kind, schema: editorSchema(kind.schema, describe) }));
  const definitions = specs.map(({ kind, schema }) => [
    kind.name,
    { description: kind.about, ...partial(shapeOf(kind.schema), schema) },
  ]);
  const outer = envelopeSchema(kinds);
  const fields = partial(shapeOf(envelope), outer);
  const demands = {
    ...demandsOf(shapeOf(envelope), outer),
    anyOf: [{ required: ['spec'] }, { required: ['external_id'] }],
    allOf: specs.map(({ kind, schema }) => demandsFor(kind, schema)),
  };
  return withSharedDefinitions({
    $schema: DRAFT,
    title: 'Drover manifest',
    description: 'For editors. "drover validate" also checks the rules between fields.',
    type: 'object',
    properties: { extends: EXTENDS, vars: VARS, ...asBlock(fields.properties) },
    additionalProperties: false,
    allOf: [...kinds.map(fieldsFor), when(IS_WHOLE, demands)],
    definitions: { ...REUSE_DEFINITIONS, ...Object.fromEntries(definitions) },
  });
}
