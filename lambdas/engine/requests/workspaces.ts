import type { WorkspaceView } from '../../../model/contract/views.ts';
import { isSameManifest } from '../../../model/manifest/defaults.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { isDeleting, lockOf, type Resource } from '../../store/records/resource.ts';
import { readWorkspace, writeWorkspace } from '../../store/workspaces.ts';
import { authorOf, type Caller } from '../caller.ts';
import { addEntry, fileEntryAhead } from '../lifecycle/history.ts';
import { iso, type Services } from '../services.ts';
import { manifestOfGeneration } from './history.ts';
import type { Submission } from './proposal.ts';

/**
 * The revision is stored even where nothing else changes. An older pipeline that has read the resource and is about to
 * write it then fails its condition, starts again, and is refused.
 */
export function joinWorkspace(
  services: Services,
  old: Resource | undefined,
  resource: Resource,
  caller: Caller,
  generation: number,
): void {
  const { workspace: name, revision } = caller;
  if (name === undefined) return;
  const former = old?.workspace?.name;
  if (old && former !== name) {
    const summary = former ? `Moved from the workspace ${former} to ${name}.` : `Joined the workspace ${name}.`;
    addEntry(services, resource, authorOf(services, caller), { event: 'join', summary });
  }
  resource.workspace = { name, revision, generation };
}

/** A pipeline that is run again must not pass over the apply that failed. One that was cancelled stays so. */
function isUnfinished(resource: Resource): boolean {
  const lock = lockOf(resource);
  if (lock?.authority.type === 'apply') return !lock.cancelledBy;
  const { failures } = resource;
  // A file that is back after a prune that did not finish asks for its resource again.
  return failures.apply?.cancelled === false || (failures.delete ?? failures.forget ?? failures.import) !== undefined;
}

/**
 * For `only_changed`: the generation that this manifest has been applied as, if it has. That is the present one, or the
 * workspace's own where someone has applied another by hand since.
 */
export async function generationApplied(
  services: Services,
  resource: Resource | undefined,
  { kind, manifest, rebuild, onlyChanged }: Submission,
  caller: Caller,
): Promise<number | undefined> {
  if (!onlyChanged || !resource || rebuild || isDeleting(resource)) return undefined;
  const shape = shapeOf(kind.schema);
  if (isSameManifest(shape, resource.manifest, manifest))
    return isUnfinished(resource) ? undefined : resource.generation;
  const { workspace } = resource;
  if (!workspace || workspace.name !== caller.workspace) return undefined;
  const own = await manifestOfGeneration(services, resource, workspace.generation);
  return own && isSameManifest(shape, own.manifest, manifest) ? workspace.generation : undefined;
}

/** For a rewritten git history, or a revision that was mistyped. */
export async function resetRevision(
  services: Services,
  name: string,
  revision: number,
  caller: Caller,
): Promise<WorkspaceView> {
  const summary = `Reset the workspace ${name} to revision ${revision}.`;
  await fileEntryAhead(services, { ...caller, workspace: name, revision }, { event: 'revision-reset', summary });
  const reset = { name, revision, caller: caller.name, at: iso(services.now()) };
  for (;;) if (await writeWorkspace(services, await readWorkspace(services, name), reset)) return reset;
}
