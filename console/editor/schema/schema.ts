/** The published JSON Schema of a manifest, and what it says of each place in one. */
import type { Schema } from '@cfworker/json-schema';
import { own } from '../../../model/spec/paths.ts';
import published from '../../../schemas/manifest.schema.json?raw';

/** Variables and removals belong to files with a base, which the CLI resolves and the API does not take. */
const FILE_ONLY_DEFINITIONS = ['#/definitions/variable', '#/definitions/removal'];

/** Likewise for these fields of a manifest. */
export const FILE_ONLY_FIELDS = ['extends', 'vars'];

export const ROOT: Schema = JSON.parse(published, (key, value) =>
  key === 'anyOf' ? value.filter(({ $ref = '' }: Schema) => !FILE_ONLY_DEFINITIONS.includes($ref)) : value,
);

const definitionOf = (name: unknown): Schema | undefined =>
  typeof name === 'string' ? own<Schema>(ROOT.definitions, name) : undefined;

/** One schema in place of a reference, or of a choice that has one option left. */
function flattened(schema: Schema | boolean | undefined): Schema {
  if (typeof schema !== 'object') return {};
  const { $ref, anyOf, ...rest } = schema;
  const inner = $ref ? definitionOf($ref.split('/').at(-1)) : anyOf?.[0];
  return inner ? { ...flattened(inner), ...rest } : rest;
}

/** The spec is that of the manifest's kind. */
export function schemaOfManifest(kind: unknown): Schema {
  return {
    ...ROOT,
    properties: { ...ROOT.properties, spec: { ...flattened(ROOT.properties?.spec), ...definitionOf(kind) } },
  };
}

export const allows = ({ type }: Schema, wanted: string): boolean => [type].flat().some((each) => each === wanted);

export function childOf(parent: Schema, segment: string | number): Schema {
  const { properties = {}, items, additionalProperties } = parent;
  if (items && !Array.isArray(items)) return flattened(items);
  return flattened(Object.hasOwn(properties, segment) ? properties[segment] : additionalProperties);
}
