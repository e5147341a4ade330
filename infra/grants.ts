import { ArnFormat, type Stack } from 'aws-cdk-lib';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import { type FunctionName, OPERATION_TYPES, TABLE_LAYOUT } from '../model/contract/deployment.ts';
import { type Config, secretPrefix } from './config.ts';
import { keyArns, secretArn } from './credentials.ts';

export interface GrantTargets {
  tableArn: string;
  queueArn: string;
  busArn: string;
  /** Empty where managed policies list them instead. */
  credentialArns: string[];
}

/** What each function may do, besides writing its own log. A test holds this to what its code can call. */
const NEEDS = {
  api: [
    'keepItems',
    'batchRead',
    'queryTable',
    'queryFleet',
    'identifyTable',
    'startExecutions',
    'queueChecks',
    'publishEvents',
    'readSecrets',
    'manageSecrets',
  ],
  plan: ['keepItems', 'batchRead', 'queryTable', 'identifyTable', 'readSecrets'],
  send: ['keepItems', 'batchRead', 'queryTable', 'identifyTable', 'readSecrets'],
  poll: ['keepItems', 'readSecrets'],
  finish: ['keepItems', 'queryTable', 'identifyTable', 'startExecutions', 'publishEvents'],
  sweep: ['queryFleet', 'queueChecks'],
  check: [
    'keepItems',
    'batchRead',
    'queryTable',
    'identifyTable',
    'startExecutions',
    'describeExecutions',
    'queueChecks',
    'publishEvents',
    'readSecrets',
  ],
} as const satisfies Record<FunctionName, string[]>;

type Need = (typeof NEEDS)[FunctionName][number];

/** A function that calls a cloud needs that account's credential. */
export const CLOUD_CALLERS: FunctionName[] = (Object.keys(NEEDS) as FunctionName[]).filter((name) =>
  NEEDS[name].some((need) => need === 'readSecrets'),
);

/** Built from names, since the machines refer to the functions and a reference back would be a cycle. */
export function statesArn(stack: Stack, resource: 'stateMachine' | 'execution', resourceName: string): string {
  return stack.formatArn({ service: 'states', resource, resourceName, arnFormat: ArnFormat.COLON_RESOURCE_NAME });
}

export function grantsOf(name: FunctionName, stack: Stack, config: Config, targets: GrantTargets): PolicyStatement[] {
  const allow = (service: string, actions: string[], resources: string[]): PolicyStatement[] => [
    new PolicyStatement({ actions: actions.map((action) => `${service}:${action}`), resources }),
  ];
  const table = [targets.tableArn];
  const machines = OPERATION_TYPES.map((type) => `${config.name}-${type}`);
  const manifestSecrets = [secretArn(stack, `${secretPrefix(config)}*`)];
  const keys = keyArns(stack, config);
  const decrypt = new PolicyStatement({
    actions: ['kms:Decrypt'],
    resources: keys,
    conditions: { StringLike: { 'kms:ViaService': 'secretsmanager.*' } },
  });
  const statements: Record<Need, PolicyStatement[]> = {
    keepItems: allow('dynamodb', ['GetItem', 'PutItem', 'DeleteItem'], table),
    batchRead: allow('dynamodb', ['BatchGetItem'], table),
    identifyTable: allow('dynamodb', ['DescribeTable'], table),
    queryTable: allow('dynamodb', ['Query'], table),
    queryFleet: allow('dynamodb', ['Query'], [`${targets.tableArn}/index/${TABLE_LAYOUT.index.name}`]),
    startExecutions: allow(
      'states',
      ['StartExecution'],
      machines.map((machine) => statesArn(stack, 'stateMachine', machine)),
    ),
    describeExecutions: allow(
      'states',
      ['DescribeExecution'],
      machines.map((machine) => statesArn(stack, 'execution', `${machine}:*`)),
    ),
    queueChecks: allow('sqs', ['SendMessage'], [targets.queueArn]),
    publishEvents: allow('events', ['PutEvents'], [targets.busArn]),
    readSecrets: [
      ...allow('secretsmanager', ['GetSecretValue'], [...targets.credentialArns, ...manifestSecrets]),
      ...(keys.length > 0 ? [decrypt] : []),
    ],
    manageSecrets: allow(
      'secretsmanager',
      ['CreateSecret', 'PutSecretValue', 'DeleteSecret', 'RestoreSecret'],
      manifestSecrets,
    ),
  };
  return NEEDS[name].flatMap((need) => statements[need]);
}
