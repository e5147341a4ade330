import { isDeepStrictEqual } from 'node:util';
import type { ChangeMode } from './fields.ts';
import { asBlock, asList, type Block, isBlock, itemNames, own, type Path } from './paths.ts';
import type { Shape } from './shape.ts';

export interface Change {
  path: Path;
  /** What the cloud has or, for a value that it does not return, what was last applied. Undefined if nothing. */
  from: unknown;
  to: unknown;
  mode: ChangeMode;
  /** False for drift: the manifest still has the applied value, and the cloud's has changed. */
  edited: boolean;
  /** False where `from` was not read from the cloud. */
  read: boolean;
  /** Why the change is refused, or why it needs no call. */
  reason?: string;
  /** The items of a keyed list are in another order; `from` and `to` hold their keys. */
  reordered?: true;
  /** A secret has a new version that only a new object can get. */
  staleSecret?: true;
}

export interface Versions {
  desired: unknown;
  applied: unknown;
  observed: unknown;
}

interface Place {
  path: Path;
  parent: Block;
  spec: Block;
  hasHadNoMachine: boolean;
}

/**
 * The changes that would bring the observed spec to the desired one. A field that was never declared is not compared.
 */
export function diff(shape: Shape, versions: Versions, hasHadNoMachine = false): Change[] {
  const spec = asBlock(versions.desired);
  return compareBlock(shape, versions, { path: [], parent: spec, spec, hasHadNoMachine });
}

function compare(shape: Shape, given: Versions, place: Place): Change[] {
  if (given.desired === undefined && given.applied === undefined) return [];
  const unread = isUnread(shape, given);
  const collection = shape.type === 'list' ? [] : shape.type === 'map' ? {} : undefined;
  const versions = {
    desired: given.desired ?? shape.rule.resetsTo ?? collection,
    applied: given.applied,
    observed: unread ? given.applied : given.observed,
  };
  const changes = compareByType(shape, versions, place);
  const removed = given.desired === undefined;
  return changes.map((change) => ({ ...change, read: change.read && !unread, edited: change.edited || removed }));
}

function isUnread(shape: Shape, { desired, applied, observed }: Versions): boolean {
  if (shape.rule.read === 'never' || shape.rule.change === 'local') return true;
  if (shape.rule.read === 'sometimes' && observed === undefined) return true;
  return shape.type === 'text-or-secret' && observed !== undefined && (isBlock(desired) || isBlock(applied));
}

function compareByType(shape: Shape, versions: Versions, place: Place): Change[] {
  if (shape.type === 'map') return compareMap(shape.item, shape, versions, place);
  if (shape.type === 'list') return compareList(shape, versions, place);
  if (shape.type !== 'block') return compareValue(shape, versions, place);
  const { desired, observed } = versions;
  if (desired !== undefined && observed !== undefined) return compareBlock(shape, versions, place);
  // An empty block asks for nothing by itself.
  if (isDeepStrictEqual(desired, {}) && !shape.rule.presenceCounts) return compareBlock(shape, versions, place);
  return desired === observed ? [] : [wholeChange(shape, versions, place)];
}

function member({ desired, applied, observed }: Versions, name: string): Versions {
  const of = (block: unknown): unknown => own(asBlock(block), name);
  return { desired: of(desired), applied: of(applied), observed: of(observed) };
}

function compareBlock(shape: Shape, versions: Versions, place: Place): Change[] {
  const parent = asBlock(versions.desired);
  return Object.entries(shape.type === 'block' ? shape.fields : {}).flatMap(([name, child]) =>
    compare(child, member(versions, name), { ...place, path: [...place.path, name], parent }),
  );
}

function compareMap(item: Shape, map: Shape, versions: Versions, place: Place): Change[] {
  const keys = Object.keys({ ...asBlock(versions.desired), ...asBlock(versions.applied) });
  const entry = { ...item, rule: { refuses: map.rule.refuses, same: map.rule.same, ...item.rule } };
  return keys.flatMap((key) => {
    const values = member(versions, key);
    const at = { ...place, path: [...place.path, key] };
    // An empty tag is not a missing tag, though an empty field is a missing field.
    const addedOrRemoved = (values.desired === undefined) !== (values.observed === undefined);
    return addedOrRemoved ? [wholeChange(entry, values, at)] : compare(entry, values, at);
  });
}

function compareList(shape: Shape & { type: 'list' }, versions: Versions, place: Place): Change[] {
  if (shape.item.type !== 'block') return compareValue(shape, versions, place);
  const sameLength = asList(versions.desired).length === asList(versions.observed).length;
  if (!shape.rule.key && !sameLength) return [wholeChange(shape, versions, place)];

  const byName = (list: unknown): Block =>
    Object.fromEntries(itemNames(shape, asList(list)).map((name, index) => [name, asList(list)[index]]));
  const items = {
    desired: byName(versions.desired),
    applied: byName(versions.applied),
    observed: byName(versions.observed),
  };
  const declared = itemNames(shape, asList(versions.desired));
  const found = itemNames(shape, asList(versions.observed));
  const surplus = found.filter((name) => !shape.rule.open || Object.hasOwn(items.applied, name));

  const changes = [...new Set([...declared, ...surplus])].flatMap((name) => {
    const item = member(items, name);
    const at = { ...place, path: [...place.path, name] };
    return item.desired && item.observed ? compareBlock(shape.item, item, at) : [wholeChange(shape, item, at)];
  });
  return shape.rule.ordered ? [...changes, ...compareOrder(shape, versions, place)] : changes;
}

function compareOrder(shape: Shape, versions: Versions, place: Place): Change[] {
  const declared = itemNames(shape, asList(versions.desired));
  const found = itemNames(shape, asList(versions.observed));
  const order = (list: unknown): string[] =>
    itemNames(shape, asList(list)).filter((name) => declared.includes(name) && found.includes(name));
  const orders = {
    desired: order(versions.desired),
    applied: order(versions.applied),
    observed: order(versions.observed),
  };
  if (isDeepStrictEqual(orders.desired, orders.observed)) return [];
  return [{ ...wholeChange(shape, orders, place), reordered: true }];
}

function compareValue(shape: Shape, versions: Versions, place: Place): Change[] {
  const { desired, applied, observed } = versions;
  if (sameValue(shape, desired, observed)) return [];
  const change = { ...wholeChange(shape, versions, place), edited: !sameValue(shape, desired, applied) };
  const { autoscaled } = shape.rule;
  if (autoscaled && desired === undefined) {
    return [
      { ...change, from: applied, read: false, mode: 'local', reason: 'the number is left to the cloud from now on' },
    ];
  }
  if (autoscaled?.when(place.parent)) {
    // That an object never got a machine is a failed purchase, and not the autoscaler's doing.
    if (!change.edited) return place.hasHadNoMachine && observed === 0 ? [change] : [];
    if (autoscaled.edits === 'applied-once') return [change];
    const reason = 'the autoscaler owns this number, so the new value is only where a rebuild would start';
    return [{ ...change, from: applied, read: false, mode: 'local', reason }];
  }
  if (change.mode !== 'in-place' && isBlock(desired) && isBlock(applied) && 'secret' in desired) {
    const reason =
      'its secret has a new version, but the value is only used at create; the object keeps the old one until it is rebuilt (--rebuild)';
    if (desired.secret === applied.secret) return [{ ...change, mode: 'local', reason, staleSecret: true }];
  }
  return [change];
}

function isEmpty(value: unknown): boolean {
  return value === undefined || value === '' || (Array.isArray(value) && value.length === 0);
}

function sameValue(shape: Shape, one: unknown, other: unknown, same = shape.rule.same): boolean {
  if (isEmpty(one) || isEmpty(other)) return isEmpty(one) && isEmpty(other);
  if (shape.type === 'list') {
    const [these, those] = [asList(one), asList(other)];
    const matches = (a: unknown, b: unknown): boolean => sameValue(shape.item, a, b, shape.item.rule.same ?? same);
    if (!shape.rule.unordered) return these.length === those.length && these.every((a, at) => matches(a, those[at]));
    return these.every((a) => those.some((b) => matches(a, b))) && those.every((b) => these.some((a) => matches(a, b)));
  }
  if (isBlock(one) && isBlock(other) && 'secret' in one) {
    // An import cannot know which version of a secret the cloud holds, so a missing version matches any.
    return one.secret === other.secret && (!one.version || !other.version || one.version === other.version);
  }
  return isDeepStrictEqual(one, other) || (!isBlock(one) && !isBlock(other) && (same?.(one, other) ?? false));
}

function wholeChange(shape: Shape, { desired, applied, observed }: Versions, { path, parent, spec }: Place): Change {
  const refusal = shape.rule.refuses?.({ from: observed, to: desired, parent, spec });
  const mode = refusal ? 'refused' : shape.rule.change;
  const reason = refusal ?? (mode === 'refused' ? shape.rule.reason : undefined);
  return { path, from: observed, to: desired, mode, edited: !isDeepStrictEqual(desired, applied), read: true, reason };
}
