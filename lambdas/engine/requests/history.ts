import { loadKind } from '../../../clouds/registry.ts';
import type { GenerationView, HistoryEntryView } from '../../../model/contract/history.ts';
import type { Manifest } from '../../../model/manifest/envelope.ts';
import { parentNames, withParentsRenamed } from '../../../model/spec/references.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { readPastGeneration } from '../../store/generations.ts';
import { listHistory } from '../../store/history.ts';
import { living, type Resource } from '../../store/records/resource.ts';
import { presentName } from '../../store/renames.ts';
import { readResource } from '../../store/resources.ts';
import { iso, type Services } from '../services.ts';
import { noSuchResource, Refusal } from './refusal.ts';

const ENTRIES_AT_ONCE = 100;

/** A deleted resource is known by its uid alone. */
type Known = Pick<Resource, 'name' | 'uid'> & Partial<Pick<Resource, 'generation' | 'manifest'>>;

/** Under the names that the resource and its parents have now. */
export async function manifestOfGeneration(
  services: Services,
  resource: Known,
  generation: number,
): Promise<{ manifest: Manifest; replacedAt?: number } | undefined> {
  if (resource.manifest && resource.generation === generation) return { manifest: resource.manifest };
  const past = await readPastGeneration(services, resource.uid, generation);
  if (!past) return undefined;
  const { manifest, replacedAt } = past;
  const shape = shapeOf((await loadKind(manifest.kind)).schema);
  const names = new Map<string, string>();
  for (const parent of parentNames(shape, manifest.spec))
    names.set(parent, await presentName(services, parent, replacedAt));
  const spec = withParentsRenamed(shape, manifest.spec, names);
  return { manifest: { ...manifest, name: resource.name, spec }, replacedAt };
}

/** The newest entry in the name's history that fits. */
async function findEntry(
  services: Services,
  name: string,
  fits: (entry: HistoryEntryView) => boolean,
): Promise<HistoryEntryView | undefined> {
  let after: string | undefined;
  do {
    const { items, next } = await listHistory(services, name, { limit: ENTRIES_AT_ONCE, after });
    const entry = items.find(fits);
    if (entry) return entry;
    after = next ?? undefined;
  } while (after !== undefined);
  return undefined;
}

async function whyNotKept(
  services: Services,
  { name, uid, generation: present = 0 }: Known,
  generation: number,
): Promise<string> {
  const other = await findEntry(services, name, (entry) => entry.generation === generation && entry.uid !== uid);
  if (other) return `Another resource of that name had one; to get that, add --uid ${other.uid} (?uid=).`;
  return generation >= 1 && generation < present
    ? 'It was replaced before Drover began to keep them.'
    : `See "drover history ${name}".`;
}

/** Of the resource that has this name, or else the last that had it, unless `uid` names an earlier one. */
export async function readGeneration(
  services: Services,
  name: string,
  generation: number,
  uid?: string,
): Promise<GenerationView> {
  const stored = (await readResource(services, name))?.value;
  const isMeant = (each: { uid?: string } | undefined): boolean =>
    each?.uid !== undefined && each.uid === (uid ?? each.uid);
  if (isMeant(stored) && stored?.renamedTo && !living(stored)) throw noSuchResource(name, stored);
  const meant = isMeant(stored) ? stored : await findEntry(services, name, isMeant);
  if (!meant?.uid)
    throw uid ? new Refusal('not-found', `No resource called ${name} had the uid ${uid}.`) : noSuchResource(name);
  const resource: Known = stored && meant === stored ? stored : { name, uid: meant.uid };
  const found = await manifestOfGeneration(services, resource, generation);
  if (!found)
    throw new Refusal(
      'not-found',
      `${name} has no generation ${generation}. ${await whyNotKept(services, resource, generation)}`,
    );
  const { manifest, replacedAt } = found;
  return { uid: resource.uid, generation, replaced_at: replacedAt === undefined ? null : iso(replacedAt), manifest };
}
