export interface Linked {
  name: string;
  /** The names that must come first. Those that are not in the list are ignored. */
  after: string[];
}

/** Keeps the given order where the links allow. Each cycle is listed with its first name again at the end. */
export function inOrder<Item extends Linked>(items: Item[]): { ordered: Item[]; cycles: string[][] } {
  const byName = new Map(items.map((item) => [item.name, item]));
  const ordered = new Set<Item>();
  const cycles: string[][] = [];
  const visit = (name: string, trail: string[]): void => {
    const item = byName.get(name);
    if (!item || ordered.has(item)) return;
    if (trail.includes(name)) {
      cycles.push([...trail.slice(trail.indexOf(name)), name]);
      return;
    }
    for (const earlier of item.after) visit(earlier, [...trail, name]);
    ordered.add(item);
  };
  for (const { name } of items) visit(name, []);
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
