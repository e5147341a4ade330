import { targetOf } from '../../store/records/incarnation.ts';
import { hasObject, type Resource } from '../../store/records/resource.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';

/** Why the resource could not be left with its own object alone, by a fresh read. It completes "the object …". */
export async function whyUnfit(services: Services, resource: Resource): Promise<string | undefined> {
  const provider = await Provider.of(services, resource);
  const target = hasObject(resource) ? targetOf(resource.incarnation) : undefined;
  const observation = target && (await provider.observe(target));
  if (!observation) return 'no longer exists, or is being deleted.';
  const { health } = observation;
  if (health.state !== 'ready') return `is not ready: ${health.reason}.`;
  const readiness = provider.kind.readiness?.(observation);
  return readiness?.state === 'failed' ? `lacks nodes: ${await provider.scrub(readiness.reason)}` : undefined;
}
