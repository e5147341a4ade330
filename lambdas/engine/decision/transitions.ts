import type { TransitionView } from '../../../model/contract/views.ts';
import { comingFirings } from '../../../model/manifest/schedule.ts';
import type { Resource } from '../../store/records/resource.ts';
import { isProtected } from '../admission/protection.ts';
import { iso, type Services } from '../services.ts';
import { desiredStateOf, overrideInForce } from './desired-state.ts';
import { expiryOf } from './expiry.ts';

type Transition = Omit<TransitionView, 'at'> & { at: number };

const HORIZON_MS = 8 * 86_400_000;
const MOST_TRANSITIONS = 60;

/** How the desired state will change in the coming week, or at the next firing where that is further off. */
export function transitionsOf(services: Services, resource: Resource): TransitionView[] {
  const { schedule, policy } = resource.manifest;
  if (policy.paused) return [];
  const now = services.now();
  const coming: Transition[] = [];
  for (const { rule, at } of schedule ? comingFirings(schedule, now) : []) {
    if (coming.length === MOST_TRANSITIONS || (coming.length > 0 && at > now + HORIZON_MS)) break;
    coming.push({ at, state: rule.state, set: rule.set });
  }
  const ends = overrideInForce(resource, now)?.ends;
  if (ends && ends.at > now && !coming.some(({ at, state }) => state && at <= ends.at)) {
    coming.push({ at: ends.at, state: ends.present ? 'present' : 'absent' });
  }
  const staysPresent = isProtected(resource);
  const expiry = staysPresent ? undefined : expiryOf(services, resource);
  const before = coming
    .map((each) => (staysPresent ? { ...each, state: undefined } : each))
    .filter(({ at, state, set }) => (state || set) && at < (expiry ?? Infinity))
    .sort((one, other) => one.at - other.at);
  const all: Transition[] = expiry === undefined ? before : [...before, { at: expiry, state: 'expired' }];
  let state: Transition['state'] = desiredStateOf(resource, now).present ? 'present' : 'absent';
  return all.map((each) => {
    const already = each.state === state || undefined;
    state = each.state ?? state;
    return { ...each, at: iso(each.at), already };
  });
}
