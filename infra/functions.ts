import { join } from 'node:path';
import { Duration, Stack } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import type { IEventBus } from 'aws-cdk-lib/aws-events';
import { Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, Code, Function as LambdaFunction, LoggingFormat, Runtime } from 'aws-cdk-lib/aws-lambda';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import { Construct } from 'constructs';
import { built } from '../bin/built.js';
import {
  type Environment,
  FUNCTION_TIMEOUT_SECONDS,
  type FunctionName,
  METRICS,
} from '../model/contract/deployment.ts';
import type { AccountDelivery } from './accounts.ts';
import { type Config, restSeconds, secretPrefix } from './config.ts';
import type { CredentialGrants } from './credentials.ts';
import { CLOUD_CALLERS, grantsOf, statesArn } from './grants.ts';
import type { LayeredFile } from './layers.ts';
import { createLogGroup } from './storage.ts';

/** CPU comes with memory, and a person waits for the API. A check holds a cloud's lists. The rest mostly wait. */
const MEGABYTES: Record<string, number> = { api: 1024, check: 512 };

export type Functions = Record<FunctionName, LambdaFunction>;

interface Shared {
  table: ITable;
  checks: IQueue;
  bus: IEventBus;
  accounts: AccountDelivery;
  credentials: CredentialGrants;
  rules: LayeredFile | undefined;
  prices: LayeredFile | undefined;
}

export function createFunctions(scope: Construct, config: Config, shared: Shared): Functions {
  const stack = Stack.of(scope);
  const handlers = built('handlers');
  const { table, checks, bus, accounts, credentials } = shared;
  const environment = {
    DROVER_TABLE: table.tableName,
    ...accounts.variables,
    DROVER_SECRET_PREFIX: secretPrefix(config),
    DROVER_MACHINE_ARN_PREFIX: statesArn(stack, 'stateMachine', `${config.name}-`),
    DROVER_QUEUE_URL: checks.queueUrl,
    DROVER_EVENT_BUS: bus.eventBusName,
  } satisfies Environment;
  const targets = {
    tableArn: table.tableArn,
    queueArn: checks.queueArn,
    busArn: bus.eventBusArn,
    credentialArns: credentials.arns,
  };

  const create = (name: FunctionName): LambdaFunction => {
    const group = new Construct(scope, `${name}-function`);
    const logGroup = createLogGroup(group, 'Logs', config);
    // A role of our own, because the default one may write to every log group in the account.
    const role = new Role(group, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
    logGroup.grantWrite(role);
    for (const statement of grantsOf(name, stack, config, targets)) role.addToPrincipalPolicy(statement);
    for (const policy of CLOUD_CALLERS.includes(name) ? credentials.policies : []) role.addManagedPolicy(policy);
    // Only requests are judged by the rules, and priced.
    const { rules, prices }: Partial<Shared> = name === 'api' ? shared : {};
    const layers = [accounts.layer, rules?.layer, prices?.layer].filter((layer) => layer !== undefined);
    return new LambdaFunction(group, 'Default', {
      functionName: `${config.name}-${name}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      code: Code.fromAsset(join(handlers, name)),
      layers,
      handler: `${name}.handler`,
      memorySize: MEGABYTES[name] ?? 256,
      timeout: Duration.seconds(FUNCTION_TIMEOUT_SECONDS[name]),
      environment: {
        ...environment,
        ...(rules && ({ DROVER_RULES_FILE: rules.path } satisfies Partial<Environment>)),
        ...(prices && ({ DROVER_PRICES_FILE: prices.path } satisfies Partial<Environment>)),
        ...(name === 'check' && ({ DROVER_REST_SECONDS: String(restSeconds(config)) } satisfies Partial<Environment>)),
        POWERTOOLS_SERVICE_NAME: config.name,
        POWERTOOLS_METRICS_NAMESPACE: METRICS.namespace,
      },
      loggingFormat: LoggingFormat.JSON,
      logGroup,
      role,
    });
  };
  const names = Object.keys(FUNCTION_TIMEOUT_SECONDS) as FunctionName[];
  return Object.fromEntries(names.map((name) => [name, create(name)])) as Functions;
}
