import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@aws-lambda-powertools/logger';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import type { Context } from 'aws-lambda';
import type { Environment } from '../../model/contract/deployment.ts';
import type { Services } from '../engine/services.ts';
import { loadAccounts } from './accounts.ts';
import { CLIENT_SETTINGS } from './client-settings.ts';
import { DynamoTable } from './dynamo-table.ts';
import { executionsOf } from './executions.ts';
import { identityOf } from './identity.ts';
import { busOf, queueOf } from './messaging.ts';
import { loadSettings } from './settings-file.ts';
import { vaultOf } from './vault.ts';

function setting(name: keyof Environment): string {
  const value = process.env[name];
  if (value === undefined) throw new Error(`The function's environment lacks ${name}.`);
  return value;
}

export const logger: Logger = new Logger();

/** Kept back from the clouds, for storing what they said and answering. */
const RESERVE_MS = 4000;

export const services: Omit<Services, 'timeLeft'> = {
  accounts: loadAccounts(setting('DROVER_ACCOUNTS'), process.env.DROVER_ACCOUNTS_FILE),
  rules: loadSettings(process.env.DROVER_RULES_FILE),
  prices: loadSettings(process.env.DROVER_PRICES_FILE),
  speed: Number(process.env.DROVER_SPEED ?? 1),
  restSeconds: Number(process.env.DROVER_REST_SECONDS ?? 0),
  now: Date.now,
  pause: sleep,
  random: Math.random,
  hex: (length) => randomBytes(length).toString('hex').slice(0, length),
  table: new DynamoTable(new DynamoDBClient(CLIENT_SETTINGS), setting('DROVER_TABLE')),
  executions: executionsOf(setting('DROVER_MACHINE_ARN_PREFIX')),
  vault: vaultOf(setting('DROVER_SECRET_PREFIX')),
  identityToken: identityOf({ reader: process.env.DROVER_READER_ROLE, writer: process.env.DROVER_WRITER_ROLE }),
  enqueue: queueOf(setting('DROVER_QUEUE_URL')),
  publish: busOf(setting('DROVER_EVENT_BUS')),
  log: logger,
  memory: new Map(),
};

export function servicesFor(context: Pick<Context, 'getRemainingTimeInMillis'>): Services {
  const deadline = Date.now() + context.getRemainingTimeInMillis() - RESERVE_MS;
  return { ...services, timeLeft: () => deadline - Date.now() };
}
