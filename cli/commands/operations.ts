import type { Command } from 'commander';
import type { DroverClient, OperationView } from '../../client/index.ts';
import { CliError, EXIT } from '../failures.ts';
import type { Job } from '../operations/jobs.ts';
import { latestOperation } from '../operations/latest.ts';
import { follow, perform } from '../operations/perform.ts';
import { noWaitOption, wholeNumber } from '../options.ts';
import { operationLines, operationTable } from '../output/operation-details.ts';
import { dim } from '../output/text.ts';
import type { Session } from '../session.ts';

async function list(session: Session, name: string, limit: number): Promise<void> {
  const items: OperationView[] = [];
  for await (const operation of (await session.client()).operations(name)) {
    if (items.push(operation) > limit) break;
  }
  const older = items.splice(limit).length > 0 ? [dim('There are older ones; raise --limit to see them.')] : [];
  session.result({ items }, [...operationTable(items, session.host.now()), ...older]);
}

async function show(session: Session, name: string, id: string): Promise<void> {
  const operation = await (await session.client()).getOperation(name, id);
  session.result(operation, operationLines(operation, session.host.now()));
}

async function operationToWatch(client: DroverClient, name: string): Promise<OperationView> {
  const operation = await latestOperation(client, name);
  if (!operation) throw new CliError(`${name} has no history.`);
  return operation;
}

async function watch(session: Session, names: string[]): Promise<void> {
  const client = await session.client();
  const jobs = [...new Set(names)].map((name): Job => ({ name, send: () => operationToWatch(client, name) }));
  await perform(session, jobs, { wait: true });
}

const hasFailed = ({ status }: OperationView): boolean => status === 'failed';

async function cancel(session: Session, name: string, id: string | undefined, wait: boolean): Promise<void> {
  const client = await session.client();
  const { status } = id === undefined ? await client.getResource(name) : {};
  // With nothing running, a cancel stops the retries of the operation that failed.
  const failed = status?.retry_at ? (await client.listOperations(name)).items.find(hasFailed) : undefined;
  const target = id ?? status?.operation ?? failed?.id;
  if (!target) throw new CliError(`No operation is running on ${name}.`);
  const { operation } = await client.cancel(name, target);
  if (hasFailed(operation)) {
    const outcome = { name, status: operation.status, operation };
    return session.result({ items: [outcome] }, [`Operation ${operation.id} had failed, and is not tried again.`]);
  }
  const open = operation.status === 'running' ? 'A call that was already sent is seen through, and nothing' : 'Nothing';
  session.narrator.print([`The cancel of operation ${operation.id} is recorded. ${open} is undone.`]);
  const items = await follow(session, [{ name, send: async () => operation }], { wait });
  if (items[0]?.status === 'cancelled') session.exitCode = EXIT.ok;
  session.result({ items }, []);
}

export function register(program: Command, session: Session): void {
  program
    .command('operations')
    .description("List a resource's history, or show the steps of one operation")
    .argument('<name>', 'the resource, which may have been deleted')
    .argument('[id]', 'one operation')
    .option('--limit <count>', 'how many to list, newest first', wholeNumber(1, 10_000), 20)
    .action((name: string, id: string | undefined, { limit }: { limit: number }) =>
      id === undefined ? list(session, name, limit) : show(session, name, id),
    );
  program
    .command('watch')
    .description("Follow each resource's latest operation to its end")
    .argument('<name...>', 'the resources')
    .action((names: string[]) => watch(session, names));
  program
    .command('cancel')
    .description('Stop an operation, after any call that was already sent, or the retries of one that failed')
    .argument('<name>', 'the resource')
    .argument('[id]', 'the operation; by default, the one that is running')
    .addOption(noWaitOption())
    .action((name: string, id: string | undefined, { wait }: { wait: boolean }) => cancel(session, name, id, wait));
}
