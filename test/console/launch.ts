import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { run } from '../../cli/program.ts';
import { nodeFetch } from '../../client/node-http.ts';

export const ORIGIN = 'https://drover.invalid';

/** The whole `drover console` command, for a deployed endpoint whose requests go to this server on loopback. */
export async function launchConsole(server: string) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  let interrupt = () => {};
  const exit = run(['console', '--port', '0', '--json', '--endpoint', `${ORIGIN}/prod`], {
    stdin: new PassThrough(),
    stdout,
    stderr,
    env: {},
    fetch: (address, request) => nodeFetch(server + address.slice(ORIGIN.length), request),
    onInterrupt(listener) {
      interrupt = listener;
      return () => {};
    },
  });
  const { url, error } = JSON.parse(String(await once(stdout, 'data')));
  if (!url) throw new Error(JSON.stringify(error));
  onTestFinished(async () => {
    interrupt();
    expect(await exit).toBe(0);
  });
  return url;
}
