import type { JSX } from 'preact';
import type { ResourceView } from '../../client/index.ts';
import { regionOf, tagsOf } from '../../model/display/labels.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { nodesIn } from '../../model/nodes.ts';
import { NodeBar, NodeCount } from '../nodes.tsx';
import { operationPath, resourcePath } from '../routing.ts';
import { PhaseBadge, Tag } from '../ui/badge.tsx';
import { Elapsed, Relative } from '../ui/time.tsx';
import { capitalised, cloudTitle, counted, driftTitle, kindTitle, transitionVerb } from '../words.ts';
import type { Row } from './reader.ts';

const MOST_TAGS = 3;
const LONG_UNCHECKED_MILLISECONDS = 3_600_000;

/** What Drover is doing, or else what is wrong. */
function Happening({ resource: { name, status }, readAt }: Row): JSX.Element | null {
  const { operation, activity, check_error, checked_at } = status;
  if (operation && activity) {
    return (
      <a class="activity" href={operationPath(name, operation)}>
        {activity.held ? 'An operation waits for the release' : activity.summary}
        <span class="muted">
          {' · '}
          <Elapsed of={activity} />
        </span>
      </a>
    );
  }
  const drift = status.drift.map(({ path }) => driftTitle(path)).join(', ');
  const text = check_error?.message ?? (status.phase === 'drifted' ? drift : status.message);
  if (text) return <span>{text}</span>;
  if (!checked_at || readAt - Date.parse(checked_at) < LONG_UNCHECKED_MILLISECONDS) return null;
  return (
    <span>
      Last checked <Relative time={checked_at} />
    </span>
  );
}

/** What is overdue, or else the next sleep, wake or expiry, or failing those the next scheduled change. */
function Next({ status: { due, holds, transitions } }: Pick<ResourceView, 'status'>): JSX.Element | null {
  if (due) {
    return (
      <>
        {capitalised(due)} is due {holds.length > 0 && <small>once released</small>}
      </>
    );
  }
  const changes = changesAmong(transitions);
  const next = changes.find(({ state }) => state) ?? changes[0];
  if (!next) return null;
  return (
    <>
      {transitionVerb(next)}{' '}
      <small>
        <Relative time={next.at} />
        {holds.length > 0 && ', if released'}
      </small>
    </>
  );
}

function Labels({ resource: { spec, workspace } }: Pick<Row, 'resource'>): JSX.Element {
  const tags = tagsOf(spec);
  return (
    <div class="labels">
      {workspace && <Tag icon="branch">{workspace}</Tag>}
      {tags.slice(0, MOST_TAGS).map((tag) => (
        <Tag key={tag}>{tag}</Tag>
      ))}
      {tags.length > MOST_TAGS && <small>+{tags.length - MOST_TAGS}</small>}
    </div>
  );
}

function ResourceRow(row: Row): JSX.Element {
  const { resource } = row;
  const { name, kind, policy, status } = resource;
  const nodes = { actual: nodesIn(status.nodes.actual), desired: nodesIn(status.nodes.desired) };
  return (
    <tr class={`phase-${status.check_error ? 'unchecked' : status.phase}`}>
      <th scope="row" class="cell-name">
        <a href={resourcePath(name)}>{name}</a>
        <small>{kindTitle(kind)}</small>
      </th>
      <td class="cell-phase">
        <PhaseBadge status={status} />
      </td>
      <td class="cell-now">
        <div class="clamped">
          {status.holds.length > 0 && (
            <Tag tone="warn" icon="pause">
              On hold
            </Tag>
          )}
          {status.check_error && <Tag tone="bad">Checks failing</Tag>}
          {policy.paused && <Tag icon="pause">Paused</Tag>}
          {status.drift.length > 0 && <Tag tone="warn">{`${status.drift.length} drifted`}</Tag>}
          {status.outdated_nodes > 0 && <Tag tone="warn">{counted(status.outdated_nodes, 'outdated node')}</Tag>}
          {status.replacement && <Tag tone="warn">Two objects</Tag>}
          <Happening {...row} />
        </div>
      </td>
      <td class="cell-labels">
        <Labels resource={resource} />
      </td>
      <td class="cell-place">
        {cloudTitle(status.cloud)} <small>{regionOf(resource)}</small>
      </td>
      <td class="cell-nodes">
        <NodeCount {...nodes} />
        <NodeBar {...nodes} />
      </td>
      <td class="cell-next">
        <Next status={status} />
      </td>
    </tr>
  );
}

export function FleetTable({ rows }: { rows: Row[] }): JSX.Element {
  return (
    <table class="fleet" aria-label="Resources, most urgent first">
      <thead>
        <tr>
          {['Resource', 'Phase', 'Right now', 'Tags', 'Where', 'Nodes', 'Next'].map((title) => (
            <th key={title} scope="col">
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <ResourceRow key={row.resource.name} {...row} />
        ))}
      </tbody>
    </table>
  );
}
