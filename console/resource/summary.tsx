import type { JSX } from 'preact';
import type { ResourceView } from '../../client/index.ts';
import { own } from '../../model/spec/paths.ts';
import { NodeBar, NodeCount } from '../nodes.tsx';
import { addressOf } from '../routing.ts';
import { Card, Facts } from '../ui/page.tsx';
import { clockTime, Relative } from '../ui/time.tsx';

const DRIFT_POLICIES = {
  report: 'Reported only',
  correct: 'Mended without removals',
  enforce: 'Mended, removals included',
};

export function NodeGroups({ nodes }: { nodes: ResourceView['status']['nodes'] }): JSX.Element {
  const groups = Object.keys({ ...nodes.desired, ...nodes.actual }).map((name) => ({
    name,
    actual: own(nodes.actual, name) ?? 0,
    desired: own(nodes.desired, name) ?? 0,
  }));
  const scale = Math.max(...groups.flatMap(({ actual, desired }) => [actual, desired]));
  return (
    <Card title="Node groups" aside={groups.length > 0 && <span class="muted">actual / desired</span>}>
      {groups.length === 0 && <p class="muted">No nodes are running.</p>}
      <ul class="node-groups">
        {groups.map(({ name, ...counts }) => (
          <li key={name}>
            <span>{name}</span>
            <NodeBar {...counts} scale={scale} />
            <NodeCount {...counts} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

export function Outputs({ outputs }: { outputs: ResourceView['status']['outputs'] }): JSX.Element {
  return (
    <Card title="Outputs">
      <dl class="outputs">
        {Object.entries(outputs).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>
              <code class="copyable">{value}</code>
            </dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

export function Details({ resource }: { resource: ResourceView }): JSX.Element {
  const { account, team, workspace, policy, generation, schedule, status } = resource;
  const { checked_at, external_id, observed_generation: reached } = status;
  const behind = reached > 0 ? `${generation}; the cloud is at ${reached}` : `${generation}, not reached yet`;
  return (
    <Card title="Details">
      <Facts
        rows={[
          status.check_error
            ? ['Checks failing', `since ${clockTime(status.check_error.since)}`]
            : ['Last checked', checked_at ? <Relative key="checked" time={checked_at} /> : 'Not yet'],
          ['Account', account],
          ['Team', team && <a href={addressOf('/', { team })}>{team}</a>],
          ['Workspace', workspace && <a href={addressOf('/', { workspace })}>{workspace}</a>],
          ['Generation', reached === generation ? generation : behind],
          ['Drift is', DRIFT_POLICIES[policy.drift]],
          ['On delete', policy.on_delete === 'keep' && 'Left running'],
          ['Schedule zone', schedule?.timezone],
          ['Created', clockTime(status.created_at)],
          ['Cloud id', external_id && <code class="copyable">{external_id}</code>],
        ]}
      />
    </Card>
  );
}
