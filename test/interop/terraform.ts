import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import type { SimulatedAccount } from '../../simulators/server.ts';

const PROVIDER = 'registry.terraform.io/hashicorp/azurerm';
const PROVIDER_VERSION = '~> 4.74';

const HOW_TO_INSTALL = `Install Terraform and its Azure provider, for example:
  micromamba create -y -p DIR -c conda-forge terraform=1.11 terraform-provider-azurerm=4.74
Then put DIR/bin on PATH, or set DROVER_TERRAFORM=DIR/bin/terraform. The provider is taken from DIR/plugins, or from
the folder in DROVER_TERRAFORM_MIRROR, such as one that "terraform providers mirror" wrote.`;

export interface Installation {
  binary: string;
  mirror: string;
}

/** Throws, saying what to install, where Terraform or its provider is absent. */
export function findTerraform(env: NodeJS.ProcessEnv = process.env): Installation {
  const onPath = (env.PATH ?? '').split(delimiter).map((folder) => join(folder, 'terraform'));
  const found = (env.DROVER_TERRAFORM ? [env.DROVER_TERRAFORM] : onPath).find((path) => existsSync(path));
  if (!found) throw new Error(`Terraform was not found. ${HOW_TO_INSTALL}`);
  const binary = realpathSync(found);
  const mirror = env.DROVER_TERRAFORM_MIRROR ?? join(dirname(binary), '..', 'plugins');
  if (!existsSync(join(mirror, PROVIDER))) throw new Error(`${mirror} does not hold ${PROVIDER}. ${HOW_TO_INSTALL}`);
  return { binary, mirror: realpathSync(mirror) };
}

export interface Workspace {
  folder: string;
  /** With `env`, for a caller that starts Terraform itself, to time it or measure its memory. */
  binary: string;
  env: Record<string, string>;
  /** Writes a file of configuration: HCL as text, or an object for a name that ends in `.tf.json`. */
  write(name: string, content: string | object): void;
  /** Resolves to what Terraform printed, and rejects with its complaint unless it exits 0. */
  run(...args: string[]): Promise<string>;
  apply(): Promise<string>;
  close(): void;
}

/**
 * An initialised folder whose provider talks to the simulated Azure account and to nothing else. The environment is
 * built from nothing, so no proxy or real credential can reach it. Terraform waits in real time: give the simulators
 * a speed of 10,000 or so. Calls are asynchronous, so the simulators can run in the same process.
 */
export async function openWorkspace(accounts: SimulatedAccount[]): Promise<Workspace> {
  const { binary, mirror } = findTerraform();
  const azure = accounts.find(({ cloud }) => cloud === 'azure');
  if (!azure?.ca_certificate) throw new Error('The simulators offer no Azure account.');
  const folder = mkdtempSync(join(tmpdir(), 'drover-terraform-'));
  const env = {
    HOME: folder,
    TF_CLI_CONFIG_FILE: join(folder, 'cli.tfrc'),
    TF_CLI_ARGS: '-no-color',
    TF_IN_AUTOMATION: '1',
    TF_INPUT: '0',
    SSL_CERT_FILE: join(folder, 'ca.pem'),
    ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
    CHECKPOINT_DISABLE: '1',
  };
  const workspace: Workspace = {
    folder,
    binary,
    env,
    write: (name, content) =>
      writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content, null, 2)),
    run: async (...args) => (await promisify(execFile)(binary, args, { cwd: folder, env, maxBuffer: 2 ** 28 })).stdout,
    apply: () => workspace.run('apply', '-auto-approve', '-parallelism=50'),
    close: () => rmSync(folder, { recursive: true, force: true }),
  };
  workspace.write('ca.pem', azure.ca_certificate);
  workspace.write('cli.tfrc', `provider_installation {\n  filesystem_mirror { path = ${JSON.stringify(mirror)} }\n}\n`);
  workspace.write('provider.tf.json', {
    terraform: { required_providers: { azurerm: { source: PROVIDER, version: PROVIDER_VERSION } } },
    provider: {
      azurerm: {
        ...azure.credential,
        features: {},
        metadata_host: new URL(azure.endpoint).host,
        resource_provider_registrations: 'none',
        use_cli: false,
        use_msi: false,
        use_oidc: false,
      },
    },
  });
  await workspace.run('init');
  return workspace;
}

/** The arguments that provider 4.x spells differently, by the block that holds them. */
const SPELLING_4: Record<string, Record<string, string>> = {
  storage_account: { storage_container_url: 'storage_container_id', storage_account_id: 'storage_resource_id' },
  storage_account_gen2: {
    storage_account_id: 'storage_resource_id',
    user_assigned_identity_id: 'managed_identity_resource_id',
  },
};

/** An HDInsight spec as the arguments of a resource in a `.tf.json` file, with each secret's value in its place. */
export function toArguments(value: unknown, reveal: (secretName: string) => string, block = ''): unknown {
  if (Array.isArray(value)) return value.map((item) => toArguments(item, reveal, block));
  if (typeof value !== 'object' || value === null) return value;
  if (block !== 'tags' && 'secret' in value) return reveal(String(value.secret));
  // The provider reports this user, and refuses to be told it.
  const settable = Object.entries(value).filter(([name]) => `${block}.${name}` !== 'kafka_management_node.username');
  return Object.fromEntries(
    settable.map(([name, member]) => [SPELLING_4[block]?.[name] ?? name, toArguments(member, reveal, name)]),
  );
}
