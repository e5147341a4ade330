import { describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../bed/bed.ts';
import { SPARK, storeSparkSecrets, TASK_NODES } from '../bed/examples.ts';
import { reject, runTo } from '../engine/office.ts';
import { company, PROD, pending, SRE_APPROVES, session } from './company.ts';

import { guarded, NIGHTS, prod } from './production.ts';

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
