import pMap from 'p-map';
import { isProblem, type ResourceView, type WorkspaceOptions } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { type InputProblem, problemsOf } from '../failures.ts';
import type { LoadedManifest } from '../manifests/load.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import type { Planned } from './planning.ts';
import { dependantsFirst, type PlannedRemoval, planRemoval, type Removal } from './removals.ts';

export interface Pruning {
  removals: Removal[];
  /** The resources that have never been built for this workspace. One of them may take over from a pruned one. */
  newcomers?: string[];
  problems: InputProblem[];
  notes: string[];
}

const namesOf = ({ name, manifest }: LoadedManifest): string[] => [name, manifest.renamed_from ?? name];

export const nothingPruned = (reason: string): Pruning => ({
  removals: [],
  problems: [],
  notes: [`Nothing is pruned, since ${reason}.`],
});

/** The resources that would still refer to it when its turn came. */
function lastingDependants({ name, plan }: PlannedRemoval, going: PlannedRemoval[], files: LoadedManifest[]): string[] {
  const referring = files.filter(({ after }) => after.includes(name)).map((each) => each.name);
  const accountedFor = new Set([...going.map((each) => each.name), ...files.flatMap(namesOf)]);
  return [...referring, ...(plan.dependants ?? []).filter((dependant) => !accountedFor.has(dependant))];
}

/** Plans a delete of each resource. One that cannot go gives problems instead. */
async function planRemovals(
  session: Session,
  resources: ResourceView[],
  options: WorkspaceOptions,
): Promise<{ planned: PlannedRemoval[]; problems: InputProblem[] }> {
  const client = await session.client();
  const problems: InputProblem[] = [];
  const attempt = (resource: ResourceView): Promise<PlannedRemoval | []> =>
    planRemoval(client, resource, options).catch((error) => {
      if (isProblem(error, 'not-found')) return [];
      for (const problem of problemsOf(error, resource.name))
        problems.push({
          ...problem,
          message: `No file holds it any more, and it cannot be pruned. ${problem.message}`,
        });
      return [];
    });
  return { planned: (await pMap(resources, attempt, { concurrency: CONCURRENCY })).flat(), problems };
}

/** Plans the delete of what the workspace owns and the files no longer hold. A file with no plan was refused. */
export async function planPruning(
  session: Session,
  files: LoadedManifest[],
  plans: Planned[],
  { workspace, revision }: WorkspaceOptions,
): Promise<Pruning> {
  const owned = new Map<string, ResourceView>();
  for await (const resource of (await session.client()).resources({ workspace, limit: LIMITS.pageSize }))
    owned.set(resource.name, resource);
  const planOf = new Map(plans.map(({ name, plan }) => [name, plan]));
  // Once a rename is done, the old name is free, and a resource that has it is another one.
  const needsOldName = ({ name, manifest: { renamed_from = name } }: LoadedManifest): boolean => {
    const plan = planOf.get(name);
    return !plan || Boolean(plan.renames ?? plan.rename_unmet) || owned.get(name)?.uid === owned.get(renamed_from)?.uid;
  };
  const held = new Set(files.flatMap((each) => (needsOldName(each) ? namesOf(each) : [each.name])));
  const dropped = [...owned.values()].filter(({ name }) => !held.has(name));

  const unmet = files.filter(({ name }) => planOf.get(name)?.rename_unmet);
  const misnamed = dropped.length > 0 ? unmet.filter(({ name }) => !planOf.get(name)?.etag) : [];
  if (misnamed.length > 0) {
    const message = `names no resource, while ${dropped.map(({ name }) => name).join(', ')} would be pruned; correct it, or remove it`;
    const problems = misnamed.map(({ locate }) => locate({ pointer: '/renamed_from', path: 'renamed_from', message }));
    return { ...nothingPruned('a rename has nothing to rename'), problems };
  }
  const wasBuilt = (name: string): boolean => (owned.get(name)?.status.observed_generation ?? 0) > 0;
  const newcomers = files.filter((each) => !namesOf(each).some(wasBuilt)).map(({ name }) => name);
  const missing = newcomers.find((name) => !planOf.has(name));
  if (missing && dropped.length > 0) return nothingPruned(`${missing} is new and was refused`);

  const { planned, problems } = await planRemovals(session, dropped, { workspace, revision });
  const free = planned.filter((removal) => {
    const dependants = lastingDependants(removal, planned, files);
    const message = `No file holds it any more, and it cannot be pruned while it is the parent of ${dependants.join(', ')}.`;
    if (dependants.length > 0) problems.push({ resource: removal.name, message });
    return dependants.length === 0;
  });
  // Where both names exist, the old one may be the resource that was meant to live on.
  const notes = unmet.flatMap(({ name, manifest: { renamed_from: from = '' } }) =>
    owned.has(from) && !files.some((each) => each.name === from)
      ? [`${from} is not pruned while ${name} has "renamed_from: ${from}".`]
      : [],
  );
  return { removals: dependantsFirst(free), newcomers, problems, notes };
}
