import type { Command } from 'commander';
import type { OperationView, ResourceView } from '../../client/index.ts';
import { purposeOf } from '../../model/display/operations.ts';
import { moment, relative } from '../../model/display/time.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { outline } from '../../model/display/values.ts';
import { askerText } from '../output/authors.ts';
import { operationTable } from '../output/operation-details.ts';
import {
  driftLines,
  holdLine,
  newsOf,
  outdatedLines,
  phaseSpan,
  placeOf,
  replacementLines,
  staleSecretLines,
  transitionLine,
  violationLines,
} from '../output/resources.ts';
import { columns, facts, table } from '../output/table.ts';
import { bold, dim, indented, type Line, red, section } from '../output/text.ts';
import type { Session } from '../session.ts';

const RECENT_OPERATIONS = 5;

function overview(resource: ResourceView, now: number): Line[] {
  const { account, generation, status } = resource;
  const behind = status.observed_generation < generation && status.observed_generation > 0;
  return facts([
    ['Phase', phaseSpan(status)],
    ['Message', newsOf(status)],
    ['Next try', status.retry_at && moment(status.retry_at, now)],
    ['Workspace', resource.workspace],
    ['Account', `${account} (${status.cloud})`],
    ['Region', placeOf(resource)],
    ['Cloud id', status.external_id],
    ['Generation', `${generation}${behind ? ` (the cloud is at ${status.observed_generation})` : ''}`],
    ['Created', moment(status.created_at, now)],
    [status.check_error ? 'Check tried' : 'Checked', status.checked_at ? relative(status.checked_at, now) : 'not yet'],
  ]);
}

function checkErrorLines({ check_error }: ResourceView['status'], now: number): Line[] {
  if (!check_error) return [];
  return [red(check_error.message), `The rest of this status is from before ${moment(check_error.since, now)}.`];
}

function nodeLines({ desired, actual }: ResourceView['status']['nodes']): Line[] {
  const found = new Map(Object.entries(actual));
  const declared = new Map(Object.entries(desired));
  const rows = Object.keys({ ...desired, ...actual }).map((group) => [
    group,
    String(declared.get(group) ?? '-'),
    String(found.get(group) ?? '-'),
  ]);
  return rows.length > 0 ? table(['GROUP', 'DECLARED', 'FOUND'], rows) : [];
}

/** Drover starts a sleep or an expiry by itself, but only because somebody once asked for it. */
function askerLines(operations: OperationView[], now: number): Line[] {
  return columns(
    operations.flatMap((operation) =>
      operation.asked_by ? [[operation.id, purposeOf(operation), askerText(operation.asked_by, now)]] : [],
    ),
  );
}

function description(resource: ResourceView, operations: OperationView[], now: number): Line[] {
  const { name, kind, status, policy, timeouts, schedule, ttl, expires_at } = resource;
  const settings = Object.entries({ policy, timeouts, schedule, ttl, expires_at }).filter(([, value]) => value);
  const holds = status.holds.map((hold) => holdLine(hold, now));
  const transitions = changesAmong(status.transitions).map((transition) => transitionLine(transition, now));
  return [
    [bold(name), dim(` (${kind})`)],
    ...indented(overview(resource, now)),
    ...section('Checks are failing', checkErrorLines(status, now)),
    ...section('On hold', holds),
    ...section('Guardrails that it breaks', violationLines(status)),
    ...section('Drift', driftLines(status.drift, now)),
    ...section('Old secrets', staleSecretLines(resource)),
    ...section('Replacement', replacementLines(name, status.replacement, now)),
    ...section('Nodes', [...nodeLines(status.nodes), ...outdatedLines(resource)]),
    ...section('Outputs', facts(Object.entries(status.outputs).map(([label, value]) => [label, String(value)]))),
    ...section('Coming up', transitions),
    ...section('Settings', outline(Object.fromEntries(settings))),
    ...section('Recent operations', operations.length > 0 ? operationTable(operations, now) : []),
    ...section('Asked for by', askerLines(operations, now)),
  ];
}

export function register(program: Command, session: Session): void {
  program
    .command('describe')
    .description('Show one resource: its state, drift, nodes, outputs, schedule and recent history')
    .argument('<name>', 'the resource')
    .option('--spec', 'also show the spec as declared')
    .action(async (name: string, { spec }: { spec?: boolean }) => {
      const client = await session.client();
      const resource = await client.getResource(name);
      const { items } = await client.listOperations(name, { limit: RECENT_OPERATIONS });
      session.result({ ...resource, operations: items }, [
        ...description(resource, items, session.host.now()),
        ...section('Spec', spec ? outline(resource.spec) : []),
      ]);
    });
}
