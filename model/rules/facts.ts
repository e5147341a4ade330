import type { Footprint, Kind } from '../kind.ts';
import type { Manifest } from '../manifest/envelope.ts';
import { withValues } from '../manifest/schedule.ts';
import { type Block, own } from '../spec/paths.ts';
import { shapeOf } from '../spec/shape.ts';

/** What a resource may come to at any time, in terms that mean the same for every kind. */
export interface Facts {
  nodes: number;
  instance_types: string[];
  public_ip: boolean;
  prepaid: boolean;
}

/** `nodes` is an upper bound: each group counts at its largest, since different rules can raise different groups. */
export function factsOf(kind: Kind, manifest: Manifest): Facts {
  const footprints = footprintsOf(kind, manifest);
  const largest = new Map<string, number>();
  for (const [group, nodes] of footprints.flatMap(({ mostNodes }) => Object.entries(mostNodes))) {
    largest.set(group, Math.max(nodes, largest.get(group) ?? 0));
  }
  return {
    nodes: [...largest.values()].reduce((sum, nodes) => sum + nodes, 0),
    instance_types: [...new Set(footprints.flatMap(({ instanceTypes }) => instanceTypes))].sort(),
    public_ip: footprints.some(({ publicIp }) => publicIp),
    prepaid: footprints.some(({ prepaid }) => prepaid),
  };
}

/** The groups that an autoscaler may take lower than it, or anything else, could before, and how low. */
export function loweredFloors(kind: Kind, before: Manifest, after: Manifest): [group: string, nodes: number][] {
  const earlier = footprintsOf(kind, before);
  const isLower = ([group, floor]: [string, number]): boolean =>
    earlier.every(({ floors, mostNodes }) => floor < (own(floors, group) ?? own(mostNodes, group) ?? 0));
  return footprintsOf(kind, after).flatMap(({ floors }) => Object.entries(floors).filter(isLower));
}

const footprintsOf = (kind: Kind, manifest: Manifest): Footprint[] =>
  possibleSpecs(kind, manifest).map((spec) => kind.footprint(spec));

/** The spec, and the spec under each rule and each pair: one may switch an autoscaler on, and another raise its bound. */
function possibleSpecs(kind: Kind, { spec, schedule }: Manifest): Block[] {
  const shape = shapeOf(kind.schema);
  const sets = (schedule?.rules ?? []).flatMap(({ set }) => (set ? [set] : []));
  const scheduled = sets.flatMap((earlier) => {
    const alone = withValues(shape, spec, earlier);
    const partners = sets.filter((later) => Object.keys(earlier).some((path) => !Object.hasOwn(later, path)));
    return [alone, ...partners.map((later) => withValues(shape, alone, later))];
  });
  return [spec, ...scheduled];
}
