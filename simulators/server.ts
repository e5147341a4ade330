import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { issueCertificates } from './certificates.ts';
import type { CloudSimulator, WireRequest } from './cloud.ts';
import { control } from './control.ts';
import { closeServer, isForeign, listenOnLoopback } from './loopback.ts';
import { SIMULATORS } from './registry.ts';
import { type Answer, Simulation, type Snapshot } from './simulation.ts';

export interface SimulatorOptions {
  port?: number;
  speed?: number;
  /** Keeps the clouds across restarts. */
  dataFile?: string;
  /** Hears that the data file could not be written. From then on every call fails. */
  onSaveFailure?(error: unknown): void;
  /** Replaces the built-in simulation, for tests that bring their own clock. */
  simulation?: Simulation;
}

/** How to reach one simulated cloud; `GET /_sim/accounts` lists them. */
export interface SimulatedAccount {
  cloud: CloudSimulator['cloud'];
  endpoint: string;
  authority_host?: string;
  ca_certificate?: string;
  credential: Record<string, string>;
}

export interface RunningSimulators {
  url: string;
  secureUrl: string;
  accounts: SimulatedAccount[];
  /** May be swapped while the servers run. */
  simulation: Simulation;
  close(): Promise<void>;
}

interface SavedClouds {
  format: 1;
  seed: string;
  /** The simulated and the real time of saving: the clouds run on while nothing serves them. */
  simulatedAt: number;
  realAt: number;
  snapshot?: Snapshot;
}

const UNSAVED: Answer = { reply: { status: 500, body: { error: 'The simulator cannot save its data.' } } };

function openSimulation({ dataFile, speed = 1 }: SimulatorOptions): { simulation: Simulation; save(): void } {
  const saved: SavedClouds =
    dataFile && existsSync(dataFile)
      ? JSON.parse(readFileSync(dataFile, 'utf8'))
      : { format: 1, seed: randomUUID(), simulatedAt: Date.now(), realAt: Date.now() };
  const now = (): number => Math.round(saved.simulatedAt + (Date.now() - saved.realAt) * speed);
  const simulation = new Simulation({ now, speed, seed: saved.seed, snapshot: saved.snapshot });
  const save = (): void => {
    if (!dataFile) return;
    const next: SavedClouds = { ...saved, simulatedAt: now(), realAt: Date.now(), snapshot: simulation.snapshot };
    writeFileSync(`${dataFile}.new`, JSON.stringify(next), { mode: 0o600 });
    renameSync(`${dataFile}.new`, dataFile);
  };
  return { simulation, save };
}

export async function startSimulators(options: SimulatorOptions = {}): Promise<RunningSimulators> {
  const { simulation, save: write } = openSimulation(options);
  let unsaved = false;
  const save = (): void => {
    try {
      write();
    } catch (error) {
      unsaved = true;
      options.onSaveFailure?.(error);
    }
  };

  const answer = (request: WireRequest): Answer => {
    // Even a read would show a change that a restart forgets.
    if (unsaved) return UNSAVED;
    if (request.url.pathname === '/_sim/accounts') return { reply: { status: 200, body: running.accounts } };
    const meddling = request.url.pathname.startsWith('/_sim/');
    const lastBefore = running.simulation.calls.at(-1);
    const result = meddling ? { reply: control(running.simulation, request) } : running.simulation.answer(request);
    const { calls } = running.simulation;
    const logged = calls.slice(lastBefore ? calls.lastIndexOf(lastBefore) + 1 : 0);
    // Saved before the reply, so that what a caller was told survives a kill.
    if (logged.some((call) => call.write) || (meddling && request.method !== 'GET')) save();
    return unsaved ? UNSAVED : result;
  };

  const serve = (scheme: string) => (incoming: IncomingMessage, response: ServerResponse) => {
    const respond = async (): Promise<Answer> => {
      if (isForeign(incoming)) return { reply: { status: 403, body: { error: 'Only loopback callers are served.' } } };
      const url = new URL(`${scheme}://${incoming.headers.host}${incoming.url}`);
      const result = answer({
        method: incoming.method ?? '',
        url,
        headers: incoming.headers,
        body: await text(incoming),
      });
      if (result.delaySeconds) await sleep((result.delaySeconds * 1000) / (options.speed ?? 1), 0, { ref: false });
      return result;
    };
    respond()
      .catch((error): Answer => ({ reply: { status: 500, body: { error: `The simulator failed: ${error}` } } }))
      .then(({ reply }) => {
        if (!reply) return response.destroy();
        const type = reply.body === undefined ? {} : { 'content-type': 'application/json; charset=utf-8' };
        return response.writeHead(reply.status, { ...type, ...reply.headers }).end(JSON.stringify(reply.body));
      });
  };

  const { ca, cert, key } = await issueCertificates();
  const plain = createServer({ keepAliveTimeout: 0 }, serve('http'));
  const secure = createSecureServer({ cert, key, keepAliveTimeout: 0 }, serve('https'));
  const secureUrl = `https://127.0.0.1:${await listenOnLoopback(secure, 0)}`;
  const port = await listenOnLoopback(plain, options.port ?? 0).catch(async (error) => {
    await closeServer(secure);
    throw error;
  });
  const url = `http://127.0.0.1:${port}`;
  const served = (next: Simulation): Simulation => Object.assign(next, { securePort: { url: secureUrl, ca } });
  let present = served(options.simulation ?? simulation);
  const running: RunningSimulators = {
    url,
    secureUrl,
    accounts: SIMULATORS.map(({ cloud, credential, secure: tls }) => ({
      cloud,
      credential,
      ...(tls ? { endpoint: secureUrl, authority_host: secureUrl, ca_certificate: ca } : { endpoint: url }),
    })),
    get simulation() {
      return present;
    },
    set simulation(next) {
      present = served(next);
    },
    async close() {
      await Promise.all([closeServer(plain), closeServer(secure)]);
      if (!unsaved) save();
    },
  };
  return running;
}
