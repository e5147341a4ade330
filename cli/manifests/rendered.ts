import { coerce } from '../../model/manifest/coerce.ts';
import { asBlock, type Block, isBlock, parsePath, shapeAt } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';
import { manifestShape, memberShape } from './manifest-shape.ts';
import { escapeVariables } from './variables.ts';
import { yamlDocument, yamlLines } from './yaml.ts';

/** Gives each scalar the type of its field, and leaves out what is null. Unlike `coerce`, it adds no defaults. */
function typed(shape: Shape | undefined, value: unknown, spec: Shape | undefined): unknown {
  // A single block may be written as a list of one, and the reverse.
  const single = shape?.type === 'list' ? shape.item : shape;
  if (Array.isArray(value)) return value.map((item) => typed(single, item, spec));
  if (!isBlock(value)) return (shape && coerce(shape, value, [], [])) ?? value;
  const members = Object.entries(value).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([name, member]) => {
      const field = memberShape(single, name);
      // A schedule's rule sets values by their paths in the spec.
      const actual = field?.type === 'anything' ? shapeAt(spec, parsePath(name) ?? []) : field;
      return [name, typed(actual, member, spec)];
    }),
  );
}

/** A resolved manifest as a person would write it, which reads back as the same manifest. */
export async function rendered(document: Block): Promise<Block> {
  const shape = await manifestShape(document.kind);
  const { kind, name, spec, ...settings } = document;
  return asBlock(
    escapeVariables(typed(shape, { kind, name, ...settings, spec: spec ?? null }, memberShape(shape, 'spec'))),
  );
}

/** A manifest as YAML, with any text that looks like a variable escaped. */
export function manifestLines(manifest: object): string[] {
  return yamlLines(yamlDocument(asBlock(escapeVariables(manifest))));
}
