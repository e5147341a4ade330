// The synthesized definitions and table on a second implementation of Step Functions and DynamoDB.
import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { SFN } from '@aws-sdk/client-sfn';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { built } from '../../bin/built.js';
import { builtInClouds } from '../../local/accounts.ts';
import { startAwsEndpoint } from '../../local/aws/endpoint.ts';
import { eventBusActions } from '../../local/aws/event-bus.ts';
import { LocalSecrets } from '../../local/aws/secrets-manager.ts';
import { AwsError } from '../../local/aws/service.ts';
import { LocalFunction } from '../../local/function.ts';
import { gateway } from '../../local/gateway.ts';
import { sdkEnvironment, synthesizedTemplate } from '../../local/services.ts';
import { definitionsOf, REGION, resourcesOf, tableOf } from '../../local/template.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { PATIENT, SPEED, sandbox, userOf } from '../e2e/plane.ts';

const MOTO = process.env.DROVER_MOTO ?? 'moto_server';
const INSTALL =
  'moto_server is not on the PATH or named by DROVER_MOTO. Install it with: micromamba create -p ./moto ' +
  '-c conda-forge moto=5.1.22 flask flask-cors antlr-python-runtime jsonpath-ng';

const template = synthesizedTemplate();
const scratch = mkdtempSync(join(tmpdir(), 'drover-moto-'));
const opened = [() => rmSync(scratch, { recursive: true })];
/** moto's executions, by the ARN that Drover knows it under. */
const executions = new Map();
/** Resources whose plan task throws. */
const broken = new Set();
let motoSettings: object;
let user: ReturnType<typeof userOf>;

async function serve(listener) {
  const server = createServer(listener);
  opened.push(() => closeServer(server));
  return listenOnLoopback(server, 0);
}

async function startMoto(lambdaPort) {
  const probe = createServer();
  const port = await listenOnLoopback(probe, 0);
  await closeServer(probe);
  // moto sends a task's Lambda invocation to the port in MOTO_PORT.
  const env = { PATH: process.env.PATH, MOTO_PORT: `${lambdaPort}`, AWS_EC2_METADATA_DISABLED: 'true' };
  const child = spawn(MOTO, ['-H', '127.0.0.1', '-p', `${port}`], { env, stdio: 'ignore' });
  opened.push(() => child.kill());
  const url = `http://127.0.0.1:${port}`;
  const body = JSON.stringify({ stepfunctions: { execute_state_machine: true } });
  const configure = () =>
    fetch(`${url}/moto-api/config`, { method: 'POST', body, headers: { 'content-type': 'application/json' } });
  await vi.waitFor(configure, PATIENT);
  return url;
}

/** Lambda's Invoke action. moto waits in real seconds, so the speed is applied to what a task returns. */
function lambdaApi(invoke) {
  return async (request, response) => {
    const arn = decodeURIComponent(request.url.split('/')[3]);
    const turn = await json(request);
    try {
      if (arn.endsWith('-plan') && broken.has(turn.name)) throw new RangeError('the task is broken');
      const next = await invoke(arn, turn);
      response.end(JSON.stringify({ ...next, wait_seconds: Math.ceil(next.wait_seconds / SPEED) }));
    } catch ({ name, message }) {
      response.writeHead(200, { 'x-amz-function-error': 'Unhandled' });
      response.end(JSON.stringify({ errorType: name, errorMessage: message }));
    }
  };
}

/** At each start moto copies all that the account holds, and cannot copy an execution, so each gets an account. */
async function startInNewAccount(definition, name, input) {
  const account = `${100_000_000_000 + executions.size}`;
  const sfn = new SFN(motoSettings);
  const inAccount = (next) => (args) => {
    args.request.headers['x-moto-account-id'] = account;
    return next(args);
  };
  sfn.middlewareStack.add(inAccount, { step: 'build' });
  const roleArn = `arn:aws:iam::${account}:role/machine`;
  const { stateMachineArn } = await sfn.createStateMachine({ name: 'machine', definition, roleArn });
  const { executionArn } = await sfn.startExecution({ stateMachineArn, name, input });
  return {
    status: async () => (await sfn.describeExecution({ executionArn })).status,
    events: async () => (await sfn.getExecutionHistory({ executionArn })).events,
  };
}

async function startExecution({ stateMachineArn, name, input }) {
  const executionArn = `${stateMachineArn.replace(':stateMachine:', ':execution:')}:${name}`;
  if (executions.has(executionArn)) throw new AwsError('ExecutionAlreadyExists', executionArn);
  const definition = JSON.stringify(definitionsOf(template).get(stateMachineArn));
  executions.set(executionArn, startInNewAccount(definition, name, input));
  await executions.get(executionArn);
  return { executionArn };
}

/** The states that an operation's execution went through, once it has ended with this status. */
async function statesOf({ execution }, expected) {
  const { status, events } = await executions.get(execution);
  await vi.waitFor(async () => expect(await status()).toBe(expected), PATIENT);
  return [...new Set((await events()).flatMap((event) => event.stateEnteredEventDetails?.name ?? []))];
}

beforeAll(async () => {
  if (spawnSync(MOTO, ['--help']).status !== 0) throw new Error(INSTALL);
  const clouds = await builtInClouds(join(scratch, 'clouds.json'), SPEED);
  opened.push(clouds.close);
  const observe = () => {};
  const actions = {
    ...new LocalSecrets(join(scratch, 'secrets.json'), clouds.credentialOf).actions,
    ...eventBusActions('drover', observe),
    'AWSStepFunctions.StartExecution': {
      permission: 'states:StartExecution',
      resources: () => [],
      run: startExecution,
    },
  };
  const endpoint = await startAwsEndpoint({
    tableFolder: join(scratch, 'unused'),
    table: tableOf(template),
    actions,
    observe,
  });
  opened.push(endpoint.close);

  const invoke = (arn, event) => functions.find(({ deployed }) => deployed.arn === arn).invoke(event);
  const motoUrl = await startMoto(await serve(lambdaApi(invoke)));
  const environmentOf = (name) => ({
    ...sdkEnvironment(endpoint.url, endpoint.accessKeyOf(name)),
    AWS_ENDPOINT_URL_DYNAMODB: motoUrl,
    DROVER_ACCOUNTS: JSON.stringify(clouds.accounts),
    DROVER_SPEED: `${SPEED}`,
  });
  const host = { runtimeFolder: built('local'), handlersFolder: built('handlers'), environmentOf, observe };
  const functions = resourcesOf(template, 'AWS::Lambda::Function').map((each) => new LocalFunction(each, host));
  opened.push(() => Promise.all(functions.map((each) => each.close())));

  motoSettings = { endpoint: motoUrl, region: REGION, credentials: { accessKeyId: 'moto', secretAccessKey: 'moto' } };
  await new DynamoDB(motoSettings).createTable(tableOf(template));
  user = userOf({ url: `http://127.0.0.1:${await serve(gateway(template, invoke))}`, cloudsUrl: clouds.url });
});

afterAll(async () => {
  for (const close of opened.toReversed()) await close();
});

test.concurrent('a cluster is created, scaled, refused an update and deleted', async ({ expect }) => {
  const { client, sim, ended } = user;
  const LOOP = ['Plan', 'What next', 'Send', 'Wait for the cloud', 'Poll', 'Finish', 'Done'];

  const created = await ended(await client.putResource('emr-sandbox', sandbox(2)));
  expect(await statesOf(created, 'SUCCEEDED')).toEqual(expect.arrayContaining(LOOP));
  expect((await client.listResources()).items).toContainEqual(expect.objectContaining({ name: 'emr-sandbox' }));

  const scaled = await ended(await client.putResource('emr-sandbox', sandbox(4)));
  expect(await statesOf(scaled, 'SUCCEEDED')).toEqual(expect.arrayContaining(LOOP));
  expect(await sim('inventory')).toMatchObject([{ nodes: { core: 4 } }]);

  await sim('faults', 'POST', { action: 'IncreaseNodes', fault: 'reject' });
  const refused = await ended(await client.putResource('emr-sandbox', sandbox(6)));
  expect(refused.error.message).toContain('IncreaseNodes');
  expect(await statesOf(refused, 'FAILED')).toContain('Failed');

  const deleted = await ended(await client.deleteResource('emr-sandbox'));
  expect(await statesOf(deleted, 'SUCCEEDED')).toEqual(expect.arrayContaining(LOOP));
  expect(await sim('inventory')).toEqual([]);
});

// This takes two minutes, as the retries wait in real time.
test.concurrent('a task that keeps throwing is caught, recorded, and frees the lock', async ({ expect }) => {
  const { client } = user;
  broken.add('broken');
  await client.putResource('broken', sandbox(2, 'broken'));

  await expect
    .poll(async () => (await client.getResource('broken')).status, { timeout: 300_000, interval: 2000 })
    .toMatchObject({ phase: 'failed', operation: null });
  const [operation] = (await client.listOperations('broken')).items;
  expect(operation.error.message).toContain('the task is broken');
  expect(await statesOf(operation, 'FAILED')).toEqual(['Plan', 'Record failure', 'What next', 'Failed']);
});
