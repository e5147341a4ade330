import { lastChecked, readHeartbeats, readSurveyBeats, writeHeartbeat } from '../../store/heartbeats.ts';
import type { Address } from '../../store/records/resource.ts';
import { groupOf } from '../checks/messages.ts';
import type { Services } from '../services.ts';

/** Queues a full check. The caller waits for `checked_at` to move, so no survey may move that in the meantime. */
export async function requestCheck(services: Services, resource: Address & { name: string }): Promise<void> {
  const { name } = resource;
  const heartbeat = (await readHeartbeats(services, [name])).get(name);
  if (heartbeat?.rest) {
    const [survey] = (await readSurveyBeats(services, [heartbeat])).values();
    await writeHeartbeat(services, name, { uid: heartbeat.uid, at: lastChecked(name, heartbeat, survey) });
  }
  await services.enqueue([{ group: groupOf(resource), request: { names: [name], forced: true } }]);
}
