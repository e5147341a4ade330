import type { Command } from 'commander';
import type { HistoryEntryView } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { wholeNumber } from '../options.ts';
import { historyLines } from '../output/history.ts';
import { dim } from '../output/text.ts';
import type { Session } from '../session.ts';

interface HistoryOptions {
  since?: string;
  limit?: number;
}

const DEFAULT_LIMIT = 20;

async function history(session: Session, name: string | undefined, options: HistoryOptions): Promise<void> {
  const { since, limit = since === undefined ? DEFAULT_LIMIT : Number.POSITIVE_INFINITY } = options;
  const client = await session.client();
  const items: HistoryEntryView[] = [];
  // One entry beyond the limit shows whether there are more.
  for await (const entry of client.history(name, { since, limit: Math.min(limit + 1, LIMITS.pageSize) })) {
    if (items.push(entry) > limit) break;
  }
  const hasOlder = items.splice(limit).length > 0;
  const nothing = since === undefined ? 'No history yet.' : 'No history in that time.';
  session.result({ items }, items.length > 0 ? historyLines(items, session.host.now()) : [nothing]);
  if (hasOlder) {
    const remedy = options.limit === undefined ? 'give --since or --limit' : 'raise --limit';
    session.narrator.print(['', dim(`There are older entries; ${remedy} to see them.`)]);
  }
}

export function register(program: Command, session: Session): void {
  program
    .command('history')
    .description('Show who changed what, when and why, newest first')
    .argument('[name]', 'one resource, which may have been deleted; by default, the whole fleet')
    .option('--since <time>', 'a duration such as 7d, a date, or an RFC 3339 time')
    .option(
      '--limit <count>',
      `how many to show; by default ${DEFAULT_LIMIT}, or all with --since`,
      wholeNumber(1, 100_000),
    )
    .action((name: string | undefined, options: HistoryOptions) => history(session, name, options));
}
