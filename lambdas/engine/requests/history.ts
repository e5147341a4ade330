import { loadKind } from '../../../clouds/registry.ts';
import type { GenerationView } from '../../../model/contract/history.ts';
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

/** Of the resource that has this name or, if none has, of the last that had it. */
export async function readGeneration(services: Services, name: string, generation: number): Promise<GenerationView> {
  const stored = (await readResource(services, name))?.value;
  if (stored?.renamedTo && !living(stored)) throw noSuchResource(name, stored);
  const uid = stored?.uid ?? (await listHistory(services, name, { limit: 100 })).items.find((each) => each.uid)?.uid;
  if (!uid) throw noSuchResource(name);
  const found = await manifestOfGeneration(services, stored ?? { name, uid }, generation);
  if (!found) {
    const isFromBefore = stored && generation >= 1 && generation < stored.generation;
    const why = isFromBefore ? 'It was replaced before Drover began to keep them.' : `See "drover history ${name}".`;
    throw new Refusal('not-found', `No generation ${generation} of ${name} is kept. ${why}`);
  }
  const { manifest, replacedAt } = found;
  return { generation, replaced_at: replacedAt === undefined ? null : iso(replacedAt), manifest };
}
