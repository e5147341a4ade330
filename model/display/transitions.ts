import type { TransitionView } from '../contract/views.ts';
import { inline } from './values.ts';

/** Leaves out a wake of what will be awake by then, and a sleep of what will be asleep. */
export function changesAmong(transitions: TransitionView[]): TransitionView[] {
  return transitions.flatMap(({ at, state, set, already }): TransitionView[] => {
    if (!already) return [{ at, state, set }];
    return set ? [{ at, set }] : [];
  });
}

/** Such as `wakes; size becomes 5`. */
export function transitionText(
  { state, set = {} }: TransitionView,
  stateWords: Record<NonNullable<TransitionView['state']>, string>,
): string {
  const settings = Object.entries(set).map(([path, value]) => `${path} becomes ${inline(value)}`);
  return [...(state ? [stateWords[state]] : []), ...settings].join('; ');
}
