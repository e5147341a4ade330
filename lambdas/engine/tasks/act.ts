/** Turns a decision into an operation's next move. */

import { isDeepStrictEqual } from 'node:util';
import type { Turn } from '../../../model/contract/deployment.ts';
import type { Plan } from '../../../model/kind.ts';
import type { Requested } from '../../store/records/incarnation.ts';
import type { Action, Lock } from '../../store/records/lock.ts';
import { findUnreadyParent } from '../admission/dependencies.ts';
import { admit } from '../admission/gate.ts';
import { whyHeld } from '../admission/holds.ts';
import type { Obstacle } from '../admission/rules.ts';
import type { Clear, Create, Decision, Delete, Replace, Restore, Roll, Sleep, Update } from '../decision/decision.ts';
import { workOf } from '../decision/decision.ts';
import { createWrite, deleteWrite, firstStep, outstandingAfter, rollWrite, updateWrite } from '../decision/writes.ts';
import { recordDrift, vanished } from '../lifecycle/drift.ts';
import { failedAt } from '../lifecycle/failures.ts';
import { newIncarnation } from '../lifecycle/incarnation.ts';
import { notePlan } from '../lifecycle/journal.ts';
import { whyQuarantined } from '../lifecycle/late-deletes.ts';
import { restartDeadline } from '../lifecycle/lock.ts';
import { newestSecretVersions } from '../provider/secrets.ts';
import { span } from '../services.ts';
import { clip, describeProblems } from '../text.ts';
import { claim } from './claim.ts';
import { offerRemoval } from './drain.ts';
import { takeLastLook } from './last-look.ts';
import { finishRestoring, finishUnchanged, finishWithoutObject, retireObject } from './nothing-left.ts';
import { offer, type Planning, wait } from './offer.ts';
import { PATIENT_SECONDS, spread } from './pacing.ts';
import type { Run } from './run.ts';
import { abandon, buildSecond, clearFirst } from './second-object.ts';

export async function act(planning: Planning, decision: Decision): Promise<Turn> {
  const { run, provider, situation } = planning;
  const { services, resource } = run;
  if (decision.action === 'wait' && !decision.settled) return wait(run, decision.reason);
  const work = workOf(decision);
  const { action } = work;
  run.change((changing, lock) => {
    notePlan(changing, situation.kind, work);
    if (!lock.onSecond) notePurpose(lock, action, situation.desiredState.present);
  });
  if ('unfinished' in work && work.unfinished) return resendCreate(planning, work.unfinished);
  if (decision.action === 'nothing') return finishUnchanged(planning, decision);
  if (decision.action === 'abandon') return abandon(run);
  if (decision.action === 'restore' && !decision.next) return finishRestoring(run);
  if ((action === 'sleep' || action === 'delete' || action === 'clear') && !work.teardown)
    return finishWithoutObject(planning);
  // A delete that was sent is followed to its end, whatever has changed since.
  if (decision.action === 'wait' && action !== 'update' && resource.incarnation?.state === 'deleting')
    return wait(run, decision.reason);

  const { authority } = run.lock;
  const [obstacle] = (await admit(services, provider, { checkpoint: 'plan', resource, authority, action, work }))
    .obstacles;
  if (action === 'create' && obstacle?.rule !== 'vanished' && obstacle?.rule !== 'lapsed') retireObject(run);
  if (obstacle) return yieldTo(planning, obstacle, action);

  const stopped = await takeLastLook(planning, work);
  if (stopped) return stopped;

  switch (decision.action) {
    case 'refuse':
      return run.conclude(failedAt(provider.kind.cloud, { message: clip(describeProblems(decision.problems)) }));
    case 'wait':
      return wait(run, decision.reason);
    case 'create':
      return create(planning, decision);
    case 'update':
      return update(planning, decision);
    case 'roll':
    case 'restore':
      return roll(planning, decision);
    default:
      return tearDown(planning, decision);
  }
}

/** The clock or the cloud may have turned an apply into something else since it was accepted. */
function notePurpose({ authority, operation }: Lock, action: Action, present: boolean): void {
  if (authority.type !== 'apply') return;
  if (action === 'replace' || action === 'sleep') operation.purpose = action;
  else if (operation.purpose === 'sleep' && present) operation.purpose = action === 'create' ? 'create' : 'update';
}

async function yieldTo({ run, situation }: Planning, { rule, message }: Obstacle, action: Action): Promise<Turn> {
  const { services } = run;
  if (rule === 'lapsed') return run.drop(message);
  if (rule === 'vanished') run.change((resource) => recordDrift(services, resource, [vanished(resource, undefined)]));
  if (rule !== 'parent-coming') return run.fail(message);

  const parent = situation.parents.get(findUnreadyParent(situation.parents, services.now())?.name ?? '');
  const hold = parent && (await whyHeld(services, parent));
  if (hold) return run.park(parent.name, `${message} ${hold}`);
  if (action === 'create') run.change((_, lock) => restartDeadline(services, lock));
  return wait(run, message);
}

async function create(planning: Planning, { plan }: Create): Promise<Turn> {
  const { run, provider, situation } = planning;
  const { kind, declared, desiredSpec } = situation;
  // A new object gets the newest version of each secret, so with a newer one it is planned again.
  const secretVersions = await newestSecretVersions(run.services, declared);
  if (!isDeepStrictEqual(secretVersions, run.resource.secretVersions)) {
    run.change((resource) => {
      resource.secretVersions = secretVersions;
    });
    return run.proceed();
  }
  const id = kind.idOf && (await provider.call(async (client) => kind.idOf?.(client, desiredSpec)));
  const rival = id && (await claim(run, provider, id));
  if (rival) return run.fail(`${id} belongs to the resource ${rival}. Choose another name for the object.`);
  const quarantine = whyQuarantined(run.services, run.resource, id);
  if (quarantine) return waitOutQuarantine(run, quarantine);
  const generation = run.lock.authority.type === 'apply' ? run.resource.generation : undefined;
  return offerCreate(planning, { ...newIncarnation(run.services, kind, run.resource, desiredSpec), generation }, plan);
}

/** This time does not count against the deadline. */
function waitOutQuarantine(run: Run, reason: string): Promise<Turn> {
  const { services } = run;
  const seconds = spread(services, PATIENT_SECONDS);
  run.change((_, lock) => {
    lock.deadline += span(services, seconds);
  });
  return run.proceed(seconds, reason);
}

function resendCreate(planning: Planning, incarnation: Requested): Promise<Turn> {
  return offerCreate(planning, incarnation, planning.situation.kind.planCreate(incarnation.request));
}

function offerCreate(planning: Planning, incarnation: Requested, plan: Plan): Promise<Turn> {
  const write = createWrite(planning.situation, plan, incarnation.request);
  return offer(planning, {
    action: 'create',
    write,
    desired: incarnation.request,
    incarnation: { ...incarnation, applied: write.applied, outstanding: outstandingAfter(plan) },
  });
}

function update(planning: Planning, { action, assessment }: Update): Promise<Turn> {
  const { situation } = planning;
  const planned = { action, write: updateWrite(situation, assessment), desired: assessment.effective };
  return offerRemoval(planning, planned, firstStep(situation.kind, assessment.plan).removes);
}

function roll(planning: Planning, { action, next }: Roll | Restore): Promise<Turn> {
  const { run, situation } = planning;
  if (!next) throw new Error(`The ${action} of ${run.record.name} planned no call.`);
  const planned = { action, write: rollWrite(situation, next), desired: situation.desiredSpec };
  return offerRemoval(planning, planned, next.step.removes);
}

function tearDown(planning: Planning, work: Replace | Sleep | Delete | Clear): Promise<Turn> {
  const { run, situation } = planning;
  const { action, teardown } = work;
  // The second object goes first, so that whatever stops the rest leaves the resource its own.
  if (action !== 'clear' && run.record.replacement) return clearFirst(run, action);
  if (action === 'replace' && work.createsFirst) return buildSecond(planning, work);
  if (!teardown) return finishWithoutObject(planning);
  const write = deleteWrite(situation, teardown.plan, run.resource.incarnation?.applied ?? {});
  return offerRemoval(
    planning,
    { action, write, desired: teardown.spec },
    firstStep(situation.kind, teardown.plan).removes,
  );
}
