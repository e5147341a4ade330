import { readFileSync } from 'node:fs';
import { devNull } from 'node:os';
import { join } from 'node:path';
import { built } from '../bin/built.js';
import { type Config, checkIntervalSeconds, restSeconds, secretPrefix } from '../infra/config.ts';
import type { PriceFile } from '../model/cost/price-file.ts';
import type { Rules } from '../model/rules/schema.ts';
import type { Clouds } from './accounts.ts';
import { startAwsEndpoint } from './aws/endpoint.ts';
import { eventBusActions } from './aws/event-bus.ts';
import { LocalQueue } from './aws/queue.ts';
import { LocalSchedule } from './aws/schedule.ts';
import { LocalSecrets } from './aws/secrets-manager.ts';
import { LocalStepFunctions } from './aws/step-functions.ts';
import { LocalSts } from './aws/sts.ts';
import { ConcurrencyLimit } from './concurrency.ts';
import { replaceFile } from './data-folder.ts';
import { LocalFunction } from './function.ts';
import { definitionsOf, only, REGION, resourcesOf, type Template, tableOf } from './template.ts';
import type { Observer } from './trace.ts';

/** Ways in which AWS is less forgiving than the local stack is by default. */
export interface AwsFaults {
  /** The most invocations that run at once, of all functions together. Any more are throttled. */
  lambdaConcurrency?: number;
  /** Real milliseconds for which the table's index does not show a write. */
  indexLag?: number;
  /** Real milliseconds for which a secret's new version cannot be read. */
  secretLag?: number;
  /** A function stands still between invocations. */
  freeze?: boolean;
}

interface ServiceOptions extends AwsFaults {
  template: Template;
  folder: string;
  clouds: Clouds;
  config: Config | undefined;
  rules: Rules | undefined;
  prices: PriceFile | undefined;
  speed: number;
  log(line: string): void;
  observe: Observer;
  onWriteFailure(error: unknown): void;
}

export interface Services {
  /** Takes a function's name or ARN. */
  invoke(target: string, event: unknown): Promise<unknown>;
  /** Sweeps now, and from then on as the schedule says. */
  startSchedule(): void;
  close(): Promise<void>;
}

export function synthesizedTemplate(): Template {
  return JSON.parse(readFileSync(join(built('local'), 'template.json'), 'utf8'));
}

/** Points the AWS SDK at one endpoint, and keeps it away from the user's profiles and the metadata address. */
export function sdkEnvironment(url: string, accessKey: string): Record<string, string> {
  return {
    AWS_ENDPOINT_URL: url,
    AWS_REGION: REGION,
    AWS_ACCESS_KEY_ID: accessKey,
    AWS_SECRET_ACCESS_KEY: 'local',
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  };
}

/** Starts everything in the template except API Gateway. */
export async function startServices(options: ServiceOptions): Promise<Services> {
  const { template, folder, clouds, config, rules, prices, speed, log, observe, onWriteFailure } = options;
  // These files stand in for the Lambda layers of a deployed stack.
  const rulesFile = join(folder, 'rules-in-force.json');
  if (rules) replaceFile(rulesFile, JSON.stringify(rules));
  const pricesFile = join(folder, 'prices-in-force.json');
  if (prices) replaceFile(pricesFile, JSON.stringify(prices));
  const host = {
    runtimeFolder: built('local'),
    handlersFolder: built('handlers'),
    freezes: options.freeze,
    observe,
    environmentOf: (name: string): Record<string, string> => ({
      ...sdkEnvironment(endpoint.url, endpoint.accessKeyOf(name)),
      DROVER_ACCOUNTS: JSON.stringify(clouds.accounts),
      ...(config && { DROVER_SECRET_PREFIX: secretPrefix(config), DROVER_REST_SECONDS: `${restSeconds(config)}` }),
      ...(rules && name === 'api' && { DROVER_RULES_FILE: rulesFile }),
      ...(prices && name === 'api' && { DROVER_PRICES_FILE: pricesFile }),
      ...(speed !== 1 && { DROVER_SPEED: `${speed}` }),
    }),
  };
  const functions = resourcesOf(template, 'AWS::Lambda::Function').map((each) => new LocalFunction(each, host));
  const run: Services['invoke'] = (target, event) => {
    const named = functions.filter(({ deployed }) => deployed.arn === target || deployed.ref === target);
    return only(named, `function ${target}`).invoke(event);
  };
  const limit = new ConcurrencyLimit(options.lambdaConcurrency);
  const invoke: Services['invoke'] = (target, event) => limit.runOrThrottle(() => run(target, event));
  const deliver: Services['invoke'] = (target, event) => limit.runWhenFree(() => run(target, event));

  const mapping = only(resourcesOf(template, 'AWS::Lambda::EventSourceMapping'), 'event source');
  const sources = resourcesOf(template, 'AWS::SQS::Queue').filter(({ arn }) => arn === mapping.EventSourceArn);
  const queue = new LocalQueue({
    queue: only(sources, 'queue of checks'),
    concurrency: config?.check_concurrency ?? mapping.ScalingConfig.MaximumConcurrency,
    speed,
    consume: (event) => deliver(mapping.FunctionName, event),
    onDeadLetter: (body) => log(`A check kept failing, and waits for the next sweep: ${body}`),
  });
  const machines = new LocalStepFunctions({ definitions: definitionsOf(template), speed, invoke, observe });
  const secrets = new LocalSecrets(
    join(folder, 'secrets.json'),
    clouds.credentialOf,
    options.secretLag,
    onWriteFailure,
  );
  const bus = eventBusActions(only(resourcesOf(template, 'AWS::Events::EventBus'), 'event bus').Name, observe);
  const actions = { ...queue.actions, ...machines.actions, ...secrets.actions, ...bus };
  const endpoint = await startAwsEndpoint({
    tableFolder: join(folder, 'table'),
    table: tableOf(template),
    indexLagMs: options.indexLag,
    actions,
    sts: new LocalSts(template, observe),
    observe,
    onWriteFailure,
  });

  const schedule = new LocalSchedule({
    rule: only(resourcesOf(template, 'AWS::Events::Rule'), 'schedule'),
    intervalSeconds: config && checkIntervalSeconds(config),
    speed,
    deliver,
    hasBacklog: () => queue.hasBacklog,
  });

  return {
    invoke,
    startSchedule: () => schedule.start(),
    async close() {
      schedule.close();
      queue.close();
      machines.close();
      await Promise.all(functions.map((each) => each.close()));
      // A function may have started an execution while it was being stopped.
      machines.close();
      await endpoint.close();
    },
  };
}
