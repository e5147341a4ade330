import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { HistoryEntryView } from '../../client/index.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import { api } from '../api.ts';
import { useLive } from '../live.ts';
import { setQuery } from '../routing.ts';
import { Menu } from '../ui/fields.tsx';
import { Freshness, Heading } from '../ui/page.tsx';
import { Search } from '../ui/search.tsx';
import { clockTime } from '../ui/time.tsx';
import { Entries } from './entries.tsx';

interface EntriesRead {
  entries: HistoryEntryView[];
  /** Null once the oldest entry has been read. */
  next?: string | null;
}

const SHOWN_AT_A_TIME = 25;
/** A search that finds nothing stops after this many, and says how far it has looked. */
const READ_AT_A_TIME = 2000;
const DELETIONS: HistoryEntryView['event'][] = ['delete', 'forget', 'expiry'];

function filterOf(query: URLSearchParams): (entry: HistoryEntryView) => boolean {
  const words = query.get('q')?.toLowerCase().match(/\S+/g) ?? [];
  return ({ event, resource, caller, summary, message, workspace }) => {
    const text = [resource, caller, summary, message, workspace].join('\n').toLowerCase();
    return (query.get('show') !== 'deleted' || DELETIONS.includes(event)) && words.every((word) => text.includes(word));
  };
}

export function HistoryPage({ query }: { query: URLSearchParams }): JSX.Element {
  const [rounds, setRounds] = useState(1);
  const fits = filterOf(query);
  const most = rounds * SHOWN_AT_A_TIME;
  const live = useLive<EntriesRead>({
    subject: `${query} ${rounds}`,
    async read(before) {
      const newest = await api.listHistory({ limit: LIMITS.pageSize });
      // Entries never change, so those that were read are kept unless newer ones have come.
      const isCurrent = before !== undefined && before.entries[0]?.id === newest.items[0]?.id;
      let { entries, next } = isCurrent ? before : { entries: newest.items, next: newest.next };
      for (let read = 0; next && read < READ_AT_A_TIME && entries.filter(fits).length < most; read += LIMITS.pageSize) {
        const page = await api.listHistory({ limit: LIMITS.pageSize, next });
        [entries, next] = [[...entries, ...page.items], page.next];
      }
      return { entries, next };
    },
    pause: () => undefined,
  });
  const { entries = [], next } = live.value ?? {};
  const found = entries.filter(fits);
  const oldest = next && found.length <= most && entries.at(-1);
  return (
    <>
      <Freshness reading={live} />
      <Heading title="History" about="Who asked for what, newest first. It outlives a resource." />
      <section class="card flush">
        <search class="filters">
          <Search
            text={query.get('q') ?? ''}
            placeholder="Search names, people and messages"
            onChange={(q) => setQuery({ q })}
          />
          <Menu
            label="Show"
            value={query.get('show') ?? ''}
            options={[
              ['', 'Everything'],
              ['deleted', 'Deletes and expiries'],
            ]}
            onChange={(show) => setQuery({ show })}
          />
        </search>
        <Entries entries={found.slice(0, most)} />
        {live.value && (
          <footer>
            <output>
              {found.length === 0 ? 'Nothing matches' : `Showing ${Math.min(found.length, most)}`}
              {oldest ? `, back to ${clockTime(oldest.at)}.` : '.'}
            </output>
            {(next || found.length > most) && (
              <button type="button" onClick={() => setRounds(rounds + 1)}>
                Show older
              </button>
            )}
          </footer>
        )}
      </section>
    </>
  );
}
