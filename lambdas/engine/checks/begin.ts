import { ON_HOLD } from '../../store/records/resource.ts';
import { type Admission, admit, type Permit } from '../admission/gate.ts';
import { decide } from '../decision/decide.ts';
import { workOf } from '../decision/decision.ts';
import type { Situation } from '../decision/situation.ts';
import { askerOfExpiry, askerOfSleep } from '../lifecycle/askers.ts';
import { beginOperation, timeoutFor } from '../lifecycle/operation.ts';
import { restoreWithdrawn } from '../lifecycle/withdrawal.ts';
import type { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';
import type { DueWork } from './due.ts';

export interface Check {
  services: Services;
  provider: Provider;
  situation: Situation;
}

export function admitDue({ services, provider, situation }: Check, { authority }: DueWork): Promise<Admission> {
  const { type } = authority;
  // These two may be for the second object, of which the situation says nothing.
  const action = type === 'clear' || type === 'restore' ? type : workOf(decide(situation, authority)).action;
  return admit(services, provider, { checkpoint: 'check', resource: situation.resource, authority, action });
}

/** Why the gate said no, in a form that can be stored. */
export const reasonOf = ({ obstacles: [first] }: Admission): string | undefined =>
  first?.rule === 'held' ? ON_HOLD : first?.message;

export function begin(
  { services, provider }: { services: Services; provider: Pick<Provider, 'kind'> },
  permit: Permit,
  { type, cause, purpose, timeouts }: DueWork,
  requested_by = `drover:${cause === 'request' ? 'retry' : cause}`,
): void {
  const { resource, authority } = permit;
  if (authority.type === 'apply') restoreWithdrawn(resource);
  const timeout = timeoutFor(provider.kind, resource, ...timeouts);
  const asked_by =
    cause === 'expiry' ? askerOfExpiry(resource) : cause === 'sleep' ? askerOfSleep(services, resource) : undefined;
  beginOperation(services, permit, { type, cause, purpose, requested_by, asked_by, timeout });
}
