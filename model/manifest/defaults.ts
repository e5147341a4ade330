import { isDeepStrictEqual } from 'node:util';
/** A stored manifest lacks the settings and fields that were added after it was applied. */
import { digest } from '../spec/digest.ts';
import { asBlock, type Block, childShape, isBlock, own, parsePath, shapeAt } from '../spec/paths.ts';
import { type Shape, shapeOf } from '../spec/shape.ts';
import { envelope, type Manifest } from './envelope.ts';

function withDefaults(shape: Shape | undefined, given: unknown): unknown {
  const value = given === undefined ? structuredClone(shape?.default) : given;
  if (shape?.type === 'list' && Array.isArray(value)) return value.map((item) => withDefaults(shape.item, item));
  if ((shape?.type !== 'block' && shape?.type !== 'map') || !isBlock(value)) return value;
  const names = Object.keys(shape.type === 'block' ? { ...value, ...shape.fields } : value);
  const members = names.map((name) => [name, withDefaults(childShape(shape, name), own(value, name))]);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

/** Fills in all that stands around the spec. */
export const withDefaultSettings = (manifest: Manifest): Manifest =>
  withDefaults(shapeOf(envelope), manifest) as Manifest;

export const isSameSpec = (shape: Shape, one: Block, other: Block): boolean =>
  isDeepStrictEqual(one, other) || digest(withDefaults(shape, one)) === digest(withDefaults(shape, other));

function comparable(shape: Shape, manifest: Manifest): unknown {
  const { spec, schedule, external_id, ...settings } = withDefaultSettings(manifest);
  const rules = schedule?.rules.map(({ set, ...rule }) => {
    const values = Object.entries(asBlock(set));
    const filled = values.map(([path, value]) => [path, withDefaults(shapeAt(shape, parsePath(path) ?? []), value)]);
    return { ...rule, set: Object.fromEntries(filled) };
  });
  return { ...settings, spec: withDefaults(shape, spec), schedule: schedule && { ...schedule, rules } };
}

/** Whether both ask for the same. `external_id` counts at the first apply only, so it is left out. */
export const isSameManifest = (shape: Shape, one: Manifest, other: Manifest): boolean =>
  isDeepStrictEqual(one, other) || digest(comparable(shape, one)) === digest(comparable(shape, other));

export const editsSettingsOnly = (shape: Shape, before: Manifest, after: Manifest): boolean =>
  isSameSpec(shape, before.spec, after.spec) && !isSameManifest(shape, before, after);
