import type { JSX } from 'preact';
import type { Facet, FleetView, Query, Standing } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { setQuery } from '../routing.ts';
import { LOOKS } from '../ui/badge.tsx';
import { Menu } from '../ui/fields.tsx';
import { Icon } from '../ui/icon.tsx';
import { Search } from '../ui/search.tsx';
import { capitalised, cloudTitle, kindTitle } from '../words.ts';

export const ROWS_AT_A_TIME = 50;

const TILES = {
  failed: 'Failed',
  unchecked: 'Checks failing',
  held: 'On hold',
  drifted: 'Drifted',
  running: 'In progress',
  ready: 'Ready',
  asleep: 'Asleep',
} satisfies Partial<Record<Standing, string>>;
const TILED = Object.keys(TILES) as (keyof typeof TILES)[];

const VALUE_TITLES: Record<Facet, (value: string) => string> = {
  team: String,
  workspace: String,
  cloud: cloudTitle,
  kind: kindTitle,
  region: String,
  account: String,
};
const FACETS = Object.keys(VALUE_TITLES) as Facet[];

/** Filters and the number of rows live in the address, so that a view can be bookmarked and survives Back. */
export function filtersIn(query: URLSearchParams): Query<'getFleet'> & { limit: number } {
  const rows = Math.floor(Number(query.get('rows'))) || 0;
  return {
    ...Object.fromEntries([...FACETS, 'q'].map((name) => [name, query.get(name) || undefined])),
    standing: TILED.find((standing) => standing === query.get('phase')),
    limit: Math.min(Math.max(rows, ROWS_AT_A_TIME), LIMITS.overviewItems),
  };
}

const setFilter = (name: string, value: string): void => setQuery({ [name]: value, rows: '' });

export function Counts({ counts, query }: Pick<FleetView, 'counts'> & { query: URLSearchParams }): JSX.Element {
  return (
    <fieldset class="tiles" aria-label="Filter by state">
      {TILED.map((standing) => {
        const chosen = query.get('phase') === standing;
        const { tone, icon } = LOOKS[standing];
        return (
          <button
            key={standing}
            type="button"
            class={`tile ${counts[standing] > 0 ? tone : 'empty'}`}
            aria-pressed={chosen}
            onClick={() => setFilter('phase', chosen ? '' : standing)}
          >
            <strong>{counts[standing].toLocaleString('en')}</strong>{' '}
            <span>
              <Icon name={icon} />
              {TILES[standing]}
            </span>
          </button>
        );
      })}
    </fieldset>
  );
}

export function Filters({ facets, query }: Pick<FleetView, 'facets'> & { query: URLSearchParams }): JSX.Element {
  return (
    <search class="filters">
      <Search
        text={query.get('q') ?? ''}
        placeholder="Search names, tags, ids and errors"
        onChange={(text) => setFilter('q', text)}
      />
      {FACETS.map((facet) => {
        const chosen = query.get(facet) ?? '';
        const values = [...new Set([...facets[facet], chosen])].filter(Boolean);
        // A resource may have no team or workspace, so there even a single value narrows the list.
        const fewest = facet === 'team' || facet === 'workspace' ? 1 : 2;
        if (values.length < fewest && !chosen) return null;
        return (
          <Menu
            key={facet}
            label={capitalised(facet)}
            value={chosen}
            options={[
              ['', `All ${facet}s`],
              ...values.map((each): [string, string] => [each, VALUE_TITLES[facet](each)]),
            ]}
            onChange={(value) => setFilter(facet, value)}
          />
        );
      })}
    </search>
  );
}
