import type { Command } from 'commander';
import pMap from 'p-map';
import { type AccountView, ApiError, type DroverClient, type UnmanagedView } from '../../client/index.ts';
import { type AccountFilter, choosePlaces, labelOf, type Place, withAccountFilter } from '../accounts.ts';
import { EXIT } from '../failures.ts';
import { table } from '../output/table.ts';
import { type Line, section, yellow } from '../output/text.ts';
import { CONCURRENCY, type Session } from '../session.ts';
import { claimName, slugIfFaithful } from '../terraform/names.ts';

interface DiscoverOptions extends AccountFilter {
  cluster?: string;
}

interface Search {
  account: AccountView;
  items: UnmanagedView[];
  regions: string[];
  problems: string[];
}

type Adoptable = UnmanagedView & { account: string; command: string };

/** One account that cannot be read does not hide the others. */
async function search(client: DroverClient, { account, region }: Place, parent: string | undefined): Promise<Search> {
  try {
    return { account, ...(await client.discover(account.cloud, account.name, { region, parent })) };
  } catch (error) {
    if (!(error instanceof ApiError) || (error.status < 500 && error.code !== 'forbidden')) throw error;
    return { account, items: [], regions: [], problems: [error.message] };
  }
}

function withCommand(session: Session, found: UnmanagedView, account: string, taken: Set<string>): Adoptable {
  const { kind, region, external_id: id } = found;
  const name = claimName(taken, slugIfFaithful(found.name) ?? id);
  const place = [...(region ? ['--region', region] : []), ...(account === 'default' ? [] : ['--account', account])];
  return { ...found, account, command: session.commandLine('import', name, id, '--kind', kind, ...place) };
}

function adoptableLines(adoptable: Adoptable[]): Line[] {
  if (adoptable.length === 0) return ['Found nothing that Drover does not manage.'];
  const rows = adoptable.map(({ name, kind, account, region = '', orphan }) => [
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
      adoptable.map(({ command }) => command),
    ),
  ];
}

function coverageOf({ account, regions }: Search): string {
  if (account.cloud === 'azure') return `${labelOf(account)}: the whole subscription`;
  return `${labelOf(account)}: ${regions.join(', ') || 'nowhere, as no region is known; add --region REGION'}`;
}

async function discover(session: Session, options: DiscoverOptions): Promise<void> {
  const client = await session.client();
  const { cluster, cloud = cluster === undefined ? undefined : 'tencentcloud' } = options;
  const places = await choosePlaces(client, { ...options, cloud });
  const searches = await pMap(places, (place) => search(client, place, cluster), { concurrency: CONCURRENCY });
  const taken = new Set<string>();
  for await (const { name } of client.resources()) taken.add(name);

  const items = searches.flatMap(({ account, items }) =>
    items.map((found) => withCommand(session, found, account.name, taken)),
  );
  const problems = searches.flatMap(({ account, problems }) => problems.map((text) => `${labelOf(account)}: ${text}`));
  const searched = searches.map(({ account, regions }) => ({ cloud: account.cloud, account: account.name, regions }));
  session.result({ items, searched, problems }, [
    ...adoptableLines(items),
    ...section('Looked in', searches.map(coverageOf)),
    ...section('Could not be read', problems),
  ]);
  if (problems.length > 0) session.exitCode = EXIT.failed;
}

export function register(program: Command, session: Session): void {
  withAccountFilter(program.command('discover'))
    .description('List what the accounts hold that Drover does not manage, with the command that adopts each')
    .option('--cluster <id>', 'only the node pools of this TKE cluster')
    .action((options: DiscoverOptions) => discover(session, options));
}
