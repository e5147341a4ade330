import type { Problem } from '../../../model/kind.ts';
import { nodesIn } from '../../../model/nodes.ts';
import type { Block } from '../../../model/spec/paths.ts';
import {
  type Authority,
  canBuild,
  deletesResource,
  leavesSpecAlone,
  putsToSleep,
} from '../../store/records/authority.ts';
import { type Incarnation, isBound, isRequested } from '../../store/records/incarnation.ts';
import { hasObject } from '../../store/records/resource.ts';
import { consentsTo, discards } from '../admission/consent.ts';
import { type Assessment, assess } from './assessment.ts';
import {
  type Clear,
  type Decision,
  type Delete,
  plansOf,
  type Refuse,
  type Replace,
  type Sleep,
  type Teardown,
  type Work,
} from './decision.ts';
import { forecastRoll, nextOfRoll, rollableIn, surgeOf } from './roll.ts';
import { scopeOf } from './scope.ts';
import { hasHadNoMachine, isNeverReady, type Situation } from './situation.ts';

const NOTHING: Decision = { action: 'nothing' };

/**
 * The one decision: what it would take to bring the cloud to what `authority` asks for. It is pure.
 * Whether that may happen is for the gate to say.
 */
export function decide(situation: Situation, authority: Authority): Decision {
  const { object, desiredState, desiredSpec } = situation;
  if (authority.type === 'forget') return { action: 'delete' };
  if (deletesResource(authority))
    return tearingDown(situation, { action: 'delete', teardown: teardownOf(situation, desiredSpec) });
  if (object.state === 'absent') return needsObject(situation, authority) ? building(situation, authority) : NOTHING;

  const health = object.observation?.health;
  const assessment = assessObject(situation, object.incarnation, authority);
  if (authority.type === 'import' || authority.type === 'restore' || authority.type === 'clear')
    return { action: 'nothing', assessment: health?.state === 'busy' ? undefined : assessment };
  // An apply that was accepted as a sleep still has its edits to make if the wake has come since.
  if (authority.type === 'sleep' || (putsToSleep(authority) && !desiredState.present)) {
    return tearingDown(situation, {
      action: 'sleep',
      assessment,
      teardown: teardownOf(situation, assessment.liveSpec),
    });
  }
  if (health?.state === 'ended' && consentsTo(authority, object.incarnation)) return building(situation, authority);

  const broken = health?.state === 'broken' || health?.state === 'ended' ? health.reason : undefined;
  if (broken !== undefined && authority.type === 'roll')
    return { action: 'refuse', problems: [{ path: [], message: broken }], work: { action: 'nothing' } };
  const needsReplacing =
    broken !== undefined || assessment.replacing.length > 0 || discards(authority, object.incarnation);
  const decision = needsReplacing
    ? replacing(situation, authority, replacement(situation, assessment, broken))
    : withRoll(situation, authority, updating(assessment));
  const reason = whyInTransition(situation);
  if (reason === undefined) return decision;
  const afterwards = decision.action === 'wait' ? decision.afterwards : decision;
  return { action: 'wait', reason, settled: false, afterwards };
}

/** During a roll, the size and the bounds say nothing of drift. */
export function whyInTransition({ object, resource: { incarnation } }: Situation): string | undefined {
  const health = object.observation?.health;
  if (health?.state === 'busy') return health.reason;
  const isRolling = health?.state === 'ready' && isBound(incarnation) && incarnation.roll;
  return isRolling ? 'a roll has changed its size and settings for the time being' : undefined;
}

/** A change of fields needs the object too. If that has vanished, the gate refuses the create and says so. */
function needsObject({ resource, desiredState }: Situation, authority: Authority): boolean {
  if (authority.type === 'apply') return desiredState.present || resource.replacement?.stage === 'building';
  if (leavesSpecAlone(authority) && authority.type !== 'roll') return false;
  return canBuild(authority) || (authority.type !== 'sleep' && resource.incarnation?.state === 'live');
}

/** Only an object that is ready, and not being built or deleted, is compared with the cloud. */
function assessObject(situation: Situation, incarnation: Incarnation, authority: Authority): Assessment {
  const { resource, object, desiredSpec: desired } = situation;
  const { intent, manifest } = resource;
  const isSettled = object.observation?.health.state === 'ready' && whyInTransition(situation) === undefined;
  const comparable = isSettled && (!intent || intent.role === 'update');
  return assess(situation, {
    desired,
    incarnation: comparable || !intent ? incarnation : { ...incarnation, applied: intent.applied },
    observation: comparable ? object.observation : undefined,
    hasHadNoMachine: hasHadNoMachine(situation),
    policy: manifest.policy,
    authority,
    scope: scopeOf(situation, incarnation, authority),
  });
}

const unlessRefused = (work: Work, problems: Problem[]): Work | Refuse =>
  problems.length > 0 ? { action: 'refuse', problems, work } : work;

const refusalsIn = (work: Work): Problem[] => plansOf(work).flatMap(({ refusals = [] }) => refusals);

function building(situation: Situation, authority: Authority): Decision {
  const { kind, resource, desiredSpec } = situation;
  const unfinished = isRequested(resource.incarnation) ? resource.incarnation : undefined;
  const assessment = unfinished && assessObject(situation, unfinished, authority);
  const work: Work = assessment?.replacing.length
    ? { ...replacement(situation, assessment), unfinished }
    : { action: 'create', plan: kind.planCreate(desiredSpec), unfinished };
  return unlessRefused(work, refusalsIn(work));
}

function updating(assessment: Assessment): Decision {
  const { acting, refusals, plan } = assessment;
  const afterwards = unlessRefused({ action: acting.length > 0 ? 'update' : 'nothing', assessment }, refusals);
  return plan.wait && refusals.length === 0
    ? { action: 'wait', reason: plan.wait, settled: true, afterwards }
    : afterwards;
}

/** The nodes are rolled once the edits are made, so that the new ones get them all. */
function withRoll(situation: Situation, authority: Authority, decision: Decision): Decision {
  const surge = surgeOf(authority, situation.resource.manifest.policy);
  const rollable = rollableIn(situation);
  if (surge === undefined || !rollable) return decision;
  if (decision.action === 'nothing') return nextOfRoll(rollable, surge) ?? decision;
  if (decision.action !== 'update') return decision;
  const roll = forecastRoll(rollable, surge, decision.assessment);
  return unlessRefused({ ...decision, roll, surge }, roll.refusals ?? []);
}

/** Why the new object could not be built beside this one, or could not be cleared away if it failed. */
function overlapProblems({ kind, desiredSpec, object }: Situation, { liveSpec }: Assessment): Problem[] {
  const lasting = kind.whyNotDisposable(desiredSpec);
  const remedy = 'With policy.replace: create_first, Drover must be able to delete a new object that fails';
  const startsEmpty = nodesIn(kind.declaredNodes(desiredSpec)) === 0 && nodesIn(object.observation?.nodes) > 0;
  const noNodes =
    'The new object would start with no nodes, so it could not take over. Declare a size for it to start at.';
  return [
    ...(startsEmpty ? [{ path: [], message: noNodes }] : []),
    ...(kind.overlapRules?.(desiredSpec, liveSpec) ?? []),
    ...(lasting && !kind.whyNotDisposable(liveSpec) ? [{ ...lasting, message: `${lasting.message}. ${remedy}` }] : []),
  ];
}

/** An object that was never ready, or that the cloud has ended, has no capacity to keep. */
function replacing(situation: Situation, authority: Authority, work: Replace): Decision {
  const { resource, object } = situation;
  const { policy } = resource.manifest;
  const serves = hasObject(resource) && !isNeverReady(situation) && object.observation?.health.state !== 'ended';
  const isAskedFor = authority.type === 'apply' && (authority.createsFirst || policy.replace === 'create_first');
  const createsFirst = serves && isAskedFor;
  if (!createsFirst) return tearingDown(situation, work);
  const problems = [...refusalsIn(work), ...rebuildProblems(situation), ...overlapProblems(situation, work.assessment)];
  return unlessRefused({ ...work, createsFirst }, problems);
}

function replacement(situation: Situation, assessment: Assessment, broken?: string): Replace {
  const { kind, desiredSpec } = situation;
  const teardown = teardownOf(situation, assessment.liveSpec);
  return { action: 'replace', assessment, broken, teardown, plan: kind.planCreate(desiredSpec) };
}

export function teardownOf({ kind, object: { observation } }: Situation, spec: Block): Teardown | undefined {
  if (!observation || observation.health.state === 'ended') return undefined;
  return { plan: kind.planDelete(spec, observation), spec };
}

/** Why a new object might fail, or would lack what this one has. One that was never ready has nothing to lose. */
export function rebuildProblems({ kind, object, desiredSpec }: Situation): Problem[] {
  if (object.state !== 'observed' || object.incarnation.neverReady) return [];
  return [...(kind.rebuildRules?.(desiredSpec, object.observation) ?? []), ...(kind.valueRules?.(desiredSpec) ?? [])];
}

export function tearingDown(situation: Situation, work: Replace | Sleep | Delete | Clear): Decision {
  const rebuilds = 'assessment' in work && work.teardown && hasObject(situation.resource);
  const afterwards = unlessRefused(work, [...refusalsIn(work), ...(rebuilds ? rebuildProblems(situation) : [])]);
  const plan = work.teardown?.plan;
  if (afterwards.action === 'refuse' || !plan || (plan.steps.length > 0 && !plan.wait)) return afterwards;
  return { action: 'wait', reason: plan.wait ?? 'Waiting for the object to go.', settled: true, afterwards };
}
