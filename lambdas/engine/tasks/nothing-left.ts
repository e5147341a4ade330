/** What follows once an object needs no further write: the operation ends, or turns to the other object. */
import type { Turn } from '../../../model/contract/deployment.ts';
import { deletesResource, leavesSpecAlone } from '../../store/records/authority.ts';
import type { Nothing } from '../decision/decision.ts';
import { retire } from '../lifecycle/incarnation.ts';
import { forgetRoll, giveUpRestoring } from '../lifecycle/nodes.ts';
import { recordSuccess } from '../lifecycle/success.ts';
import { uncordonOthers } from './drain.ts';
import type { Planning } from './offer.ts';
import type { Run } from './run.ts';
import { dropSecond, finishBuilding, hasWorkOnSecond, turn } from './second-object.ts';

export function finishRestoring(run: Run): Promise<Turn> {
  run.change((resource, lock) => {
    forgetRoll(resource);
    // The next group's roll, or this one's after an edit, makes the same calls again.
    lock.done = [];
  });
  return run.proceed();
}

/** A write that the cloud refused no longer matters once the object has gone. */
export function retireObject(run: Run): void {
  run.change((resource) => retire(run.services, resource));
  run.moveTo({ type: 'planning' });
}

export function finishWithoutObject({ run, situation }: Planning): Promise<Turn> {
  if (run.lock.onSecond) return dropSecond(run);
  run.change(giveUpRestoring);
  if (hasWorkOnSecond(run)) return turn(run, 'second');
  // An object that has vanished stays on record as such.
  if (leavesSpecAlone(run.lock.authority)) return run.conclude({ status: 'succeeded' });
  retireObject(run);
  if (deletesResource(run.lock.authority)) return run.conclude({ status: 'succeeded', removes: true });
  run.change((resource, { authority }) => recordSuccess(run.services, resource, authority, situation.readAt));
  return run.conclude({ status: 'succeeded' });
}

export async function finishUnchanged(planning: Planning, { assessment }: Nothing): Promise<Turn> {
  const { run, situation } = planning;
  if (situation.object.state === 'absent') return finishWithoutObject(planning);
  const uncordoning = await uncordonOthers(planning, []);
  if (uncordoning) return uncordoning;
  if (run.lock.onSecond) return assessment ? finishBuilding(planning, assessment) : turn(run, 'own');
  run.change((resource, { authority }) =>
    recordSuccess(run.services, resource, authority, situation.readAt, assessment),
  );
  if (hasWorkOnSecond(run)) return turn(run, 'second');
  if (run.lock.authority.type === 'clear' && run.record.replacement) return run.drop('The delete is no longer due.');
  return run.conclude({ status: 'succeeded' });
}
