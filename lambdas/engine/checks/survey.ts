/** Chooses, from the cloud's lists, which resources need a full check. It decides nothing else, and changes no record. */
import { CloudError } from '../../../model/cloud.ts';
import type { Glance } from '../../../model/kind.ts';
import { digest } from '../../../model/spec/digest.ts';
import {
  type Heartbeat,
  lastChecked,
  type Rest,
  readHeartbeats,
  readSurveyBeat,
  writeSurveyBeat,
} from '../../store/heartbeats.ts';
import { Provider } from '../provider/provider.ts';
import { type Services, type Survey, span } from '../services.ts';
import { checkMessages } from './messages.ts';

function isAtRest(services: Services, id: string, rev: string | null, heartbeat: Heartbeat | undefined): boolean {
  if (heartbeat?.rest?.survey !== id || heartbeat.rest.rev !== rev) return false;
  const readAgainAt = heartbeat.at + span(services, services.restSeconds);
  return services.now() < Math.min(readAgainAt, heartbeat.rest.until ?? Infinity);
}

/** If the lists cannot be read, every object is read by itself, and that check reports the failure. */
async function glanceAt(
  services: Services,
  { address }: Survey,
  rests: (Rest | undefined)[],
): Promise<Map<string, Glance>> {
  const targets = rests.flatMap((rest) => rest?.object ?? []);
  if (targets.length === 0) return new Map();
  const provider = await Provider.at(services, address);
  try {
    return await provider.call((client) => provider.kind.glanceAt(client, targets));
  } catch (error) {
    if (!(error instanceof CloudError)) throw error;
    services.log.warn('A list could not be read, so each object is', { ...address, code: error.failure.code });
    return new Map();
  }
}

export async function runSurvey(services: Services, survey: Survey): Promise<void> {
  const { id, address, revs } = survey;
  const at = services.now();
  const names = revs.map(([name]) => name);
  const heartbeats = await readHeartbeats(services, names);
  const resting = new Map(
    revs.flatMap(([name, rev]) =>
      isAtRest(services, id, rev, heartbeats.get(name)) ? [[name, heartbeats.get(name)?.rest]] : [],
    ),
  );
  // These go first, so that a list that hangs delays no work that is due.
  const restless = names.filter((name) => !resting.has(name));
  await services.enqueue(checkMessages(address, restless, id));

  const glances = await glanceAt(services, survey, [...resting.values()]);
  const changed = [...resting].flatMap(([name, rest]) => {
    const { object } = rest ?? {};
    return object && object.glance !== digest(glances.get(object.externalId) ?? null) ? [name] : [];
  });
  await services.enqueue(checkMessages(address, changed, id));
  if (changed.length === resting.size) return;

  const before = await readSurveyBeat(services, id);
  const behind = [...restless, ...changed].flatMap((name) => {
    const heartbeat = heartbeats.get(name);
    return heartbeat?.rest?.survey === id ? [[name, lastChecked(name, heartbeat, before)]] : [];
  });
  await writeSurveyBeat(services, id, { at, behind: Object.fromEntries(behind) });
}
