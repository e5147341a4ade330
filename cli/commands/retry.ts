import type { Command } from 'commander';
import { CliError } from '../failures.ts';
import type { Job } from '../operations/jobs.ts';
import { perform } from '../operations/perform.ts';
import { noWaitOption, yesOption } from '../options.ts';
import { callSpans } from '../output/operations.ts';
import { warningLine } from '../output/text.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

interface RetryOptions {
  replace?: string | true;
  yes?: boolean;
  wait: boolean;
}

const DESTRUCTIVE_PURPOSES = ['delete', 'expire', 'sleep', 'replace', 'roll', 'promote', 'abort'];

/** The failure may be days old, so what it would destroy is shown and asked for again. */
async function confirmDestruction(session: Session, name: string, options: RetryOptions): Promise<void> {
  const client = await session.client();
  const [{ status }, { items }] = await Promise.all([client.getResource(name), client.listOperations(name)]);
  const failed = status.phase === 'failed' ? items.find((operation) => operation.status !== 'succeeded') : undefined;
  if (failed?.status !== 'failed') return;
  const calls = [...failed.steps.filter((step) => step.status !== 'succeeded'), ...(failed.calls_not_made ?? [])];
  const destructive = calls.filter((call) => call.destructive);
  const purpose = failed.purpose ?? failed.type;
  if (destructive.length === 0 && !DESTRUCTIVE_PURPOSES.includes(purpose)) return;
  const lines = destructive.map((call) => ['  ', ...callSpans(call)]);
  session.narrator.print([warningLine(`this destroys what the failed ${purpose} did not.`), ...lines]);
  await confirm(session, `Retry ${name}?`, options);
}

async function retry(session: Session, name: string, options: RetryOptions): Promise<void> {
  const { replace, wait } = options;
  if (typeof replace === 'string' && replace !== name) {
    throw new CliError(`--replace names ${replace}, but the resource to retry is ${name}. Nothing was changed.`);
  }
  await confirmDestruction(session, name, options);
  const client = await session.client();
  const job: Job = {
    name,
    idle: 'Nothing is left to do',
    send: async () => (await client.retry(name, { replace: replace !== undefined })).operation,
    explain({ code, errors, message }) {
      if (code !== 'needs-replace') return errors;
      const consent = session.commandLine('retry', name, '--replace', name);
      return [{ message }, { message: `To delete and build again, losing the data on its disks: ${consent}` }];
    },
  };
  await perform(session, [job], { wait });
}

export function register(program: Command, session: Session): void {
  program
    .command('retry')
    .description('Try once more what failed last, with no file at hand')
    .argument('<name>', 'the resource')
    .option('--replace [name]', 'consent to deleting and rebuilding it, if it needs that')
    .addOption(yesOption())
    .addOption(noWaitOption())
    .action((name: string, options: RetryOptions) => retry(session, name, options));
}
