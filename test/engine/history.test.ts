import { describe, expect, it } from 'vitest';
import { Bed, DAY } from '../bed/bed.ts';
import { LAKE, lake, running, SPARK, TASK_NODES } from '../bed/examples.ts';
import { CALLER } from '../bed/gateway.ts';
import { NAME, OFFICE_HOURS, QUICK, reject, runTo, scheduled } from './office.ts';

const entries = async (bed, name = NAME) => (await bed.api.listResourceHistory(name)).items;

describe('the history', () => {
  it('keeps each generation with its author, edits and manifest, also one that changes only a policy', async () => {
    const { bed } = await running();
    await bed.apply(await lake({ [TASK_NODES]: 4 }), { workspace: 'prod', revision: 12, message: 'Month end' });
    await bed.apply(await lake({ [TASK_NODES]: 4 }, { policy: { protect: true } }));
    await bed.apply(await lake({ [TASK_NODES]: 4 }, { policy: { protect: true } }));
    expect(await entries(bed)).toMatchObject([
      { event: 'apply', generation: 3, edits: [{ path: 'policy.protect', from: false, to: true }] },
      {
        event: 'apply',
        generation: 2,
        caller: CALLER,
        workspace: 'prod',
        revision: 12,
        message: 'Month end',
        edits: [{ path: TASK_NODES, from: 2, to: 4 }],
      },
      { event: 'join' },
      { event: 'apply', generation: 1, at: '2027-01-04T09:00:00.000Z', edits: [] },
    ]);
    expect(await bed.api.getGeneration(NAME, 1)).toMatchObject({ manifest: LAKE, replaced_at: expect.any(String) });
    expect(await bed.api.getGeneration(NAME, 3)).toMatchObject({ replaced_at: null });
    await expect(bed.api.getGeneration(NAME, 4)).rejects.toMatchObject({ code: 'not-found' });
  });

  it('has an unchanged manifest that mends drift, and what else was asked of a resource', async () => {
    const { bed, meddle } = await running();
    await meddle({ nodes: { task: 5 } });
    reject(bed, 'DecreaseNodes');
    await expect(bed.apply(LAKE)).rejects.toThrow('failed');
    await bed.finished(bed.api.retry(NAME));
    const { operation } = await bed.api.sleep(NAME, { for: '3h', message: 'Lunch' });
    await bed.finished(bed.api.cancel(NAME, operation.id));
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    expect((await entries(bed)).map(({ summary }) => summary)).toEqual([
      'Asked to forget it, and leave its object running.',
      'Cancelled its sleep.',
      expect.stringMatching(/^Asked it to sleep until 2027-01-04T12/),
      'Tried its update again.',
      'Applied generation 1 again.',
      'Declared a new alicloud_emrv2_cluster.',
    ]);
  });

  it('has holds and changes of secrets, and never a value', async () => {
    const { bed } = await running(SPARK, { sweepSeconds: 0 });
    const requests = [
      () => bed.api.putSecret('hdinsight-gateway-password', 'Canary-2 rotated'),
      () => bed.apply(SPARK),
      () => bed.api.holdResource(SPARK.name, 'migration'),
      () => bed.api.holdAccount('default', 'freeze'),
      () => bed.api.releaseAccount('default'),
      () => bed.api.releaseAll(),
      () => bed.api.putSecret('spare', 'Canary-3'),
      () => bed.api.deleteSecret('spare'),
    ];
    await bed.advance(DAY);
    for (const request of requests) await request().then(() => bed.advance(1));
    const { items } = await bed.api.listHistory({ since: '12h' });
    const secret = { secret: 'hdinsight-gateway-password' };
    expect(items.reverse()).toMatchObject([
      { event: 'secret-set', ...secret },
      { event: 'apply', edits: [{ from: secret, to: secret }] },
      { event: 'hold', resource: SPARK.name, message: 'migration' },
      { event: 'hold', account: 'default' },
      { event: 'release', account: 'default' },
      { event: 'secret-set' },
      { event: 'secret-delete', secret: 'spare' },
    ]);
    expect(JSON.stringify(bed.table.items)).not.toContain('Canary');
  });

  it('is paged, is bounded by `since`, and knows a name that never was', async () => {
    const { bed } = await running(LAKE, { sweepSeconds: 0 });
    for (const ttl of ['20d', '21d', '22d', '23d']) await bed.advance(DAY).then(() => bed.apply({ ...LAKE, ttl }));
    const generations = async (query) => {
      const found = [];
      for await (const { generation } of bed.api.history(NAME, { limit: 2, ...query })) found.push(generation);
      return found;
    };
    expect(await generations({})).toEqual([5, 4, 3, 2, 1]);
    expect(await generations({ since: '2027-01-06' })).toEqual([5, 4, 3]);
    expect(await generations({ since: '2027-01-08T12:00:00+08:00' })).toEqual([5]);
    expect(await generations({ since: '2028-01-01' })).toEqual([]);
    await expect(generations({ since: 'lately' })).rejects.toMatchObject({ status: 400 });
    await expect(entries(bed, 'nobody')).rejects.toMatchObject({ status: 404 });
  });

  it("gives an earlier resource's generations by its uid, once its name is in use again", async () => {
    const { bed } = await running();
    await bed.apply({ ...LAKE, ttl: '9d' });
    const { uid } = await bed.api.getResource(NAME);
    await bed.finished(bed.api.deleteResource(NAME));
    await bed.apply({ ...LAKE, ttl: '1d' });
    await expect(bed.api.getGeneration(NAME, 2)).rejects.toThrow(`add --uid ${uid}`);
    expect(await bed.api.getGeneration(NAME, 2, { uid })).toMatchObject({ uid, manifest: { ttl: '9d' } });
    await bed.apply({ ...(await lake({ cluster_name: 'other' })), name: 'other' });
    await expect(bed.api.getGeneration('other', 1, { uid })).rejects.toMatchObject({ status: 404 });
  });

  it('bounds an entry, with the settings first', async () => {
    const { bed } = await running();
    const scripts = Array.from({ length: 10 }, (_, index) => ({
      script_name: `s${index}`,
      script_path: `oss://b/${index}.sh`,
      script_args: 'x'.repeat(1000),
      execution_moment: 'BEFORE_INSTALL',
      execution_fail_strategy: 'FAILED_CONTINUE',
      node_selector: { node_select_type: 'CLUSTER' },
    }));
    await bed.api.putResource(NAME, await lake({ bootstrap_scripts: scripts }, { ttl: '9d' }));
    const [{ edits, more_edits }] = await entries(bed);
    expect([edits.length, edits[0].path, more_edits > 0]).toEqual([40, 'ttl', true]);
    expect(Math.max(...edits.map(({ to }) => String(to).length))).toBe(300);
  });

  it('loses neither an entry nor a manifest, wherever the apply crashes', async () => {
    const from = (await running()).bed.save();
    const edited = await lake({}, { ttl: '9d' });
    let stored = 0;
    for (let crashAt = 0; crashAt < 5; crashAt++) {
      const bed = await Bed.open({ from });
      let count = 0;
      bed.mishap = ({ write }) => (write && count++ === crashAt ? 'crash-after' : undefined);
      await expect(bed.api.putResource(NAME, edited)).rejects.toThrow();
      const { generation } = await bed.api.getResource(NAME);
      stored += generation - 1;
      expect(await entries(bed)).toHaveLength(generation);
      await bed.sweep();
      expect((await bed.api.listHistory()).items).toHaveLength(generation);
      expect((await bed.api.getGeneration(NAME, 1)).manifest).not.toHaveProperty('ttl');
    }
    expect(stored).toBe(4);
  });
});

describe('a delete by the clock names who asked for it:', () => {
  it('an expiry, though others have applied since, and after the resource has gone', async () => {
    const { bed } = await running(LAKE, QUICK);
    await bed.apply({ ...LAKE, ttl: '8h' }, { message: 'Only for today' });
    await bed.apply(await lake({ [TASK_NODES]: 3 }, { ttl: '8h' }), { message: 'Unrelated' });
    reject(bed, 'DeleteCluster');
    await runTo(bed, 22);
    const asked_by = { caller: CALLER, generation: 2, message: 'Only for today' };
    expect((await entries(bed)).slice(0, 2)).toMatchObject([{ event: 'expiry', asked_by }, { event: 'apply' }]);
    expect((await bed.api.listOperations(NAME)).items[0]).toMatchObject({ requested_by: 'drover:expiry', asked_by });
    expect(bed.events.filter(({ type }) => type.startsWith('Resource Exp'))).toMatchObject([
      { detail: { asked_by } },
      { detail: { asked_by, message: expect.stringContaining(`as ${CALLER} asked`) } },
    ]);
    await bed.advance(DAY);
    expect((await bed.api.getGeneration(NAME, 3)).manifest).toMatchObject({ ttl: '8h' });
  });

  it('a sleep, by the rule that fired or the wake that ran out', async () => {
    const { bed } = await running(LAKE, QUICK);
    await bed.apply(await scheduled(OFFICE_HOURS), { message: 'Nights' });
    await bed.apply(await scheduled([...OFFICE_HOURS, { at: '0 12 * * TUE', state: 'absent' }]), { message: 'Noon' });
    await runTo(bed, 22);
    await bed.api.wake(NAME, { for: '2h', message: 'Late job' });
    await runTo(bed, 38);
    const sleeps = (await entries(bed)).filter(({ event }) => event === 'sleep');
    expect(sleeps.map(({ asked_by }) => asked_by.message)).toEqual(['Noon', 'Late job', 'Nights']);
  });
});
