import type { Command } from 'commander';
import pMap from 'p-map';
import { type AccountView, ApiError, type DroverClient, type UnmanagedView } from '../../client/index.ts';
import { CliError, EXIT } from '../failures.ts';
import { table } from '../output/table.ts';
import { type Line, section, yellow } from '../output/text.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { claimName, slugIfFaithful } from '../terraform/names.ts';

interface DiscoverOptions {
  account?: string;
  cloud?: string;
  region?: string;
  cluster?: string;
}

interface Search {
  account: AccountView;
  items: UnmanagedView[];
  regions: string[];
  problems: string[];
}

type Find = UnmanagedView & { account: string; command: string };

const labelOf = ({ cloud, name }: AccountView): string => `${cloud} ${name}`;

async function chooseAccounts(client: DroverClient, options: DiscoverOptions): Promise<AccountView[]> {
  const { account, cloud = options.cluster === undefined ? undefined : 'tencentcloud' } = options;
  const { items } = await client.listAccounts();
  const chosen = items.filter((each) => each.name === (account ?? each.name) && each.cloud === (cloud ?? each.cloud));
  if (chosen.length > 0) return chosen;
  const hint = `Configured accounts: ${items.map(labelOf).join(', ') || 'none'}.`;
  throw new CliError('There is no such account to look in.', { hint });
}

/** One account that cannot be read does not hide the others. */
async function search(client: DroverClient, account: AccountView, options: DiscoverOptions): Promise<Search> {
  try {
    const query = { region: options.region, parent: options.cluster };
    return { account, ...(await client.discover(account.cloud, account.name, query)) };
  } catch (error) {
    if (!(error instanceof ApiError) || error.status < 500) throw error;
    return { account, items: [], regions: [], problems: [error.message] };
  }
}

function withCommand(session: Session, found: UnmanagedView, account: string, taken: Set<string>): Find {
  const { kind, region, external_id: id } = found;
  const name = claimName(taken, slugIfFaithful(found.name) ?? id);
  const place = [...(region ? ['--region', region] : []), ...(account === 'default' ? [] : ['--account', account])];
  return { ...found, account, command: session.commandLine('import', name, id, '--kind', kind, ...place) };
}

function findLines(finds: Find[]): Line[] {
  if (finds.length === 0) return ['Found nothing that Drover does not manage.'];
  const rows = finds.map(({ name, kind, account, region = '', orphan }) => [
    name,
    kind,
    account,
    region,
    orphan ? yellow("has this control plane's tag, but no record") : '',
  ]);
  return [
    ...table(['NAME', 'KIND', 'ACCOUNT', 'REGION', ''], rows),
    ...section(
      'To adopt them',
      finds.map(({ command }) => command),
    ),
  ];
}

function coverageOf({ account, regions }: Search): string {
  if (account.cloud === 'azure') return `${labelOf(account)}: the whole subscription`;
  return `${labelOf(account)}: ${regions.join(', ') || 'nowhere, as no region is known; add --region REGION'}`;
}

async function discover(session: Session, options: DiscoverOptions): Promise<void> {
  const client = await session.client();
  const accounts = await chooseAccounts(client, options);
  const searches = await pMap(accounts, (account) => search(client, account, options), { concurrency: CONCURRENCY });
  const taken = new Set<string>();
  for await (const { name } of client.resources()) taken.add(name);

  const items = searches.flatMap(({ account, items }) =>
    items.map((found) => withCommand(session, found, account.name, taken)),
  );
  const problems = searches.flatMap(({ account, problems }) => problems.map((text) => `${labelOf(account)}: ${text}`));
  const searched = searches.map(({ account, regions }) => ({ cloud: account.cloud, account: account.name, regions }));
  session.result({ items, searched, problems }, [
    ...findLines(items),
    ...section('Looked in', searches.map(coverageOf)),
    ...section('Could not be read', problems),
  ]);
  if (problems.length > 0) session.exitCode = EXIT.failed;
}

export function register(program: Command, session: Session): void {
  program
    .command('discover')
    .description('List what the accounts hold that Drover does not manage, with the command that adopts each')
    .option('--account <name>', 'only accounts of this name')
    .option('--cloud <cloud>', 'only accounts of this cloud')
    .option('--region <region>', 'a region to look in, for Alibaba and Tencent')
    .option('--cluster <id>', 'only the node pools of this TKE cluster')
    .action((options: DiscoverOptions) => discover(session, options));
}
