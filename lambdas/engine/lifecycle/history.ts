import type { HistoryEntryView } from '../../../model/contract/history.ts';
import type { AuthorView } from '../../../model/contract/views.ts';
import { fileEntry } from '../../store/history.ts';
import { lockOf, type Resource } from '../../store/records/resource.ts';
import { idAt } from '../../store/timeline.ts';
import { authorOf, type Caller } from '../caller.ts';
import type { Services } from '../services.ts';

type Details = Omit<HistoryEntryView, 'id' | keyof AuthorView>;

/** The entry is stored with the change that it tells of, and filed from there. */
export function addEntry(services: Services, resource: Resource, author: AuthorView, details: Details): void {
  const { name, uid, generation, outbox } = resource;
  resource.lastEntryAt = Math.max(services.now(), (resource.lastEntryAt ?? 0) + 1);
  const id = idAt(services, resource.lastEntryAt);
  outbox.entries = [...(outbox.entries ?? []), { id, ...author, resource: name, uid, generation, ...details }];
}

/** For a request that has begun or joined the running operation, if there is one. */
export function addRequest(services: Services, resource: Resource, caller: Caller, details: Details): void {
  addEntry(services, resource, authorOf(services, caller), { operation: lockOf(resource)?.operation.id, ...details });
}

/** For a change that has no outbox. A crash may leave an entry without its change, but never a change without its entry. */
export function fileEntryAhead(services: Services, caller: Caller, details: Details): Promise<void> {
  const id = idAt(services, services.now());
  return fileEntry(services, { id, ...authorOf(services, caller), ...details });
}
