import { sleepRulesOf } from '../../../model/manifest/schedule.ts';
import type { Resource } from '../../store/records/resource.ts';
import { afterWarning, declaredExpiryOf } from '../decision/expiry.ts';
import type { Services } from '../services.ts';

/** Only the gate refuses anything for this. Others ask in order to say what will happen: a protected resource stays awake. */
export const isProtected = ({ manifest }: Pick<Resource, 'manifest'>): boolean => manifest.policy.protect;

/** What the new manifest adds that will delete the object later. */
export function laterDeleteAddedBy(services: Services, resource: Resource, stored: Resource): string | undefined {
  const [expiry = Infinity, before = Infinity] = [resource, stored].map((each) => declaredExpiryOf(services, each));
  // One that was overdue would have had its hour of warning.
  if (expiry !== before && expiry < Math.max(before, afterWarning(services)))
    return before === Infinity ? 'add an expiry' : 'bring the expiry forward';
  const known = sleepRulesOf(stored.manifest.schedule);
  const addsSleep = sleepRulesOf(resource.manifest.schedule).some((rule) => !known.includes(rule));
  return addsSleep ? 'add a sleep rule' : undefined;
}
