import type { ApplyAuthority } from '../../store/records/authority.ts';
import { type Failure, latestOf } from '../../store/records/failure.ts';
import type { Action } from '../../store/records/lock.ts';
import type { Resource } from '../../store/records/resource.ts';
import { consentsTo } from '../admission/consent.ts';
import { admit } from '../admission/gate.ts';
import { requireApproval } from '../admission/second-person.ts';
import type { Caller } from '../caller.ts';
import { begin } from '../checks/begin.ts';
import {
  CREATING,
  clearingOf,
  correctionOf,
  type DueWork,
  EXPIRY,
  RESTORE,
  reapplyOf,
  rebuildOf,
  rollOf,
  SCHEDULED,
  SLEEP,
  wakeOf,
} from '../checks/due.ts';
import { desiredStateOf } from '../decision/desired-state.ts';
import { retryAtOf } from '../lifecycle/failures.ts';
import { addRequest } from '../lifecycle/history.ts';
import { restoreWithdrawn } from '../lifecycle/withdrawal.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import { lossesNow } from './losses.ts';
import { planOfRequest } from './preview/plan-view.ts';
import { Refusal } from './refusal.ts';
import { permitOrRefuse, reviewOrAssume } from './review.ts';
import { type Accepted, existing, refuseIfRunning, transact } from './transaction.ts';

function authorityLeft(authority: ApplyAuthority, { cancelled }: Failure): ApplyAuthority {
  return cancelled
    ? {
        ...authority,
        approved: [],
        replaces: undefined,
        discards: undefined,
        createsFirst: undefined,
        sleep: undefined,
      }
    : authority;
}

function workOf(resource: Resource, failure: Failure | undefined): DueWork {
  const { name } = resource;
  if (!failure) {
    if (retryAtOf(resource) !== undefined) return correctionOf({});
    throw new Refusal('conflict', `Nothing of ${name} has failed, so there is nothing to retry.`);
  }
  const { authority, cancelled } = failure;
  if (authority.type === 'apply') return reapplyOf(resource, authorityLeft(authority, failure), failure);
  if (cancelled) {
    throw new Refusal(
      'conflict',
      `The ${authority.type} of ${name} was cancelled, which withdrew it. Ask for it anew.`,
    );
  }
  switch (authority.type) {
    case 'sleep':
      return SLEEP;
    case 'wake':
      return wakeOf(resource);
    case 'schedule':
      return SCHEDULED;
    case 'expiry':
      return EXPIRY;
    case 'drift':
      return rebuildOf(resource);
    case 'roll':
      return rollOf(authority.surge);
    case 'restore':
      return RESTORE;
    case 'clear':
      return clearingOf(resource);
    case 'import':
      return {
        type: 'import',
        cause: 'request',
        purpose: 'import',
        authority,
        timeouts: ['update'],
      };
    default:
      return { ...EXPIRY, cause: 'request', purpose: authority.type, authority };
  }
}

/** An apply may need to build the object by now, or to replace it, to which `replace` consents. */
function forAction(resource: Resource, due: DueWork, action: Action, replace: boolean): DueWork {
  const { authority } = due;
  if (authority.type !== 'apply') return due;
  if (action === 'create') return { ...due, ...CREATING, timeouts: ['delete', 'create'] };
  if (action !== 'replace') return due;
  const consent = replace && { replaces: resource.incarnation?.id, onlyIfNeverReady: undefined };
  const createsFirst = authority.createsFirst || resource.manifest.policy.replace === 'create_first' || undefined;
  return {
    ...due,
    purpose: 'replace',
    authority: { ...authority, ...consent, createsFirst },
    timeouts: ['delete', 'create'],
  };
}

/** Tries once more what failed last, on the authority that it had. */
export function retry(services: Services, name: string, caller: Caller, replace: boolean): Promise<Accepted> {
  return transact(services, name, caller, async (stored) => {
    const resource = existing(name, stored);
    refuseIfRunning(resource);
    const provider = await Provider.of(services, resource);
    const failed = workOf(resource, latestOf(resource.failures));
    if (failed.authority.type === 'apply') restoreWithdrawn(resource);
    if (failed.authority.type === 'sleep' && desiredStateOf(resource, services.now()).present)
      throw new Refusal('conflict', `The sleep of ${name} is no longer due, so there is nothing to retry.`);
    const review = await reviewOrAssume(services, provider, resource, failed.authority);
    const { action } = review.work;
    const due = forAction(resource, failed, action, replace);
    const { authority } = due;
    const admission = await admit(services, provider, { checkpoint: 'request', resource, authority, action });
    const permit = permitOrRefuse(admission);
    // All else that it does, the failed attempt was allowed to.
    const consentsAnew =
      consentsTo(authority, resource.incarnation) && !consentsTo(failed.authority, resource.incarnation);
    await requireApproval(services, caller, {
      request: 'retry',
      kind: provider.kind,
      before: resource,
      after: resource,
      losses: consentsAnew ? lossesNow(undefined, review) : [],
      plan: async () => planOfRequest(services, resource, due.purpose, review),
    });
    begin({ services, provider }, permit, due, caller.name);
    addRequest(services, resource, caller, { event: 'retry', summary: `Tried its ${due.purpose} again.` });
    return resource;
  });
}
