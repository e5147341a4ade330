import { changeSecond, facingSecond } from '../../store/records/replacement.ts';
import type { Resource } from '../../store/records/resource.ts';
import { bind, recordObservation } from '../lifecycle/incarnation.ts';
import { recordInspection } from '../lifecycle/intent.ts';
import { endReplacement } from '../lifecycle/replacement.ts';
import { inspectIntent } from '../provider/polling.ts';
import { Provider } from '../provider/provider.ts';
import type { Services } from '../services.ts';

/** The second object of a replacement is only watched: nothing of it is drift. Once it has gone, the replacement is over. */
export async function lookAtSecond(services: Services, resource: Resource): Promise<void> {
  if (!resource.replacement) return;
  const before = facingSecond(resource);
  const provider = await Provider.of(services, before);
  if (before.intent) {
    const inspection = await inspectIntent(services, provider, before, before.intent);
    changeSecond(resource, (faced) => recordInspection(services, provider.kind.cloud, faced, inspection));
  }
  const { incarnation, intent } = resource.replacement.second;
  const target = await provider.locate(incarnation);
  const observation = target && (await provider.observe(target));
  if (!observation && !intent) return endReplacement(services, resource);
  changeSecond(resource, (faced) => {
    bind(services, faced, target ?? {});
    recordObservation(faced, observation);
  });
}
