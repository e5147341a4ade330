import type { Command } from 'commander';
import { built } from '../../bin/built.js';
import { type Fetch, fetchFor } from '../../client/connect.ts';
import { portOption } from '../options.ts';
import { bold } from '../output/text.ts';
import { type Service, serve } from '../serving.ts';
import type { Session } from '../session.ts';

const CONSOLE_PORT = 7402;

async function start(session: Session, port: number): Promise<Service> {
  const { endpoint, host } = session;
  // A wrong endpoint or missing credentials are better explained here than in the browser.
  await (await session.client()).health();
  built('console');
  const { startProxy } = await import('../console/proxy.ts');
  const fetch = await fetchFor({ endpoint, fetch: host.fetch });
  const send: Fetch = (address, request) =>
    fetch(address, { ...request, headers: { ...request.headers, ...session.callerHeaders } });
  const { url, close } = await startProxy({ endpoint, port, send });
  const lines = [
    `The console for ${endpoint} is at`,
    ['  ', bold(url)],
    'Keep that address to yourself: on this machine, it acts with your rights.',
  ];
  return { addresses: { url }, lines, close };
}

export function register(program: Command, session: Session): void {
  program
    .command('console')
    .description('Serve the web console on this machine, signing its requests with your AWS credentials')
    .addOption(portOption(CONSOLE_PORT))
    .action(({ port }: { port: number }) => serve(session, () => start(session, port)));
}
