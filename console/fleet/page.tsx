import type { JSX } from 'preact';
import { useContext } from 'preact/hooks';
import { LIMITS } from '../../model/contract/limits.ts';
import { api } from '../api.ts';
import { Caller } from '../caller.ts';
import { HoldDialog, Holds } from '../holds/holds.tsx';
import { PAUSES, type Reading, useLive } from '../live.ts';
import { addressOf, setQuery } from '../routing.ts';
import { Buttons } from '../ui/buttons.tsx';
import { useDialogs } from '../ui/dialog.tsx';
import { Icon } from '../ui/icon.tsx';
import { Freshness, Heading } from '../ui/page.tsx';
import { counted } from '../words.ts';
import { Counts, Filters, filtersIn, ROWS_AT_A_TIME } from './controls.tsx';
import { type Fleet, readFleet } from './reader.ts';
import { FleetTable } from './table.tsx';

/** Each round reads the whole index, so a fleet that is larger than this is read less often, for the same cost. */
const FULL_PACE_RESOURCES = 2000;

/** Shown at once on coming back from another page, while the fleet is read again. */
let lastSeen: (Reading<Fleet> & { subject: string }) | undefined;

function Welcome(): JSX.Element {
  return (
    <section class="card blank">
      <h2>No resources yet</h2>
      <p>Declare a cluster in a manifest. Drover shows its plan, builds the cluster and keeps it as declared.</p>
      <a class="button primary" href="/new">
        Start from an example
      </a>
      <p>
        Or, from a terminal: <code class="figure">drover apply -f cluster.yaml</code>
      </p>
    </section>
  );
}

function Listing({ fleet, query }: { fleet: Fleet; query: URLSearchParams }): JSX.Element {
  const { rows, matching, total } = fleet;
  const { limit, q } = filtersIn(query);
  return (
    <>
      <Counts counts={fleet.counts} query={query} />
      <section class="card flush">
        <Filters facets={fleet.facets} query={query} />
        {rows.length > 0 && <FleetTable rows={rows} />}
        <footer>
          <output>
            {matching === 0
              ? 'Nothing matches.'
              : `Showing ${rows.length.toLocaleString('en')} of ${counted(matching, 'resource')}`}
          </output>
          {matching < total && <a href="/">Clear filters</a>}
          <a href={addressOf('/history', { show: 'deleted', q: q?.includes('=') ? undefined : q })}>
            Deleted resources
          </a>
          {matching > limit && (
            <Buttons
              choices={[
                {
                  label: 'Show more',
                  whyNot: limit === LIMITS.overviewItems && 'This is the most that is listed. Use a filter.',
                  onPress: () => setQuery({ rows: String(limit + ROWS_AT_A_TIME) }),
                },
              ]}
            />
          )}
        </footer>
      </section>
    </>
  );
}

function summaryOf({ total, nodes, facets }: Fleet): string {
  return `${counted(total, 'resource')} with ${counted(nodes, 'node')} on ${counted(facets.cloud.length, 'cloud')}`;
}

export function FleetPage({ query }: { query: URLSearchParams }): JSX.Element {
  const subject = query.toString();
  const live = useLive<Fleet>({
    subject,
    initial: lastSeen?.subject === subject ? lastSeen : undefined,
    async read(before) {
      const value = await readFleet(api, filtersIn(query), before);
      lastSeen = { subject, value, at: new Date().toISOString() };
      return value;
    },
    pause: ({ total }) => PAUSES.usual * Math.max(1, total / FULL_PACE_RESOURCES),
  });
  const dialogs = useDialogs<'hold'>(live.refresh);
  const mayHold = useContext(Caller)?.admin ?? true;
  const fleet = live.value;
  const populated = fleet !== undefined && fleet.total > 0;
  const actions = (
    <Buttons choices={[mayHold && { label: 'Hold everything', onPress: dialogs.opener('hold') }]}>
      <a class="button primary" href="/new">
        <Icon name="plus" />
        New resource
      </a>
    </Buttons>
  );
  return (
    <>
      <Freshness reading={live} />
      <Heading title="Fleet" about={populated && summaryOf(fleet)} actions={populated && actions} />
      <Holds holds={fleet?.holds.filter(({ scope }) => scope !== 'resource') ?? []} onChange={live.refresh} />
      {fleet && (populated ? <Listing fleet={fleet} query={query} /> : <Welcome />)}
      {dialogs.open && <HoldDialog subject={{ scope: 'all' }} onClose={dialogs.close} />}
    </>
  );
}
