/** What a plan and an apply of one manifest have in common. */

import { isDeepStrictEqual } from 'node:util';
import type { Purpose } from '../../../model/contract/views.ts';
import { isSameSpec } from '../../../model/manifest/defaults.ts';
import {
  type ApplyAuthority,
  type Authority,
  canBuild,
  leavesSpecAlone,
  putsToSleep,
  standsInForWake,
} from '../../store/records/authority.ts';
import { forbidsBuilding } from '../../store/records/failure.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { discards, hasConsent, mayRebuild } from '../admission/consent.ts';
import type { Admission } from '../admission/gate.ts';
import { admit, messageOf } from '../admission/gate.ts';
import { isProtected } from '../admission/protection.ts';
import { assessmentOf, type Work } from '../decision/decision.ts';
import { desiredStateOf, overrideInForce } from '../decision/desired-state.ts';
import { awaitsApply } from '../lifecycle/failures.ts';
import type { Services } from '../services.ts';
import { describeProblems } from '../text.ts';
import type { Proposal } from './proposal.ts';
import { Refusal } from './refusal.ts';
import type { Review } from './review.ts';
import { aboutResource, impossibilities } from './review.ts';

/** What the caller agrees to. */
export interface Terms {
  replace: boolean;
  revive: boolean;
  /** The destructive steps of the plan that was reviewed, if one was. */
  approved?: string[];
  /** The versions of the secrets that it was made with. */
  secretVersions?: string[];
  failsOnHold?: boolean;
}

/** The object that `--rebuild` asks to replace, now or in the running operation. One that is still being built is new enough. */
function discardedBy({ candidate, rebuild }: Proposal): string | undefined {
  const { incarnation, observed } = candidate;
  if (!incarnation || (incarnation.neverReady && observed?.health.state !== 'ready')) return undefined;
  const running = hasConsent(candidate) ? lockOf(candidate)?.authority : undefined;
  return rebuild || (running && discards(running, incarnation)) ? incarnation.id : undefined;
}

function runsCreateFirst({ candidate }: Proposal): boolean {
  const running = hasConsent(candidate) ? lockOf(candidate)?.authority : undefined;
  return running?.type === 'apply' && running.createsFirst === true;
}

/** The authority under which an apply is first decided. `admitApply` narrows it to what that decision needs. */
function applying({ now }: Services, proposal: Proposal): ApplyAuthority {
  return {
    type: 'apply',
    asOf: now(),
    rebuilds: true,
    approved: 'any',
    sleep: 'new',
    discards: discardedBy(proposal),
    createsFirst: runsCreateFirst(proposal),
  };
}

/** Some work has failed that an apply makes good. */
export const hasFailedWork = ({ failures }: Resource): boolean =>
  Object.values(failures).some(({ authority }) => authority.type !== 'restore' && authority.type !== 'clear');

export function purposeOf({ old, candidate, adopts }: Proposal, { action }: Work): Purpose {
  if (action === 'replace' || action === 'sleep') return action;
  if (adopts) return 'import';
  if (!old || action === 'create') return 'create';
  return lockOf(candidate)?.operation.purpose === 'replace' ? 'replace' : 'update';
}

function sleepOf(services: Services, { old }: Proposal): ApplyAuthority['sleep'] {
  const running = lockOf(old)?.authority;
  if (running?.type === 'apply' && running.sleep === 'new') return 'new';
  return old && !desiredStateOf(old, services.now()).present ? 'due' : 'new';
}

const sleepsOrWakes = (authority: Authority): boolean => putsToSleep(authority) || standsInForWake(authority);

function hasSlept({ old }: Proposal, { action }: Work): boolean {
  if (!old || awaitsApply(old) || forbidsBuilding(old.failures)) return false;
  const { incarnation } = old;
  if (action === 'replace' && !incarnation?.neverReady) return false;
  const running = lockOf(old)?.authority;
  if (running && sleepsOrWakes(running)) return true;
  if (running && canBuild(running)) return false;
  // Any other work that had left it half built would have barred building.
  if (incarnation?.neverReady) return true;
  return !running && (!incarnation || incarnation.state === 'deleting');
}

/** A wake was begun, and is neither going on nor to be tried again. */
function hasAbandonedWake(resource: Resource, now: number): boolean {
  const lock = lockOf(resource);
  if (lock && sleepsOrWakes(lock.authority)) return lock.cancelledBy !== undefined && standsInForWake(lock.authority);
  const override = overrideInForce(resource, now);
  if (override?.untilApply && !override.present) return true;
  return resource.incarnation?.neverReady === true && !resource.failures.wake?.retry;
}

function wakeOf(services: Services, { old }: Proposal, { action }: Work): ApplyAuthority['wake'] {
  const running = lockOf(old)?.authority;
  if (running?.type === 'apply' && running.wake === 'new') return 'new';
  if (old && hasAbandonedWake(old, services.now())) return 'new';
  return action === 'create' && old && !desiredStateOf(old, services.now()).present ? 'new' : 'due';
}

/** Asks the gate, on the authority that these terms give for this work. */
async function admitApply(
  services: Services,
  proposal: Proposal,
  { situation, work }: Review,
  terms: Terms,
): Promise<Admission> {
  const { provider, old, candidate } = proposal;
  const { action } = work;
  const running = lockOf(candidate)?.authority;
  const isGiven = action === 'replace' && (terms.replace || proposal.rebuild);
  const onlyIfNeverReady = !isGiven && running !== undefined && canBuild(running) && running.onlyIfNeverReady;
  // A retry may delete what it failed to build, which is no consent to replace that for an edit.
  const inherits = hasConsent(candidate) && !(onlyIfNeverReady && assessmentOf(work)?.replacing.length);
  const consents = isGiven || inherits;
  const authority: ApplyAuthority = {
    type: 'apply',
    asOf: situation.readAt,
    sleep: action === 'sleep' ? sleepOf(services, proposal) : undefined,
    wake: hasSlept(proposal, work) ? wakeOf(services, proposal, work) : undefined,
    owesObject: (old && awaitsApply(old)) || undefined,
    rebuilds: action === 'create' || (running !== undefined && mayRebuild(running)),
    replaces: consents ? candidate.incarnation?.id : undefined,
    onlyIfNeverReady: (consents && onlyIfNeverReady) || undefined,
    discards: consents ? discardedBy(proposal) : undefined,
    createsFirst: (work.action === 'replace' ? work.createsFirst : runsCreateFirst(proposal)) || undefined,
    approved: terms.approved ?? 'any',
  };
  const admission = await admit(services, provider, {
    checkpoint: 'request',
    resource: candidate,
    stored: old,
    authority,
    action,
    work,
    failsOnHold: terms.failsOnHold && action !== 'nothing',
  });
  // It is the settings themselves that are refused here, so they are not stored either.
  const refusal = messageOf(admission, 'protected-until-now');
  if (refusal) throw new Refusal('protected', refusal);
  return admission;
}

/** Decides an apply with `read`, and asks the gate. */
export async function reviewApply(
  services: Services,
  proposal: Proposal,
  terms: Terms,
  read: (authority: ApplyAuthority) => Promise<Review>,
): Promise<{ review: Review; admission: Admission }> {
  const judge = async (authority: ApplyAuthority): ReturnType<typeof reviewApply> => {
    const review = await read(authority);
    return { review, admission: await admitApply(services, proposal, review, terms) };
  };
  const authority = applying(services, proposal);
  const { review, admission } = await judge(authority);
  const isSleepStuck = review.work.action === 'sleep' && impossibilities(review, admission).length > 0;
  // A sleep that was due already and cannot be made is the schedule's trouble, and must not block every edit meanwhile.
  if (isSleepStuck && sleepOf(services, proposal) === 'due') return judge({ ...authority, sleep: undefined });
  return { review, admission };
}

/**
 * Why only the settings are stored, if that is so. An edit of settings alone goes through whatever state the object is
 * in, or a broken one could never be unprotected.
 */
export function whySettingsOnly(
  { provider, old, candidate, changed, rebuild }: Proposal,
  { situation, work, problems }: Review,
  admission: Admission,
): string | undefined {
  if (rebuild) return undefined;
  if (!provider.account) return `its account, ${candidate.manifest.account}, is no longer configured`;
  if (!old || !changed || !situation.desiredState.present) return undefined;
  // Protection must be able to stop a replacement that has consent.
  if (hasConsent(candidate) && !isProtected(candidate)) return undefined;
  const sameSpec =
    isSameSpec(provider.shape, old.manifest.spec, candidate.manifest.spec) &&
    isDeepStrictEqual(old.secretVersions, candidate.secretVersions);
  if (!sameSpec) return undefined;
  const running = lockOf(candidate);
  if (running && leavesSpecAlone(running.authority))
    return `its ${running.operation.purpose} is running, and goes on under the new settings`;
  const obstacle = isProtected(candidate)
    ? messageOf(admission, 'protected')
    : messageOf(admission, 'not-disposable', 'dependants');
  const reasons = [...aboutResource(obstacle), ...problems];
  if (reasons.length > 0) return describeProblems(reasons);
  return work.action === 'replace' ? 'it needs a replacement, which the next apply plans' : undefined;
}
