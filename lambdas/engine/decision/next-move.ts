/** What a running operation decides. It sees to a second object and to a roll that has begun, and else asks `decide`. */
import { formatPath } from '../../../model/spec/paths.ts';
import { type Authority, deletesResource } from '../../store/records/authority.ts';
import { isBound } from '../../store/records/incarnation.ts';
import type { Lock } from '../../store/records/lock.ts';
import { isProtected } from '../admission/protection.ts';
import { listOf } from '../text.ts';
import { decide, teardownOf, tearingDown } from './decide.ts';
import { type Decision, type Work, workOf } from './decision.ts';
import { nextOfRestore, nextOfRoll, rollableIn, surgeOf } from './roll.ts';
import type { Situation } from './situation.ts';

/** The new object counts as built only once all its nodes are at work. */
function buildingSecond(situation: Situation, authority: Authority): Decision {
  const { kind, resource, object } = situation;
  const decision = decide(situation, authority);
  const work = workOf(decision);
  const givingUp = (message: string): Decision => ({
    action: 'refuse',
    problems: [{ path: [], message }],
    work: { action: 'nothing' },
  });
  if (isProtected(resource)) return givingUp(`${resource.name} is protected, so its replacement was given up.`);
  if (object.state === 'absent' && isBound(resource.incarnation)) return givingUp('The new object no longer exists.');
  if (work.action === 'replace' && !work.unfinished) {
    if (resource.replacement?.generation !== resource.generation) return { action: 'abandon' };
    const paths = listOf(work.assessment.replacing.map(({ path }) => formatPath(path)));
    return givingUp(work.broken ?? `The new object differs from the manifest in ${paths}.`);
  }
  const readiness = decision.action === 'nothing' && object.observation && kind.readiness?.(object.observation);
  if (!readiness || readiness.state === 'done') return decision;
  if (readiness.state === 'failed') return givingUp(`The new object did not get all its nodes: ${readiness.reason}`);
  return { action: 'wait', reason: readiness.note ?? 'Waiting for its nodes.', settled: false, afterwards: work };
}

/** Undefined if no roll has changed anything that has yet to be put back. */
function finishingRoll(situation: Situation, { authority, operation }: Lock): Decision | undefined {
  const { incarnation, generation, manifest } = situation.resource;
  const state = isBound(incarnation) ? incarnation.roll : undefined;
  const rollable = rollableIn(situation);
  if (!state || !rollable) return undefined;
  const { health } = rollable.observation;
  const restoring: Work = { action: 'restore', plan: { steps: [] } };
  if (health.state === 'busy') return { action: 'wait', reason: health.reason, settled: false, afterwards: restoring };
  if (health.state !== 'ready') return restoring;
  // Any other work starts from the settings as they were, and so does an apply that has a newer manifest to go by.
  const isOwn = state.operation === operation.id && (authority.type === 'roll' || state.generation === generation);
  const surge = isOwn ? surgeOf(authority, manifest.policy) : undefined;
  return (surge === undefined ? undefined : nextOfRoll(rollable, surge, state)) ?? nextOfRestore(rollable, state);
}

export function decideNextMove(situation: Situation, lock: Lock): Decision {
  const { authority, onSecond } = lock;
  const { replacement, incarnation } = situation.resource;
  if (!onSecond)
    return (deletesResource(authority) ? undefined : finishingRoll(situation, lock)) ?? decide(situation, authority);
  if (authority.type === 'restore') return finishingRoll(situation, lock) ?? { action: 'nothing' };
  if (replacement?.stage === 'building') return buildingSecond(situation, authority);
  // The manifest describes the other object.
  return tearingDown(situation, { action: 'clear', teardown: teardownOf(situation, incarnation?.applied ?? {}) });
}
