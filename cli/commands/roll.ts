import { type Command, Option } from 'commander';
import { LIMITS } from '../../model/contract/limits.ts';
import type { Job } from '../operations/jobs.ts';
import { perform } from '../operations/perform.ts';
import { messageOption, noWaitOption, wholeNumber, yesOption } from '../options.ts';
import { counted, warningLine } from '../output/text.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

interface RollOptions {
  surge?: number;
  message?: string;
  yes?: boolean;
  wait: boolean;
}

async function roll(session: Session, name: string, options: RollOptions): Promise<void> {
  const { surge, message } = options;
  const client = await session.client();
  const { policy, status } = await client.getResource(name);
  if (status.outdated_nodes > 0) {
    const loss = `this replaces ${counted(status.outdated_nodes, 'outdated node')} of ${name}, with the data on their disks.`;
    const undrained = status.cloud === 'tencentcloud' && !policy.drain;
    session.narrator.print([
      warningLine(loss + (undrained ? ' Without policy.drain, their pods are not drained.' : '')),
    ]);
    await confirm(session, `Roll ${name}?`, options);
  }
  const job: Job = {
    name,
    idle: 'No node is outdated',
    send: async () => (await client.roll(name, { surge, message })).operation,
  };
  await perform(session, [job], options);
}

export function register(program: Command, session: Session): void {
  const surge = new Option('--surge <nodes>', 'how many nodes to add and replace at a time; policy.surge, or 1');
  program
    .command('roll')
    .description('Replace the nodes that predate a setting, a batch at a time and with no loss of capacity')
    .argument('<name>', 'the resource')
    .addOption(surge.argParser(wholeNumber(1, LIMITS.surge)))
    .addOption(messageOption())
    .addOption(yesOption())
    .addOption(noWaitOption())
    .action((name: string, options: RollOptions) => roll(session, name, options));
}
