import type { ResourceView } from '../../client/index.ts';
import { duration } from '../../model/display/time.ts';
import { nodesIn } from '../../model/nodes.ts';
import { notesOf, phaseSpan, placeOf } from './resources.ts';
import { table } from './table.ts';
import { dim, type Line, plain, section, yellow } from './text.ts';

const HEADINGS = ['NAME', 'KIND', 'ACCOUNT', 'REGION', 'PHASE', 'NODES', 'AGE'];
/** The list is cut short, since one dead credential gives every resource of its account the same reason. */
const MOST_REASONS = 5;

function nodesOf({ status: { nodes } }: ResourceView): string {
  return `${nodesIn(nodes.actual)}/${nodesIn(nodes.desired)}`;
}

export const hasWorkspaces = (resources: ResourceView[]): boolean => resources.some(({ workspace }) => workspace);

function rowOf(resource: ResourceView, now: number, withWorkspace: boolean): Line[] {
  const { name, kind, account, status } = resource;
  const age = duration(now - Date.parse(status.created_at));
  return [
    name,
    kind,
    account,
    placeOf(resource),
    phaseSpan(status),
    nodesOf(resource),
    age,
    ...(withWorkspace ? [resource.workspace ?? '-'] : []),
    yellow(notesOf(resource, now)),
  ];
}

/** Differs whenever the row has changed. It is taken at one fixed time, since growing older is no change. */
export const rowFingerprint = (resource: ResourceView): string =>
  `${resource.generation} ${rowOf(resource, 0, true).map(plain)}`;

export function resourceTable(resources: ResourceView[], now: number): Line[] {
  const withWorkspace = hasWorkspaces(resources);
  return table(
    [...HEADINGS, ...(withWorkspace ? ['WORKSPACE'] : []), 'NOTES'],
    resources.map((resource) => rowOf(resource, now, withWorkspace)),
  );
}

function reasonSection(title: string, reasons: string[]): Line[] {
  const more = reasons.length - MOST_REASONS;
  return section(title, [...reasons.slice(0, MOST_REASONS), ...(more > 0 ? [dim(`and ${more} more`)] : [])]);
}

export function troubleLines(resources: ResourceView[]): Line[] {
  const failures = resources.flatMap(({ name, status: { phase, message } }) =>
    phase === 'failed' && message ? [`${name}: ${message}`] : [],
  );
  const checkErrors = resources.flatMap(({ name, status: { check_error } }) =>
    check_error ? [`${name}: ${check_error.message}`] : [],
  );
  return [...reasonSection('Failed', failures), ...reasonSection('Checks are failing', checkErrors)];
}
