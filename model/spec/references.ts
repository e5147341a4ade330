import { asBlock, type Block, isBlock, leavesOf, type Path, valueAt, withValueAt } from './paths.ts';
import type { Shape } from './shape.ts';

/** A place where a spec says `{ secret: NAME }` or `{ ref: NAME }`. */
export interface Use {
  path: Path;
  name: string;
  /** The secret's version, in a spec that has been pinned. */
  version?: string;
}

export function usesOf(shape: Shape, spec: unknown, word: 'secret' | 'ref'): Use[] {
  return leavesOf(shape, spec).flatMap(({ path, value }) => {
    const { [word]: name, version } = asBlock(value);
    return typeof name === 'string' ? [{ path, name, version: typeof version === 'string' ? version : undefined }] : [];
  });
}

export const firstUses = (uses: Use[]): Use[] =>
  uses.filter((use) => uses.find(({ name }) => name === use.name) === use);

export function secretNames(shape: Shape, spec: unknown): string[] {
  return [...new Set(usesOf(shape, spec, 'secret').map(({ name }) => name))];
}

export function parentNames(shape: Shape, spec: unknown): string[] {
  return [...new Set(usesOf(shape, spec, 'ref').map(({ name }) => name))];
}

/** Puts what `replacement` returns in place of each use, or leaves the use where it returns nothing. */
export function substitute(
  shape: Shape,
  spec: Block,
  word: 'secret' | 'ref',
  replacement: (name: string) => unknown,
): Block {
  return usesOf(shape, spec, word).reduce((result, { path, name }) => {
    const next = replacement(name);
    return next === undefined ? result : asBlock(withValueAt(shape, result, path, next));
  }, spec);
}

export function withParentsRenamed(shape: Shape, spec: Block, names: Map<string, string>): Block {
  return substitute(shape, spec, 'ref', (name) => (names.has(name) ? { ref: names.get(name) } : undefined));
}

/** Replaces an observed value with the secret's reference wherever any of `specs` has a secret. */
export function maskSecrets(shape: Shape, observed: unknown, specs: unknown[]): unknown {
  return specs
    .flatMap((spec) => usesOf(shape, spec, 'secret'))
    .reduce(
      (masked, { path, name }) =>
        valueAt(shape, masked, path) === undefined ? masked : withValueAt(shape, masked, path, { secret: name }),
      observed,
    );
}

/** Drops the secrets' versions, which are Drover's own bookkeeping, from a value that is to be shown. */
export function withoutVersions(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutVersions);
  if (!isBlock(value)) return value;
  if (Object.keys(value).join() === 'secret,version') return { secret: value.secret };
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, withoutVersions(member)]));
}
