import type { Turn } from '../../../model/contract/deployment.ts';
import type { Problem } from '../../../model/kind.ts';
import type { Result } from '../../store/records/lock.ts';
import { preflight } from '../admission/preflight.ts';
import { destroysObject } from '../admission/rules.ts';
import { refusesWork, shortagesOf } from '../admission/shortages.ts';
import type { Work } from '../decision/decision.ts';
import { failedAt } from '../lifecycle/failures.ts';
import { noteWarnings } from '../lifecycle/journal.ts';
import { needsRestoring } from '../lifecycle/nodes.ts';
import { clip, describeProblems } from '../text.ts';
import { type Planning, wait } from './offer.ts';
import { whyNotCleared } from './second-object.ts';

/**
 * Asks the cloud what the decision could not know: whether there will be an object, or nodes, to take the place of what
 * goes. Undefined if the work may go on.
 */
export async function takeLastLook(planning: Planning, work: Work): Promise<Turn | undefined> {
  const { run, provider, situation } = planning;
  const { action } = work;
  const failure = (message: string): Result => failedAt(provider.kind.cloud, { message: clip(message) });
  const unbuildable = (problems: Problem[]): Result => {
    const spared = destroysObject(action) ? 'Nothing was deleted, since a rebuild would fail: ' : '';
    return failure(spared + describeProblems(problems));
  };
  const unfit = action === 'clear' ? await whyNotCleared(planning) : undefined;
  if (unfit?.passing) return wait(run, `Waiting, since the object that is to stay ${unfit.reason}`);
  if (unfit) return run.conclude(failure(`Nothing was deleted, since the object that is to stay ${unfit.reason}`));

  const problems = await preflight(run.services, provider, situation, work);
  if (problems.length > 0) return run.conclude(unbuildable(problems));
  const beginsRoll = action === 'roll' && !needsRestoring(situation.resource);
  if (action !== 'replace' && action !== 'sleep' && !beginsRoll) return undefined;

  const shortages = await shortagesOf(provider, situation, work);
  const soldOut = shortages.filter((shortage) => refusesWork(situation, work, shortage));
  if (soldOut.length > 0) return run.conclude({ ...unbuildable(soldOut), transient: true });
  const warnings = shortages.map((shortage) => describeProblems([shortage]));
  run.change((_, lock) => noteWarnings(lock, warnings));
  return undefined;
}
