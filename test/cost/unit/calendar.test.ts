import fc from 'fast-check';
import { expect, it } from 'vitest';
import { phasesBetween, typicalPhases } from '../../../model/cost/calendar.ts';
import { pastFirings } from '../../../model/manifest/schedule.ts';

const HOUR_MS = 3_600_000;
const awake = (phases) => phases.reduce((sum, { present, share }) => sum + (present ? share : 0), 0);

it('agrees with asking, hour by hour, which rule fired last', () => {
  const at = fc
    .tuple(
      fc.constantFrom('0 0', '0 7', '0 */5', '0 9-11,23'),
      fc.constantFrom('* * *', '* * MON-FRI', '* * 0', '3 * *', 'L * *', '1,2 * SAT', '* * FRI#1'),
    )
    .map((fields) => fields.join(' '));
  const rules = fc.array(fc.record({ at, state: fc.constantFrom('present', 'absent') }), {
    minLength: 1,
    maxLength: 3,
  });
  const zone = fc.constantFrom('UTC', 'Asia/Shanghai', 'America/Los_Angeles');
  fc.assert(
    fc.property(rules, zone, fc.nat(100), (rules, timezone, start) => {
      const from = Date.UTC(2027, 0, 27, start);
      const hours = Array.from({ length: 100 }, (_, hour) => from + hour * HOUR_MS);
      const present = hours.filter((time) => pastFirings({ rules, timezone }, time).at(-1).rule.state === 'present');
      expect(awake(phasesBetween({ rules, timezone }, from, from + 100 * HOUR_MS))).toBeCloseTo(
        present.length / 100,
        6,
      );
    }),
    { seed: 21, numRuns: 25 },
  );
});

it('covers the whole year, however often a rule fires', () => {
  const rules = [
    { at: '0 0 31 12 *', state: 'absent' },
    { at: '0 0 3 1 *', state: 'present' },
    { at: '* * * * *', set: { desired_capacity: 50 } },
  ];
  expect(awake(typicalPhases({ timezone: 'UTC', rules }))).toBeCloseTo(362 / 365, 6);
});
