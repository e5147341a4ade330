import type { ResourceView } from '../../client/index.ts';
import { formatPath, isBlock, itemKey, overlaps, own, type Path, parsePath } from '../../model/spec/paths.ts';
import type { ListKeys } from './list-keys.ts';

export interface FieldRow {
  path: string;
  /** The schedule's value, while that is in force. */
  declared: unknown;
  observed: unknown;
  /** Only the engine knows what is drift: other values differ by spelling, a schedule or an autoscaler. */
  note?: 'drifted' | 'ignored' | 'scheduled';
  /** What the spec says, if the schedule has put something else in its place. */
  overridden?: unknown;
}

interface Place {
  path: Path;
  /** The path without the names of list items. */
  fields: string[];
}

type Member = [name: string, value: unknown];

/** Undefined for what is shown whole: a scalar, a list of scalars, or a reference to a secret or a parent. */
function membersOf(value: unknown, key: ListKeys[string] | undefined): Member[] | undefined {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value)) {
    if (!value.every(isBlock)) return undefined;
    return value.map((item, index) => [key ? itemKey(key, item) : String(index), item]);
  }
  if (!isBlock(value)) return undefined;
  return ['secret', 'ref'].includes(Object.keys(value).join()) ? undefined : Object.entries(value);
}

function leavesOf(declared: unknown, observed: unknown, { path, fields }: Place, keys: ListKeys): FieldRow[] {
  const key = own(keys, fields.join('.'));
  const [left, right] = [membersOf(declared, key), membersOf(observed, key)];
  if (!left || !right) return [{ path: formatPath(path), declared, observed }];
  const inList = Array.isArray(declared ?? observed);
  const [lefts, rights] = [new Map(left), new Map(right)];
  return [...new Set([...lefts.keys(), ...rights.keys()])].flatMap((name) => {
    const place = { path: [...path, name], fields: inList ? fields : [...fields, name] };
    return leavesOf(lefts.get(name), rights.get(name), place, keys);
  });
}

const isSame = (one: unknown, other: unknown): boolean => JSON.stringify(one) === JSON.stringify(other);

function touchesAny(text: string, others: string[]): boolean {
  const path = parsePath(text);
  return others.map(parsePath).some((other) => path && other && overlaps(path, other));
}

/** Every field that is declared or observed, with list items paired by their keys and not by their order. */
export function fieldRows({ spec, observed, policy, status }: ResourceView, keys: ListKeys): FieldRow[] {
  const root = { path: [], fields: [] };
  const inSpec = new Map(leavesOf(spec, undefined, root, keys).map(({ path, declared }) => [path, declared]));
  const drifted = status.drift.map(({ path }) => path);
  const noteOn = (row: FieldRow): FieldRow['note'] => {
    const differs = !isSame(row.declared, row.observed);
    if (drifted.includes(row.path) || (differs && touchesAny(row.path, drifted))) return 'drifted';
    if (touchesAny(row.path, policy.ignore)) return 'ignored';
    return isSame(inSpec.get(row.path), row.declared) ? undefined : 'scheduled';
  };
  return leavesOf(status.scheduled_spec ?? spec, observed, root, keys).map((row) => {
    const written = inSpec.get(row.path);
    return { ...row, note: noteOn(row), overridden: isSame(written, row.declared) ? undefined : written };
  });
}
