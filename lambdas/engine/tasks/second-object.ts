/** When an operation turns to the second object of a create-first replacement, and back. */
import type { Turn } from '../../../model/contract/deployment.ts';
import { facingSecond } from '../../store/records/replacement.ts';
import { consentsTo } from '../admission/consent.ts';
import { disposesOfBoth } from '../admission/rules.ts';
import { type Unfitness, whyUnfit } from '../admission/survivor.ts';
import { type Assessment, valuePaths, withValuesOf } from '../decision/assessment.ts';
import type { Replace } from '../decision/decision.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { isClearingDue } from '../decision/overlap.ts';
import { restartDeadline } from '../lifecycle/lock.ts';
import { needsRestoring } from '../lifecycle/nodes.ts';
import { authorityAtStake } from '../lifecycle/operation.ts';
import { abandonReplacement, beginReplacement, endReplacement, handOver, turnTo } from '../lifecycle/replacement.ts';
import { recordSuccess } from '../lifecycle/success.ts';
import type { Planning } from './offer.ts';
import type { Run } from './run.ts';

const disposes = ({ services, record, lock }: Run): boolean =>
  disposesOfBoth(lock.authority, desiredStateOf(record, services.now()).present);

export function hasWorkOnSecond(run: Run): boolean {
  const { services, record, lock } = run;
  const { authority } = lock;
  if (!record.replacement) return false;
  if (authority.type === 'restore') return needsRestoring(facingSecond(record));
  if (record.replacement.stage === 'building' || disposes(run)) return true;
  const needsTheRoom = consentsTo(authority, record.incarnation);
  return (needsTheRoom || authorityAtStake(record, lock).type === 'clear') && isClearingDue(services, record);
}

export const isDoneWithSecond = (run: Run): boolean => run.lock.onSecond === true && !hasWorkOnSecond(run);

export function turn(run: Run, object: 'own' | 'second'): Promise<Turn> {
  run.changeRecord((record, lock) => turnTo(record, lock, object));
  return run.proceed();
}

export function abandon(run: Run): Promise<Turn> {
  run.changeRecord(abandonReplacement);
  return run.proceed();
}

export function dropSecond(run: Run): Promise<Turn> {
  run.changeRecord((record) => endReplacement(run.services, record));
  return run.proceed();
}

/** A new replacement clears away what an abandoned one left, even if that was once cancelled. */
export function clearFirst(run: Run, action: 'replace' | 'sleep' | 'delete'): Promise<Turn> {
  run.changeRecord((record) => {
    const stage = record.replacement?.stage;
    if (stage === 'building' || (stage === 'abandoned' && action === 'replace')) abandonReplacement(record);
  });
  return turn(run, 'second');
}

export function buildSecond({ run, situation }: Planning, { assessment }: Replace): Promise<Turn> {
  const steering = assessment.changes.filter(({ mode, staleSecret }) => mode === 'local' && !staleSecret);
  const applied = withValuesOf(situation.shape, assessment.applied, valuePaths(steering), situation.desiredSpec);
  run.changeRecord((record, lock) => {
    beginReplacement(run.services, record, lock, applied);
    restartDeadline(run.services, lock);
  });
  return run.proceed();
}

export function finishBuilding({ run, situation }: Planning, assessment: Assessment): Promise<Turn> {
  run.changeRecord((record, lock) => {
    handOver(run.services, record, lock);
    recordSuccess(run.services, record, lock.authority, situation.readAt, assessment);
  });
  return run.proceed();
}

/** Of two objects that have both served, one goes only while the other is fit to stay. */
export async function whyNotCleared({ run }: Planning): Promise<Unfitness | undefined> {
  const { services, record } = run;
  return record.replacement?.readyAt === undefined || disposes(run) ? undefined : whyUnfit(services, record);
}
