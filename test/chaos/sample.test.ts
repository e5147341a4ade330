import { describe, expect, it } from 'vitest';
import { SUBJECTS } from '../conformance/families.ts';
import { findingsWithout, play, select } from './campaign.ts';
import { MUTATIONS } from './mutations.ts';
import { POOL } from './upgrades/fleet.ts';

async function expectNoViolation(selection, leastRuns) {
  const { counts, findings } = await play(select(selection));
  expect(findings).toEqual([]);
  expect(counts.runs).toBeGreaterThanOrEqual(leastRuns);
}

/** Each scenario once, and each family of kinds. */
const UPGRADES = [
  'alicloud_emr_cluster/create-first',
  'azurerm_hdinsight_spark_cluster/create-first-fails',
  'alicloud_emrv2_cluster/abort',
  'alicloud_emrv2_cluster/roll-fails',
  ...['promote', 'roll', 'roll-refilled', 'roll-cancelled', 'drained-shrink'].map((name) => `${POOL}/${name}`),
];

describe('a sample of the fault campaign', () => {
  it('survives a lost reply at each effect of a scale-out', () =>
    expectNoViolation({ patterns: ['alicloud_emrv2_cluster/scale-out/*/*/lose-reply'] }, 30));

  it('survives random mixes of faults', () => expectNoViolation({ patterns: ['random'], randomRuns: 30 }, 30));

  it.each(UPGRADES)('survives a crash after each cloud write of %s', async (scenario) => {
    const cases = [];
    for await (const each of select({ patterns: [`${scenario}/*/*/crash-after`] }))
      if (/-send\/\d+-[A-Z]/.test(each.id)) cases.push(each);
    expect(cases).not.toEqual([]);
    expect((await play(cases)).findings).toEqual([]);
  });

  it('survives random mixes of faults in upgrades', () =>
    expectNoViolation({ patterns: ['random-upgrade'], randomRuns: 30 }, 9));

  it.each(SUBJECTS.map(({ kind }) => kind))('leaks no secret of %s', (kind) =>
    expectNoViolation({ patterns: [`${kind}/secrets`] }, 1),
  );

  it.each(Object.entries(MUTATIONS))('finds what %s breaks', async (mutation, { breaks }) => {
    expect((await findingsWithout(mutation)).map(({ invariant }) => invariant)).toContain(breaks);
  });
});
