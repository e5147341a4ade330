import type { Authority } from '../../store/records/authority.ts';
import type { Resource } from '../../store/records/resource.ts';
import { priorFor } from '../decision/desired-spec.ts';
import { desiredStateOf, isWakeWanted } from '../decision/desired-state.ts';
import { isExpired } from '../decision/expiry.ts';
import { isClearingDue } from '../decision/overlap.ts';
import type { Services } from '../services.ts';
import { dependantsOf, findUnreadyParent, readParents } from './dependencies.ts';
import { whyHeld } from './holds.ts';
import { laterDeleteAddedBy } from './protection.ts';
import { type AdmissionRequest, destroysObject, type Facts, type Obstacle, obstaclesTo } from './rules.ts';

/** Only the gate makes one, and no operation begins and no write is sent without one. */
class Permit {
  readonly #request: AdmissionRequest;

  constructor(request: AdmissionRequest) {
    this.#request = request;
  }

  get resource(): Resource {
    return this.#request.resource;
  }

  get authority(): Authority {
    return this.#request.authority;
  }
}

export type { Permit };

export type Admission =
  { permit: Permit; obstacles: [] } | { permit?: undefined; obstacles: [Obstacle, ...Obstacle[]] };

type Subject = Pick<Facts, 'kind' | 'account'>;

async function readFacts(services: Services, { kind, account }: Subject, request: AdmissionRequest): Promise<Facts> {
  const { checkpoint, resource, stored, authority, action } = request;
  const builds = (action === 'create' || action === 'replace') && checkpoint !== 'send';
  // A request is accepted under a hold, and its operation waits before each write.
  const mindsHolds = checkpoint === 'check' || checkpoint === 'send' || request.failsOnHold;
  const which = action === 'delete' ? 'all' : 'built';
  const parents = builds ? await readParents(services, priorFor(resource, authority) ?? resource) : undefined;
  const desiredState = desiredStateOf(resource, services.now());
  return {
    kind,
    account,
    present: authority.type === 'wake' ? isWakeWanted(resource, desiredState) : desiredState.present,
    expired: isExpired(services, resource),
    clearingDue: isClearingDue(services, resource),
    addedDelete: stored && laterDeleteAddedBy(services, resource, stored),
    dependants: destroysObject(action) ? await dependantsOf(services, resource, which) : [],
    unreadyParent: parents && findUnreadyParent(parents, services.now()),
    hold: mindsHolds ? await whyHeld(services, resource) : undefined,
  };
}

/** The one gate: whether this may happen now, on this authority. */
export async function admit(services: Services, subject: Subject, request: AdmissionRequest): Promise<Admission> {
  const [first, ...more] = obstaclesTo(request, await readFacts(services, subject, request));
  return first ? { obstacles: [first, ...more] } : { permit: new Permit(request), obstacles: [] };
}

export const messageOf = ({ obstacles }: Admission, ...rules: Obstacle['rule'][]): string | undefined =>
  obstacles.find(({ rule }) => rules.includes(rule))?.message;
