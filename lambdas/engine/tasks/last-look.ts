import type { Problem } from '../../../model/kind.ts';
import type { Result } from '../../store/records/lock.ts';
import { preflight } from '../admission/preflight.ts';
import { destroysObject } from '../admission/rules.ts';
import { refusesWork, shortagesOf } from '../admission/shortages.ts';
import type { Work } from '../decision/decision.ts';
import { failedAt } from '../lifecycle/failures.ts';
import { noteWarnings } from '../lifecycle/journal.ts';
import { clip, describeProblems } from '../text.ts';
import type { Planning } from './offer.ts';
import { whyNotCleared } from './second-object.ts';

/** Asks the cloud what the decision could not know: whether there will be an object to take this one's place. */
export async function whyNotAfterAll(planning: Planning, work: Work): Promise<Result | undefined> {
  const { run, provider, situation } = planning;
  const { action } = work;
  const failure = (message: string): Result => failedAt(provider.kind.cloud, { message: clip(message) });
  const unbuildable = (problems: Problem[]): Result =>
    failure(
      `${destroysObject(action) ? 'Nothing was deleted, since a rebuild would fail: ' : ''}${describeProblems(problems)}`,
    );
  if (action === 'clear') {
    const reason = await whyNotCleared(planning);
    return reason === undefined ? undefined : failure(reason);
  }
  const problems = await preflight(run.services, provider, situation, work);
  if (problems.length > 0) return unbuildable(problems);
  if (action !== 'replace' && action !== 'sleep') return undefined;

  const shortages = await shortagesOf(provider, situation, work);
  const soldOut = shortages.filter((shortage) => refusesWork(situation, work, shortage));
  if (soldOut.length > 0) return { ...unbuildable(soldOut), transient: true };
  const warnings = shortages.map((shortage) => describeProblems([shortage]));
  run.change((_, lock) => noteWarnings(lock, warnings));
  return undefined;
}
