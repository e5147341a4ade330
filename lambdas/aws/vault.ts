import type { Vault } from '../engine/services.ts';
import { CLIENT_SETTINGS, isNamed, onDemand } from './client-settings.ts';

const MISSING = 'ResourceNotFoundException';
/** What any call about a secret gets while that is marked for deletion. */
const BEING_DELETED = 'InvalidRequestException';
const RECOVERY_DAYS = 7;

const secretsManager = onDemand(async () => {
  const {
    SecretsManagerClient,
    GetSecretValueCommand,
    PutSecretValueCommand,
    CreateSecretCommand,
    DeleteSecretCommand,
    RestoreSecretCommand,
  } = await import('@aws-sdk/client-secrets-manager');
  const client = new SecretsManagerClient(CLIENT_SETTINGS);
  return {
    client,
    GetSecretValueCommand,
    PutSecretValueCommand,
    CreateSecretCommand,
    DeleteSecretCommand,
    RestoreSecretCommand,
  };
});

async function readValue(SecretId: string, VersionId?: string): Promise<string | undefined> {
  const { client, GetSecretValueCommand } = await secretsManager();
  try {
    return (await client.send(new GetSecretValueCommand({ SecretId, VersionId }))).SecretString;
  } catch (error) {
    if (isNamed(error, MISSING, BEING_DELETED)) return undefined;
    throw error;
  }
}

export function vaultOf(prefix: string): Vault {
  return {
    readCredential: (id) => readValue(id),
    read: (name, version) => readValue(prefix + name, version),
    async write(name, ClientRequestToken, SecretString) {
      const { client, PutSecretValueCommand, CreateSecretCommand, RestoreSecretCommand } = await secretsManager();
      const SecretId = prefix + name;
      const put = (): Promise<unknown> =>
        client.send(new PutSecretValueCommand({ SecretId, ClientRequestToken, SecretString }));
      try {
        await put();
      } catch (error) {
        if (!isNamed(error, MISSING, BEING_DELETED)) throw error;
        if (isNamed(error, BEING_DELETED)) await client.send(new RestoreSecretCommand({ SecretId })).then(put);
        else {
          await client
            .send(new CreateSecretCommand({ Name: SecretId, ClientRequestToken, SecretString }))
            .catch((race) => {
              if (!isNamed(race, 'ResourceExistsException')) throw race;
              return put();
            });
        }
      }
    },
    async remove(name) {
      const { client, DeleteSecretCommand } = await secretsManager();
      try {
        await client.send(new DeleteSecretCommand({ SecretId: prefix + name, RecoveryWindowInDays: RECOVERY_DAYS }));
      } catch (error) {
        if (!isNamed(error, MISSING, BEING_DELETED)) throw error;
      }
    },
  };
}
