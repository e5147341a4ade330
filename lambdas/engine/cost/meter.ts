/** Keeps account of what a resource runs. The record changes only when a count does. */
import { loadKind } from '../../../clouds/registry.ts';
import { summed, type Usage, usageOf } from '../../../model/cost/usage.ts';
import type { Kind } from '../../../model/kind.ts';
import { specsUnderRules } from '../../../model/manifest/schedule.ts';
import { digest } from '../../../model/spec/digest.ts';
import {
  asBlock,
  type Block,
  isBlock,
  leavesOf,
  own,
  type Path,
  valueAt,
  withValueAt,
} from '../../../model/spec/paths.ts';
import { type Shape, shapeOf } from '../../../model/spec/shape.ts';
import { phaseOf } from '../../store/fleet.ts';
import type { Kept, Labels, Reading } from '../../store/records/meter.ts';
import { type Slot, slotsOf } from '../../store/records/replacement.ts';
import { isRemoved, type Resource } from '../../store/records/resource.ts';
import type { Services } from '../services.ts';

/** While the ledger cannot be written, the meter stands still, so that the item does not grow without end. */
const MOST_UNFILED = 20;

export function labelsOf({ uid, name, manifest, workspace }: Resource): Labels {
  const { kind, account, region, spec } = manifest;
  const tags = Object.entries(asBlock(spec.tags)).map(([key, value]) => [key, String(value)]);
  return { uid, name, kind, account, region, workspace: workspace?.name, tags: Object.fromEntries(tags) };
}

/** A cloud does not return every field that bears on the price, such as EMR's `spot_strategy`. */
function withUnread(shape: Shape, observed: Block, applied: Block): Block {
  const lacks = (path: Path): boolean => valueAt(shape, observed, path) === undefined;
  // A whole block can be unread, as a pool's launch settings are during its delete. A missing group is really gone.
  const isInUnreadBlock = ([field = '']: Path): boolean => lacks([field]) && isBlock(applied[field]);
  const isUnread = (path: Path): boolean => lacks(path) && (!lacks(path.slice(0, -1)) || isInUnreadBlock(path));
  return leavesOf(shape, applied)
    .filter(({ path }) => isUnread(path))
    .reduce((spec, { path, value }) => asBlock(withValueAt(shape, spec, path, value)), observed);
}

/** What one object ran when it was last read. */
export function runningIn(kind: Kind, { observed, incarnation }: Slot): Usage {
  if (!observed || observed.health.state === 'ended') return [];
  const applied = incarnation?.applied ?? {};
  const groups = kind.billing.groupsOf(
    observed.spec ? withUnread(shapeOf(kind.schema), observed.spec, applied) : applied,
  );
  return usageOf(groups, ({ name, nodes }) => own(observed.nodes, name) ?? nodes);
}

/** By what was applied, so that neither a rule that failed nor an autoscaler counts as a saving. */
function savedBy(kind: Kind, resource: Resource): Usage {
  const { manifest, incarnation } = resource;
  const { groupsOf } = kind.billing;
  if (phaseOf(resource) === 'asleep') return usageOf(groupsOf(manifest.spec));
  if (!incarnation || incarnation.neverReady || !manifest.schedule?.rules.some(({ set }) => set)) return [];
  const [declared = [], ...scheduled] = specsUnderRules(shapeOf(kind.schema), manifest.spec, manifest.schedule).map(
    groupsOf,
  );
  const sizeIn = (groups: typeof declared, name: string): number =>
    groups.find((each) => each.name === name)?.nodes ?? 0;
  const applied = groupsOf(incarnation.applied);
  return usageOf(declared, ({ name, nodes }) =>
    scheduled.some((groups) => sizeIn(groups, name) === sizeIn(applied, name)) ? nodes - sizeIn(applied, name) : 0,
  );
}

export function readingOf(resource: Resource, until: number): Reading | undefined {
  return resource.meter && { ...resource.meter, until, labels: labelsOf(resource) };
}

/** Only a pool, which has one group, leaves machines behind. */
export const keptMachines = (kind: Kind, { manifest }: Resource, count: number): Usage =>
  usageOf(kind.billing.groupsOf(manifest.spec), () => count);

/** What an operation that has just removed the resource left in the cloud: its objects, or a pool's machines. */
function keptBy(kind: Kind, resource: Resource, at: number): Kept | undefined {
  const operation = isRemoved(resource) ? resource.outbox.operations.at(-1) : undefined;
  if (!operation?.kept) return undefined;
  const { kept: ids, purpose } = operation;
  return {
    ids,
    at,
    running: purpose === 'forget' ? (resource.meter?.running ?? []) : keptMachines(kind, resource, ids.length),
  };
}

/** Called before a record that may have a new observation is stored. */
export async function meter({ now }: Services, resource: Resource): Promise<void> {
  const { outbox } = resource;
  const isOver = isRemoved(resource);
  if (isOver ? !resource.meter : (outbox.readings?.length ?? 0) >= MOST_UNFILED) return;
  const kind = await loadKind(resource.manifest.kind);
  const running = isOver ? [] : summed(slotsOf(resource).flatMap((slot) => runningIn(kind, slot)));
  const saved = isOver ? [] : savedBy(kind, resource);
  const { running: ran = [], saved: spared = [] } = resource.meter ?? {};
  if (!isOver && digest([running, saved]) === digest([ran, spared])) return;

  const since = Math.max(now(), resource.meter?.since ?? 0);
  const closed = readingOf(resource, since);
  const kept = keptBy(kind, resource, since);
  if (closed && (kept || (ran.length + spared.length > 0 && closed.since < since)))
    outbox.readings = [...(outbox.readings ?? []), { ...closed, kept }];
  resource.meter = isOver ? undefined : { since, running, saved, object: resource.incarnation?.externalId };
}
