import { fromItem, type Key, readPartition, type Store, toItem } from './table.ts';

/** Which version is current. The value is in Secrets Manager alone. */
export interface SecretRecord {
  name: string;
  version: string;
  updated_at: string;
}

const PARTITION = 'secrets';
const secretKey = (name: string): Key => ({ pk: PARTITION, sk: name });

export async function readSecretRecords({ table }: Store, names: string[]): Promise<SecretRecord[]> {
  const records = (await table.getMany(names.map(secretKey))).map((item) => fromItem<SecretRecord>(item).value);
  return names.flatMap((name) => records.filter((record) => record.name === name));
}

export function listSecretRecords(store: Store): Promise<SecretRecord[]> {
  return readPartition(store, PARTITION);
}

export async function writeSecretRecord(store: Store, record: SecretRecord): Promise<void> {
  await store.table.put(toItem(store, secretKey(record.name), record), 'anything');
}

export async function deleteSecretRecord({ table }: Store, name: string): Promise<void> {
  await table.delete(secretKey(name), 'anything');
}
