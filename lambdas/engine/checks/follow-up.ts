import { loadKind } from '../../../clouds/registry.ts';
import type { Authority } from '../../store/records/authority.ts';
import { slotsOf } from '../../store/records/replacement.ts';
import { isRemoved, type Resource } from '../../store/records/resource.ts';
import { admit } from '../admission/gate.ts';
import { needsRestoring } from '../lifecycle/nodes.ts';
import type { Services } from '../services.ts';
import { begin } from './begin.ts';
import { clearingOf, type DueWork, RESTORE } from './due.ts';

export function leftBehind(resource: Resource): DueWork | undefined {
  const { replacement, failures } = resource;
  if (slotsOf(resource).some(needsRestoring) && !failures.restore) return RESTORE;
  return replacement?.clearing === 'asked' && !failures.clear ? clearingOf(resource) : undefined;
}

/**
 * Begins to put back or clear away what the operation that has just ended left behind, in the same write as its end.
 * Under a hold that waits. If it fails, the checks try it again.
 */
export async function beginFollowUp(services: Services, resource: Resource, ended: Authority): Promise<void> {
  const due = isRemoved(resource) ? undefined : leftBehind(resource);
  if (!due || due.authority.type === ended.type) return;
  // The function that ends an operation has no way to a cloud.
  const provider = { kind: await loadKind(resource.manifest.kind) };
  const { authority } = due;
  const action = due === RESTORE ? 'restore' : 'clear';
  const { permit } = await admit(services, provider, { checkpoint: 'request', resource, authority, action });
  if (permit) begin({ services, provider }, permit, due);
}
