import { CloudError } from '../../../model/cloud.ts';
import type { Turn } from '../../../model/contract/deployment.ts';
import { OWNER_TAG } from '../../../model/kind.ts';
import { deletesResource, putsToSleep } from '../../store/records/authority.ts';
import { isBound, isImported } from '../../store/records/incarnation.ts';
import type { Result } from '../../store/records/lock.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import { consentsTo } from '../admission/consent.ts';
import { decideNextMove } from '../decision/next-move.ts';
import { readSituation } from '../decision/situation.ts';
import { noteCheckPassed } from '../lifecycle/check-error.ts';
import { failedAt } from '../lifecycle/failures.ts';
import { bind, recordObservation } from '../lifecycle/incarnation.ts';
import { noteKept } from '../lifecycle/journal.ts';
import { noteThrottling } from '../lifecycle/lock.ts';
import { recordNodes } from '../lifecycle/nodes.ts';
import { senderDoneAt } from '../provider/polling.ts';
import { failureOf, Provider } from '../provider/provider.ts';
import { act } from './act.ts';
import { claim } from './claim.ts';
import { retrySeconds } from './pacing.ts';
import type { Task } from './run.ts';
import { type Run, task } from './run.ts';
import { isDoneWithSecond, turn } from './second-object.ts';

const taggedWith = (owner: string | undefined): string => `any object tagged ${OWNER_TAG}=${owner}`;

/** Makes no cloud call. It only waits for a write in flight, whose reply may name what is being kept. */
function forget(run: Run): Promise<Turn> {
  const slots = slotsOf(run.record);
  const intent = slots.find((slot) => slot.intent && run.services.now() < senderDoneAt(slot.intent))?.intent;
  if (intent) return run.proceed(5, `Waiting for the reply to ${intent.action}.`);
  const ids = slots.flatMap(({ incarnation }) =>
    incarnation ? [incarnation.externalId ?? taggedWith(incarnation.owner)] : [],
  );
  // The watch for late creates ends here, so the history names what it might still have found.
  const late = run.record.lateCreates.flatMap(({ found, owner }) => [...found, taggedWith(owner)]);
  run.change((resource, lock) => {
    noteKept(lock, [...ids, ...late]);
    resource.lateCreates = [];
  });
  return run.conclude({ status: 'succeeded', removes: true });
}

/** Fails the operation if its object is another resource's. An import that loses the claim leaves no record. */
async function claimObject(run: Run, provider: Provider): Promise<Result | undefined> {
  const { incarnation } = run.resource;
  if (!isBound(incarnation)) return undefined;
  const neverHeld = isImported(incarnation) && !run.resource.claim?.taken;
  const rival = await claim(run, provider, incarnation.externalId);
  if (!rival) return undefined;
  const error = { message: `${incarnation.externalId} belongs to the resource ${rival}, and was left alone.` };
  return { status: 'failed', error, removes: neverHeld };
}

async function planNext(run: Run, provider: Provider): Promise<Turn> {
  const unclaimed = await claimObject(run, provider);
  if (unclaimed) return run.conclude(unclaimed);

  const { services, resource } = run;
  const { authority, stage, onSecond } = run.lock;
  const clears = onSecond && resource.replacement?.stage !== 'building';
  const mayDelete =
    clears || deletesResource(authority) || putsToSleep(authority) || consentsTo(authority, resource.incarnation);
  const situation = await readSituation(services, provider, resource, authority, { mayDelete });
  const { target, object } = situation;
  if (target && !isBound(resource.incarnation)) {
    // A create has turned up under its tag. It is claimed before anything is decided.
    run.change((changing) => bind(services, changing, target));
    return run.proceed();
  }
  if (target) {
    run.change((changing) => {
      recordObservation(changing, object.observation);
      recordNodes(changing, situation.nodes);
      noteCheckPassed(services, changing);
    });
  }
  const exists = object.observation !== undefined && object.observation.health.state !== 'ended';
  if (stage.type === 'refused' && exists) return run.conclude(failedAt(provider.kind.cloud, stage.error));
  return act({ run, provider, situation }, decideNextMove(situation, run.lock));
}

/** Chooses an operation's next move from a fresh read: one write, a wait, or the end. */
export const plan: Task = task('plan', async (run, { turns }) => {
  const { services } = run;
  const stop = run.cancelled ?? run.overdue;
  if (stop) return run.conclude(stop);
  if (run.lock.authority.type === 'forget') return forget(run);
  if (isDoneWithSecond(run)) return turn(run, 'own');
  if (run.lock.throttled && turns === 0)
    return run.proceed(retrySeconds(services, 2), 'The cloud is throttling calls.');
  const provider = await Provider.of(services, run.resource);
  try {
    return await planNext(run, provider);
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    if (error.failure.class === 'auth' || error.failure.class === 'refused') {
      return run.conclude(failedAt(provider.kind.cloud, failureOf(error), error.failure));
    }
    const seconds = retrySeconds(services, run.lock.setbacks, error.failure.retryAfterSeconds);
    run.change((_, lock) => {
      lock.setbacks += 1;
      noteThrottling(lock, error.failure);
    });
    return run.proceed(seconds, error.message);
  }
});
