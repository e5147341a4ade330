import { CronDate } from 'croner';
import { remembered } from '../remembered.ts';

const HOUR_MS = 3_600_000;
/** Longer than the time that daylight saving skips or repeats anywhere. */
const MARGIN_HOURS = 3;

/** What the zone's clocks show, to the second, as if that were a time in UTC. */
export function wallClock(time: number, timezone: string): number {
  const { year, month, day, hour, minute, second } = new CronDate(new Date(time), timezone);
  return Date.UTC(year, month, day, hour, minute, second);
}

const offsetAt = remembered(
  4096,
  (hour: number, timezone: string) => wallClock(hour * HOUR_MS, timezone) - hour * HOUR_MS,
);

/** How far the zone is ahead of UTC. Undefined within some hours of a change of its clocks. */
export function steadyOffset(time: number, timezone: string): number | undefined {
  // Intl is slow, so it is asked only about whole days, or else whole hours, which many times have in common.
  const hour = time / HOUR_MS;
  for (const unit of [24, 1]) {
    const before = offsetAt(Math.floor((hour - MARGIN_HOURS) / unit) * unit, timezone);
    if (before === offsetAt(Math.ceil((hour + MARGIN_HOURS) / unit) * unit, timezone)) return before;
  }
  return undefined;
}
