import type { ResourceView, TransitionView } from '../../client/index.ts';

export const WEEK = 7 * 86_400_000;

/** The API lists no more transitions than this, apart from an override's end and the expiry. */
const MOST_LISTED = 60;

export interface Stretch {
  state: NonNullable<TransitionView['state']> | 'unknown' | 'overdue';
  from: number;
  to: number;
}

/** The coming seven days, as stretches of one state each. */
export function stretchesOf(
  { transitions, awake, due }: Pick<ResourceView['status'], 'transitions' | 'awake' | 'due'>,
  now: number,
): Stretch[] {
  const end = now + WEEK;
  const turns: { at: string; state?: Stretch['state']; already?: true }[] = [...transitions];
  const firings = transitions.filter(({ state }) => state !== 'expired');
  const last = firings.at(-1);
  if (last && firings.length >= MOST_LISTED) turns.splice(firings.length, 0, { at: last.at, state: 'unknown' });

  const meant = awake ? 'present' : 'absent';
  let open: Stretch = { state: due ? 'overdue' : meant, from: now, to: end };
  const stretches = [open];
  for (const { at, state, already } of turns) {
    const from = Math.max(now, Date.parse(at));
    const isOverdue = due === 'expiry' && state === 'expired';
    if (!state || already || isOverdue || state === open.state || from >= end) continue;
    open.to = from;
    open = { state, from, to: end };
    stretches.push(open);
  }
  return stretches.filter(({ from, to }) => to > from);
}

/** The viewer's days, the first and last of them cut to the week. */
export function daysOf(now: number): { from: number; to: number }[] {
  const days = [];
  for (let from = now; from < now + WEEK; ) {
    const to = Math.min(new Date(from).setHours(24, 0, 0, 0), now + WEEK);
    days.push({ from, to });
    from = to;
  }
  return days;
}
