import { createServer, type Server } from 'node:http';
import { join } from 'node:path';
import { type Config, loadConfig, loadPrices, loadRules, SetupError } from '../infra/config.ts';
import { closeServer, listenOnLoopback } from '../simulators/loopback.ts';
import { builtInClouds, type Clouds, cloudsAt, federate, realClouds } from './accounts.ts';
import { subjectsIn } from './aws/sts.ts';
import { openDataFolder } from './data-folder.ts';
import { gateway } from './gateway.ts';
import { openJournal } from './journal.ts';
import { DEFAULT_PORT } from './port.ts';
import { type AwsFaults, startServices, synthesizedTemplate } from './services.ts';
import type { Observer } from './trace.ts';
import { isOutOfRoom, writeFailure } from './write-failure.ts';

export interface LocalStackOptions extends AwsFaults {
  /** 7400 unless given; 0 picks a free one. */
  port?: number;
  /** The folder that keeps the table, the secrets and the simulated clouds. Without it, nothing is kept. */
  data?: string;
  /** Divides Wait states, retry intervals, the schedule and the engine's and the simulators' durations. */
  speed?: number;
  /** The URL of running simulators. Without it, the stack starts its own. */
  clouds?: string;
  /** The simulated accounts sign in with tokens from the local STS, and have no keys. */
  federated?: boolean;
  /** The path of a deploy-time config file, whose real accounts the stack then drives. */
  config?: string;
  /** The path of a file that holds those accounts' credentials, by secret name. */
  credentials?: string;
  /** The path of a rules file, in place of the config's. */
  rules?: string;
  /** The path of a price file, in place of the config's. */
  prices?: string;
  /** Gets a line for each event, and for each error in a function. */
  log?: (line: string) => void;
  observe?: Observer;
}

export interface LocalStack {
  url: string;
  /** Undefined with real accounts. */
  cloudsUrl: string | undefined;
  /** The path of the rules that are in force, if any are. */
  rulesFile: string | undefined;
  /** Aborts once the data folder could not be written, with an error for the user. The stack then closes itself. */
  failure: AbortSignal;
  close(): Promise<void>;
}

function checkOptions(options: LocalStackOptions): void {
  const { speed = 1, data, clouds, federated, config, credentials, rules, prices } = options;
  const refuse = (wrong: boolean, message: string): void => {
    if (wrong) throw new SetupError(message);
  };
  refuse(!(speed >= 1 && speed <= 10_000), '--speed takes a number from 1 to 10000.');
  refuse(rules === '', '--rules takes the path of a file.');
  refuse(prices === '', '--prices takes the path of a file.');
  if (config === undefined) {
    refuse(credentials !== undefined, '--credentials goes with --config, which names the accounts.');
    return;
  }
  refuse(speed !== 1, '--speed cannot go with --config: a real cloud keeps its own pace.');
  refuse(clouds !== undefined, '--clouds cannot go with --config; set an endpoint on an account instead.');
  refuse(federated === true, "--federated cannot go with --config: no real cloud trusts the local stack's tokens.");
  refuse(credentials === undefined, "--config needs --credentials FILE, which holds the accounts' credentials.");
  refuse(data === undefined, '--config needs --data DIR: without its records, real clusters would be left behind.');
}

async function listen(server: Server, port: number): Promise<string> {
  try {
    return `http://127.0.0.1:${await listenOnLoopback(server, port)}`;
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'is in use, perhaps by another local stack' : `cannot be used (${message})`;
    throw new SetupError(`Port ${port} ${cause}. Choose another with --port.`);
  }
}

async function openClouds(
  options: LocalStackOptions,
  config: Config | undefined,
  folder: string,
  onWriteFailure: (error: unknown) => void,
): Promise<Clouds> {
  const { credentials = '', clouds, speed = 1, log = () => {} } = options;
  if (config) return realClouds(config, credentials);
  return clouds === undefined
    ? builtInClouds(join(folder, 'clouds.json'), speed, onWriteFailure)
    : cloudsAt(clouds, log);
}

/** Runs the synthesized stack on 127.0.0.1. It resolves once the API answers. */
export async function startLocalStack(options: LocalStackOptions = {}): Promise<LocalStack> {
  checkOptions(options);
  const { port = DEFAULT_PORT, speed = 1 } = options;
  const config = options.config === undefined ? undefined : loadConfig(options.config);
  const rulesFile = options.rules ?? config?.rules;
  const rules = rulesFile === undefined ? undefined : loadRules(rulesFile);
  const pricesFile = options.prices ?? config?.prices;
  const prices = pricesFile === undefined ? undefined : loadPrices(pricesFile);
  const template = synthesizedTemplate();

  const opened: (() => unknown)[] = [];
  let closing: Promise<void> | undefined;
  const closeAll = async (): Promise<void> => {
    for (const closeOne of opened.toReversed()) await closeOne();
  };
  const close = (): Promise<void> => (closing ??= closeAll());

  const folder = await openDataFolder(options.data, config ? 'real' : 'simulated');
  opened.push(folder.close);
  const failing = new AbortController();
  const failure = failing.signal;
  const onWriteFailure = (error: unknown): void => failing.abort(writeFailure(folder.path, error));
  // The errors that follow from a failed write would bury its message.
  const log = (line: string): void => (failure.aborted ? undefined : options.log?.(line));

  try {
    const withKeys = await openClouds(options, config, folder.path, onWriteFailure);
    opened.push(() => withKeys.close?.());
    const clouds = options.federated ? await federate(withKeys, subjectsIn(template)) : withKeys;
    const journal = openJournal(folder.path, log, onWriteFailure);
    opened.push(journal.close);
    const observe: Observer = (trace) => {
      journal.observe(trace);
      options.observe?.(trace);
    };
    const services = await startServices({
      ...options,
      template,
      folder: folder.path,
      clouds,
      config,
      rules,
      prices,
      speed,
      log,
      observe,
      onWriteFailure,
    });
    opened.push(services.close);

    const server = createServer({ keepAliveTimeout: 0 }, gateway(template, services.invoke));
    const url = await listen(server, port);
    opened.push(() => closeServer(server));
    const health = await fetch(`${url}/v1/health`);
    if (!health.ok) throw new Error(`The API did not start: ${await health.text()}`);
    failure.throwIfAborted();
    failure.addEventListener('abort', () => setImmediate(close));
    services.startSchedule();
    return { url, cloudsUrl: clouds.url, rulesFile, failure, close };
  } catch (error) {
    if (isOutOfRoom(error)) onWriteFailure(error);
    const reason = failure.aborted ? failure.reason : error;
    await close();
    throw reason;
  }
}
