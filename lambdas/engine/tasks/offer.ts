import type { Turn } from '../../../model/contract/deployment.ts';
import type { PlannedWrite } from '../../store/records/lock.ts';
import type { Situation } from '../decision/situation.ts';
import { stepNamed } from '../decision/writes.ts';
import { settlingSeconds } from '../provider/polling.ts';
import type { Provider } from '../provider/provider.ts';
import { span } from '../services.ts';
import { BUSY_SECONDS, spread } from './pacing.ts';
import type { Run } from './run.ts';

export interface Planning {
  run: Run;
  provider: Provider;
  situation: Situation;
}

export type Offered = Omit<PlannedWrite, 'readAt' | 'desiredKey'>;

/** A write that sets absolute values is tried this often before the operation gives up on it. */
const MOST_REPEATS = 3;

export function wait(run: Run, reason: string): Promise<Turn> {
  return run.proceed(spread(run.services, BUSY_SECONDS), reason);
}

export function handToSender({ run, situation }: Planning, offered: Offered, message?: string): Promise<Turn> {
  const { readAt, desiredState } = situation;
  run.moveTo({ type: 'sending', planned: { ...offered, readAt, desiredKey: desiredState.key } });
  return run.proceed(0, message);
}

/** Hands the write to the send task, unless the cloud has taken it before. */
export function offer(planning: Planning, offered: Offered): Promise<Turn> {
  const { run, situation } = planning;
  const { kind, readAt } = situation;
  const { write } = offered;
  const earlier = run.lock.done.filter(({ fingerprint }) => fingerprint === write.fingerprint);
  const last = earlier.at(-1);
  if (last && readAt <= last.at + span(run.services, settlingSeconds(kind, write))) {
    return wait(run, `Waiting for the effect of ${write.action} to show.`);
  }
  if (earlier.length >= (stepNamed(kind, write.step).repeatable ? MOST_REPEATS : 1)) {
    return run.fail(
      `The cloud took ${write.action} (${write.summary}), but the change did not last. It was not sent again.`,
    );
  }
  return handToSender(planning, offered);
}
