import type { Command } from 'commander';
import { stringify } from 'csv-stringify/sync';
import type { CostReportView } from '../../client/index.ts';
import { CliError } from '../failures.ts';
import { reportLines } from '../output/cost.ts';
import type { Session } from '../session.ts';

interface CostOptions {
  since?: string;
  by?: string;
  csv?: boolean;
}

/** Each row says what it leaves out, since a row may be copied alone. */
function csvOf({ since, until, by, items, excludes }: CostReportView): string[] {
  const headings = [by, 'currency', 'estimated_spent', 'estimated_monthly_rate', 'estimated_saved', 'node_hours'];
  const rows = items.map(({ key, currency, spent, monthly_rate, saved, node_hours, unpriced }) => [
    ...[key, currency, spent, monthly_rate, saved, node_hours],
    ...[since, until, unpriced.join('; '), excludes.join('; ')],
  ]);
  const records = [[...headings, 'since', 'until', 'unpriced', 'excludes'], ...rows];
  return stringify(records, { escape_formulas: true, quoted_string: true, eof: false }).split('\n');
}

async function cost(session: Session, { since, by, csv }: CostOptions): Promise<void> {
  if (csv && session.json) throw new CliError('Give either --json or --csv, not both.');
  const report = await (await session.client()).getCost({ since, by });
  session.result(report, csv ? csvOf(report) : reportLines(report));
}

export function register(program: Command, session: Session): void {
  program
    .command('cost')
    .description('Estimate what the fleet has spent and saved, and list its waste')
    .option('--since <time>', 'a duration, a date or an RFC 3339 time; whole days in UTC count (default: 30d)')
    .option('--by <grouping>', 'resource, kind, account, workspace, team or tag:KEY (default: resource)')
    .option('--csv', 'print the table as CSV')
    .action((options: CostOptions) => cost(session, options));
}
