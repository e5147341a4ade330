import { expect, it } from 'vitest';
import { LAKE } from '../bed/examples.ts';
import { company, pending, session } from '../rules/company.ts';
import { openPriced, pool, priceCalls, ROUND_PRICES, WEEKDAYS } from './priced.ts';

const BUDGET = { name: 'budget', require: 'monthly_cost <= 2000', message: 'At most 2,000 a month.' };
const DENIED = { code: 'denied', errors: [{ guardrail: 'budget' }] };
const plan = (bed, manifest) => bed.api.plan(manifest.name, manifest);

it("a guardrail on monthly_cost follows the schedule, and takes an autoscaler's ceiling", async () => {
  const bed = await openPriced({ rules: { guardrails: [BUDGET] } });
  await expect(plan(bed, pool())).resolves.toMatchObject({ warnings: [] });
  await expect(bed.api.putResource('pool', pool({ desired_capacity: 3 }))).rejects.toMatchObject(DENIED);
  await expect(plan(bed, pool({ desired_capacity: 3 }, { schedule: WEEKDAYS }))).resolves.toBeDefined();
  await expect(plan(bed, pool({ enable_auto_scale: true }))).rejects.toMatchObject(DENIED);
});

it('a resource that is over it already may get cheaper, and not dearer', async () => {
  const bed = await openPriced();
  await bed.apply(pool({ desired_capacity: 5 }));
  bed.setRules({ guardrails: [BUDGET] });
  expect((await bed.api.getResource('pool')).status.violations).toMatchObject([{ guardrail: 'budget' }]);
  await expect(plan(bed, pool({ desired_capacity: 4 }))).resolves.toBeDefined();
  await expect(plan(bed, pool({ desired_capacity: 6 }))).rejects.toMatchObject(DENIED);
});

it('a machine without a price is not taken to be within it, unless the guardrail says so', async () => {
  const bed = await openPriced({ prices: {}, rules: { guardrails: [{ ...BUDGET, require: 'monthly_cost < 1e9' }] } });
  // The fee has no price here either.
  await expect(plan(bed, LAKE)).resolves.toBeDefined();
  bed.simulation.switches.set('tencentcloud.unpriced', 'S5.LARGE8');
  await expect(plan(bed, pool())).rejects.toMatchObject({
    errors: [{ message: expect.stringContaining('a machine or a disk has no price') }],
  });
  bed.setRules({ guardrails: [{ ...BUDGET, when: 'priced' }] });
  await expect(plan(bed, pool())).resolves.toBeDefined();
});

it('a resource without a price may shrink, and not grow', async () => {
  const bed = await openPriced({ prices: {} });
  await bed.apply(pool());
  bed.simulation.switches.set('tencentcloud.unpriced', '*');
  bed.setRules({ guardrails: [BUDGET] });
  await expect(plan(bed, pool({ desired_capacity: 1 }))).resolves.toBeDefined();
  await expect(plan(bed, pool({ desired_capacity: 3 }))).rejects.toMatchObject(DENIED);
});

it('a rule for one currency is not passed over when nothing has a price', async () => {
  const bed = await openPriced({ prices: {}, rules: { guardrails: [{ ...BUDGET, when: 'currency == "CNY"' }] } });
  bed.simulation.switches.set('tencentcloud.unpriced', '*');
  await expect(plan(bed, pool())).rejects.toMatchObject(DENIED);
});

it('peak_monthly_cost bounds what a wake can start, and a denial gives the figure', async () => {
  const bed = await openPriced({ rules: { guardrails: [{ ...BUDGET, require: 'peak_monthly_cost <= 2000' }] } });
  const rules = [
    { at: '0 0 1 1 *', state: 'absent' },
    { at: '0 0 2 1 *', set: { desired_capacity: 5 } },
  ];
  await expect(plan(bed, pool({}, { schedule: { rules } }))).rejects.toMatchObject({
    errors: [{ message: expect.stringContaining('its peak_monthly_cost is an estimated 3,650.00 USD') }],
  });
});

it('an apply asks for no price unless a rule needs one', async () => {
  const bed = await openPriced({ prices: {}, rules: { guardrails: [{ name: 'small', require: 'nodes < 9' }] } });
  await bed.apply(LAKE);
  expect(priceCalls(bed)).toBe(0);
});

it('an approval can depend on monthly_cost, and its plan shows the cost', async () => {
  const approvals = [
    { when: 'currency == "USD" && monthly_cost > 2000', approvers: ['arn:aws:iam::111122223333:role/sre'] },
  ];
  const { bed, risk } = await company({ approvals }, { prices: ROUND_PRICES });
  const put = (desired_capacity) => risk.putResource('risk-pool', pool({ desired_capacity }, { name: 'risk-pool' }));
  await bed.finished(put(2));
  const approval = await pending(put(4));
  expect(approval.plan.cost).toMatchObject({ before: 1460, after: 2920 });
  await bed.finished(bed.as(session('sre')).approve(approval.id));
  expect(bed.simulation.inventory()[0].nodes).toEqual({ nodes: 4 });
});
