import pMap from 'p-map';
import { isProblem, type ResourceView, type WorkspaceOptions } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { type InputProblem, problemsOf } from '../failures.ts';
import type { LoadedManifest } from '../manifests/load.ts';
import { CONCURRENCY, type Session } from '../session.ts';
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

/** Where both names exist, the old one may be the resource that was meant to live on. */
function sparedBy(
  { name, manifest }: LoadedManifest,
  files: LoadedManifest[],
  owned: Map<string, ResourceView>,
): string[] {
  const { renamed_from: from = name } = manifest;
  const isAnother = owned.has(name) && owned.has(from) && owned.get(name)?.uid !== owned.get(from)?.uid;
  return isAnother && !files.some((each) => each.name === from)
    ? [`${from} is not pruned while ${name} has "renamed_from: ${from}".`]
    : [];
}

/** Plans the delete of what the workspace owns and the files no longer hold. */
export async function planPruning(
  session: Session,
  files: LoadedManifest[],
  refused: Set<string>,
  { workspace, revision }: WorkspaceOptions,
): Promise<Pruning> {
  const owned = new Map<string, ResourceView>();
  for await (const resource of (await session.client()).resources({ workspace, limit: LIMITS.pageSize }))
    owned.set(resource.name, resource);
  const held = new Set(files.flatMap(namesOf));
  const dropped = [...owned.values()].filter(({ name }) => !held.has(name));
  const wasBuilt = (name: string): boolean => (owned.get(name)?.status.observed_generation ?? 0) > 0;
  const newcomers = files.filter((each) => !namesOf(each).some(wasBuilt)).map(({ name }) => name);
  const missing = newcomers.find((name) => refused.has(name));
  if (missing && dropped.length > 0) return nothingPruned(`${missing} is new and was refused`);

  const { planned, problems } = await planRemovals(session, dropped, { workspace, revision });
  const free = planned.filter((removal) => {
    const dependants = lastingDependants(removal, planned, files);
    const message = `No file holds it any more, and it cannot be pruned while it is the parent of ${dependants.join(', ')}.`;
    if (dependants.length > 0) problems.push({ resource: removal.name, message });
    return dependants.length === 0;
  });
  return {
    removals: dependantsFirst(free),
    newcomers,
    problems,
    notes: files.flatMap((each) => sparedBy(each, files, owned)),
  };
}
