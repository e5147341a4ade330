import type { ReplacementView } from '../../model/contract/views.ts';
import { isClearingDue, overlapEndOf } from '../engine/decision/overlap.ts';
import { iso, type Services } from '../engine/services.ts';
import type { Slot } from '../store/records/replacement.ts';
import type { Resource } from '../store/records/resource.ts';

function objectView({ incarnation, observed }: Slot): ReplacementView['old'] {
  return {
    external_id: incarnation?.externalId ?? null,
    nodes: observed?.nodes ?? {},
    outputs: observed?.outputs ?? {},
  };
}

export function replacementViewOf(services: Services, resource: Resource): ReplacementView | undefined {
  const { replacement } = resource;
  if (!replacement) return undefined;
  const { stage, second, since, readyAt } = replacement;
  const [old, fresh] = stage === 'overlap' ? [second, resource] : [resource, second];
  const end = overlapEndOf(services, resource);
  return {
    stage: stage === 'overlap' && isClearingDue(services, resource) ? 'promoted' : stage,
    old: objectView(old),
    new: objectView(fresh),
    since: iso(since),
    ready_at: readyAt === undefined ? null : iso(readyAt),
    promotes_at: end === undefined ? null : iso(end),
  };
}

/** For `status.message`, while nothing runs. */
export function replacementNote(name: string, view: ReplacementView | undefined): string | undefined {
  if (!view) return undefined;
  const { stage, old, promotes_at } = view;
  if (stage === 'abandoned')
    return `A new object that was given up is still billed; "drover abort ${name}" deletes it.`;
  const end = stage === 'promoted' ? 'it is deleted' : (promotes_at ?? `"drover promote ${name}"`);
  return `The old object ${old.external_id} runs, and is billed, until ${end}.`;
}
