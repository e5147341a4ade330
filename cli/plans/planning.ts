import pMap from 'p-map';
import type { ApplyOptions, PlanView } from '../../client/index.ts';
import { verdictOf } from '../../model/display/plans.ts';
import type { Block } from '../../model/spec/paths.ts';
import { CliError, type InputProblem, problemsOf } from '../failures.ts';
import type { LoadedManifest } from '../manifests/load.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { planInBatches } from './batches.ts';

export interface ToPlan {
  name: string;
  kind: string;
  document: Block;
  after: string[];
  /** Whether it is planned with `--revive`. */
  revive: boolean;
  /** Whether `--rebuild` names it. */
  rebuild?: boolean;
  locate?: LoadedManifest['locate'];
}

export interface Planned extends ToPlan {
  plan: PlanView;
}

/** An expired manifest is left out of an apply, unless it is revived. */
export const isSkipped = ({ plan, revive }: { plan: Pick<PlanView, 'expired'>; revive: boolean }): boolean =>
  plan.expired === true && !revive;

export const changesAnything = (planned: Planned): boolean => !isSkipped(planned) && verdictOf(planned.plan) !== 'none';

export const needsConsent = ({ plan }: Planned): boolean => plan.action === 'replace';

/** The flag and the name that give that consent. */
export const consentArguments = ({ name, rebuild }: Planned): string[] => [rebuild ? '--rebuild' : '--replace', name];

export const refusedIn = (problems: InputProblem[]): Set<string> =>
  new Set(problems.flatMap(({ resource, also = [] }) => (resource ? [resource, ...also] : [])));

export const leftOutWith = (parent: string, resource: string): InputProblem => ({
  resource,
  message: `It is left out with its parent ${parent}.`,
});

/** One command stores a secret for all the resources that lack it, so that is one problem. */
function withEachSecretOnce(problems: InputProblem[]): InputProblem[] {
  const firsts = new Map<string, InputProblem>();
  return problems.filter((problem) => {
    const { missing_secret: secret, resource = '' } = problem;
    const first = secret === undefined ? undefined : firsts.get(secret);
    if (first) first.also = [...(first.also ?? []), resource];
    else if (secret !== undefined) firsts.set(secret, problem);
    return !first;
  });
}

/**
 * Plans each manifest against the live cloud. Parents must come first. One that is refused gives problems instead, and
 * so do its dependants where the rest is to be applied without it.
 */
export async function planEach(
  session: Session,
  manifests: ToPlan[],
  terms: ApplyOptions,
  keepGoing = false,
): Promise<{ plans: Planned[]; problems: InputProblem[] }> {
  const client = await session.client();
  const problems = new Map<string, InputProblem[]>();
  const plans = new Map<string, Promise<Planned | undefined>>();

  const batched = planInBatches(client, manifests, terms);

  const planOne = async (manifest: ToPlan): Promise<Planned | undefined> => {
    const { name, document, after, revive, rebuild, locate = (complaint) => complaint } = manifest;
    const names = after.filter((parent) => plans.has(parent));
    const parents = (await Promise.all(names.map((parent) => plans.get(parent)))).filter((each) => each !== undefined);
    const refused = names.filter((parent) => problems.has(parent));
    if (keepGoing && refused.length > 0) {
      problems.set(name, [leftOutWith(refused.join(', '), name)]);
      return undefined;
    }
    const toCome = parents.filter((parent) => parent.plan.etag === undefined && !isSkipped(parent));
    const assume = [...refused, ...toCome.map((parent) => parent.name)];
    const assumeRenamed = parents.flatMap(({ name: to, plan }) => (plan.renames ? [{ from: plan.renames, to }] : []));
    try {
      const options = { ...terms, revive, rebuild, assume, assumeRenamed };
      const outcome = (await batched.get(name)) ?? (await client.plan(name, document, options));
      if (outcome instanceof Error) throw outcome;
      // A control plane that has not been upgraded yet sends no `destroys`.
      const { destroys = [], ...plan } = outcome;
      return { ...manifest, plan: { ...plan, destroys } };
    } catch (error) {
      const located = problemsOf(error, name).map((each) => ({ ...locate(each), missing_secret: each.missing_secret }));
      problems.set(name, located);
      return undefined;
    }
  };

  const start = (manifest: ToPlan): Promise<Planned | undefined> => {
    const planning = planOne(manifest);
    plans.set(manifest.name, planning);
    return planning;
  };

  const planned = await pMap(manifests, start, { concurrency: CONCURRENCY });
  return {
    plans: planned.flatMap((each) => each ?? []),
    problems: withEachSecretOnce(manifests.flatMap(({ name }) => problems.get(name) ?? [])),
  };
}

export function refuseUnplannedNames(flag: string, names: string[], among: { name: string }[]): void {
  const stranger = names.find((name) => !among.some((each) => each.name === name));
  if (stranger !== undefined)
    throw new CliError(`${flag} names ${stranger}, which is not in this plan. Nothing was changed.`);
}
