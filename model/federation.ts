/** Keyless accounts: a cloud takes a token that AWS has signed, and gives short-lived credentials for it. */
import type { Federation } from './accounts.ts';
import type { Connection } from './cloud.ts';
import type { TrustView } from './contract/accounts.ts';

/** Who Drover is to a cloud. Only `send` can be the writer. */
export type Identity = 'reader' | 'writer';

export const providerName = ({ provider = 'drover' }: Federation): string => provider;

export const roleName = (federation: Federation, identity: Identity): string =>
  federation[`${identity}_role`] ?? `drover-${identity}`;

export interface SignIn extends Pick<Connection<unknown>, 'account' | 'dispatch'> {
  federation: Federation;
  identity: Identity;
  token: string;
}

export interface Lease<Credential> {
  credential: Credential;
  /** Real milliseconds from now until the cloud stops taking it. */
  lifetimeMs: number;
}

/** How a cloud signs in a keyless account. */
export interface Keyless<Credential> {
  /** What its public cloud expects in a token's `aud`. */
  audience: string;
  /** Fails with a `CloudError`, which may quote the token. */
  exchange(signIn: SignIn): Promise<Lease<Credential>>;
  /** The likely mistake behind a refused exchange. The first that matches its code or its text holds. */
  mistakes: [pattern: RegExp, mistake: string][];
  /** Matches a refusal that may pass by itself, which is tried again. */
  passingRefusal?: RegExp;
}

/** In a cloud's own words. The writer needs both. */
export interface Permissions {
  read: string[];
  write: string[];
}

/** Writes the Terraform that makes a cloud trust Drover. */
export type TrustTemplate = (trust: TrustView, permissions: Permissions) => string;
