import { coerce } from '../../model/manifest/coerce.ts';
import { suggestion } from '../../model/manifest/spelling.ts';
import { itemKey } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';
import { memberShape, spellingsOf } from './manifest-shape.ts';
import { itemsOf, type Members, membersOf, type Origin, plainOf, type Traced, unwrapped } from './traced.ts';

/** Limited because each costs a search for the nearest name. */
const MOST_REPORTS_PER_LIST = 5;

type Report = (origin: Origin, message: string) => void;

/**
 * Lays one value over another. A `null` stays in the result, where it means "not set" as in any manifest,
 * so that a misspelt field is still refused.
 */
export function merge(shape: Shape | undefined, under: Traced | undefined, over: Traced, report: Report): Traced {
  // Commenting out the last line of a block leaves this, and must not take away all that the base has there.
  if (under?.content && over.content === null && over.origin.source.isBlank(over.origin.pointer))
    report(
      over.origin,
      `${over.origin.pointer.at(-1)} is empty; write null to remove what the base has, or delete the line`,
    );
  if (shape?.type === 'list' && shape.rule.key) {
    const items = itemsOf(over);
    return items
      ? { ...over, content: mergeItems(shape.item, shape.rule.key, itemsOf(under) ?? [], items, report) }
      : over;
  }
  if (shape?.type !== 'block' && shape?.type !== 'map') return over;
  const [lower, upper] = shape.type === 'block' ? [under && unwrapped(under), unwrapped(over)] : [under, over];
  const members = membersOf(upper);
  return members ? { ...upper, content: mergeMembers(shape, membersOf(lower) ?? new Map(), members, report) } : over;
}

function mergeMembers(shape: Shape, under: Members, over: Members, report: Report): Members {
  const merged = new Map(under);
  for (const [name, member] of over) {
    const spellings = spellingsOf(shape, name);
    const earlier = spellings.map((spelling) => under.get(spelling)).find(Boolean);
    for (const spelling of spellings) if (!over.has(spelling)) merged.delete(spelling);
    merged.set(name, merge(memberShape(shape, name), earlier, member, report));
  }
  return merged;
}

/** `- task: null` removes the item called task. No real item is all nulls, since it needs its key. */
function removalsIn(item: Traced): [string, Traced][] {
  const members = [...(membersOf(item) ?? [])];
  return members.every(([, { content }]) => content === null) ? members : [];
}

function mergeItems(
  shape: Shape,
  key: string | readonly string[],
  under: Traced[],
  over: Traced[],
  report: Report,
): Traced[] {
  // As the checks will read it: with defaults, under present spellings, and with choices in their own case.
  const nameOf = (item: Traced): string => itemKey(key, coerce(shape, plainOf(item), [], []));
  const merged: (Traced | undefined)[] = [...under];
  const unmatched = new Map(under.map((item, index) => [nameOf(item), index]));
  unmatched.delete('');
  // Each item of the base is matched once, so that a repeated key is left for the checks to refuse.
  const take = (name: string): number | undefined => {
    const index = unmatched.get(name);
    unmatched.delete(name);
    return index;
  };
  const missing: [string, Traced][] = [];
  for (const item of over) {
    const removals = removalsIn(item);
    for (const [name, removal] of removals) {
      const index = take(name);
      if (index === undefined) missing.push([name, removal]);
      else merged[index] = undefined;
    }
    if (removals.length > 0) continue;
    const index = take(nameOf(item)) ?? merged.length;
    merged[index] = merge(shape, merged[index], item, report);
  }
  for (const [name, { origin }] of missing.slice(0, MOST_REPORTS_PER_LIST)) {
    report(origin, whyNotRemoved(name, under.map(nameOf)));
  }
  return merged.filter((item) => item !== undefined);
}

function whyNotRemoved(name: string, names: string[]): string {
  const missing = `removes the item ${name}, which no base has`;
  return names.length > 0 ? `${missing}; ${suggestion(name, names)}` : missing;
}
