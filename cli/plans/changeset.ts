import type { ApplyOptions } from '../../client/index.ts';
import { CliError, type InputProblem } from '../failures.ts';
import { readManifests } from '../manifests/load.ts';
import type { VariableOptions } from '../manifests/variables.ts';
import type { Session } from '../session.ts';
import { renameClashes, warnOfSharedCloudNames } from './clashes.ts';
import { changesAnything, leftOutWith, type Planned, planEach, refusedIn, refuseUnplannedNames } from './planning.ts';
import { nothingPruned, type Pruning, planPruning } from './prune.ts';
import type { Removal } from './removals.ts';

/** All that one run of `plan` or `apply` would do. */
export interface Changeset extends ApplyOptions {
  /** Parents first. */
  plans: Planned[];
  /** What `--prune` deletes, dependants first. */
  removals: Removal[];
  newcomers?: Pruning['newcomers'];
  prune?: boolean;
  /** Why manifests did not load or were refused. They have no plan. */
  problems: InputProblem[];
  notes: string[];
}

export interface PlanningOptions extends ApplyOptions, VariableOptions {
  revive?: boolean;
  rebuild?: string[];
  prune?: boolean;
  allowEmpty?: boolean;
  keepGoing?: boolean;
}

export const hasChanges = ({ plans, removals }: Changeset): boolean =>
  removals.length > 0 || plans.some(changesAnything);

export const applyOptionsOf = ({ workspace, revision, takeOver, onlyChanged }: ApplyOptions): ApplyOptions => ({
  workspace,
  revision,
  takeOver,
  onlyChanged,
});

/** Leaves out the resources that have these problems, and their dependants. */
export function without(changeset: Changeset, found: InputProblem[]): Changeset {
  const refused = refusedIn(found);
  const problems = [...changeset.problems, ...found];
  for (const { name, after } of changeset.plans) {
    const parent = after.find((each) => refused.has(each));
    if (parent === undefined || refused.has(name)) continue;
    refused.add(name);
    problems.push(leftOutWith(parent, name));
  }
  return { ...changeset, plans: changeset.plans.filter(({ name }) => !refused.has(name)), problems };
}

function checkFlags({ workspace, prune, revision, takeOver, allowEmpty }: PlanningOptions): void {
  const flags = { '--prune': prune, '--revision': revision, '--take-over': takeOver };
  const [dependentFlag] = Object.entries(flags).find(([, value]) => value !== undefined) ?? [];
  if (dependentFlag && workspace === undefined) throw new CliError(`${dependentFlag} needs --workspace NAME.`);
  if (allowEmpty && !prune) throw new CliError('--allow-empty needs --prune.');
}

/** Loads and plans the files. `onLoaded` runs before anything is planned. */
export async function planFiles(
  session: Session,
  paths: string[],
  options: PlanningOptions,
  onLoaded?: () => Promise<void>,
): Promise<Changeset> {
  checkFlags(options);
  const { revive = false, rebuild = [], prune, allowEmpty, keepGoing } = options;
  const terms = applyOptionsOf(options);
  // Only the control plane knows whether an object has to be built, and so whether it needs its passwords.
  const loaded = await readManifests(session.host, paths, { ...options, building: false, allowEmpty: prune });
  const { manifests } = loaded;
  const allLoaded = loaded.problems.length === 0;
  if (allLoaded && manifests.length === 0 && !allowEmpty) {
    const hint = 'If that is meant, add --allow-empty.';
    throw new CliError(`The input holds no manifest, so --prune would delete all of ${terms.workspace}.`, { hint });
  }
  if (!allLoaded && !keepGoing) return { ...terms, plans: [], removals: [], problems: loaded.problems, notes: [] };
  if (allLoaded) refuseUnplannedNames('--rebuild', rebuild, manifests);
  await onLoaded?.();

  const toPlan = manifests.map((each) => ({ ...each, revive, rebuild: rebuild.includes(each.name) || undefined }));
  const planned = await planEach(session, toPlan, terms, keepGoing);
  const plans = await warnOfSharedCloudNames(planned.plans, manifests);
  const problems = [...loaded.problems, ...planned.problems];
  const changeset = without(
    { ...terms, prune, plans, removals: [], problems, notes: [] },
    renameClashes(plans, manifests),
  );
  if (!prune) return changeset;
  const { problems: unprunable, ...pruning } = allLoaded
    ? await planPruning(session, manifests, changeset.plans, terms)
    : nothingPruned('a file failed to load');
  return without({ ...changeset, ...pruning }, unprunable);
}
