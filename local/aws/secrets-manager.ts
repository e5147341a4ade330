import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { replaceFile } from '../data-folder.ts';
import { arnOf } from '../template.ts';
import { type Action, AwsError, epochSeconds, type Service } from './service.ts';

interface StoredSecret {
  /** Oldest first; the last is the current one. */
  versions: { id: string; value: string }[];
  /** Set by a delete: the end of the recovery window, after which the next start drops it. */
  deletionDate?: number;
}

/** The members of all five actions that are used. */
interface SecretRequest {
  Name?: string;
  SecretId?: string;
  SecretString?: string;
  VersionId?: string;
  ClientRequestToken?: string;
  RecoveryWindowInDays?: number;
}

const arnOfSecret = (id: string): string =>
  id.startsWith('arn:') ? id : arnOf('secretsmanager', `secret:${id}-Local0`);
const notFound = (what: string): AwsError => new AwsError('ResourceNotFoundException', `There is no ${what}.`);

/** Manifest secrets are kept in a file. Credentials are looked up on each request, and never stored. */
export class LocalSecrets {
  readonly #file: string;
  readonly #secrets: Map<string, StoredSecret>;
  readonly #credentialOf: (name: string) => string | undefined;
  readonly #lagMs: number;
  readonly #onWriteFailure: (error: unknown) => void;
  /** When each version that was written in this run begins to show to readers. */
  readonly #showsAt = new Map<string, number>();

  readonly actions: Service = Object.fromEntries([
    this.#action('GetSecretValue', (name, request) => this.#read(name, request)),
    this.#action('CreateSecret', (name, request) => this.#create(name, request)),
    this.#action('PutSecretValue', (name, request) => this.#addVersion(name, this.#live(name), request)),
    this.#action('DeleteSecret', (name, { RecoveryWindowInDays: days = 30 }) => {
      this.#store(name, { ...this.#find(name), deletionDate: epochSeconds() + days * 86_400 });
      return {};
    }),
    this.#action('RestoreSecret', (name) => {
      this.#store(name, { versions: this.#find(name).versions });
      return {};
    }),
  ]);

  constructor(
    file: string,
    credentialOf: (name: string) => string | undefined,
    lagMs = 0,
    onWriteFailure: (error: unknown) => void = () => {},
  ) {
    this.#onWriteFailure = onWriteFailure;
    this.#lagMs = lagMs;
    this.#file = file;
    this.#credentialOf = credentialOf;
    const saved: Record<string, StoredSecret> = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
    this.#secrets = new Map(
      Object.entries(saved).filter(([, each]) => (each.deletionDate ?? Infinity) > epochSeconds()),
    );
    this.#save(this.#secrets);
  }

  #action(action: string, run: (name: string, request: SecretRequest) => object): [string, Action<SecretRequest>] {
    const nameIn = ({ SecretId, Name = '' }: SecretRequest): string => SecretId ?? Name;
    return [
      `secretsmanager.${action}`,
      {
        permission: `secretsmanager:${action}`,
        resources: (request) => [arnOfSecret(nameIn(request))],
        run: (request) => ({
          ARN: arnOfSecret(nameIn(request)),
          Name: nameIn(request),
          ...run(nameIn(request), request),
        }),
      },
    ];
  }

  #find(name: string): StoredSecret {
    const secret = this.#secrets.get(name);
    if (!secret) throw notFound(`secret ${name}`);
    return secret;
  }

  #live(name: string): StoredSecret {
    const secret = this.#find(name);
    if (secret.deletionDate)
      throw new AwsError('InvalidRequestException', `The secret ${name} is marked for deletion.`);
    return secret;
  }

  #store(name: string, secret: StoredSecret): void {
    // The file comes first, or the repeat of a request that failed would be told that its value is stored.
    this.#save(new Map(this.#secrets).set(name, secret));
    this.#secrets.set(name, secret);
  }

  #save(secrets: Map<string, StoredSecret>): void {
    try {
      replaceFile(this.#file, JSON.stringify(Object.fromEntries(secrets)));
    } catch (error) {
      this.#onWriteFailure(error);
      throw error;
    }
  }

  #read(name: string, { VersionId }: SecretRequest): object {
    const credential = this.#secrets.has(name) ? undefined : this.#credentialOf(name);
    if (credential !== undefined) return { SecretString: credential };
    const showing = this.#live(name).versions.filter(({ id }) => Date.now() >= (this.#showsAt.get(id) ?? 0));
    const version = showing.findLast(({ id }) => VersionId === undefined || id === VersionId);
    if (!version) throw notFound(`version ${VersionId} of the secret ${name}`);
    return { VersionId: version.id, SecretString: version.value };
  }

  #create(name: string, request: SecretRequest): object {
    const secret = this.#secrets.has(name) ? this.#live(name) : undefined;
    if (secret && !secret.versions.some(({ id }) => id === request.ClientRequestToken)) {
      throw new AwsError('ResourceExistsException', `The secret ${name} already exists.`);
    }
    return this.#addVersion(name, secret ?? { versions: [] }, request);
  }

  /** A token that is used again changes nothing with the same value, and is refused with another. */
  #addVersion(name: string, { versions }: StoredSecret, request: SecretRequest): object {
    const { ClientRequestToken: id = randomUUID(), SecretString: value = '' } = request;
    if (id.length < 32 || id.length > 64) throw new AwsError('ValidationException', 'A token has 32 to 64 characters.');
    const earlier = versions.find((version) => version.id === id);
    if (earlier && earlier.value !== value)
      throw new AwsError('ResourceExistsException', 'A version cannot be changed.');
    if (earlier) return { VersionId: id };
    this.#store(name, { versions: [...versions, { id, value }] });
    if (this.#lagMs > 0) this.#showsAt.set(id, Date.now() + this.#lagMs);
    return { VersionId: id };
  }
}
