import type { Pointer } from '../../model/manifest/documents.ts';
import type { Shape } from '../../model/spec/shape.ts';
import type { InputProblem } from '../failures.ts';
import { memberShape, spellingsOf } from './manifest-shape.ts';
import { problemAt, type Source } from './sources.ts';
import type { Variable } from './variable-values.ts';

export interface Origin {
  source: Source;
  pointer: Pointer;
  /** The variables that are used there, each with the part of its value that this is. */
  uses: { variable: Variable; pointer: Pointer }[];
}

export type Members = Map<string, Traced>;

/** A value that remembers where each part of it was written, however it is merged. */
export interface Traced {
  content: string | null | Traced[] | Members;
  origin: Origin;
}

export function plainOf({ content }: Traced): unknown {
  if (Array.isArray(content)) return content.map(plainOf);
  if (!(content instanceof Map)) return content;
  return Object.fromEntries([...content].map(([name, member]) => [name, plainOf(member)]));
}

export function membersOf(traced: Traced | undefined): Members | undefined {
  return traced?.content instanceof Map ? traced.content : undefined;
}

/** A single block may be written as a list of one. */
export function unwrapped(traced: Traced): Traced {
  const [only, another] = Array.isArray(traced.content) ? traced.content : [];
  return only && !another ? only : traced;
}

/** A list of one may be written as the block alone. */
export function itemsOf(traced: Traced | undefined): Traced[] | undefined {
  if (traced?.content instanceof Map) return [traced];
  return Array.isArray(traced?.content) ? traced.content : undefined;
}

export function problemFrom({ source, pointer, uses }: Origin, message: string): InputProblem {
  const settings = uses.map((use) => `var.${use.variable.name} is set ${use.variable.whereSet(use.pointer)}`);
  return problemAt(source, pointer, uses.length > 0 ? `${message} (${[...new Set(settings)].join('; ')})` : message);
}

function childOf(traced: Traced, shape: Shape | undefined, segment: string): Traced | undefined {
  if (shape?.type === 'list') return itemsOf(traced)?.[Number(segment)];
  const members = membersOf(unwrapped(traced));
  return spellingsOf(shape, segment)
    .map((name) => members?.get(name))
    .find(Boolean);
}

/** Where that place was written or, if nothing is there, the nearest block around it. */
export function originAt(traced: Traced, shape: Shape | undefined, [first, ...rest]: Pointer): Origin {
  const child = first === undefined ? undefined : childOf(traced, shape, String(first));
  return child ? originAt(child, memberShape(shape, String(first)), rest) : traced.origin;
}
