import type { Command } from 'commander';
import type { ResourceView } from '../../client/index.ts';
import { duration, moment } from '../../model/display/time.ts';
import { CliError, EXIT } from '../failures.ts';
import { latestOperation } from '../operations/latest.ts';
import { follow } from '../operations/perform.ts';
import { readings } from '../operations/polling.ts';
import { noWaitOption } from '../options.ts';
import { driftLines, newsOf, phaseSpan } from '../output/resources.ts';
import { bold, indented, type Line } from '../output/text.ts';
import type { Session } from '../session.ts';

const PATIENCE_MILLISECONDS = 5 * 60_000;

/** Waits for the queued check, or for an operation, which reads the cloud anyway. */
async function waitForCheck(session: Session, before: ResourceView, signal: AbortSignal): Promise<ResourceView> {
  const { host } = session;
  const client = await session.client();
  const deadline = host.now() + PATIENCE_MILLISECONDS;
  for await (const resource of readings(host, () => client.getResource(before.name), { signal })) {
    const { checked_at, operation } = resource.status;
    if (checked_at !== before.status.checked_at || operation) return resource;
    if (host.now() > deadline) {
      throw new CliError(
        `${before.name} has not been checked after ${duration(PATIENCE_MILLISECONDS)}; it is still queued.`,
      );
    }
  }
  throw new CliError('Interrupted; the check is still queued.', { exitCode: EXIT.interrupted });
}

function verdict({ name, status }: ResourceView, now: number): Line[] {
  const news = newsOf(status);
  const clean = status.phase === 'ready' && status.drift.length === 0 && !status.message;
  return [
    [bold(name), ' is ', phaseSpan(status), clean ? ', with no drift.' : '.'],
    ...indented([...(news ? [news] : []), ...driftLines(status.drift, now)]),
  ];
}

async function reconcile(session: Session, name: string, wait: boolean): Promise<void> {
  const client = await session.client();
  const earlier = await latestOperation(client, name);
  const { resource: before } = await client.reconcile(name);
  if (!wait) return session.result(before, [`A check of ${name} is queued.`]);
  let resource = await session.interruptible((signal) => waitForCheck(session, before, signal));
  // A quick correction may be over already, so it is looked for in the history and not in the status.
  const operation = await latestOperation(client, name);
  if (operation && (operation.id !== earlier?.id || operation.status === 'running')) {
    const [outcome] = await follow(session, [{ name, send: async () => operation }], { wait });
    if (outcome?.status === 'running' || operation.type === 'delete') return session.result(resource, []);
    resource = await client.getResource(name);
  }
  const { check_error } = resource.status;
  if (check_error) {
    const since = moment(check_error.since, session.host.now());
    throw new CliError(`The last check failed: ${check_error.message}`, {
      hint: `Checks of ${name} have failed since ${since}. Try "${session.commandLine('doctor')}".`,
    });
  }
  session.result(resource, verdict(resource, session.host.now()));
}

export function register(program: Command, session: Session): void {
  program
    .command('reconcile')
    .description('Check a resource against the cloud now, and mend what its policy allows')
    .argument('<name>', 'the resource')
    .addOption(noWaitOption())
    .action((name: string, { wait }: { wait: boolean }) => reconcile(session, name, wait));
}
