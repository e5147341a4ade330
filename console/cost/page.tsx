import type { JSX } from 'preact';
import { api } from '../api.ts';
import { useOnce } from '../live.ts';
import { setQuery } from '../routing.ts';
import { Menu } from '../ui/fields.tsx';
import { Freshness, Heading } from '../ui/page.tsx';
import { Report } from './report.tsx';

const PERIODS = [7, 30, 90, 365].map((days): [string, string] => [`${days}d`, `Last ${days} days`]);
const GROUPINGS = ['team', 'tag', 'workspace', 'account', 'kind', 'resource'].map((by): [string, string] => [
  by,
  `By ${by}`,
]);

/** It reads every resource's record, so it is read once. */
function Reading({ since, by }: { since: string; by: string }): JSX.Element {
  const reading = useOnce(() => api.getCost({ since, by, daily: true }));
  return reading.value ? <Report report={reading.value} /> : <Freshness reading={reading} />;
}

export function CostPage({ query }: { query: URLSearchParams }): JSX.Element {
  const { value: fleet, problem } = useOnce(() => api.getFleet({ limit: 0 }));
  const usual = fleet?.facets.team.length ? 'team' : 'kind';
  const [since, by, tag] = [query.get('since') ?? '30d', query.get('by') ?? usual, query.get('tag') ?? 'team'];
  const grouping = by === 'tag' ? `tag:${tag}` : by;
  const controls = (
    <div class="buttons">
      <Menu label="Period" value={since} options={PERIODS} onChange={(value) => setQuery({ since: value })} />
      <Menu label="Grouping" value={by} options={GROUPINGS} onChange={(value) => setQuery({ by: value })} />
      {by === 'tag' && (
        <input
          type="text"
          aria-label="The tag's key"
          size={12}
          maxLength={255}
          defaultValue={tag}
          onChange={(event) => setQuery({ tag: event.currentTarget.value.trim() })}
        />
      )}
    </div>
  );
  return (
    <>
      <Heading
        title="Cost"
        about="Estimates, at today's prices and by days in UTC. They are not the bill."
        actions={controls}
      />
      {(fleet || problem) && <Reading key={`${since} ${grouping}`} since={since} by={grouping} />}
    </>
  );
}
