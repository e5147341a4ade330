import type { Command } from 'commander';
import { DEFAULT_PORT } from '../../local/port.ts';
import { portOption, speedOption } from '../options.ts';
import { bold } from '../output/text.ts';
import { type Service, serve } from '../serving.ts';
import type { Session } from '../session.ts';

interface SimOptions {
  port: number;
  speed?: number;
}

async function start({ port, speed }: SimOptions): Promise<Service> {
  const { startSimulators } = await import('../../simulators/server.ts');
  const { url, secureUrl, close } = await startSimulators({ port, speed });
  const lines = [
    ['The simulated clouds are at ', bold(url)],
    `  Azure is at ${secureUrl}; its certificate authority and all credentials are at ${url}/_sim/accounts`,
    `  To run a control plane on them: drover local --clouds ${url}${speed ? ` --speed ${speed}` : ''}`,
  ];
  return { addresses: { url, secure_url: secureUrl }, lines, close };
}

export function register(program: Command, session: Session): void {
  program
    .command('sim')
    .description('Run the cloud simulators alone')
    .addOption(portOption(DEFAULT_PORT + 1))
    .addOption(speedOption())
    .action((options: SimOptions) => serve(session, () => start(options)));
}
