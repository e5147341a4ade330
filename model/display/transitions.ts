import type { TransitionView } from '../contract/views.ts';

/** Leaves out a wake of what will be awake by then, and a sleep of what will be asleep. */
export function changesAmong(transitions: TransitionView[]): TransitionView[] {
  return transitions.flatMap(({ at, state, set, already }): TransitionView[] => {
    if (!already) return [{ at, state, set }];
    return set ? [{ at, set }] : [];
  });
}
