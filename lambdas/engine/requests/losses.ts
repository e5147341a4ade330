/** What a request destroys that the stored manifest would not. For an approval rule, `destroys` is true if there is any. */
import type { Kind } from '../../../model/kind.ts';
import { type Rule, sleepRuleOf, withValues } from '../../../model/manifest/schedule.ts';
import { loweredFloors } from '../../../model/rules/facts.ts';
import { digest } from '../../../model/spec/digest.ts';
import { asBlock, type Block, isBlock } from '../../../model/spec/paths.ts';
import { shapeOf } from '../../../model/spec/shape.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { consentsTo, hasConsent } from '../admission/consent.ts';
import { isProtected } from '../admission/protection.ts';
import type { Loss } from '../admission/second-person.ts';
import { plansOf, type Work } from '../decision/decision.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { declaredExpiryOf } from '../decision/expiry.ts';
import { overlapSeconds } from '../decision/overlap.ts';
import { fingerprintOf } from '../decision/writes.ts';
import type { Services } from '../services.ts';
import { destroyedNow, removalsByRule } from './preview/destroys.ts';
import type { Review } from './review.ts';

/** It names the object, so that an approval does not pass on to the next. */
export function lossOfObject({ incarnation }: Resource, summary: string): Loss {
  return { id: `object ${incarnation?.id}`, summary };
}

export const destructiveStepsOf = (work: Work): Loss[] =>
  plansOf(work)
    .flatMap(({ steps }) => steps.filter(({ destructive }) => destructive))
    .map((step) => ({ id: fingerprintOf(step), summary: step.summary }));

/** The destructive steps that a running apply was admitted with. */
export function stepsUnderWay(resource: Resource | undefined): string[] {
  const lock = lockOf(resource);
  const approved = lock?.authority.type === 'apply' && !lock.cancelledBy ? lock.authority.approved : [];
  return approved === 'any' ? [] : approved;
}

/** Of the work that an apply begins now. */
export function lossesNow(old: Resource | undefined, { situation, work }: Review): Loss[] {
  const destroyed = destroyedNow(situation, work);
  const isAskedAlready =
    (work.action === 'replace' && old && hasConsent(old)) ||
    (work.action === 'sleep' && old && !desiredStateOf(old, situation.readAt).present);
  if (isAskedAlready) return [];
  if (work.action !== 'update' && work.action !== 'roll')
    return destroyed.map(({ summary }) => lossOfObject(situation.resource, summary));
  const steps = destructiveStepsOf(work);
  // An object in transition has no steps yet, only a forecast.
  if (steps.length === 0) return destroyed.map(({ summary }) => ({ id: summary, summary }));
  return steps.filter(({ id }) => !stepsUnderWay(old).includes(id));
}

function withOneMore(value: unknown): unknown {
  if (typeof value === 'number') return value + 1;
  if (Array.isArray(value)) return value.map(withOneMore);
  if (!isBlock(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withOneMore(each)]));
}

/** Whatever size a rule sets, the cloud may have more by then. A number is a size if lowering it removes something. */
function setsASize(kind: Kind, spec: Block, { set = {} }: Rule): boolean {
  const shape = shapeOf(kind.schema);
  const larger = withValues(shape, spec, asBlock(withOneMore(set)));
  return kind.removals(larger, withValues(shape, spec, set)).length > 0;
}

function lossesBySchedule(kind: Kind, resource: Resource): Loss[] {
  const { spec, schedule } = resource.manifest;
  if (!schedule) return [];
  return schedule.rules.flatMap((rule): Loss[] => {
    const id = sleepRuleOf(rule, schedule);
    if (rule.state === 'absent') {
      const summary = `The rule "${rule.at}" puts it to sleep, which deletes its object.`;
      return isProtected(resource) ? [] : [{ id, summary }];
    }
    const removals = removalsByRule(kind, [spec], schedule.rules, rule);
    if (removals.length === 0 && setsASize(kind, spec, rule))
      removals.push('sets a size, and removes any nodes above it');
    return removals.map((removal) => ({ id: digest([id, rule.set]), summary: `The rule "${rule.at}" ${removal}.` }));
  });
}

const BY_ENFORCING: Loss = {
  id: 'enforce',
  summary: 'With policy.drift: enforce, Drover removes by itself what is not declared.',
};

/** What the schedule and the drift policy may destroy by themselves. */
function lossesByPolicy(kind: Kind, resource: Resource | undefined): Loss[] {
  if (!resource || resource.manifest.policy.paused) return [];
  return [...lossesBySchedule(kind, resource), ...(resource.manifest.policy.drift === 'enforce' ? [BY_ENFORCING] : [])];
}

function expiryInForce(services: Services, resource: Resource | undefined): number {
  const runs = resource && !resource.manifest.policy.paused && !isProtected(resource);
  return (runs ? declaredExpiryOf(services, resource) : undefined) ?? Infinity;
}

/** A create-first replacement has consent, running or to be retried, and its old object is still there. */
function awaitsPromotion(resource: Resource): boolean {
  const consents = [lockOf(resource)?.authority, resource.failures.apply?.authority];
  return (
    resource.replacement?.stage === 'overlap' ||
    consents.some((authority) => authority && consentsTo(authority, resource.incarnation))
  );
}

/** Of a manifest's settings. */
export function lossesLater(services: Services, kind: Kind, old: Resource | undefined, candidate: Resource): Loss[] {
  const { ttl, expires_at, policy } = candidate.manifest;
  const known = lossesByPolicy(kind, old).map(({ id }) => id);
  const unignored =
    policy.drift === 'enforce' && old?.manifest.policy.ignore.find((path) => !policy.ignore.includes(path));
  const floors = old ? loweredFloors(kind, old.manifest, candidate.manifest) : [];
  const isAborted = candidate.replacement?.stage === 'abandoned' && old?.replacement?.stage !== 'abandoned';
  const others = [
    ...floors.map(([group, nodes]) => `It lets the autoscaler take ${group} down to ${nodes}.`),
    expiryInForce(services, candidate) < expiryInForce(services, old) &&
      `It expires ${ttl ? `after ${ttl}` : `at ${expires_at}`}, which deletes it.`,
    old && isProtected(old) && !isProtected(candidate) && 'It lifts policy.protect.',
    old &&
      awaitsPromotion(old) &&
      !isAborted &&
      overlapSeconds(policy) < overlapSeconds(old.manifest.policy) &&
      'It shortens the overlap, at whose end the old object is deleted.',
    unignored && `policy.drift: enforce now holds for ${unignored} too.`,
  ];
  return [
    ...lossesByPolicy(kind, candidate).filter(({ id }) => !known.includes(id)),
    ...others.flatMap((summary) => (summary ? [{ id: summary, summary }] : [])),
  ];
}
