/** What the control plane cannot see, since it plans one manifest at a time. */
import { loadKind } from '../../clouds/registry.ts';
import { cloudNameOf, sharedNameWarning } from '../../model/manifest/cloud-name.ts';
import type { InputProblem } from '../failures.ts';
import type { LoadedManifest } from '../manifests/load.ts';
import type { Planned } from './planning.ts';

/** Until a rename is done, other manifests that use the old name would be planned against the wrong resource. */
export function renameClashes(plans: Planned[], manifests: LoadedManifest[]): InputProblem[] {
  return plans.flatMap(({ name, plan: { renames } }) =>
    manifests.flatMap((other): InputProblem[] => {
      if (renames === undefined || other.name === name) return [];
      const complain = (path: string, message: string): InputProblem[] => [
        other.locate({ pointer: `/${path}`, path, message }),
      ];
      if (other.name === renames)
        return complain('name', `this resource is being renamed to ${name}; use the name again in a later apply`);
      if (other.manifest.renamed_from === renames)
        return complain('renamed_from', `${name} is renamed from ${renames} too; only one of them can be`);
      if (other.after.includes(renames))
        return complain('spec', `refers to ${renames}, which is being renamed; write { ref: ${name} }`);
      return [];
    }),
  );
}

/** A copy of a manifest, or a base, easily gives two new objects one name. */
export async function warnOfSharedCloudNames(plans: Planned[], manifests: LoadedManifest[]): Promise<Planned[]> {
  const created = new Set(plans.filter(({ plan }) => plan.action === 'create' && !plan.etag).map(({ name }) => name));
  const firsts = new Map<string, string>();
  const warnings = new Map<string, string>();
  for (const { name, kind, manifest } of manifests.filter((each) => created.has(each.name))) {
    const cloudName = cloudNameOf(await loadKind(kind), manifest);
    const first = firsts.get(cloudName);
    if (first === undefined) firsts.set(cloudName, name);
    else warnings.set(name, sharedNameWarning(first));
  }
  return plans.map((planned) => {
    const warning = warnings.get(planned.name);
    return warning ? { ...planned, plan: { ...planned.plan, warnings: [...planned.plan.warnings, warning] } } : planned;
  });
}
