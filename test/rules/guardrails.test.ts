import { expect, it } from 'vitest';
import { TASK_NODES, viewsOf } from '../bed/examples.ts';
import { OFFICE_HOURS, runTo } from '../engine/office.ts';
import { company, lakeCalled } from './company.ts';

const DEV = 'risk-dev-lake';
const SMALL = { name: 'small-dev', when: 'name.contains("-dev-")', require: 'nodes <= 7', message: 'At most 7 nodes.' };
const DENIED = {
  status: 422,
  code: 'denied',
  errors: [{ guardrail: 'small-dev', message: expect.stringContaining('At most 7 nodes.') }],
};
const dev = (tasks, settings = {}, edits = {}) => lakeCalled(DEV, { [TASK_NODES]: tasks, ...edits }, settings);

it('a guardrail denies a plan, an apply and an import, also to an admin, and nothing is stored', async () => {
  const { bed, risk } = await company();
  await bed.apply(await dev(4));
  const { external_id } = await viewsOf(bed, DEV).status();
  await bed.finished(risk.deleteResource(DEV, { keep: true }));
  bed.setRules({ guardrails: [SMALL] });
  const { kind, region } = await dev(4);
  await expect(risk.plan(DEV, await dev(4))).rejects.toMatchObject(DENIED);
  await expect(bed.api.putResource(DEV, await dev(4))).rejects.toMatchObject(DENIED);
  await expect(risk.importResource(DEV, { kind, region, external_id })).rejects.toMatchObject(DENIED);
  const rules = [{ at: '0 3 * * *', set: { [TASK_NODES]: 4 } }];
  await expect(risk.putResource(DEV, await dev(2, { schedule: { rules } }))).rejects.toMatchObject(DENIED);
  expect((await bed.api.listResources()).items).toEqual([]);
});

it('one that only warns does so in the plan and the status', async () => {
  const { bed, risk } = await company({ guardrails: [{ ...SMALL, mode: 'warn' }] });
  expect((await risk.plan(DEV, await dev(4))).warnings).toEqual(['The guardrail small-dev: At most 7 nodes.']);
  await bed.apply(await dev(4));
  expect((await risk.getResource(DEV)).status.violations).toMatchObject([{ guardrail: 'small-dev', mode: 'warn' }]);
});

it('one that cannot be evaluated denies, and says why', async () => {
  const { risk } = await company({ guardrails: [{ name: 'owned', require: 'tags.owner != ""' }] });
  await expect(risk.plan(DEV, await dev(2))).rejects.toMatchObject({
    code: 'denied',
    message: expect.stringContaining('owner'),
  });
});

it('a new one shows in the status, and stops only what makes it worse', async () => {
  const { bed, risk, setRules } = await company({}, { sweepSeconds: 1800 });
  const nights = { schedule: { rules: OFFICE_HOURS } };
  await bed.apply(await dev(6, nights));
  setRules({ guardrails: [SMALL] });
  expect((await risk.listResources()).items[0].status).toMatchObject({
    phase: 'ready',
    violations: [{ mode: 'deny' }],
  });
  await expect(risk.putResource(DEV, await dev(7, nights))).rejects.toMatchObject(DENIED);
  await bed.apply(await dev(6, nights, { 'tags.team': 'other' }));
  await bed.apply(await dev(5, nights));
  await runTo(bed, 33);
  expect(viewsOf(bed, DEV).object().nodes.task).toBe(5);
  await bed.apply(await dev(3, nights));
  expect((await risk.getResource(DEV)).status).not.toHaveProperty('violations');
});

it('an ignored count makes no room under a limit, and shows in the status once it breaks one', async () => {
  const { bed, risk, setRules } = await company({ guardrails: [SMALL] });
  const ignoring = { policy: { ignore: [TASK_NODES] } };
  await bed.apply(await dev(3));
  await bed.apply(await dev(0, ignoring));
  const moreCore = await dev(0, ignoring, { 'node_groups.core.node_count': 5 });
  await expect(risk.putResource(DEV, moreCore)).rejects.toThrow('with the values that policy.ignore keeps');
  setRules({ guardrails: [{ ...SMALL, require: 'nodes <= 6' }] });
  expect((await risk.getResource(DEV)).status.violations).toHaveLength(1);
  await bed.apply(await dev(0, ignoring, { 'tags.team': 'other' }));
});

it.each([false, true])('a rename into one is denied (only changed: %s)', async (onlyChanged) => {
  const { bed, risk } = await company({ guardrails: [SMALL] });
  const large = await dev(6);
  await bed.apply({ ...large, name: 'risk-large' });
  await expect(risk.putResource(DEV, { ...large, renamed_from: 'risk-large' }, { onlyChanged })).rejects.toMatchObject(
    DENIED,
  );
  expect((await risk.listResources()).items).toMatchObject([{ name: 'risk-large' }]);
});
