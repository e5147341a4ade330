/** How a schedule divides up time. */
import type { Schedule } from '../manifest/envelope.ts';
import { comingFirings, type Firing, pastFirings, valuesAfter } from '../manifest/schedule.ts';
import type { Block } from '../spec/paths.ts';

export interface Phase {
  /** Of the whole time. */
  share: number;
  present: boolean;
  values: Block;
}

const WEEK_MS = 7 * 86_400_000;
/** A Monday. Any would do, and a fixed one gives a manifest the same figure on every day. */
const TYPICAL_START = Date.UTC(2029, 0, 1);
/** Rules that fire more often than this are judged by the time that they have covered by then. */
const MOST_FIRINGS = 2500;

export function phasesBetween(schedule: Schedule | undefined, from: number, to: number): Phase[] {
  if (!schedule || to <= from) return [{ share: 1, present: true, values: {} }];
  const phases = new Map<string, Phase>();
  const coming = comingFirings(schedule, from);
  let fired: Firing[] = pastFirings(schedule, from);
  let reached = from;
  for (let count = 0; reached < to && count < MOST_FIRINGS; count++) {
    const next: Firing | undefined = coming.next().value;
    const until = Math.min(next?.at ?? to, to);
    const present = fired.findLast(({ rule }) => rule.state)?.rule.state !== 'absent';
    const values = present ? valuesAfter(fired) : {};
    const key = JSON.stringify([present, values]);
    phases.set(key, { present, values, share: (phases.get(key)?.share ?? 0) + until - reached });
    if (next) fired = [...fired.filter(({ rule }) => rule !== next.rule), next];
    reached = until;
  }
  return [...phases.values()].flatMap((phase) =>
    phase.share > 0 ? [{ ...phase, share: phase.share / (reached - from) }] : [],
  );
}

const repeatsWeekly = ({ at }: Schedule['rules'][number]): boolean => /^\S+\s+\S+\s+\*\s+\*\s+[^#L]+$/i.test(at.trim());

/** Over a week, or a year where a rule names a day or a month. In UTC, so that daylight saving skews no week. */
export function typicalPhases(schedule: Schedule | undefined): Phase[] {
  const weeks = schedule?.rules.every(repeatsWeekly) ? 1 : 52;
  return phasesBetween(schedule && { ...schedule, timezone: 'UTC' }, TYPICAL_START, TYPICAL_START + weeks * WEEK_MS);
}
