import type { SecretView } from '../../../model/contract/views.ts';
import { summaries } from '../../store/fleet.ts';
import { readLiving } from '../../store/resources.ts';
import {
  deleteSecretRecord,
  listSecretRecords,
  readNewUsers,
  readSecretRecords,
  writeSecretRecord,
} from '../../store/secrets.ts';
import { Access } from '../admission/access.ts';
import type { Caller } from '../caller.ts';
import { fileEntryAhead } from '../lifecycle/history.ts';
import { secretValue } from '../provider/secrets.ts';
import { iso, type Services } from '../services.ts';
import { listOf } from '../text.ts';
import { Refusal } from './refusal.ts';

async function usersBySecret(services: Services): Promise<Map<string, string[]>> {
  const users = new Map<string, string[]>();
  for await (const { name, secrets } of summaries(services)) {
    for (const secret of secrets)
      users
        .set(secret, users.get(secret) ?? [])
        .get(secret)
        ?.push(name);
  }
  return users;
}

const visibleTo = (access: Access, users: string[] = []): string[] =>
  users.filter((name) => access.has('resources', name));

export async function listSecrets(services: Services, access: Access): Promise<SecretView[]> {
  const [records, users] = await Promise.all([listSecretRecords(services), usersBySecret(services)]);
  return records
    .filter(({ name }) => access.has('secrets', name))
    .map((record) => ({ ...record, used_by: visibleTo(access, users.get(record.name)) }));
}

/** The value is stored before the record names its version, so no record points at nothing. */
export async function putSecret(services: Services, name: string, value: string, caller: Caller): Promise<SecretView> {
  const [[current], users] = await Promise.all([readSecretRecords(services, [name]), usersBySecret(services)]);
  const used_by = visibleTo(new Access(services, caller), users.get(name));
  if (current && (await secretValue(services, name, current.version)) === value)
    return { ...current, used_by, changed: false };
  const record = { name, version: services.hex(32), updated_at: iso(services.now()) };
  await services.vault.write(name, record.version, value);
  const summary = current ? `Stored a new value of the secret ${name}.` : `Stored the secret ${name}.`;
  await fileEntryAhead(services, caller, { event: 'secret-set', summary, secret: name });
  await writeSecretRecord(services, record);
  return { ...record, used_by, changed: true };
}

export async function deleteSecret(services: Services, name: string, caller: Caller): Promise<void> {
  const [[current], users] = await Promise.all([readSecretRecords(services, [name]), usersBySecret(services)]);
  if (!current) throw new Refusal('not-found', `There is no secret called ${name}.`);
  // The index may lag behind a resource that has just begun to use the secret, or has just let go of it.
  const candidates = new Set([...(users.get(name) ?? []), ...(await readNewUsers(services, name))]);
  const listed = await Promise.all([...candidates].sort().map((user) => readLiving(services, user)));
  const names = listed.flatMap((resource) => (resource?.secrets.includes(name) ? [resource.name] : []));
  const visible = listOf(visibleTo(new Access(services, caller), names));
  if (names.length > 0) throw new Refusal('conflict', `The secret ${name} is in use by ${visible || 'another team'}.`);
  await fileEntryAhead(services, caller, {
    event: 'secret-delete',
    summary: `Deleted the secret ${name}.`,
    secret: name,
  });
  await services.vault.remove(name);
  await deleteSecretRecord(services, name);
}
