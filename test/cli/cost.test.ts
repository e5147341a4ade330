import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { HOUR } from '../bed/bed.ts';
import { pool, ROUND_PRICES, scale, WEEKDAYS } from '../cost/priced.ts';
import { LAKE, openShell } from './shell.ts';

const POOL_PRICES = { ...ROUND_PRICES, prices: ROUND_PRICES.prices.slice(0, 3) };
const yaml = (...manifests) =>
  manifests.map((each) => (typeof each === 'string' ? each : stringify(each))).join('---\n');

it('a life of under an hour is given in minutes', async () => {
  const { drover } = await openShell({ prices: POOL_PRICES });
  const { stdout } = await drover(['plan', '-f', '-'], { input: yaml(pool({}, { ttl: '10m' })) });
  expect(stdout).toContain('In all, for the 10 minutes until it expires: 0.33 USD\n');
});

it('a plan shows the cost of each change, and a total for each currency', async () => {
  const { drover, given } = await openShell({ prices: POOL_PRICES });
  await given(yaml(pool(), pool({}, { name: 'same' })));
  const added = pool({ enable_auto_scale: true }, { name: 'added', ttl: '8h' });
  const input = yaml(pool({ desired_capacity: 3 }), pool({}, { name: 'same' }), added, LAKE);
  const { stdout } = await drover(['plan', '-f', '-'], { input });
  expect(stdout).toContain('Estimated cost: 1,460.00 → 2,190.00 USD a month (+730.00)\n');
  expect(stdout).toContain('As it autoscales: 730.00 to 4,380.00 USD a month\n');
  expect(stdout).toContain('In all, for the 8 hours until it expires: 16.00 USD\n');
  expect(stdout).toContain('Unpriced, and not counted: service fee for ecs.g7.xlarge');
  const total =
    /Estimated total: 0.00 → [\d,.]+ CNY a month \(\+[\d,.]+\), and 2,920.00 → 5,110.00 USD a month \(\+2,190.00\)\./;
  expect(stdout).toMatch(total);
  expect(stdout).toContain('Not counted, for want of a price: all or part of analytics.\nEstimates leave out: tax; ');

  const comment = (await drover(['plan', '-f', '-', '--format', 'markdown'], { input })).stdout;
  expect(comment.split('###')[0]).toMatch(total);
  expect(comment).toContain('Estimated cost: 1,460.00 → 2,190.00 USD');
  expect((await drover(['delete', 'pool', '--dry-run'])).stdout).toContain('1,460.00 → 0.00 USD a month (-1,460.00)');
});

it('a plan gives no difference where a machine has no price', async () => {
  const { drover, given, bed } = await openShell();
  await given(yaml(pool()));
  bed.simulation.switches.set('tencentcloud.unpriced', 'S6.2XLARGE32');
  const { stdout } = await drover(['plan', '-f', '-'], {
    input: yaml(pool({ 'launch.instance_type': 'S6.2XLARGE32' })),
  });
  expect(stdout).toMatch(/Estimated cost: at least [\d.]+ CNY a month\n/);
  expect(stdout).toMatch(/Estimated total: at least [\d.]+ CNY a month.\n/);
});

it('a plan with no price at all shows no figure', async () => {
  const { drover, bed } = await openShell();
  bed.simulation.switches.set('tencentcloud.unpriced', '*');
  const { code, stdout } = await drover(['plan', '-f', '-'], { input: yaml(pool()) });
  expect(code).toBe(0);
  expect(stdout).toContain('Estimated cost: unpriced\n');
  expect(stdout).toContain('Estimated total: unpriced.\n');
});

it('cost prints a table with totals and waste, or JSON', async () => {
  const { drover, given, bed } = await openShell({ prices: ROUND_PRICES, sweepSeconds: 900 });
  expect((await drover(['cost'])).stdout).toBe('Nothing has run since 2026-12-05.\n');
  await given(yaml(pool(), pool({}, { name: 'office', schedule: WEEKDAYS })));
  scale(bed, { nodes: 3 });
  await bed.advance(20 * HOUR);
  const { stdout } = await drover(['cost', '--since', '2d']);
  expect(stdout).toMatch(/^Estimated cost since 2027-01-03 \(UTC\), at today's prices\nRESOURCE +CURRENCY +SPENT/);
  expect(stdout).toMatch(/\noffice +USD +(19|20)\.\d\d +0\.00 +(19|20)\.\d\d /);
  expect(stdout).toMatch(/\nTotal +USD +(79|80)\.\d\d +2,190\.00 /);
  expect(stdout).toContain('Waste\n  pool  730.00 USD a month  It has 1 node more than declared.');
  expect((await drover(['cost', '--by', 'kind', '--json'])).json()).toMatchObject({ by: 'kind', estimate: true });
  expect(await drover(['cost', '--by', 'colour'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('tag:KEY'),
  });
  expect((await drover(['cost', '--csv', '--json'])).code).toBe(1);
});

it('text in its CSV stays text, and a negative saving a number', async () => {
  const { drover, given, bed } = await openShell({ prices: ROUND_PRICES });
  const schedule = { rules: [{ at: '0 0 * * *', set: { desired_capacity: 4 } }] };
  await given(yaml(pool({ tags: { centre: '=1+2' } }, { schedule })));
  await bed.advance(HOUR);
  const [headings, row, end] = (await drover(['cost', '--by', 'tag:centre', '--csv'])).stdout.split('\n');
  expect(headings).toMatch(/^"tag:centre","currency","estimated_spent",/);
  expect(row).toMatch(/^"'=1\+2","USD",[\d.]+,2920,-[\d.]+,[\d.]+,"2026-.*"tax; /);
  expect(end).toBe('');
});

it('validate says which guardrails it leaves to a plan', async () => {
  const { drover, file } = await openShell();
  const rules = file('rules.yaml', stringify({ guardrails: [{ name: 'budget', require: 'monthly_cost < 1' }] }));
  const { code, stdout } = await drover(['validate', '-f', '-', '--rules', rules], { input: LAKE });
  expect(code).toBe(0);
  expect(stdout).toContain('Only a plan can check what needs a price: budget.');
});
