import { CloudError } from '../../../model/cloud.ts';
import type { Turn } from '../../../model/contract/deployment.ts';
import { digest } from '../../../model/spec/digest.ts';
import { valueAt } from '../../../model/spec/paths.ts';
import { withoutVersions } from '../../../model/spec/references.ts';
import { deletesResource } from '../../store/records/authority.ts';
import type { Intent } from '../../store/records/intent.ts';
import type { Resource } from '../../store/records/resource.ts';
import { failedAt } from '../lifecycle/failures.ts';
import { failureOfStep, isCurrent, recordInspection } from '../lifecycle/intent.ts';
import { noteThrottling } from '../lifecycle/lock.ts';
import type { Inspection } from '../provider/polling.ts';
import { inspectIntent } from '../provider/polling.ts';
import { Provider } from '../provider/provider.ts';
import { claim } from './claim.ts';
import { PATIENT_SECONDS, pollSeconds, spread } from './pacing.ts';
import { type Run, type Task, task } from './run.ts';

function keepWaiting(run: Run, seconds: number, note: string | undefined): Promise<Turn> {
  run.change((_, lock) => {
    lock.operation.message = note;
  });
  const { overdue } = run;
  return overdue ? run.conclude(overdue) : run.proceed(seconds, note);
}

function isTakenBack({ shape }: Provider, resource: Resource, { paths, applied, generation }: Intent): boolean {
  const { manifest, incarnation } = resource;
  if (generation === resource.generation) return false;
  const valuesIn = (spec: unknown): string => digest(paths.map((path) => withoutVersions(valueAt(shape, spec, path))));
  return valuesIn(manifest.spec) === valuesIn(incarnation?.applied) && valuesIn(manifest.spec) !== valuesIn(applied);
}

async function follow(run: Run, provider: Provider, intent: Intent, inspection: Inspection): Promise<Turn> {
  const { services, lock } = run;
  const { progress, target } = inspection;
  // Nobody is going to pay an order for an object that is to go, or for an edit that was taken back.
  const abandoned =
    progress.state === 'blocked' &&
    (deletesResource(lock.authority) || lock.authority.type === 'clear' || isTakenBack(provider, run.resource, intent));
  const found: Inspection = abandoned ? { ...inspection, progress: { state: 'lapsed' } } : inspection;
  run.change((resource) => recordInspection(services, provider.kind.cloud, resource, found));
  if (target && intent.role === 'create') await claim(run, provider, target.externalId);
  if (abandoned) return run.proceed();

  switch (progress.state) {
    case 'pending':
      return keepWaiting(run, pollSeconds(services, provider.kind, intent, lock), progress.note);
    case 'blocked':
      return run.cancelled
        ? run.conclude(run.cancelled)
        : keepWaiting(run, spread(services, PATIENT_SECONDS), progress.note);
    case 'failed':
      return isCurrent(run.resource, intent)
        ? run.conclude(failedAt(provider.kind.cloud, failureOfStep(intent, progress.reason)))
        : run.proceed();
    default:
      return run.proceed();
  }
}

export const poll: Task = task('poll', async (run) => {
  const { services, resource } = run;
  const { intent } = resource;
  if (!intent) return run.proceed();
  const provider = await Provider.of(services, resource);
  try {
    return await follow(run, provider, intent, await inspectIntent(services, provider, resource, intent));
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    // The write is under way whether or not it can be seen, so no failed read ends the wait.
    const asked = Math.ceil(Math.min(error.failure.retryAfterSeconds ?? 0, 900));
    run.change((_, lock) => noteThrottling(lock, error.failure));
    return keepWaiting(run, asked + pollSeconds(services, provider.kind, intent, run.lock), error.message);
  }
});
