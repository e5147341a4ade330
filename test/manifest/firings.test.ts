import fc from 'fast-check';
import { expect, it } from 'vitest';
import { comingFirings, cronOf, pastFirings } from '../../model/manifest/schedule.ts';
import { remembered } from '../../model/remembered.ts';

const HOUR = 3_600_000;

/** Changes of the clocks: by an hour each way, by half an hour, by two, at midnight, and by a whole day. */
const CHANGES = [
  ['Europe/Berlin', '2027-03-28T01:00Z'],
  ['Europe/Berlin', '2027-10-31T01:00Z'],
  ['America/New_York', '2027-03-14T07:00Z'],
  ['America/New_York', '2027-11-07T06:00Z'],
  ['Australia/Lord_Howe', '2027-04-03T15:00Z'],
  ['Australia/Lord_Howe', '2027-10-02T15:30Z'],
  ['Antarctica/Troll', '2027-03-28T01:00Z'],
  ['Antarctica/Troll', '2027-10-31T01:00Z'],
  ['America/Santiago', '2027-04-04T03:00Z'],
  ['America/Santiago', '2027-09-05T04:00Z'],
  ['Pacific/Chatham', '2027-04-03T14:00Z'],
  ['Pacific/Apia', '2011-12-30T10:00Z'],
];

const upTo = (max: number) => fc.integer({ min: 0, max });
const field = (max: number, ...others: string[]) => fc.oneof(upTo(max).map(String), fc.constantFrom(...others));
const days = fc.oneof(
  fc.constantFrom('* * *', '* * MON-FRI', '* * SUN', '* * 6,7', '? * ?'),
  fc
    .tuple(
      fc.constantFrom('*', '1', '28-31', '29', '*/10', 'L', 'LW', '15W'),
      fc.constantFrom('*', '2', 'MAR,OCT', '*/3'),
      fc.constantFrom('*', 'SAT', '0#2', '0L', '+SUN'),
    )
    .map((fields) => fields.join(' ')),
);
const pattern = fc.oneof(
  { weight: 1, arbitrary: fc.constantFrom('@daily', '@hourly', '@monthly', ' 30  2 * * * ') },
  {
    weight: 12,
    arbitrary: fc
      .tuple(field(59, '0', '30', '*', '*/20', '0,45'), field(23, '0', '1', '2', '23', '*', '*/5', '1-3'), days)
      .map((fields) => fields.join(' ')),
  },
);

const edge = fc.constantFrom(0, -1, 1, 999, -1000, 61_500);
const nearAChange = fc
  .tuple(fc.constantFrom(...CHANGES), fc.oneof(fc.integer({ min: -12, max: 12 }), fc.integer({ min: -400, max: 400 })))
  .map(([[timezone, change], halfHours]) => ({ timezone, time: Date.parse(change) + (halfHours * HOUR) / 2 }));
const anywhere = fc.record({
  timezone: fc.constantFrom('UTC', ...Intl.supportedValuesOf('timeZone')),
  time: upTo(5 * 8760).map((hours) => Date.UTC(2026, 0) + hours * HOUR),
});

it("finds the firings that the library's own search in the zone finds", () => {
  const moment = fc.oneof({ weight: 3, arbitrary: nearAChange }, { weight: 1, arbitrary: anywhere });
  const property = fc.property(pattern, moment, edge, (at, { timezone, time: whole }, shift) => {
    const time = whole + shift;
    const schedule = { timezone, rules: [{ at }] };
    const cron = cronOf({ at }, timezone);
    const coming = [];
    for (const firing of comingFirings(schedule, time)) if (coming.push(firing.at) === 4) break;
    expect(coming).toEqual(cron.nextRuns(4, new Date(time)).map(Number));
    const justAfter = new Date(Math.floor(time / 1000) * 1000 + 1000);
    expect(pastFirings(schedule, time).map((firing) => firing.at)).toEqual(cron.previousRuns(1, justAfter).map(Number));
  });
  fc.assert(property, { seed: 7, numRuns: 600 });
});

it('finds no firing of a day that never comes', () => {
  const schedule = { timezone: 'Europe/Berlin', rules: [{ at: '0 0 30 2 *' }] };
  expect([...pastFirings(schedule, Date.UTC(2027, 0)), ...comingFirings(schedule, Date.UTC(2027, 0))]).toEqual([]);
});

it('remembers recent results, and forgets old ones', () => {
  const asked = [];
  const work = remembered(2, (key: number) => asked.push(key));
  for (const key of [1, 1, 2, 3, 4, 5, 5, 1]) work(key);
  expect(asked).toEqual([1, 2, 3, 4, 5, 1]);
});
