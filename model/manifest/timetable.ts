/** When a cron pattern fires on a wall clock, which knows no zone. Its days and its times of day are found apart. */
import { Cron, CronPattern } from 'croner';
import { remembered } from '../remembered.ts';

/** Later, or earlier. */
export type Direction = 1 | -1;

interface Timetable {
  /** Minutes after midnight, in order. */
  minutes: number[];
  /** The pattern's last three fields, which few schedules differ in. */
  days: string;
}

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

const chosen = (flags: number[]): number[] => [...flags.keys()].filter((index) => flags[index]);

const timetableOf = remembered(1024, (at: string): Timetable => {
  const { hour, minute, pattern } = new CronPattern(at, undefined, { mode: '5-part' });
  const ofHour = chosen(minute);
  return {
    minutes: chosen(hour).flatMap((each) => ofHour.map((past) => each * 60 + past)),
    days: pattern.trim().split(/\s+/).slice(2).join(' '),
  };
});

export const minutesOf = (at: string): readonly number[] => timetableOf(at).minutes;

/** Each takes 80 KB. */
const midnightsOf = remembered(32, (days: string) => new Cron(`0 0 ${days}`, { utcOffset: 0, mode: '5-part' }));

/** The midnight that begins the nearest of these days, from this one on or back. Infinite if there is none. */
const nearestDay = remembered(4096, (days: string, midnight: number, direction: Direction): number => {
  const from = new Date(midnight - direction * MINUTE_MS);
  const found = direction > 0 ? midnightsOf(days).nextRun(from) : midnightsOf(days).previousRuns(1, from)[0];
  return found?.getTime() ?? direction * Infinity;
});

/** The nearest firing strictly after or before this time. Infinite if there is none. */
export function nearestOnWallClock(at: string, time: number, direction: Direction): number {
  const { minutes, days } = timetableOf(at);
  const today = Math.floor(time / DAY_MS) * DAY_MS;
  const minuteOfDay = (time - today) / MINUTE_MS;
  const stillToday =
    direction > 0 ? minutes.find((each) => each > minuteOfDay) : minutes.findLast((each) => each < minuteOfDay);
  const day = nearestDay(days, stillToday === undefined ? today + direction * DAY_MS : today, direction);
  const minute = day === today ? stillToday : minutes.at(direction > 0 ? 0 : -1);
  return day + (minute ?? 0) * MINUTE_MS;
}
