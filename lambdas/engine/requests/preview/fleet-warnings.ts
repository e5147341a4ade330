/** Warnings about how a manifest stands to the rest of the fleet. */
import { cloudOf, loadKind } from '../../../../clouds/registry.ts';
import { cloudNameOf, sharedNameWarning } from '../../../../model/manifest/cloud-name.ts';
import { summaries } from '../../../store/fleet.ts';
import type { Resource } from '../../../store/records/resource.ts';
import { readChecked } from '../../../store/resources.ts';
import { Access } from '../../admission/access.ts';
import type { Caller } from '../../caller.ts';
import type { Services } from '../../services.ts';
import type { Proposal } from '../proposal.ts';

async function namesakeOf(services: Services, { manifest, cloudName }: Resource): Promise<string | undefined> {
  const unknown: string[] = [];
  for await (const summary of summaries(services)) {
    const { name, kind, account, region, phase } = summary;
    if (!phase || name === manifest.name) continue;
    if (summary.cloudName === cloudName) return name;
    const isNear =
      cloudOf(kind) === cloudOf(manifest.kind) && account === manifest.account && region === manifest.region;
    // An older release stored none.
    if (isNear && summary.cloudName === undefined) unknown.push(name);
  }
  for (const { resource } of await readChecked(services, unknown))
    if (cloudNameOf(await loadKind(resource.manifest.kind), resource.manifest) === cloudName) return resource.name;
  return undefined;
}

export async function sharedNameWarnings(
  services: Services,
  { old, candidate, adopts, caller }: Proposal,
): Promise<string[]> {
  const other = old || adopts ? undefined : await namesakeOf(services, candidate);
  if (other && !new Access(services, caller).has('resources', other)) return [sharedNameWarning('of another team')];
  return other ? [`${sharedNameWarning(other)} To rename that resource instead, add "renamed_from: ${other}".`] : [];
}

export function workspaceWarnings(old: Resource | undefined, { workspace }: Caller): string[] {
  const owner = workspace === undefined ? old?.workspace?.name : undefined;
  return owner ? [`It belongs to the workspace ${owner}, whose next apply may undo this.`] : [];
}
