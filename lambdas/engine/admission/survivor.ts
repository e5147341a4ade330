import { nodesIn } from '../../../model/nodes.ts';
import { targetOf } from '../../store/records/incarnation.ts';
import { hasObject, type Resource } from '../../store/records/resource.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';

export interface Unfitness {
  /** Completes "the object …". */
  reason: string;
  /** It may pass by itself, as when nodes are joining. */
  passing?: true;
  gone?: true;
}

/** Why the resource could not be left with its own object alone, by a fresh read. */
export async function whyUnfit(services: Services, resource: Resource): Promise<Unfitness | undefined> {
  const provider = await Provider.of(services, resource);
  const target = hasObject(resource) ? targetOf(resource.incarnation) : undefined;
  const observation = target && (await provider.observe(target));
  if (!observation) return { reason: 'no longer exists, or is being deleted.', gone: true };
  const { health, nodes } = observation;
  if (health.state !== 'ready')
    return { reason: `is not ready: ${health.reason}.`, passing: health.state === 'busy' || undefined };
  const readiness = provider.kind.readiness?.(observation);
  if (readiness?.state === 'failed') return { reason: `lacks nodes: ${await provider.scrub(readiness.reason)}` };
  if (readiness?.state === 'pending') return { reason: `is not ready: ${readiness.note}.`, passing: true };
  // An autoscaler empties a pool whose pods all run on the other.
  const isEmptied = nodesIn(nodes) === 0 && nodesIn(resource.replacement?.second.observed?.nodes) > 0;
  return isEmptied ? { reason: 'has no nodes. Give it some first.' } : undefined;
}
