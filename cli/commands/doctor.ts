import type { Command } from 'commander';
import pMap from 'p-map';
import type { AccountView, DiagnosisView, DroverClient } from '../../client/index.ts';
import { type AccountFilter, choosePlaces, labelOf, type Place, withAccountFilter } from '../accounts.ts';
import { EXIT, messageOf } from '../failures.ts';
import { holdLine, replacementLines } from '../output/resources.ts';
import { bold, dim, green, indented, type Line, red, section, yellow } from '../output/text.ts';
import { CONCURRENCY, type Session } from '../session.ts';

type Report = AccountView & DiagnosisView;

const isHealthy = ({ ok, orphans }: Report): boolean => ok && orphans.length === 0;

async function examine(client: DroverClient, { account, region }: Place): Promise<Report> {
  const diagnosis = await client.diagnose(account.cloud, account.name, { region }).catch(
    (error): DiagnosisView => ({
      ok: false,
      problems: [messageOf(error)],
      regions: [],
      orphans: [],
      missing_permissions: [],
    }),
  );
  return { ...account, ...diagnosis };
}

function reportLines(report: Report, now: number): Line[] {
  const { read_only, keyless, regions, problems, orphans, missing_permissions, replacements = [] } = report;
  const notes = [
    read_only && 'read-only',
    keyless && 'keyless, tried as the reader',
    regions.length > 0 && `looked in ${regions.join(', ')}`,
  ].filter(Boolean);
  const orphanLines = orphans.map((orphan) => [
    yellow('Orphan: '),
    `${orphan.name} (${[orphan.kind, orphan.region, orphan.external_id].filter(Boolean).join(', ')})`,
    " has this control plane's tag but no record. Import it, or delete it in the cloud.",
  ]);
  const permissionLines = missing_permissions.map((text) => [yellow('Missing permission: '), text]);
  const secondLines = replacements.flatMap((replacement): Line[] => [
    [yellow('Two objects: '), replacement.resource],
    ...indented(replacementLines(replacement.resource, replacement, now)),
  ]);
  return [
    [
      isHealthy(report) ? green('✓ ') : red('✗ '),
      bold(labelOf(report)),
      notes.length > 0 ? dim(` (${notes.join('; ')})`) : '',
    ],
    ...indented([...problems, ...orphanLines, ...permissionLines, ...secondLines], 4),
  ];
}

async function doctor(session: Session, filter: AccountFilter): Promise<void> {
  const client = await session.client();
  const [places, holds] = await Promise.all([choosePlaces(client, filter), client.listHolds()]);
  const items = await pMap(places, (place) => examine(client, place), { concurrency: CONCURRENCY });
  const holdLines = holds.items.map((hold) => holdLine(hold, session.host.now()));
  session.result({ items, holds: holds.items }, [
    [green('✓ '), bold('control plane'), dim(` (${session.endpoint})`)],
    ...items.flatMap((report) => reportLines(report, session.host.now())),
    ...section('On hold', holdLines),
  ]);
  if (!items.every(isHealthy)) session.exitCode = EXIT.failed;
}

export function register(program: Command, session: Session): void {
  withAccountFilter(program.command('doctor'))
    .description(
      'Try each account with harmless reads, and look for missing permissions and objects that have no record',
    )
    .action((filter: AccountFilter) => doctor(session, filter));
}
