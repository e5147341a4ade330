import { describe, expect, it } from 'vitest';
import { gatewayOf, manifestOf, SMALL } from '../alicloud-v1/specs.ts';
import { Bed, HOUR } from '../bed/bed.ts';
import { LAKE, lake, running, SPARK, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { NAME, OFFICE_HOURS, QUICK, reject, runTo, scheduled } from './office.ts';

const renamed = (manifest, name = 'lake') => ({ ...manifest, name, renamed_from: manifest.name });
const names = async (bed) => (await bed.api.listResources()).items.map(({ name }) => name);
const events = async (bed, name) => (await bed.api.listResourceHistory(name)).items.map(({ event }) => event);

const parent = (settings = {}) => manifestOf(SMALL, 'parent', settings);
const child = (ref = 'parent') => manifestOf(gatewayOf({ ref }), 'child');

async function family() {
  const bed = await Bed.open({ shortestWait: 60, sweepSeconds: 1800 });
  await bed.apply(parent({ policy: { protect: true } }));
  await bed.apply(child());
  await bed.advance(60);
  bed.simulation.calls.length = 0;
  return bed;
}

describe('renamed_from', () => {
  it('is planned as a rename, and moves a protected resource with no write to the cloud', async () => {
    const manifest = await lake({}, { policy: { protect: true } });
    const { bed } = await running(manifest);
    const before = await bed.api.getResource(NAME);
    const plan = await bed.api.plan('lake', renamed(manifest));
    expect(plan).toMatchObject({ action: 'none', renames: NAME, steps: [], warnings: [] });
    expect(plan.changes).toEqual([{ path: 'name', from: NAME, to: 'lake' }]);
    expect(await names(bed)).toEqual([NAME]);

    expect(await bed.apply(renamed(manifest), { etag: plan.etag })).toBeUndefined();
    await bed.sweep();
    const after = await bed.api.getResource('lake');
    expect(after).toMatchObject({ uid: before.uid, generation: 1, status: { phase: 'ready', drift: [] } });
    expect(after.status.external_id).toBe(before.status.external_id);
    expect(after).not.toHaveProperty('renamed_from');
    expect(await names(bed)).toEqual(['lake']);
    expect(bed.writes).toEqual([]);
    await expect(bed.api.getResource(NAME)).rejects.toThrow('It was renamed to lake.');
  });

  it('takes the history and the operations along, through several names and past a delete', async () => {
    const { bed, history } = await running();
    const [create] = await history();
    await bed.apply(renamed(await lake({ [TASK_NODES]: 3 })));
    await bed.apply({ ...(await lake({ [TASK_NODES]: 4 })), name: 'pond', renamed_from: 'lake' });
    // The next holder of a name is no part of it.
    await bed.apply(await lake({ cluster_name: 'other' }));
    await bed.finished(bed.api.deleteResource('pond'));

    expect(await events(bed, 'pond')).toEqual(['delete', 'apply', 'rename', 'apply', 'rename', 'apply']);
    const pages = [];
    for await (const { purpose } of bed.api.operations('pond')) pages.push(purpose);
    expect(pages).toEqual(['delete', 'update', 'update', 'create']);
    const first = await bed.api.listOperations('pond', { limit: 3 });
    expect((await bed.api.listOperations('pond', { next: first.next })).items.map(({ id }) => id)).toEqual([create.id]);
    expect(await bed.api.getOperation('pond', create.id)).toMatchObject({ resource: 'pond', status: 'succeeded' });
    expect((await bed.api.getGeneration('pond', 1)).manifest).toMatchObject({ name: 'pond', spec: LAKE.spec });
  });

  it('can be undone by renaming back', async () => {
    const { bed } = await running();
    await bed.apply(renamed(LAKE));
    await bed.apply({ ...LAKE, renamed_from: 'lake' });
    await bed.apply(renamed(LAKE));
    expect(await names(bed)).toEqual(['lake']);
    expect(await events(bed, 'lake')).toEqual(['rename', 'rename', 'rename', 'apply']);
    expect(bed.writes).toEqual([]);
  });

  it('is harmless afterwards, even once another resource has the old name and the renamed one has gone', async () => {
    const { bed } = await running();
    await bed.apply(renamed(LAKE));
    await bed.apply(await lake({ cluster_name: 'other' }));
    const { uid } = await bed.api.getResource(NAME);
    expect(await bed.api.plan('lake', renamed(LAKE))).toMatchObject({ action: 'none', changes: [], warnings: [] });
    await bed.finished(bed.api.deleteResource('lake'));
    await bed.apply(renamed(LAKE));
    expect((await bed.api.getResource(NAME)).uid).toBe(uid);
    expect(await names(bed)).toEqual([NAME, 'lake']);
  });

  it('does its work again once a revert has built the old resource anew', async () => {
    const { bed } = await running();
    await bed.apply(renamed(LAKE));
    await bed.apply(LAKE);
    await bed.finished(bed.api.deleteResource('lake'));
    await bed.apply(renamed(LAKE));
    expect([await names(bed), bed.writes]).toEqual([['lake'], ['RunCluster', 'DeleteCluster']]);
  });

  it('warns where there is nothing to rename, or both names exist', async () => {
    const { bed } = await running();
    const typo = await bed.api.plan('lake', { ...LAKE, name: 'lake', renamed_from: 'analytcs' });
    expect(typo.action).toBe('create');
    expect(typo.warnings).toEqual([
      'There is no analytcs to rename, so this is a new resource.',
      expect.stringMatching(/analytics gives its object the same name .* add "renamed_from: analytics"/),
    ]);
    await bed.apply({ ...LAKE, name: 'lake' });
    expect((await bed.api.plan('lake', renamed(LAKE))).warnings).toEqual([expect.stringContaining('both')]);
  });

  it.each([
    ['an edit that needs consent', async () => [await lake({ release_version: 'EMR-5.18.0' })], 'needs-replace'],
    ['another region', async () => [{ ...LAKE, region: 'cn-beijing' }], 'invalid'],
    ['another workspace', async () => [LAKE, { workspace: 'other' }], 'other-workspace'],
    ['a stale plan', async () => [LAKE, { etag: '"7-x"' }], 'stale'],
  ])('renames nothing if the apply is refused for %s', async (_, request, code) => {
    const { bed } = await running();
    await bed.apply(LAKE, { workspace: 'prod' });
    const [manifest, options] = await request();
    await expect(bed.api.putResource('lake', renamed(manifest), options)).rejects.toMatchObject({ code });
    expect(await names(bed)).toEqual([NAME]);
  });

  it('needs no password of a resource that is not to be built', async () => {
    const { bed } = await running(SPARK);
    const id = (await viewsOf(bed, SPARK.name).status()).external_id;
    await bed.finished(bed.api.deleteResource(SPARK.name, { keep: true }));
    await bed.finished(bed.api.importResource('bare', { kind: SPARK.kind, external_id: id }));
    const { spec } = await bed.api.getResource('bare');
    await bed.apply({ kind: SPARK.kind, name: 'spark', renamed_from: 'bare', spec });
    expect(await names(bed)).toEqual(['spark']);
  });

  it('leaves the object claimed, its secrets in use, and a kept one no orphan', async () => {
    const { bed, status } = await running(SPARK);
    const { external_id } = await status();
    await bed.apply(renamed(SPARK));
    await expect(bed.api.importResource('thief', { kind: SPARK.kind, external_id })).rejects.toThrow('managed as lake');
    await expect(bed.api.deleteSecret('hdinsight-ssh-password')).rejects.toThrow('in use by lake');
    await bed.finished(bed.api.deleteResource('lake', { keep: true }));
    expect((await bed.api.discover('azure', 'default')).items).toMatchObject([{ orphan: false }]);
  });
});

describe('a rename meets', () => {
  it('a running operation: it is refused until that has ended', async () => {
    const { bed } = await running();
    const grown = await lake({ [TASK_NODES]: 3 });
    await bed.api.putResource(NAME, grown);
    expect((await bed.api.plan('lake', renamed(grown))).warnings[0]).toMatch('cannot be renamed while its update runs');
    await expect(bed.api.putResource('lake', renamed(grown))).rejects.toMatchObject({ code: 'conflict' });
  });

  it('a hold: the hold and the waiting operation follow', async () => {
    const { bed } = await running();
    await bed.api.holdResource(NAME, 'migration');
    const grown = await lake({ [TASK_NODES]: 3 });
    const { operation } = await bed.api.putResource(NAME, grown);
    await bed.advance(HOUR);
    await bed.api.putResource('lake', renamed(grown));
    await bed.advance(HOUR);
    expect((await bed.api.listHolds()).items).toMatchObject([{ name: 'lake', reason: 'migration' }]);
    expect(bed.writes).toEqual([]);
    await bed.api.releaseResource('lake');
    await bed.settle();
    expect(await bed.api.getOperation('lake', operation.id)).toMatchObject({ status: 'succeeded' });
    expect(bed.writes).toEqual(['IncreaseNodes']);
  });

  it('a hold, with an edit that may not wait: nothing is renamed', async () => {
    const { bed } = await running();
    await bed.api.holdResource(NAME, 'migration');
    const grown = renamed(await lake({ [TASK_NODES]: 3 }));
    expect((await bed.api.plan('lake', grown)).warnings).toEqual([expect.stringContaining('migration')]);
    await expect(bed.api.putResource('lake', grown, { failOnHold: true })).rejects.toMatchObject({ code: 'held' });
    expect(await names(bed)).toEqual([NAME]);
  });

  it('a failure: it can still be retried', async () => {
    const { bed } = await running();
    const grown = await lake({ [TASK_NODES]: 3 });
    reject(bed, 'IncreaseNodes');
    await expect(bed.apply(grown)).rejects.toThrow('failed');
    reject(bed, 'IncreaseNodes');
    await expect(bed.apply(renamed(grown))).rejects.toThrow('failed');
    expect(await bed.finished(bed.api.retry('lake'))).toMatchObject({ status: 'succeeded', resource: 'lake' });
  });

  it('a schedule: one that sleeps wakes under its new name', async () => {
    const manifest = await scheduled(OFFICE_HOURS);
    const { bed } = await running(manifest, QUICK);
    await runTo(bed, 22);
    await bed.apply(renamed(manifest));
    await runTo(bed, 33);
    expect(bed.writes).toEqual(['DeleteCluster', 'RunCluster']);
    expect(await viewsOf(bed, 'lake').status()).toMatchObject({ phase: 'ready' });
  });

  it('an expiry: the ttl goes on counting, and a new name does not bring the resource back', async () => {
    const manifest = await lake({}, { ttl: '8h' });
    const { bed } = await running(manifest, QUICK);
    await runTo(bed, 16);
    await bed.apply(renamed(manifest));
    await runTo(bed, 19);
    expect(await names(bed)).toEqual([]);
    const again = { ...manifest, name: 'pond', renamed_from: 'lake' };
    expect(await bed.api.plan('pond', again)).toMatchObject({ action: 'none', expired: true });
    await expect(bed.api.putResource('pond', again)).rejects.toMatchObject({ code: 'expired' });
    await bed.apply(again, { revive: true });
    expect(await names(bed)).toEqual(['pond']);
  });
});

describe('the dependants of a renamed resource', () => {
  it('are planned as unchanged, follow it, and still keep it from being deleted', async () => {
    const bed = await family();
    const plan = await bed.api.plan('child', child('main'), { assumeRenamed: [{ from: 'parent', to: 'main' }] });
    expect(plan).toMatchObject({ action: 'none', changes: [] });
    await bed.apply(renamed(parent(), 'main'));
    expect(await bed.apply(child('main'), { etag: plan.etag })).toBeUndefined();
    expect((await bed.api.getResource('child')).generation).toBe(1);
    await expect(bed.api.putResource('child', child())).rejects.toThrow('it was renamed to main');
    await expect(bed.api.deleteResource('main')).rejects.toThrow(/has dependants.*child/);
    expect(bed.writes).toEqual([]);
  });

  it('have its present name in their old generations', async () => {
    const bed = await family();
    await bed.apply({ ...child(), ttl: '9d' });
    await bed.advance(60);
    await bed.apply(renamed(parent(), 'main'));
    expect((await bed.api.getGeneration('child', 1)).manifest.spec).toMatchObject({
      related_cluster_id: { ref: 'main' },
    });
  });
});

describe('a rename that is cut short', () => {
  const manifest = renamed(parent({ policy: { protect: true } }), 'main');

  /** The bed before the rename, and the number of writes that it takes. */
  async function rehearsal() {
    const bed = await family();
    await bed.api.holdResource('parent', 'migration');
    const from = bed.save();
    let writes = 0;
    bed.mishap = ({ write }) => void (write && writes++);
    await bed.api.putResource('main', manifest);
    expect(writes).toBeGreaterThan(10);
    return { from, writes };
  }

  async function expectWhole(bed, name, childName = 'child') {
    expect(await names(bed)).toEqual([childName, name].sort());
    const { status } = await bed.api.getResource(name);
    expect(status).toMatchObject({ phase: 'ready', drift: [], holds: [{ name, reason: 'migration' }] });
    expect((await bed.api.listHolds()).items).toHaveLength(1);
    expect(await bed.api.getResource(childName)).toMatchObject({
      spec: { related_cluster_id: { ref: name } },
      status: { phase: 'ready', drift: [] },
    });
    expect(bed.records.find((record) => record.name === name).dependants).toMatchObject([{ name: childName }]);
    expect((await bed.api.listOperations(name)).items).toHaveLength(1);
    expect((await events(bed, name)).sort()).toEqual(['apply', 'hold', ...(name === 'main' ? ['rename'] : [])]);
    const thief = { kind: manifest.kind, region: manifest.region, external_id: status.external_id };
    await expect(bed.api.importResource('thief', thief)).rejects.toThrow(`managed as ${name}`);
    expect(bed.writes).toEqual([]);
  }

  async function crashedRename(from, crashAt) {
    const bed = await Bed.open({ from, shortestWait: 60, sweepSeconds: 0 });
    let count = 0;
    bed.mishap = ({ write }) => (write && count++ === crashAt ? 'crash-after' : undefined);
    await bed.api.putResource('main', manifest).catch(() => undefined);
    return bed;
  }

  it.each(['a check', 'the same apply'])('at any write is finished by %s, and loses nothing', async (finisher) => {
    const { from, writes } = await rehearsal();
    for (let crashAt = 0; crashAt < writes; crashAt++) {
      const bed = await crashedRename(from, crashAt);
      expect((await names(bed)).some((name) => name !== 'child')).toBe(true);
      if (finisher === 'the same apply') await bed.apply(manifest);
      await bed.sweep();
      await bed.sweep();
      await expectWhole(bed, 'main');
    }
  });

  it('at any write can be crossed by the rename of a dependant', async () => {
    const { from, writes } = await rehearsal();
    for (let crashAt = 0; crashAt < writes; crashAt++) {
      const bed = await crashedRename(from, crashAt);
      const { spec } = await bed.api.getResource('child');
      // It stops before it has told its parent.
      bed.mishap = ({ label }) => (label === 'renames#child' ? 'crash-before' : undefined);
      await bed.api.putResource('gateway', { ...renamed(child(), 'gateway'), spec }).catch(() => undefined);
      bed.mishap = () => undefined;
      await bed.sweep();
      await bed.sweep();
      await expectWhole(bed, 'main', 'gateway');
    }
  });

  it('is undone if someone takes the new name first', async () => {
    const { bed } = await running();
    bed.mishap = ({ label }) => (label === 'resource#lake' ? 'crash-before' : undefined);
    await bed.api.putResource('lake', renamed(LAKE)).catch(() => undefined);
    bed.mishap = () => undefined;
    await bed.api.putResource('lake', { ...(await lake({ cluster_name: 'other' })), name: 'lake' });
    await bed.sweep();
    await bed.apply(await lake({ [TASK_NODES]: 3 }));
    expect(await names(bed)).toEqual([NAME, 'lake']);
    expect(bed.writes).toEqual(['RunCluster', 'IncreaseNodes']);
  });
});
