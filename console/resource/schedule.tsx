import type { JSX } from 'preact';
import type { ResourceView, TransitionView } from '../../client/index.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { Card } from '../ui/page.tsx';
import { clockTime, Relative } from '../ui/time.tsx';
import { transitionSentence } from '../words.ts';
import { daysOf, stretchesOf, WEEK } from './week.ts';

const STATE_TITLES = { present: 'Awake', absent: 'Asleep', expired: 'Expired', unknown: 'Not listed yet' };
const OVERDUE_TITLES = {
  sleep: 'Awake, though due to sleep',
  wake: 'Asleep, though due to wake',
  expiry: 'Due to expire',
};
const WEEKDAY = new Intl.DateTimeFormat(undefined, { weekday: 'short' });
/** A shorter part of a day has no room for its name. */
const SHORTEST_NAMED = WEEK / 12;

const share = (milliseconds: number): string => `${(100 * milliseconds) / WEEK}%`;

export function Upcoming({ transitions }: { transitions: TransitionView[] }): JSX.Element {
  return (
    <ul class="upcoming">
      {transitions.map((transition) => (
        <li key={transition.at + transitionSentence(transition)}>
          <span>{transitionSentence(transition)}</span>
          <span class="muted">
            {clockTime(transition.at)} · <Relative time={transition.at} />
          </span>
        </li>
      ))}
    </ul>
  );
}

export function Schedule({ status }: Pick<ResourceView, 'status'>): JSX.Element {
  const now = Date.now();
  const transitions = changesAmong(status.transitions);
  const stretches = stretchesOf(status, now);
  const titles = { ...STATE_TITLES, overdue: status.due && OVERDUE_TITLES[status.due] };
  const changes = transitions.filter(({ at, set }) => set && Date.parse(at) < now + WEEK);
  const listed = transitions.filter(
    ({ at, state }, index) => Date.parse(at) < now + WEEK || index === 0 || state === 'expired',
  );
  const legend = (
    <span class="legend muted">
      {[...new Set(stretches.map(({ state }) => state))].map((state) => (
        <span key={state}>
          <i class={state} /> {titles[state]}
        </span>
      ))}
      {changes.length > 0 && (
        <span>
          <i class="change" /> Change
        </span>
      )}
    </span>
  );
  return (
    <Card title="The next seven days" aside={legend}>
      {status.holds.length > 0 && <p>None of this happens while it is on hold.</p>}
      <div role="img" aria-label="The week's schedule. What comes next is listed below.">
        <div class="strip">
          {stretches.map(({ state, from, to }) => (
            <span
              key={to}
              class={state}
              style={{ width: share(to - from) }}
              title={`${titles[state]} from ${clockTime(from)} to ${clockTime(to)}`}
            />
          ))}
          {changes.map((change) => (
            <i
              key={change.at + transitionSentence(change)}
              class="change"
              style={{ left: share(Date.parse(change.at) - now) }}
              title={`${clockTime(change.at)}: ${transitionSentence(change)}`}
            />
          ))}
        </div>
        <div class="days">
          {daysOf(now).map(({ from, to }) => (
            <span key={to} style={{ width: share(to - from) }}>
              {to - from >= SHORTEST_NAMED && WEEKDAY.format(from)}
            </span>
          ))}
        </div>
      </div>
      <Upcoming transitions={listed} />
    </Card>
  );
}
