/** Splits the schema of a whole manifest into what holds for any part of one, and what only the whole must have. */
import { asBlock, asList, type Block, own } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';

const VARIABLE = String.raw`\$\{var\.[\w.-]+\}`;
const ONLY_A_VARIABLE = `^${VARIABLE}$`;

const CHECKS_OF_TEXT = ['pattern', 'format', 'minLength', 'maxLength', 'enum'];

export const REUSE_DEFINITIONS = {
  variable: { description: 'Text with a variable in it.', type: 'string', pattern: `(^|[^$])${VARIABLE}` },
  removal: {
    description: "Removes the base's item of this name.",
    type: 'object',
    minProperties: 1,
    additionalProperties: { type: 'null' },
  },
};

export const EXTENDS = {
  description: 'The path of a base, relative to this file, or a list of them.',
  type: ['string', 'array', 'null'],
  items: { type: 'string' },
};

const definition = (name: keyof typeof REUSE_DEFINITIONS): Block => ({ $ref: `#/definitions/${name}` });

/** A variable is text, and null removes a field but never an item. */
function widened(schema: Block, isItem: boolean): Block {
  const types = isItem ? ['string'] : ['string', 'null'];
  const choices = isItem ? [] : [null];
  if (schema.enum) return { ...schema, enum: [...new Set([...asList(schema.enum), ...choices])] };
  return schema.type ? { ...schema, type: [...new Set([schema.type, types].flat())] } : schema;
}

/** Its checks of text give way to a variable, whose value an editor cannot know. */
function orVariable(schema: Block): Block {
  const entries = Object.entries(schema);
  const checks = Object.fromEntries(entries.filter(([keyword]) => CHECKS_OF_TEXT.includes(keyword)));
  if (Object.keys(checks).length === 0) return schema;
  const rest = Object.fromEntries(entries.filter(([keyword]) => !(keyword in checks)));
  return { ...rest, anyOf: [checks, definition('variable')] };
}

function mapProperties(schema: Block, change: (property: Block, name: string) => Block | undefined): Block | undefined {
  const changed = Object.entries(asBlock(schema.properties)).map(([name, each]) => [name, change(asBlock(each), name)]);
  const kept = changed.filter(([, property]) => property !== undefined);
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Anything may be left out, be null or be a variable, and an item of a keyed list may be removed. */
export function partial(shape: Shape, whole: Block, isItem = false): Block {
  const schema = widened(whole, isItem);
  const container = { ...schema, pattern: ONLY_A_VARIABLE };
  switch (shape.type) {
    case 'block': {
      const properties = mapProperties(whole, (property, name) => {
        const field = own(shape.fields, name);
        return field ? partial(field, property) : property;
      });
      return { ...container, properties, required: undefined, allOf: undefined };
    }
    case 'list': {
      const items = partial(shape.item, asBlock(whole.items), true);
      if (!shape.rule.key) return { ...container, items };
      return {
        ...container,
        items: { anyOf: [items, definition('removal')] },
        minItems: undefined,
        maxItems: undefined,
      };
    }
    case 'map':
      return {
        ...container,
        propertyNames: whole.propertyNames && orVariable(asBlock(whole.propertyNames)),
        additionalProperties: partial(shape.item, asBlock(whole.additionalProperties)),
      };
    case 'boolean':
      return container;
    case 'secret':
      return { ...container, properties: mapProperties(whole, orVariable) };
    case 'text-or-secret':
    case 'text-or-ref':
      return { ...orVariable(schema), properties: mapProperties(whole, orVariable) };
    default:
      return orVariable(schema);
  }
}

/** What `partial` leaves out. Undefined where that is nothing. */
export function demandsOf(shape: Shape, whole: Block): Block | undefined {
  let demands: Block = {};
  if (shape.type === 'list') {
    const limits = shape.rule.key && { minItems: whole.minItems, maxItems: whole.maxItems };
    demands = { items: demandsOf(shape.item, asBlock(whole.items)), ...limits };
  } else if (shape.type === 'map') {
    demands = { additionalProperties: demandsOf(shape.item, asBlock(whole.additionalProperties)) };
  } else if (shape.type === 'block') {
    const required = asList(whole.required);
    const properties = mapProperties(whole, (property, name) => {
      const field = own(shape.fields, name);
      const inside = field && demandsOf(field, property);
      return field?.required ? { not: { type: 'null' }, ...inside } : inside;
    });
    demands = { properties, required: required.length > 0 ? required : undefined, allOf: whole.allOf };
  }
  return Object.values(demands).some((each) => each !== undefined) ? demands : undefined;
}
