export interface Linked {
  name: string;
  /** The names that must come first. Those that are not in the list are ignored. */
  after: string[];
}

const MOST_CYCLES = 50;

/** Keeps the given order where the links allow. The first cycles are listed, each with its first name again at the end. */
export function inOrder<Item extends Linked>(items: Item[]): { ordered: Item[]; cycles: string[][] } {
  const byName = new Map(items.map((item) => [item.name, item]));
  const ordered = new Set<Item>();
  const cycles: string[][] = [];
  // Not by recursion, since a chain of links may be thousands long.
  const trail: { item: Item; links: Iterator<string> }[] = [];
  const depths = new Map<Item, number>();
  const enter = (name: string): void => {
    const item = byName.get(name);
    if (!item || ordered.has(item)) return;
    const depth = depths.get(item);
    if (depth === undefined) depths.set(item, trail.push({ item, links: item.after.values() }) - 1);
    else if (cycles.length < MOST_CYCLES) cycles.push([...trail.slice(depth).map((step) => step.item.name), name]);
  };
  for (const { name } of items) {
    enter(name);
    for (let step = trail.at(-1); step; step = trail.at(-1)) {
      const link = step.links.next();
      if (link.done) {
        ordered.add(step.item);
        trail.pop();
      } else enter(link.value);
    }
  }
  return { ordered: [...ordered], cycles };
}

/** Every name that leads back to itself. Where cycles overlap, `inOrder` lists only some of them. */
export function namesInCycles(items: Linked[]): string[] {
  const links = new Map(items.map(({ name, after }) => [name, after]));
  return [...links.keys()].filter((start) => {
    const reached = new Set(links.get(start));
    for (const name of reached) for (const next of links.get(name) ?? []) reached.add(next);
    return reached.has(start);
  });
}
