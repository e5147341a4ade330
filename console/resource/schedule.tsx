import type { JSX } from 'preact';
import type { ResourceView, TransitionView } from '../../client/index.ts';
import { isMeantAwake } from '../fleet/selection.ts';
import { Card } from '../ui/page.tsx';
import { clockTime, Relative } from '../ui/time.tsx';
import { transitionSentence } from '../words.ts';
import { daysOf, stretchesOf, WEEK } from './week.ts';

const STATE_TITLES = { present: 'Awake', absent: 'Asleep', expired: 'Expired', unknown: 'Not listed yet' };
const WEEKDAY = new Intl.DateTimeFormat(undefined, { weekday: 'short' });
const MOST_UPCOMING = 4;
/** A shorter part of a day has no room for its name. */
const SHORTEST_NAMED = WEEK / 12;

const share = (milliseconds: number): string => `${(100 * milliseconds) / WEEK}%`;

export function Upcoming({ transitions }: { transitions: TransitionView[] }): JSX.Element {
  const shown = transitions.filter(({ state }, index) => index < MOST_UPCOMING || state === 'expired');
  return (
    <ul class="upcoming">
      {shown.map((transition) => (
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

export function Schedule({ resource }: { resource: ResourceView }): JSX.Element {
  const now = Date.now();
  const { transitions } = resource.status;
  const stretches = stretchesOf(transitions, isMeantAwake(resource), now);
  const changes = transitions.filter(({ at, set }) => set && Date.parse(at) < now + WEEK);
  const legend = (
    <span class="legend muted">
      {[...new Set(stretches.map(({ state }) => state))].map((state) => (
        <span key={state}>
          <i class={state} /> {STATE_TITLES[state]}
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
      <div role="img" aria-label="The week's schedule. What comes next is listed below.">
        <div class="strip">
          {stretches.map(({ state, from, to }) => (
            <span
              key={to}
              class={state}
              style={{ width: share(to - from) }}
              title={`${STATE_TITLES[state]} from ${clockTime(from)} to ${clockTime(to)}`}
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
      <Upcoming transitions={transitions} />
    </Card>
  );
}
