import { once } from 'node:events';
import { CliError } from './failures.ts';
import { dim, type Line } from './output/text.ts';
import type { Session } from './session.ts';

export interface Service {
  /** What `--json` prints. */
  addresses: Record<string, string | undefined>;
  lines: Line[];
  /** Aborts if it cannot go on, with the reason. */
  failure?: AbortSignal;
  close(): Promise<void>;
}

function explainStart(error: unknown): never {
  if (error instanceof Error && 'code' in error && error.code === 'EADDRINUSE' && 'port' in error) {
    throw new CliError(`Port ${error.port} is in use.`, {
      hint: 'Stop what is using it, or choose another with --port.',
    });
  }
  if (error instanceof Error && /Cannot find (package|module) '(level|dynalite)'/.test(error.message)) {
    throw new CliError('The local stack needs the optional packages level and dynalite, which are not installed.', {
      hint: 'Run "npm install --include=optional", and look for a failed native build in its output.',
    });
  }
  throw error;
}

/** Starts a server, says where it is, and closes it in good order on Ctrl-C or when it fails. */
export async function serve(session: Session, start: () => Promise<Service>): Promise<void> {
  const service = await start().catch(explainStart);
  await session.interruptible(async (signal) => {
    if (session.json) session.stdout.printJson(service.addresses);
    session.narrator.print([...service.lines, dim('Ctrl-C stops it.')]);
    const endings = service.failure ? [signal, service.failure] : [signal];
    if (!service.failure?.aborted) await Promise.race(endings.map((ending) => once(ending, 'abort')));
    await service.close();
    service.failure?.throwIfAborted();
  });
}
