// The deployed bundles on dynalite, with a fleet too large to build one cluster at a time.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import pMap from 'p-map';
import { DroverClient } from '../../client/index.ts';
import { DynamoTable } from '../../lambdas/aws/dynamo-table.ts';
import { cloudsAt } from '../../local/accounts.ts';
import { startAwsEndpoint } from '../../local/aws/endpoint.ts';
import { eventBusActions } from '../../local/aws/event-bus.ts';
import { LocalQueue } from '../../local/aws/queue.ts';
import { LocalSecrets } from '../../local/aws/secrets-manager.ts';
import { LocalStepFunctions } from '../../local/aws/step-functions.ts';
import { gateway } from '../../local/gateway.ts';
import { synthesizedTemplate } from '../../local/services.ts';
import { definitionsOf, only, REGION, resourcesOf, tableOf } from '../../local/template.ts';
import type { Trace } from '../../local/trace.ts';
import { FUNCTION_TIMEOUT_SECONDS } from '../../model/contract/deployment.ts';
import { closeServer, listenOnLoopback } from '../../simulators/loopback.ts';
import { startSimulators } from '../../simulators/server.ts';
import { Simulation } from '../../simulators/simulation.ts';
import { accountAt, type Copier, openCopier, PER_ACCOUNT } from './copier.ts';
import { deployed, environmentOf, HostedFunction } from './hosted.ts';

const SPEED = 120;

/** A simulator is one subscription, so each thousand clusters have their own. */
async function subscriptionsFor(copier: Copier, count: number) {
  const startedAt = Date.now();
  const now = (): number => startedAt + (Date.now() - startedAt) * SPEED;
  const running = [];
  for (let first = 0; first < count; first += PER_ACCOUNT) {
    const snapshot = copier.clouds(first, Math.min(PER_ACCOUNT, count - first));
    const simulators = await startSimulators({
      simulation: new Simulation({ now, speed: SPEED, seed: 'fleet', snapshot }),
    });
    running.push({ first, simulators, clouds: await cloudsAt(simulators.url, console.error) });
  }
  const accounts = running.flatMap(({ first, clouds }) =>
    clouds.accounts
      .filter(({ cloud }) => first === 0 || cloud === 'azure')
      .map((each) => ({ ...each, name: accountAt(first) })),
  );
  const close = () => Promise.all(running.map(({ simulators }) => simulators.close()));
  return { accounts, credentialOf: running[0].clouds.credentialOf, close };
}

export async function openLargePlane(count: number) {
  const template = synthesizedTemplate();
  const folder = mkdtempSync(join(tmpdir(), 'drover-bench-'));
  const copier = await openCopier(new Date(Date.now() - 3_600_000).toISOString());
  const clouds = await subscriptionsFor(copier, count);
  const accountsFile = join(folder, 'accounts.json');
  writeFileSync(accountsFile, JSON.stringify(clouds.accounts));
  /** By IAM action, and state transitions under that word. */
  const tally: Record<string, number> = {};
  const observe = (trace: Trace): void => {
    const key = trace.type === 'aws' ? trace.action : trace.type;
    tally[key] = (tally[key] ?? 0) + 1;
  };

  const functions: Record<string, HostedFunction> = {};
  const invoke = (arn: string, event: object) =>
    functions[Object.keys(functions).find((name) => arns[name] === arn)].invoke(event);
  const checking: Promise<unknown>[] = [];
  const { EventSourceArn } = only(resourcesOf(template, 'AWS::Lambda::EventSourceMapping'), 'event source');
  const queue = new LocalQueue({
    queue: resourcesOf(template, 'AWS::SQS::Queue').find(({ arn }) => arn === EventSourceArn),
    concurrency: Infinity,
    // The sweep's pacing is left out, so that what is timed is work.
    speed: Infinity,
    onDeadLetter: console.error,
    consume(event: object) {
      checking.push(sweeping.then(() => functions.check.invoke(event)));
      return checking.at(-1);
    },
  });
  let sweeping: Promise<unknown> = Promise.resolve();
  const machines = new LocalStepFunctions({ definitions: definitionsOf(template), speed: SPEED, invoke, observe });
  const actions = {
    ...queue.actions,
    ...machines.actions,
    ...new LocalSecrets(join(folder, 'secrets.json'), clouds.credentialOf).actions,
    ...eventBusActions(only(resourcesOf(template, 'AWS::Events::EventBus'), 'event bus').Name, observe),
  };
  const definition = tableOf(template);
  const aws = await startAwsEndpoint({ tableFolder: join(folder, 'table'), table: definition, actions, observe });
  const arns: Record<string, string> = {};
  for (const name of Object.keys(FUNCTION_TIMEOUT_SECONDS)) {
    arns[name] = deployed(name).arn;
    const environment = environmentOf(name, aws.url, aws.accessKeyOf(name));
    functions[name] = new HostedFunction(name, { ...environment, DROVER_ACCOUNTS_FILE: accountsFile });
  }

  const credentials = { accessKeyId: aws.accessKeyOf('stack'), secretAccessKey: 'local' };
  const dynamo = new DynamoDBClient({ endpoint: aws.url, region: REGION, credentials, defaultsMode: 'standard' });
  const table = new DynamoTable(dynamo, definition.TableName);
  await pMap(Array(count).keys(), (index) => table.put(copier.record(index), 'absent'), { concurrency: 20 });
  const server = createServer(gateway(template, invoke));
  const client = new DroverClient({ endpoint: `http://127.0.0.1:${await listenOnLoopback(server, 0)}` });

  return {
    count,
    table,
    client,
    functions,
    tally,
    /** The checks wait for the sweep function to end, so that each can be timed by itself. */
    sweep() {
      sweeping = functions.sweep.invoke({});
      return sweeping;
    },
    async checked() {
      // A survey queues checks of its own, which arrive a moment after it has ended.
      while (checking.length > 0) await Promise.all(checking.splice(0)).then(() => sleep(20));
    },
    async close() {
      queue.close();
      machines.close();
      for (const each of Object.values(functions)) each.close();
      dynamo.destroy();
      await Promise.all([closeServer(server), aws.close(), clouds.close()]);
      rmSync(folder, { recursive: true });
    },
  };
}

export type LargePlane = Awaited<ReturnType<typeof openLargePlane>>;
