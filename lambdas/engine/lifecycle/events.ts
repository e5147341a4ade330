import type { EventType } from '../../../model/contract/deployment.ts';
import type { EventDetail } from '../../../model/contract/events.ts';
import type { Resource } from '../../store/records/resource.ts';
import type { Services } from '../services.ts';
import { iso } from '../services.ts';
import { clip } from '../text.ts';

type Details = Pick<EventDetail, 'message' | 'operation' | 'paths' | 'expires_at' | 'asked_by'>;

/** The event is stored with the change that it tells of, and published from there. */
export function announce(services: Services, resource: Resource, type: EventType, details: Details): void {
  const { name, plane, manifest } = resource;
  const detail: EventDetail = {
    id: services.hex(32),
    time: iso(services.now()),
    control_plane: plane,
    resource: name,
    kind: manifest.kind,
    account: manifest.account,
    ...details,
    message: clip(details.message),
  };
  resource.outbox.events.push({ type, detail });
}
