import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { processHost } from '../../../cli/host.ts';
import { run } from '../../../cli/program.ts';

/** The CLI in this process, with no control plane. `requests` has any that it tried to make. */
export async function drover(...args: string[]) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const requests: unknown[] = [];
  const fetch = async (url) => {
    requests.push(url);
    return new Response('', { status: 400 });
  };
  const code = await run(args, { ...processHost, stdout, stderr, env: {}, fetch });
  return { code, requests, stdout: await text(stdout.end()), stderr: await text(stderr.end()) };
}
