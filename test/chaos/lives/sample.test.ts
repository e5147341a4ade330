import { describe, expect, it } from 'vitest';
import { TESTED_FAMILIES } from '../../conformance/families.ts';
import { firstLifeWithout, playLives, selectLives } from './campaign.ts';

describe('a sample of the lives', { timeout: 600_000 }, () => {
  it('has no violation, on any family', async () => {
    const report = { counts: {}, findings: [] };
    await playLives(selectLives({ lives: 19 }), report);

    expect(report.findings).toEqual([]);
    for (const { subjects } of TESTED_FAMILIES)
      expect(subjects.some(({ kind }) => report.counts[`life of: ${kind}`] > 0)).toBe(true);
    for (const signIn of ['a key', 'tokens', 'tokens that expire unforeseen'])
      expect(report.counts[`life with: ${signIn}`]).toBeGreaterThan(0);
    for (const act of ['an unrelated merge', 'a rename', 'a stale pipeline', 'a stranger tries', 'approve a request'])
      expect(report.counts[`life act: ${act}`]).toBeGreaterThan(0);
    for (const authority of ['apply', 'rule', 'sleep', 'wake', 'drift', 'expiry'])
      expect(report.counts[`life write for: ${authority}`]).toBeGreaterThan(0);
  });

  it('finds a write that nobody asked for once a rule may do all that an apply may', async () => {
    expect((await firstLifeWithout('no-authority'))?.message).toMatch(/nobody had asked to/);
  });

  it('finds a destructive write that no second person approved once the rules ask for none', async () => {
    expect((await firstLifeWithout('no-approvals'))?.message).toMatch(/no second person had approved/);
  });

  it('finds due work undone once failed work is not tried again', async () => {
    expect((await firstLifeWithout('no-retry'))?.message).toMatch(/is still not done/);
  });
});
