import { unlessAbsent } from '../../client/errors.ts';
import { CliError } from '../failures.ts';
import { latestOperation } from '../operations/latest.ts';
import type { Attempt, TrialObject } from './trial-object.ts';

/** Something that may still be billed. */
export interface Leftover {
  /** The cloud's id, if it is known. */
  external_id: string | null;
  message: string;
  /** When the `ttl` deletes it, or null if nothing will. */
  expires_at: string | null;
  /** What removes it, in order. With none, it has to be deleted in the cloud's console. */
  commands: string[];
}

/** The longest way: wait for a running forget, import again, delete, and see that it has gone. */
const MOST_ROUNDS = 4;

/**
 * Removes the object from wherever the trial stopped. It goes by the control plane's records, since a request that got
 * no answer may have arrived. Returns what the delete left in the cloud, and throws if it cannot finish.
 */
export async function cleanUp(object: TrialObject, attempt: Attempt): Promise<Leftover[]> {
  await object.withdrawRequest();
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (await object.read()) {
      // If a forget is running, this only joins it, and the next round imports the object again.
      await object.delete(attempt);
      continue;
    }
    const { purpose, kept = [] } = (await unlessAbsent(latestOperation(object.client, object.name))) ?? {};
    if (purpose === 'forget') {
      object.externalId ??= kept[0];
      object.mayBeForgotten = true;
      // A file that cannot be written is no reason to leave the object running.
      await object.prepareToForget().catch(() => undefined);
      await object.import(attempt);
      continue;
    }
    await object.discardImportFile();
    const message = 'The delete left this in the cloud.';
    return kept.map((external_id) => ({ external_id, message, expires_at: null, commands: [] }));
  }
  throw new CliError(`${object.name} keeps coming back.`);
}

/** What is known of an object that the clean-up did not see go. */
export async function leftoverOf(object: TrialObject): Promise<Leftover> {
  const { name, pendingApproval: pending, session } = object;
  const message = await object.read().then(
    (resource) => {
      if (!resource) return `Drover has no record of ${name}${object.mayBeForgotten ? ', so no ttl guards it' : ''}.`;
      const { phase, message } = resource.status;
      return `${name} is in the phase ${phase}${message ? `: ${message}` : '.'}`;
    },
    () =>
      `The control plane cannot be asked about ${name}${object.mayBeForgotten ? ', and may have forgotten it' : ''}.`,
  );
  const standing =
    pending && ` Its ${pending.request} awaits a second person: ${session.commandLine('approve', pending.id)}`;
  return {
    external_id: object.externalId ?? null,
    message: message + (standing ?? ''),
    expires_at: object.mayBeForgotten ? null : (object.expiresAt ?? null),
    commands: object.removalCommands(),
  };
}
