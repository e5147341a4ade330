import { readFileSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import * as z from 'zod';
import { type Account, accountSchema } from '../model/accounts.ts';
import { checkPriceFile, type PriceFile } from '../model/cost/price-file.ts';
import type { Finding } from '../model/manifest/coerce.ts';
import { eachDocument, type SourceDocument } from '../model/manifest/documents.ts';
import { secondsOf } from '../model/manifest/duration.ts';
import { checkAgainst } from '../model/manifest/spec-checks.ts';
import { readRules } from '../model/rules/file.ts';
import type { Rules } from '../model/rules/schema.ts';

/** Something that the person who runs Drover can put right. Its message is complete without a stack trace. */
export class SetupError extends Error {
  override readonly name = 'SetupError';
}

/** The periods that CloudWatch Logs accepts. */
const RETENTION_DAYS = [1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365, 400, 545, 731, 1096, 1827, 3653];

function isCheckInterval(text: string): boolean {
  const minutes = (secondsOf(text) ?? 0) / 60;
  return Number.isInteger(minutes) && minutes >= 1 && minutes <= 360;
}

function isFullCheckInterval(text: string): boolean {
  const seconds = secondsOf(text) ?? 0;
  return seconds >= 60 && seconds <= 86_400;
}

function idsOf(prefix: string): z.ZodArray<z.ZodString> {
  const id = z.string().regex(new RegExp(`^${prefix}-[0-9a-f]{8,17}$`), `must be an id such as ${prefix}-0123abcd`);
  return z.array(id).min(1);
}

const configSchema = z.strictObject({
  /** Starts the name of every AWS resource, so it is unique in one account and region. Default: `drover`. */
  name: z
    .string()
    .regex(/^(?!aws|default$)[a-z][a-z0-9-]{0,31}$/, {
      error:
        'must be up to 32 lower-case letters, digits and hyphens, start with a letter, and not be aws... or default',
    })
    .default('drover'),
  accounts: z.array(accountSchema).min(1),
  /** Makes the roles that keyless accounts trust, even while no account has `federation`. Default: only once one has. */
  keyless: z.boolean().optional(),
  /** The path of a file of teams, guardrails and approvals. Default: none, and every operator may do anything. */
  rules: z.string().min(1).optional(),
  /** The path of a file of negotiated prices and exchange rates. Default: none, and the clouds' own prices count. */
  prices: z.string().min(1).optional(),
  /** How often each resource is checked. Default: `5m`. */
  check_interval: z.string().refine(isCheckInterval, 'must be whole minutes from 1m to 6h, such as 5m').default('5m'),
  /** How often every field of a resource is read, when no list shows a change. Default: `1h`. */
  full_check_interval: z
    .string()
    .refine(isFullCheckInterval, 'must be a duration from 1m to 24h, such as 1h')
    .default('1h'),
  /** The most invocations of the check function at once. Default: 20. */
  check_concurrency: z.int().min(2).max(1000).default(20),
  /** Default: 30. */
  log_retention_days: z
    .int()
    .refine((days) => RETENTION_DAYS.includes(days), `must be one of ${RETENTION_DAYS.join(', ')}`)
    .default(30),
  /** Adds an SNS topic for alarms, failed operations and drift. Default: no topic. */
  notifications: z.strictObject({ emails: z.array(z.email('must be an email address')).default([]) }).optional(),
  api: z
    .strictObject({
      /** Default: 100. */
      requests_per_second: z.int().min(1).max(10_000).default(100),
      /** Default: 200. */
      burst: z.int().min(1).max(5000).default(200),
      /** API Gateway has one logging role per account and region. False keeps the one that is set. Default: true. */
      logging_role: z.boolean().default(true),
      /** Makes the API private: it answers only through these execute-api VPC endpoints. Default: a regional API. */
      vpc_endpoint_ids: idsOf('vpce').optional(),
    })
    .prefault({}),
  /** Runs the functions in these subnets, which need a route to AWS and to the clouds. Default: outside any VPC. */
  vpc: z.strictObject({ subnet_ids: idsOf('subnet').max(16), security_group_ids: idsOf('sg').max(5) }).optional(),
  /** The ARNs of your own KMS keys, where they encrypt credential secrets. Default: none. */
  credential_keys: z
    .array(z.string().regex(/^arn:[\w-]+:kms:[\w-]+:\d{12}:key\/[\w-]+$/, 'must be the ARN of a KMS key'))
    .default([]),
  /** The name of a restored or retained table to use. Default: the stack makes its own. */
  existing_table: z
    .string()
    .regex(/^[\w.-]{3,255}$/, 'must be the name of a DynamoDB table')
    .optional(),
});

export type ConfigInput = z.input<typeof configSchema>;
export type Config = z.output<typeof configSchema>;

export function checkIntervalSeconds({ check_interval }: Config): number {
  return secondsOf(check_interval) ?? 0;
}

/** A full check is due at the last sweep that comes within `full_check_interval`. */
export function restSeconds(config: Config): number {
  return Math.max(0, (secondsOf(config.full_check_interval) ?? 0) - checkIntervalSeconds(config));
}

export function secretPrefix({ name }: Config): string {
  return `${name}/secrets/`;
}

export function hasIdentities({ keyless, accounts }: Config): boolean {
  return keyless === true || accounts.some(({ federation }) => federation);
}

function checkAccount(config: Config, account: Account, index: number): Finding[] {
  const findings: Finding[] = [];
  const report = (field: keyof Account, message: string): void => {
    findings.push({ pointer: ['accounts', index, field], message });
  };
  if (config.accounts.findIndex(({ cloud, name }) => cloud === account.cloud && name === account.name) < index) {
    report('name', `repeats ${account.name}; each ${account.cloud} account needs its own name`);
  }
  const secretName = (account.credential_secret ?? '').replace(/^arn:[\w-]+:secretsmanager:[\w-]+:\d{12}:secret:/, '');
  if (secretName.includes(':')) report('credential_secret', 'must be the name or ARN of a Secrets Manager secret');
  if (secretName.startsWith(secretPrefix(config))) {
    report('credential_secret', `must not be under ${secretPrefix(config)}, where any manifest could refer to it`);
  }
  if (account.authority_host !== undefined && account.cloud !== 'azure') report('authority_host', 'is for azure only');
  if (account.international !== undefined && account.cloud !== 'tencentcloud') {
    report('international', 'is for tencentcloud only');
  }
  return findings;
}

function refusalOf(findings: Finding[], placeOf: (finding: Finding) => string): SetupError {
  const describe = (finding: Finding): string =>
    [placeOf(finding), finding.pointer.join('.'), finding.message].filter(Boolean).join(': ');
  return new SetupError(findings.map(describe).join('\n'));
}

/** Reports every problem at once; `placeOf` says where one was written. */
export function parseConfig(given: unknown, placeOf: (finding: Finding) => string): Config {
  const { value, findings, typed } = checkAgainst(configSchema, given, 'NAME');
  const config = value as Config;
  if (typed) findings.push(...config.accounts.flatMap((account, index) => checkAccount(config, account, index)));
  if (findings.length === 0) return config;
  throw refusalOf(findings, placeOf);
}

function readText(path: string): string {
  try {
    return readFileSync(path, 'utf8');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new SetupError(`${path}: ${code === 'ENOENT' ? 'there is no such file' : message}`);
  }
}

/** Reads a YAML or JSON file that holds one document. */
export function readSettingsFile(path: string): SourceDocument {
  const [document, second] = eachDocument(readText(path));
  if (!document) throw new SetupError(`${path}: the file is empty`);
  if (second) throw new SetupError(`${path}:${second.lineOf([])}: a second document starts here; keep one`);
  if (document.problems.length === 0) return document;
  throw new SetupError(document.problems.map(({ line, message }) => `${path}:${line}: ${message}`).join('\n'));
}

/** Reads and validates a config file, for `new ControlPlane(stack, 'Drover', loadConfig(path))`. */
export function loadConfig(path: string): Config {
  const { value, lineOf } = readSettingsFile(path);
  const config = parseConfig(value, ({ pointer }) => `${path}:${lineOf(pointer)}`);
  // The file's path is relative to the config file, and the prop's to the working directory.
  for (const setting of ['rules', 'prices'] as const) {
    const file = config[setting];
    if (file !== undefined && !isAbsolute(file)) config[setting] = join(dirname(path), file);
  }
  return config;
}

/** Reads and checks the file that `prices` names. */
export function loadPrices(path: string): PriceFile {
  const { value, lineOf } = readSettingsFile(path);
  const { file, findings } = checkPriceFile(value);
  if (findings.length > 0) throw refusalOf(findings, ({ pointer }) => `${path}:${lineOf(pointer)}`);
  return file;
}

/** Reads and checks the file that `rules` names. */
export function loadRules(file: string): Rules {
  const reading = readRules(readText(file));
  if (reading.ok) return reading.rules;
  const lines = reading.problems.map(({ line, path, message }) =>
    [`${file}:${line}`, path, message].filter(Boolean).join(': '),
  );
  throw new SetupError(lines.join('\n'));
}
