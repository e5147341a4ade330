import { Cron } from 'croner';
import { remembered } from '../remembered.ts';
import { asBlock, type Block, parsePath, withValueAt } from '../spec/paths.ts';
import type { Shape } from '../spec/shape.ts';
import type { Schedule } from './envelope.ts';
import { type Direction, nearestOnWallClock } from './timetable.ts';
import { steadyOffset } from './zones.ts';

export type Rule = Schedule['rules'][number];

export interface Firing {
  rule: Rule;
  at: number;
}

/** A time that daylight saving skips fires as the clocks jump, and one that it repeats fires the first time. */
export function cronOf(rule: Rule, timezone: string): Cron {
  return new Cron(rule.at, { timezone, mode: '5-part' });
}

/** Undefined if the search begins or ends near a change of the clocks, where a time may be skipped or repeated. */
function nearestByOffset(at: string, timezone: string, time: number, direction: Direction): number | undefined {
  const present = steadyOffset(time, timezone);
  if (present === undefined) return undefined;
  const shown = nearestOnWallClock(at, time + present, direction);
  const then = Number.isFinite(shown) ? steadyOffset(shown - present, timezone) : undefined;
  if (then === undefined) return undefined;
  return then === present || then === steadyOffset(shown - then, timezone) ? shown - then : undefined;
}

/** Strictly after or before this time; infinite if there is none. The library's own search in a zone is slow. */
const nearestFiring = remembered(8192, (at: string, timezone: string, time: number, direction: Direction): number => {
  const quick = nearestByOffset(at, timezone, time, direction);
  if (quick !== undefined) return quick;
  const cron = cronOf({ at }, timezone);
  const found = direction > 0 ? cron.nextRun(new Date(time)) : cron.previousRuns(1, new Date(time))[0];
  return found?.getTime() ?? direction * Infinity;
});

/** Each rule's latest firing, oldest first. Of two at one moment, the rule that is written later comes later. */
export function pastFirings(schedule: Schedule | undefined, time: number): Firing[] {
  // The library looks strictly before a whole second.
  const justAfter = Math.floor(time / 1000) * 1000 + 1000;
  return (schedule?.rules ?? [])
    .map((rule) => ({ rule, at: nearestFiring(rule.at, schedule?.timezone ?? 'UTC', justAfter, -1) }))
    .filter(({ at }) => at > -Infinity)
    .sort((one, other) => one.at - other.at);
}

/** Every firing after this time, in order, without end. */
export function* comingFirings({ rules, timezone }: Schedule, time: number): Generator<Firing> {
  const cursors = rules.map((rule) => ({ rule, at: nearestFiring(rule.at, timezone, time, 1) }));
  for (;;) {
    const next = cursors.reduce((soonest, cursor) => (cursor.at < soonest.at ? cursor : soonest));
    if (next.at === Infinity) return;
    yield { ...next };
    next.at = nearestFiring(next.rule.at, timezone, next.at, 1);
  }
}

/** The values in force by field path, in the order in which they were last set. */
export function valuesAfter(firings: Pick<Firing, 'rule'>[]): Block {
  const values = new Map<string, unknown>();
  for (const [path, value] of firings.flatMap(({ rule }) => Object.entries(rule.set ?? {}))) {
    values.delete(path);
    values.set(path, value);
  }
  return Object.fromEntries(values);
}

export function withValues(shape: Shape, spec: Block, values: Block): Block {
  return Object.entries(values).reduce((result, [text, value]) => {
    const path = parsePath(text);
    return path ? asBlock(withValueAt(shape, result, path, value ?? undefined)) : result;
  }, spec);
}

/** The spec, and the spec under each rule. Between them they name every secret and parent that may be needed. */
export function specsUnderRules(shape: Shape, spec: Block, schedule: Schedule | undefined): Block[] {
  return [spec, ...(schedule?.rules ?? []).flatMap(({ set }) => (set ? [withValues(shape, spec, set)] : []))];
}

export const sleepsBySchedule = (schedule: Schedule | undefined): boolean =>
  schedule?.rules.some(({ state }) => state === 'absent') ?? false;

/** Text that is the same for two sleep rules that fire at the same times. */
export const sleepRuleOf = ({ at }: Rule, { timezone }: Schedule): string => `${at} ${timezone}`;

export const sleepRulesOf = (schedule: Schedule | undefined): string[] =>
  schedule?.rules.flatMap((rule) => (rule.state === 'absent' ? [sleepRuleOf(rule, schedule)] : [])) ?? [];
