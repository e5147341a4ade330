import pMap from 'p-map';
import type { PlanView } from '../../client/index.ts';
import { isNewSecretVersion } from '../../model/display/plans.ts';
import { own } from '../../model/spec/paths.ts';
import { type InputProblem, problemsOf } from '../failures.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { applyOptionsOf, type Changeset, without } from './changeset.ts';
import { isSkipped, type Planned, planEach } from './planning.ts';
import { nothingPruned } from './prune.ts';
import type { Removal } from './removals.ts';
import type { Saved, SavedChangeset, SavedPlan } from './saved.ts';

export const CHANGED_SINCE = 'It has changed since this plan was made; plan again.';

function changedSecrets(saved: SavedPlan, fresh: PlanView): string[] {
  const { secret_versions: reviewed } = saved;
  if (reviewed) {
    const names = Object.keys(reviewed).filter((name) => own(fresh.secret_versions, name) !== reviewed[name]);
    return names.map((name) => `The secret ${name}`);
  }
  // A plan from before `secret_versions` shows a new value only as a change that it did not list.
  const unlisted = fresh.changes.filter(({ path }) => !saved.changes.some((change) => change.path === path));
  return unlisted.filter(isNewSecretVersion).map(({ path }) => `The secret at ${path}`);
}

function unreviewedDestruction(saved: SavedPlan, fresh: PlanView): string[] {
  const calls = fresh.steps.filter(({ destructive, id }) => destructive && !saved.steps.some((step) => step.id === id));
  if (calls.length > 0 || !saved.destroys) return calls.map(({ summary }) => summary);
  const reviewed = saved.destroys.filter(({ at }) => at === null).map(({ cause }) => cause);
  return fresh.destroys
    .filter(({ at, cause }) => at === null && !reviewed.includes(cause))
    .map(({ summary }) => summary);
}

/** Why a saved plan no longer says what applying it would do, given the plan of the same manifest now. */
export function whyStale(saved: Saved, fresh: Planned): string[] {
  const moved = (['etag', 'renames', 'left_alone'] as const).some((key) => saved.plan[key] !== fresh.plan[key]);
  if (moved || isSkipped(saved) !== isSkipped(fresh)) return [CHANGED_SINCE];
  return [
    ...changedSecrets(saved.plan, fresh.plan).map(
      (secret) => `${secret} has changed since this plan was made; plan again.`,
    ),
    ...unreviewedDestruction(saved.plan, fresh.plan).map(
      (summary) => `It now needs what this plan did not list (${summary.replace(/\.$/, '')}); plan again.`,
    ),
  ];
}

/** Each delete must still be possible, and of the very resource that was shown. */
async function staleRemovals(session: Session, saved: SavedChangeset): Promise<InputProblem[]> {
  const client = await session.client();
  const whyNot = ({ name, plan }: Removal): Promise<InputProblem[]> =>
    client.planDelete(name, saved).then(
      ({ etag }) => (etag === plan.etag ? [] : [{ resource: name, message: CHANGED_SINCE }]),
      (error) => problemsOf(error, name),
    );
  return (await pMap(saved.removals, whyNot, { concurrency: CONCURRENCY })).flat();
}

/** Plans a saved plan again. The new changeset stays within what was reviewed: it leaves out whatever is stale. */
export async function recheck(
  session: Session,
  saved: SavedChangeset,
  keepGoing = false,
): Promise<{ changeset: Changeset; stale: InputProblem[] }> {
  const terms = applyOptionsOf(saved);
  const { plans, problems } = await planEach(session, saved.resources, terms, keepGoing);
  const byName = new Map(plans.map((planned) => [planned.name, planned]));
  const changed = saved.resources.flatMap((each) => {
    const fresh = byName.get(each.name);
    return fresh ? whyStale(each, fresh).map((message) => ({ resource: each.name, message })) : [];
  });
  const stale = [...problems, ...changed, ...(await staleRemovals(session, saved))];
  const { removals, newcomers, notes } =
    stale.length > 0 && saved.removals.length > 0 ? nothingPruned('the plan is stale') : saved;
  return {
    changeset: without({ ...terms, plans, removals, newcomers, notes, problems: saved.problems }, stale),
    stale,
  };
}
