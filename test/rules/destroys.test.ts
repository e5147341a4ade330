import { describe, expect, it } from 'vitest';
import { HOUR } from '../bed/bed.ts';
import { TASK_NODES } from '../bed/examples.ts';
import { OFFICE_HOURS, runTo } from '../engine/office.ts';
import { lakeCalled, PROD, pending, SRE_APPROVES } from './company.ts';

import { guarded, NIGHTS, prod } from './production.ts';

const SCALE_IN = {
  rule_name: 'evening',
  trigger_type: 'TIME_TRIGGER',
  activity_type: 'SCALE_IN',
  adjustment_value: 8,
  time_trigger: { launch_time: '19:00', recurrence_type: 'DAILY', recurrence_value: '1' },
};
const setsTasks = (count) => ({
  schedule: {
    rules: [
      { at: '0 18 * * *', set: { [TASK_NODES]: count } },
      { at: '0 6 * * *', set: { [TASK_NODES]: 2 } },
    ],
  },
});

const scalesDownTo = (min_capacity) => ({
  'node_groups.task.auto_scaling_policy': { constraints: { min_capacity, max_capacity: 8 }, scaling_rules: [SCALE_IN] },
});

describe('destroys', () => {
  const TTL = { ttl: '5d' };
  const ENFORCE = { policy: { drift: 'enforce' } };
  const cases = [
    ['a delete', true, {}, ({ risk }) => risk.deleteResource(PROD)],
    ['forgetting', true, {}, ({ risk }) => risk.deleteResource(PROD, { keep: true })],
    ['a replacement', true, {}, ({ put }) => put({ release_version: 'EMR-5.18.0' }, {}, { replace: true })],
    ['a rebuild', true, {}, ({ put }) => put({}, {}, { rebuild: true })],
    ['a shrink', true, {}, ({ put }) => put({ [TASK_NODES]: 1 })],
    [
      'the same manifest over surplus nodes',
      true,
      {},
      ({ put, meddle }) => meddle({ nodes: { task: 5 } }).then(() => put()),
    ],
    ['a sleep', true, NIGHTS, ({ risk }) => risk.sleep(PROD)],
    ['a new ttl', true, {}, ({ put }) => put({}, TTL)],
    ['a shorter ttl', true, TTL, ({ put }) => put({}, { ttl: '4d' })],
    ['a new sleep rule', true, {}, ({ put }) => put({}, NIGHTS)],
    [
      'another time zone',
      true,
      NIGHTS,
      ({ put }) => put({}, { schedule: { rules: OFFICE_HOURS, timezone: 'Europe/Lisbon' } }),
    ],
    ['a rule that shrinks', true, {}, ({ put }) => put({}, setsTasks(1))],
    ['a rule that shrinks further', true, setsTasks(1), ({ put }) => put({}, setsTasks(0))],
    [
      'a rule that grows, which may find more nodes',
      true,
      {},
      ({ put }) => put({}, { schedule: { rules: [{ at: '0 6 * * *', set: { [TASK_NODES]: 3 } }] } }),
    ],
    [
      'a rule that sets the declared size',
      true,
      {},
      ({ put }) => put({}, { schedule: { rules: [{ at: '0 6 * * *', set: { [TASK_NODES]: 2 } }] } }),
    ],
    ['an autoscaler that may remove nodes', true, {}, ({ put }) => put(scalesDownTo(1))],
    ['drift: enforce', true, {}, ({ put }) => put({}, ENFORCE)],
    [
      'enforcing a field that was ignored',
      true,
      { policy: { drift: 'enforce', ignore: [TASK_NODES] } },
      ({ put }) => put({}, ENFORCE),
    ],
    ['lifting protect', true, { policy: { protect: true } }, ({ put }) => put({}, {})],
    ['ending a pause that kept a ttl still', true, { ...TTL, policy: { paused: true } }, ({ put }) => put({}, TTL)],
    [
      'a new resource with a ttl',
      true,
      {},
      async ({ risk }) => risk.putResource('risk-prod-b', await lakeCalled('risk-prod-b', {}, TTL)),
    ],
    [
      'a rename out of the rule',
      true,
      {},
      async ({ risk }) =>
        risk.putResource(
          'risk-tmp',
          { ...(await prod()), name: 'risk-tmp', renamed_from: PROD },
          { onlyChanged: true },
        ),
    ],
    [
      'a rename within it',
      false,
      {},
      async ({ risk }) =>
        risk.putResource('risk-prod-b', { ...(await prod()), name: 'risk-prod-b', renamed_from: PROD }),
    ],
    ['the same manifest', false, { ...NIGHTS, ...TTL, ...ENFORCE }, ({ put }) => put()],
    [
      'growth under a schedule, a ttl and enforce',
      false,
      { ...NIGHTS, ...TTL, ...ENFORCE },
      ({ put }) => put({ [TASK_NODES]: 4 }),
    ],
    ['a longer ttl', false, TTL, ({ put }) => put({}, { ttl: '9d' })],
    ['dropping a schedule', false, NIGHTS, ({ put }) => put({}, {})],
    [
      'a rule that sets a tag',
      false,
      {},
      ({ put }) => put({}, { schedule: { rules: [{ at: '0 6 * * *', set: { 'tags.shift': 'early' } }] } }),
    ],
    ['an autoscaler that may only add nodes', false, {}, ({ put }) => put(scalesDownTo(2))],
    ['protecting', false, {}, ({ put }) => put({}, { policy: { protect: true } })],
    ['a new resource', false, {}, async ({ risk }) => risk.putResource('risk-prod-b', await lakeCalled('risk-prod-b'))],
    [
      'a wake for some hours',
      false,
      NIGHTS,
      ({ bed, risk }) => runTo(bed, 21).then(() => risk.wake(PROD, { for: '2h' })),
    ],
  ];

  it.each(cases)('for %s is %s', async (_, destroys, settings, request) => {
    const scene = await guarded(settings);
    const { bed, sre } = scene;
    const stored = () => JSON.stringify(bed.records);
    const before = stored();
    const { approval } = await request(scene).catch((error) => (error.approval ? error : Promise.reject(error)));
    expect(approval !== undefined).toBe(destroys);
    if (!approval) return;
    expect(approval.reasons).not.toEqual([]);
    await bed.advance(HOUR);
    expect([stored() === before, bed.writes]).toEqual([true, []]);
    const operation = await bed.finished(sre.approve(approval.id));
    expect([stored() === before, operation?.error ?? null]).toEqual([false, null]);
  });

  it('is true for a wake that brings the sleep forward, and not for one that puts it off', async () => {
    const { bed, risk } = await guarded(NIGHTS);
    await runTo(bed, 21);
    await bed.finished(risk.wake(PROD, { for: '5h' }));
    await risk.wake(PROD, { for: '6h' });
    await pending(risk.wake(PROD, { for: '1m' }));
    await risk.wake(PROD);
    await pending(risk.wake(PROD, { for: '8h' }));
  });

  it('is true for a lower floor of an autoscaler, and not for a higher one', async () => {
    const { bed, sre, put } = await guarded();
    await bed.finished(sre.approve((await pending(put(scalesDownTo(1)))).id));
    expect((await pending(put(scalesDownTo(0)))).reasons).toEqual(['It lets the autoscaler take task down to 0.']);
    await bed.finished(put(scalesDownTo(2)));
  });

  it('is true, and in the plan, for a rule that would finish a shrink that was stored but never made', async () => {
    const { bed, risk, put } = await guarded();
    const unmade = { [TASK_NODES]: 0, release_version: 'EMR-5.18.0' };
    await bed.finished(put(unmade, { policy: { ignore: [TASK_NODES, 'release_version'] } }));
    const settings = { schedule: { rules: [{ at: '0 18 * * *', set: { [TASK_NODES]: 0 } }] } };
    const plan = await risk.plan(PROD, await prod(unmade, settings));
    expect(plan.destroys).toMatchObject([{ cause: 'shrink', summary: expect.stringContaining('from 2 to 0') }]);
    await pending(put(unmade, settings));
  });

  it('is true for an import with a ttl, and for a retry that consents to a replacement', async () => {
    const { bed, risk, sre, status } = await guarded();
    const { external_id } = await status();
    await bed.finished(sre.approve((await pending(risk.deleteResource(PROD, { keep: true }))).id));
    const imported = await pending(risk.importResource(PROD, await prod({}, { ...TTL, external_id })));
    expect(imported.plan).toMatchObject({ adopts: external_id, destroys: [{ cause: 'expiry' }] });
    expect(await bed.finished(sre.approve(imported.id))).toMatchObject({ status: 'succeeded' });

    bed.simulation.switches.set('alicloud.create_ends_as', 'START_FAILED');
    await bed.finished(risk.putResource('risk-prod-b', await lakeCalled('risk-prod-b')));
    expect(await pending(risk.retry('risk-prod-b', { replace: true }))).toMatchObject({ request: 'retry' });
  });

  it("is judged by the old manifest too, so dropping a rule's tag does not get round it", async () => {
    const rule = { ...SRE_APPROVES, when: 'tags.team == "data-platform" && destroys' };
    const { put } = await guarded({}, {}, [rule]);
    expect((await pending(put({ 'tags.team': 'other' }))).reasons).toEqual([
      expect.stringContaining('no longer cover'),
    ]);
  });

  it('need not be in a rule, which then holds for every change', async () => {
    const { put } = await guarded({}, {}, [{ ...SRE_APPROVES, when: 'nodes > 7' }]);
    await put();
    await put({ [TASK_NODES]: 3 });
    expect(await pending(put({ [TASK_NODES]: 4 }))).toMatchObject({ reasons: [], rules: [{ when: 'nodes > 7' }] });
  });
});
