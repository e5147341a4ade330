import { asBlock, type Block, isBlock } from '../../model/spec/paths.ts';

/** A shorter schema is easier to read in place than behind a reference. */
const SHORTEST_SHARED = 120;

/** Calls `change` on the schema of every property, outermost first, and goes on into what it returns. */
function mapFields(schema: unknown, change: (field: Block, name: string) => Block): unknown {
  if (Array.isArray(schema)) return schema.map((each) => mapFields(each, change));
  if (!isBlock(schema)) return schema;
  const members = Object.entries(schema).map(([keyword, member]) => {
    if (keyword !== 'properties' || !member) return [keyword, mapFields(member, change)];
    const fields = Object.entries(member).map(([name, field]) => [name, mapFields(change(field, name), change)]);
    return [keyword, Object.fromEntries(fields)];
  });
  return Object.fromEntries(members);
}

/** Writes a field that recurs, as most do across HDInsight's kinds, once among the definitions. */
export function withSharedDefinitions(schema: Block): Block {
  const uses = new Map<string, number>();
  mapFields(schema, (field) => {
    const text = JSON.stringify(field);
    const earlier = uses.get(text) ?? 0;
    uses.set(text, earlier + 1);
    // What is inside a repeat has been counted.
    return earlier > 0 ? {} : field;
  });
  const names = new Map<string, string>();
  const definitions: Block = {};
  const share = (field: Block, name: string): Block => {
    const text = JSON.stringify(field);
    if (uses.get(text) === 1 || text.length < SHORTEST_SHARED) return field;
    if (!names.has(text)) {
      const namesakes = [...names.values()].filter((each) => each.startsWith(`${name}-`));
      const unique = `${name}-${namesakes.length + 1}`;
      names.set(text, unique);
      definitions[unique] = mapFields(field, share);
    }
    return { $ref: `#/definitions/${names.get(text)}` };
  };
  const shared = asBlock(mapFields(schema, share));
  return { ...shared, definitions: { ...asBlock(shared.definitions), ...definitions } };
}
