import type { Account } from '../../../model/accounts.ts';
import type { Kind } from '../../../model/kind.ts';
import { whyNotDisposable } from '../../../model/manifest/settings-checks.ts';
import { formatPath } from '../../../model/spec/paths.ts';
import { type Authority, canBuild, deletesResource, putsToSleep } from '../../store/records/authority.ts';
import type { Write } from '../../store/records/intent.ts';
import type { Action } from '../../store/records/lock.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { plansOf, type Work } from '../decision/decision.ts';
import { fingerprintOf } from '../decision/writes.ts';
import { listOf } from '../text.ts';
import { consentsTo, mayRebuild } from './consent.ts';
import type { UnreadyParent } from './dependencies.ts';
import { isProtected } from './protection.ts';
import { whyReadOnly } from './read-only.ts';

export interface AdmissionRequest {
  /** Before an operation that a request or a check starts, or before a write as it is planned and as it is sent. */
  checkpoint: 'request' | 'check' | 'plan' | 'send';
  resource: Resource;
  /** The record as it is stored, where a request brings a new manifest. */
  stored?: Resource;
  authority: Authority;
  action: Action;
  /** The decision's details, where they are to be judged too. */
  work?: Work;
  /** The write that is about to be sent. */
  write?: Write;
  /** The request would rather be refused than wait for a hold. */
  failsOnHold?: boolean;
}

/** What the rules need to know besides. The gate reads only those facts that bear on the request. */
export interface Facts {
  kind: Kind;
  account?: Account;
  /** Whether the object is meant to exist, and whether the resource has expired, at this moment. */
  present: boolean;
  expired: boolean;
  /** Whether the second object of a replacement is to be deleted by now. */
  clearingDue: boolean;
  /** How the request's manifest adds a later delete to the stored one. */
  addedDelete?: string;
  dependants: string[];
  unreadyParent?: UnreadyParent;
  /** Who holds the resource, and why. */
  hold?: string;
}

type Rule = (request: AdmissionRequest, facts: Facts) => string | undefined;

export const destroysObject = (action: Action): boolean =>
  action === 'delete' || action === 'sleep' || action === 'replace';

/** Whatever removes the resource's own object takes the second one along. */
export const disposesOfBoth = (authority: Authority, present: boolean): boolean =>
  deletesResource(authority) || (putsToSleep(authority) && !present);

/** A new object that never became the resource's holds nobody's data. */
const clearsUsedObject = ({ action, resource }: AdmissionRequest): boolean =>
  action === 'clear' && resource.replacement?.readyAt !== undefined;

/** A pause does not stop what began during it, since only a person's retry or reconcile begins anything then. */
function wasPausedMeanwhile(resource: Resource): boolean {
  const startedAt = lockOf(resource)?.operation.started_at;
  return startedAt !== undefined && (resource.pausedAt ?? 0) > Date.parse(startedAt);
}

/** What was asked for by the clock or by a policy must still be asked for when the write is made. */
const lapsed: Rule = ({ checkpoint, resource, authority, action }, { present, expired, clearingDue }) => {
  if (authority.type === 'expiry') return expired ? undefined : 'The expiry is no longer due.';
  if (checkpoint === 'request') return undefined;
  if ((authority.type === 'schedule' || authority.type === 'drift') && wasPausedMeanwhile(resource))
    return `${resource.name} has been paused.`;
  if (action === 'clear')
    return clearingDue || disposesOfBoth(authority, present) ? undefined : 'The delete is no longer due.';
  if (action === 'sleep') return present ? 'The sleep is no longer due.' : undefined;
  if ((action !== 'create' && action !== 'replace') || authority.type === 'apply' || !canBuild(authority))
    return undefined;
  if (!present) return `${resource.name} is meant to be asleep by now.`;
  const enforced = resource.manifest.policy.drift === 'enforce';
  return authority.type === 'drift' && !enforced ? 'policy.drift is no longer enforce.' : undefined;
};

const expiredUnbuilt: Rule = ({ checkpoint, resource, action }, { expired }) => {
  const isFirstBuild = action === 'create' && resource.observedGeneration === 0 && checkpoint !== 'request';
  return isFirstBuild && expired && !isProtected(resource)
    ? `${resource.name} expired before it was built.`
    : undefined;
};

const vanished: Rule = ({ resource: { name, incarnation }, authority, action }) => {
  if (action !== 'create' || incarnation?.state !== 'live') return undefined;
  if (mayRebuild(authority) || consentsTo(authority, incarnation)) return undefined;
  return `The object of ${name} no longer exists. Apply the manifest to build it again.`;
};

const unconsented: Rule = ({ checkpoint, resource: { name, incarnation }, authority, action, work }) => {
  if (action !== 'replace' || consentsTo(authority, incarnation)) return undefined;
  const { assessment, broken, createsFirst } = work?.action === 'replace' ? work : {};
  const paths = assessment?.replacing.map(({ path }) => formatPath(path)) ?? [];
  const edits = paths.length > 0 ? `${listOf(paths)} cannot change in place` : undefined;
  if (checkpoint === 'request') {
    const cause = edits ?? 'The cloud failed to build the object';
    const fate = createsFirst ? 'built again, and its present object deleted' : 'deleted and built again';
    return `${cause}, so ${name} would be ${fate}. Consent with --replace ${name} (?replace=true).`;
  }
  const cause = broken ?? `${edits ?? 'It needs a replacement'}.`;
  return `${cause} Apply with --replace ${name} to delete the object and build it again.`;
};

const liftsProtection = ({ resource, stored }: AdmissionRequest): boolean =>
  stored !== undefined && isProtected(stored) && !isProtected(resource);

/** The manifest that lifts the protection may not also replace the object. */
const protection: Rule = (request) => {
  const { resource, action } = request;
  const applies = isProtected(resource) || (action === 'replace' && liftsProtection(request));
  if (!applies || !(destroysObject(action) || clearsUsedObject(request))) return undefined;
  return `${resource.name} is protected. Apply it with policy.protect: false first.`;
};

/** Nor may it set up a delete for later. */
const protectedUntilNow: Rule = (request, { addedDelete }) =>
  liftsProtection(request) && addedDelete
    ? `${request.resource.name} is protected. Apply it with policy.protect: false first, and ${addedDelete} in a second apply.`
    : undefined;

const notDisposable: Rule = ({ resource: { name, manifest }, work }, { kind }) => {
  if (work?.action !== 'sleep' && work?.action !== 'replace') return undefined;
  const reason = whyNotDisposable(kind, { policy: manifest.policy, spec: work.assessment.liveSpec });
  return reason && `${name} cannot be deleted and built again: ${reason}`;
};

const kept: Rule = ({ resource: { name, replacement, manifest }, action }) =>
  action === 'clear' && replacement?.stage === 'overlap' && manifest.policy.on_delete === 'keep'
    ? `policy.on_delete is keep, so the old object of ${name} is not deleted. Apply it with on_delete: delete first.`
    : undefined;

/** There are never more than two objects. */
const overlapping: Rule = ({ resource: { name, replacement }, action }) =>
  action === 'replace' && replacement?.stage === 'overlap' && replacement.clearing !== 'asked'
    ? `${name} still has the old object of its last replacement. Run "drover promote ${name}" or "drover abort ${name}" first.`
    : undefined;

const dependedOn: Rule = ({ resource, action, work }, { dependants }) => {
  if (dependants.length === 0 || work?.action === 'nothing') return undefined;
  const remedy = action === 'delete' ? 'Delete' : 'Delete or put to sleep';
  return `${resource.name} has dependants. ${remedy} ${listOf(dependants)} first.`;
};

/** An apply is accepted whatever state its parents are in, since the same files may be about to mend them. */
const parentDown: Rule = ({ checkpoint, authority }, { unreadyParent }) => {
  const applies = checkpoint === 'plan' || authority.type === 'wake';
  return applies && unreadyParent?.coming === false ? unreadyParent.reason : undefined;
};

const parentComing: Rule = ({ checkpoint }, { unreadyParent }) =>
  checkpoint === 'plan' && unreadyParent?.coming ? unreadyParent.reason : undefined;

const unreviewed: Rule = ({ checkpoint, resource, authority, action, work, write }) => {
  if (authority.type !== 'apply' || authority.approved === 'any') return undefined;
  if (destroysObject(action) && consentsTo(authority, resource.incarnation)) return undefined;
  if (action === 'sleep' && authority.sleep === 'requested') return undefined;
  // These finish or undo what was admitted before.
  if (action === 'clear' || action === 'restore') return undefined;
  const { approved } = authority;
  if (write && (write.destructive || write.standsFor) && !approved.includes(write.standsFor ?? write.fingerprint)) {
    if (action === 'roll') return 'Stopped before a roll that the reviewed plan did not list. Plan and apply again.';
    return `Stopped before a destructive step that the reviewed plan did not list (${write.summary}). Plan and apply again.`;
  }
  // A running operation judges each step as it comes, since the later ones may yet change.
  const steps = checkpoint === 'request' && work ? plansOf(work).flatMap((plan) => plan.steps) : [];
  const step = steps.find((each) => each.destructive && !approved.includes(fingerprintOf(each)));
  return (
    step &&
    `${resource.name} now needs a destructive step that the reviewed plan did not list (${step.summary}). Plan again.`
  );
};

const readOnly: Rule = ({ resource, authority, action }, { account }) => {
  const writes = action === 'create' || (action !== 'nothing' && resource.incarnation !== undefined);
  return writes && authority.type !== 'forget' ? whyReadOnly(account) : undefined;
};

const held: Rule = (_request, { hold }) => hold;

/** In the order in which they are reported. */
const RULES = {
  lapsed,
  'protected-until-now': protectedUntilNow,
  expired: expiredUnbuilt,
  vanished,
  overlapping,
  unconsented,
  protected: protection,
  'not-disposable': notDisposable,
  kept,
  dependants: dependedOn,
  'parent-down': parentDown,
  'parent-coming': parentComing,
  unreviewed,
  'read-only': readOnly,
  held,
} satisfies Record<string, Rule>;

export interface Obstacle {
  rule: keyof typeof RULES;
  message: string;
}

/** Pure. All that stands in the way of the request. */
export function obstaclesTo(request: AdmissionRequest, facts: Facts): Obstacle[] {
  return (Object.keys(RULES) as Obstacle['rule'][]).flatMap((rule) => {
    const message = RULES[rule](request, facts);
    return message ? [{ rule, message }] : [];
  });
}
