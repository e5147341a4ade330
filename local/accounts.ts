import { type Config, readSettingsFile, SetupError } from '../infra/config.ts';
import { type Account, accountSchema } from '../model/accounts.ts';
import { asBlock, isBlock, own } from '../model/spec/paths.ts';
import type { Trust } from '../simulators/cloud.ts';
import { SIMULATORS } from '../simulators/registry.ts';
import { type SimulatedAccount, startSimulators } from '../simulators/server.ts';
import { localIssuer } from './issuer.ts';

/** The accounts that a local stack drives, simulated or real. */
export interface Clouds {
  /** Where the simulators are. Real accounts have none. */
  url?: string;
  accounts: Account[];
  /** The JSON text of a credential secret. */
  credentialOf(secret: string): string | undefined;
  close?(): Promise<void>;
}

function simulated(url: string, advertised: SimulatedAccount[]): Clouds {
  const secretOf = (cloud: string): string => `drover/credentials/${cloud}`;
  // A cloud with two APIs has two simulators, and one account.
  const perCloud = new Map(advertised.map((account) => [secretOf(account.cloud), account]));
  return {
    url,
    accounts: [...perCloud].map(([credential_secret, { credential: _, ...account }]) =>
      accountSchema.parse({ ...account, name: 'default', credential_secret }),
    ),
    credentialOf: (secret) => JSON.stringify(perCloud.get(secret)?.credential),
  };
}

export async function builtInClouds(
  dataFile: string,
  speed: number,
  onSaveFailure: (error: unknown) => void,
): Promise<Clouds> {
  const { url, accounts, close } = await startSimulators({ dataFile, speed, onSaveFailure });
  return { ...simulated(url, accounts), close };
}

/** Alibaba's and Tencent's calls go to exactly this URL. Azure needs HTTPS, so its calls go where the URL says. */
export async function cloudsAt(given: string, log: (line: string) => void): Promise<Clouds> {
  if (!accountSchema.shape.endpoint.safeParse(given).success) {
    throw new SetupError(`--clouds takes the URL that drover sim prints, such as http://127.0.0.1:7401, not ${given}.`);
  }
  const url = new URL(given).origin;
  const response = await fetch(`${url}/_sim/accounts`, { signal: AbortSignal.timeout(10_000) }).catch(() => {
    throw new SetupError(`Nothing answers at ${url}. Start the simulators with drover sim, or leave out --clouds.`);
  });
  const listed: unknown = await response.json().catch(() => undefined);
  const advertised: SimulatedAccount[] = Array.isArray(listed) ? listed : [];
  const secure = advertised.filter(({ ca_certificate }) => ca_certificate);
  if (secure.length === 0) log(`${url} advertises no HTTPS port, so there is no Azure account.`);
  const plain = SIMULATORS.filter((simulator) => !simulator.secure);
  return simulated(url, [...plain.map(({ cloud, credential }) => ({ cloud, credential, endpoint: url })), ...secure]);
}

/** Has the simulators trust the local STS, and takes the accounts' keys away. */
export async function federate({ url, accounts }: Clouds, subjects: Trust['subjects']): Promise<Clouds> {
  const { issuer, keys } = await localIssuer();
  const body = JSON.stringify({ issuer, keys, subjects });
  const { ok } = await fetch(`${url}/_sim/trust`, { method: 'PUT', body, signal: AbortSignal.timeout(10_000) });
  if (!ok) throw new SetupError(`The simulators at ${url} take no tokens. Leave out --federated or --clouds.`);
  const keyless = accounts.map(({ credential_secret: _, ...account }) => {
    const federation = SIMULATORS.find(({ cloud }) => cloud === account.cloud)?.federation;
    return accountSchema.parse({ ...account, federation });
  });
  return { url, accounts: keyless, credentialOf: () => undefined };
}

/** The file is read again for each request, so editing it rotates a credential. */
export function realClouds({ accounts }: Config, credentialsFile: string): Clouds {
  const keyless = accounts.find(({ federation }) => federation);
  if (keyless) {
    const { cloud, name } = keyless;
    throw new SetupError(
      `No real cloud trusts the local stack's tokens. Give the ${cloud} account ${name} a credential_secret.`,
    );
  }
  const credentialOf = (secret: string): string | undefined => {
    const credential = own(asBlock(readSettingsFile(credentialsFile).value), secret);
    return isBlock(credential) ? JSON.stringify(credential) : undefined;
  };
  const problems = accounts
    .filter(({ credential_secret }) => credential_secret && credentialOf(credential_secret) === undefined)
    .map(
      ({ cloud, name, credential_secret }) =>
        `${credentialsFile}: add a block under "${credential_secret}" with the credential of the ${cloud} account ${name}`,
    );
  if (problems.length > 0) throw new SetupError(problems.join('\n'));
  return { accounts, credentialOf };
}
