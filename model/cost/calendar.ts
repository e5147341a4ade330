/** How a schedule divides up time. Every day counts as 24 hours on the wall clock, whatever daylight saving does. */
import { Cron } from 'croner';
import type { Schedule } from '../manifest/envelope.ts';
import { pastFirings, type Rule, valuesAfter } from '../manifest/schedule.ts';
import { minutesOf } from '../manifest/timetable.ts';
import { wallClock } from '../manifest/zones.ts';
import type { Block } from '../spec/paths.ts';

export interface Phase {
  /** Of the whole time. */
  share: number;
  present: boolean;
  values: Block;
}

/** Rules by their place in the schedule, in the order in which they last fired. */
type Order = number[];

interface Timetable {
  index: number;
  /** After midnight. */
  times: number[];
  firesOn(day: number): boolean;
}

interface Day {
  /** Milliseconds, by the order that was in force as JSON. */
  spent: Map<string, number>;
  endsWith: Order;
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;
const YEAR_MS = 365 * DAY_MS;
/** Any day would do, and a fixed one gives a manifest the same figure whenever it is planned. */
const TYPICAL_START = Date.UTC(2029, 0, 1);

/** Asking the library for each firing of a year would take seconds. */
function timetableOf({ at }: Rule, index: number): Timetable {
  const times = minutesOf(at).map((each) => each * MINUTE_MS);
  const cron = new Cron(at, { utcOffset: 0, mode: '5-part' });
  return { index, times, firesOn: (day) => cron.match(new Date(day + (times[0] ?? 0))) };
}

function passDay(startsWith: Order, firing: Timetable[], from: number, to: number): Day {
  const firings = firing
    .flatMap(({ index, times }) => times.filter((time) => time >= from && time < to).map((time) => ({ index, time })))
    .sort((one, other) => one.time - other.time);
  const spent = new Map<string, number>();
  let [order, reached] = [startsWith, from];
  const passTo = (time: number): void => {
    if (time === reached) return;
    const key = JSON.stringify(order);
    spent.set(key, (spent.get(key) ?? 0) + time - reached);
    reached = time;
  };
  for (const { index, time } of firings) {
    passTo(time);
    order = [...order.filter((each) => each !== index), index];
  }
  passTo(to);
  return { spent, endsWith: order };
}

/** Most days are like an earlier one, and are worked out once. */
function daysOf(schedule: Schedule, from: number, length: number): Day[] {
  const timetables = schedule.rules.map(timetableOf);
  const start = wallClock(from, schedule.timezone);
  const known = new Map<string, Day>();
  const days: Day[] = [];
  let order = pastFirings(schedule, from).map(({ rule }) => schedule.rules.indexOf(rule));
  for (let midnight = start - (start % DAY_MS); midnight < start + length; midnight += DAY_MS) {
    const firing = timetables.filter(({ firesOn }) => firesOn(midnight));
    const [first, last] = [Math.max(start - midnight, 0), Math.min(start + length - midnight, DAY_MS)];
    const key = JSON.stringify([order, firing.map(({ index }) => index), first, last]);
    const day = known.get(key) ?? passDay(order, firing, first, last);
    known.set(key, day);
    days.push(day);
    order = day.endsWith;
  }
  return days;
}

/** The first year stands for a longer time. */
export function phasesBetween(schedule: Schedule | undefined, from: number, to: number): Phase[] {
  if (!schedule || to <= from) return [{ share: 1, present: true, values: {} }];
  const length = Math.min(to - from, YEAR_MS);
  const orders = new Map<string, number>();
  for (const { spent } of daysOf(schedule, from, length))
    for (const [order, milliseconds] of spent) orders.set(order, (orders.get(order) ?? 0) + milliseconds);

  const phases = new Map<string, Phase>();
  for (const [order, milliseconds] of orders) {
    const fired = (JSON.parse(order) as Order).flatMap((index) => schedule.rules[index] ?? []);
    const present = fired.findLast(({ state }) => state)?.state !== 'absent';
    const values = present ? valuesAfter(fired.map((rule) => ({ rule }))) : {};
    const key = JSON.stringify([present, values]);
    phases.set(key, { present, values, share: (phases.get(key)?.share ?? 0) + milliseconds / length });
  }
  return [...phases.values()];
}

const repeatsWeekly = ({ at }: Rule): boolean => /^\S+\s+\S+\s+\*\s+\*\s+[^#L]+$/i.test(at.trim());

/** Over a week, or a year where a rule names a day or a month. */
export function typicalPhases(schedule: Schedule | undefined): Phase[] {
  const length = schedule?.rules.every(repeatsWeekly) ? 7 * DAY_MS : YEAR_MS;
  return phasesBetween(schedule && { ...schedule, timezone: 'UTC' }, TYPICAL_START, TYPICAL_START + length);
}
