import { lastChecked, readHeartbeats, readSurveyBeats, writeHeartbeat } from '../../store/heartbeats.ts';
import type { Address } from '../../store/records/resource.ts';
import { groupOf } from '../checks/messages.ts';
import type { Services } from '../services.ts';

/** From now on only a full check moves `checked_at`, so a caller can wait for that. */
export async function endRest(services: Services, name: string): Promise<void> {
  const heartbeat = (await readHeartbeats(services, [name])).get(name);
  if (!heartbeat?.rest) return;
  const [survey] = (await readSurveyBeats(services, [heartbeat])).values();
  await writeHeartbeat(services, name, { uid: heartbeat.uid, at: lastChecked(name, heartbeat, survey) });
}

export async function requestCheck(services: Services, resource: Address & { name: string }): Promise<void> {
  await services.enqueue([{ group: groupOf(resource), request: { names: [resource.name], forced: true } }]);
}
