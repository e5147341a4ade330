import { KIND_NAMES, loadKind } from '../../clouds/registry.ts';
import { envelope } from '../../model/manifest/envelope.ts';
import { childShape } from '../../model/spec/paths.ts';
import { type Shape, shapeOf } from '../../model/spec/shape.ts';

/** The envelope with the kind's spec in it. An unknown kind is left for the checks to refuse. */
export async function manifestShape(kind: unknown): Promise<Shape> {
  const outer = shapeOf(envelope);
  if (outer.type !== 'block' || typeof kind !== 'string' || !KIND_NAMES.includes(kind)) return outer;
  return { ...outer, fields: { ...outer.fields, spec: shapeOf((await loadKind(kind)).schema) } };
}

/** Every name of the field that is called this, the present one first. */
export function spellingsOf(shape: Shape | undefined, written: string): [string, ...string[]] {
  const fields = shape?.type === 'block' ? Object.entries(shape.fields) : [];
  const found = fields.find(([name, { rule }]) => name === written || rule.formerly?.includes(written));
  return found ? [found[0], ...(found[1].rule.formerly ?? [])] : [written];
}

export function memberShape(shape: Shape | undefined, written: string): Shape | undefined {
  return shape && childShape(shape, spellingsOf(shape, written)[0]);
}
