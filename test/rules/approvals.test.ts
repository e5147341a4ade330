import { describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../bed/bed.ts';
import { SPARK, storeSparkSecrets, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { OFFICE_HOURS, reject, runTo } from '../engine/office.ts';
import { company, lakeCalled, PROD, pending, SRE_APPROVES, session } from './company.ts';

const prod = (edits = {}, settings = {}) => lakeCalled(PROD, edits, settings);
const NIGHTS = { schedule: { rules: OFFICE_HOURS } };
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

/** Production runs with these settings, which were applied before there was any approval rule. */
async function guarded(settings = {}, options = {}, approvals = [SRE_APPROVES]) {
  const people = await company({}, options);
  const { bed, risk } = people;
  await bed.apply(await prod({}, settings));
  people.setRules({ approvals });
  bed.simulation.calls.length = 0;
  bed.events.length = 0;
  const put = async (edits = {}, changed = settings, terms = {}) =>
    risk.putResource(PROD, await prod(edits, changed), terms);
  return { ...people, ...viewsOf(bed, PROD), put };
}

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

describe('a request that waits', () => {
  it('is announced by its plan, shows that plan to the approver, and names both people afterwards', async () => {
    const { bed, risk, sre, put, object } = await guarded();
    const plan = await risk.plan(PROD, await prod({ [TASK_NODES]: 1 }));
    expect(plan.needs_approval).toMatchObject({ rules: [SRE_APPROVES] });
    expect((await risk.planDelete(PROD)).needs_approval).toMatchObject({ rules: [SRE_APPROVES] });
    const { id } = await pending(put({ [TASK_NODES]: 1 }, {}, { message: 'Quiet month' }));
    const { needs_approval, ...shown } = plan;
    expect((await sre.listApprovals()).items).toMatchObject([
      { id, plan: shown, message: 'Quiet month', ...needs_approval },
    ]);

    await bed.advance(1);
    const people = { requested_by: session('risk-dev'), approved_by: [session('sre')] };
    const operation = await bed.finished(sre.approve(id));
    expect([operation, object().nodes.task]).toMatchObject([{ status: 'succeeded', ...people }, 1]);
    expect(await risk.getApproval(id)).toMatchObject({ status: 'approved', operation: operation.id, ...people });
    expect((await sre.listApprovals()).items).toEqual([]);
    expect((await risk.listResourceHistory(PROD)).items.find(({ generation }) => generation === 2)).toMatchObject({
      caller: people.requested_by,
      approved_by: people.approved_by,
      message: 'Quiet month',
    });
    expect(bed.events.filter(({ detail }) => detail.approval)).toMatchObject([
      { type: 'Approval Requested', detail: { resource: PROD, approval: { id } } },
      { type: 'Approval Approved', detail: { approval: people } },
    ]);
  });

  it('is one request however often it is repeated', async () => {
    const { bed, risk } = await guarded();
    const [first, second] = [await pending(risk.deleteResource(PROD)), await pending(risk.deleteResource(PROD))];
    expect(second.id).toBe(first.id);
    expect(new Set(bed.events.map(({ detail }) => detail.id)).size).toBe(1);
  });

  it('cannot be approved by its requester under any session name, nor by a team mate, and an admin needs one too', async () => {
    const { bed, setRules } = await guarded();
    const admin = (person) => bed.as(session('platform', person));
    const { id } = await pending(admin('ann').deleteResource(PROD));
    for (const client of [admin('ann'), admin('bob'), bed.as(session('risk-dev')), bed.as(session('audit'))])
      await expect(client.approve(id)).rejects.toMatchObject({ status: 403, code: 'forbidden' });
    setRules({ approvals: [SRE_APPROVES], trusted_sessions: ['arn:aws:iam::111122223333:role/platform'] });
    await expect(admin('ann').approve(id)).rejects.toThrow('made this request');
    expect((await admin('bob').approve(id)).approval.status).toBe('approved');
  });

  it('needs an approver for each rule that applies', async () => {
    const finance = { when: 'destroys', approvers: ['arn:aws:iam::111122223333:role/finance'] };
    const { bed, risk, sre } = await guarded({}, {}, [SRE_APPROVES, finance]);
    const { id } = await pending(risk.deleteResource(PROD));
    for (const _ of [1, 2])
      expect(await sre.approve(id)).toEqual({ approval: expect.objectContaining({ status: 'pending' }) });
    const { operation } = await bed.as(session('finance')).approve(id);
    expect(operation.approved_by).toEqual([session('sre'), session('finance')]);
  });

  it('can be rejected, or withdrawn, and then stays so', async () => {
    const { bed, risk, sre, ads } = await guarded();
    const { id } = await pending(risk.deleteResource(PROD));
    await expect(ads.reject(id)).rejects.toMatchObject({ status: 403 });
    await expect(bed.as(session('risk-other')).reject(id)).rejects.toMatchObject({ status: 403 });
    expect((await sre.reject(id, { message: 'Not this week' })).approval).toMatchObject({
      status: 'rejected',
      reason: 'Not this week',
    });
    await expect(sre.approve(id)).rejects.toMatchObject({ status: 409 });
    const again = await pending(risk.deleteResource(PROD));
    expect((await risk.reject(again.id)).approval).toMatchObject({ status: 'rejected' });
    expect([again.id === id, bed.events.at(-1).type, bed.records[0].state.type]).toEqual([
      false,
      'Approval Rejected',
      'idle',
    ]);
  });

  it.each([
    ['its time has passed', 'in time', ({ bed }) => bed.advance(DAY)],
    ['the manifest has changed', 'has changed', ({ put }) => put({ 'tags.team': 'other' })],
    [
      'the resource was renamed',
      'has changed',
      async ({ risk }) =>
        risk.putResource('risk-prod-b', { ...(await prod()), name: 'risk-prod-b', renamed_from: PROD }),
    ],
    ['a newer revision has come', 'revision 6', ({ risk }) => risk.putWorkspace('risk', { revision: 6 })],
    [
      'the approval rules have changed',
      'rules have changed',
      ({ setRules }) => setRules({ approvals: [SRE_APPROVES], approval_ttl: '2d' }),
    ],
    [
      'its requester has lost the right',
      `${session('risk-dev')} may not`,
      ({ setRules }) => setRules({ approvals: [SRE_APPROVES], teams: [] }),
    ],
    [
      'a guardrail denies it',
      'Denied by the guardrail large',
      ({ setRules }) => setRules({ approvals: [SRE_APPROVES], guardrails: [{ name: 'large', require: 'nodes >= 6' }] }),
    ],
    [
      'it would remove other nodes by now',
      'no longer what its plan says',
      ({ meddle }) => meddle({ nodes: { task: 5 } }),
    ],
  ])('lapses once %s', async (_, reason, happen) => {
    const scene = await guarded();
    const { bed, sre, put } = scene;
    const { id } = await pending(put({ [TASK_NODES]: 1 }, {}, { workspace: 'risk', revision: 5 }));
    await happen(scene);
    await expect(sre.approve(id)).rejects.toMatchObject({ status: 409, message: expect.stringContaining(reason) });
    await bed.settle();
    expect([(await sre.getApproval(id)).status, bed.writes.includes('DecreaseNodes')]).toEqual(['lapsed', false]);
  });

  it('lapses once a secret of its manifest has changed', async () => {
    const { bed, sre } = await company({ approvals: [SRE_APPROVES] });
    await storeSparkSecrets(bed);
    const { id } = await pending(bed.api.putResource('a-prod-b', { ...SPARK, name: 'a-prod-b', ttl: '1d' }));
    await bed.api.putSecret('hdinsight-ssh-password', 'Changed-password-1');
    await expect(sre.approve(id)).rejects.toThrow('has lapsed');
  });
});

describe('an approval meets', () => {
  it('a schedule and an expiry, which then need no more', async () => {
    const { bed, sre, put } = await guarded({}, { sweepSeconds: 1800 });
    await sre.approve((await pending(put({}, { ...NIGHTS, ttl: '30h' }))).id);
    await runTo(bed, 42);
    expect(bed.writes).toEqual(['DeleteCluster', 'RunCluster', 'DeleteCluster']);
    expect((await bed.api.listOperations(PROD)).items[0].asked_by).toMatchObject({
      caller: session('risk-dev'),
      approved_by: [session('sre')],
    });
  });

  it('a hold, under which its operation waits, and a cancel, after which it is spent', async () => {
    const { bed, risk, sre } = await guarded();
    const { id } = await pending(risk.deleteResource(PROD));
    await risk.holdResource(PROD, 'wait');
    const { operation } = await sre.approve(id);
    await bed.advance(HOUR);
    await risk.cancel(PROD, operation.id);
    await risk.releaseResource(PROD);
    await sre.approve(id);
    await expect(risk.retry(PROD)).rejects.toThrow('Ask for it anew');
    expect((await pending(risk.deleteResource(PROD))).id).not.toBe(id);
    await bed.sweep();
    expect(bed.writes).toEqual([]);
  });

  it('a failure, whose retry needs no second approval and removes no more', async () => {
    const { bed, risk, sre, put, meddle } = await guarded();
    reject(bed, 'DecreaseNodes', 2);
    await bed.finished(sre.approve((await pending(put({ [TASK_NODES]: 1 }))).id));
    await bed.finished(risk.retry(PROD));
    await meddle({ nodes: { task: 6 } });
    expect((await bed.finished(risk.retry(PROD))).error.message).toContain('did not list');
    expect(bed.writes).toEqual(['DecreaseNodes', 'DecreaseNodes']);
  });

  it('an edit that joins its operation, and needs none of its own', async () => {
    const { bed, sre, put, object } = await guarded();
    await sre.approve((await pending(put({ [TASK_NODES]: 1 }))).id);
    await bed.finished(put({ [TASK_NODES]: 1, 'tags.team': 'other' }));
    expect(object()).toMatchObject({ nodes: { task: 1 }, tags: { team: 'other' } });
  });

  it('an outage, in which an apply that is accepted unseen removes nothing afterwards', async () => {
    const { bed, put, meddle, object } = await guarded();
    await meddle({ nodes: { task: 5 } });
    bed.mishap = ({ type }) => (type === 'cloud-call' ? 'error' : undefined);
    const request = await put({ 'tags.team': 'other' });
    bed.mishap = () => undefined;
    expect((await bed.finished(request)).error.message).toContain('did not list');
    expect(object().nodes.task).toBe(5);
  });

  it('a crash at any write, after which approving again carries it out once', async () => {
    const first = await guarded();
    const { id } = await pending(first.risk.deleteResource(PROD));
    const from = first.bed.save();
    let crashes = 0;
    for (let crashAt = 0; crashes === crashAt; crashAt++) {
      const { bed, sre } = await company({ approvals: [SRE_APPROVES] }, { from });
      let count = 0;
      bed.mishap = ({ write }) => (write && count++ === crashAt ? 'crash-after' : undefined);
      await sre.approve(id).catch(() => crashes++);
      bed.mishap = () => undefined;
      expect((await sre.approve(id)).approval).toMatchObject({ status: 'approved', operation: expect.any(String) });
      await bed.sweep();
      expect(bed.writes).toEqual(['DeleteCluster']);
      expect(bed.events.map(({ type }) => type)).toContain('Approval Approved');
    }
    expect(crashes).toBeGreaterThan(8);
  });

  it('a read that began before it, and is not told that it has lapsed', async () => {
    const { bed, risk, sre, put } = await guarded();
    const { id } = await pending(put({ [TASK_NODES]: 1 }));
    const get = bed.table.get.bind(bed.table);
    bed.table.get = async (key) => {
      if (key.pk !== `resource#${PROD}`) return get(key);
      bed.table.get = get;
      await sre.approve(id);
      return get(key);
    };
    expect((await risk.getApproval(id)).status).toBe('approved');
  });

  it('a rejection at any write, and only one of the two stands', async () => {
    const first = await guarded();
    const { id } = await pending(first.risk.deleteResource(PROD));
    const from = first.bed.save();
    const outcomes = new Set();
    for (let moment = 0; moment < 14; moment++) {
      const { bed, risk, sre } = await company({ approvals: [SRE_APPROVES] }, { from });
      let count = 0;
      bed.meanwhile = async () => void (count++ === moment && (await risk.reject(id).catch(() => undefined)));
      await sre.approve(id).catch(() => undefined);
      await bed.settle();
      outcomes.add(`${(await sre.getApproval(id)).status} ${bed.writes}`);
    }
    expect([...outcomes]).toEqual(['rejected ', 'approved DeleteCluster']);
  });
});
