import { describe, expect, it } from 'vitest';
import { Bed, HOUR } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, TASK_NODES } from '../bed/examples.ts';
import { cancelled, NAME, reject } from './office.ts';

const PROD = { workspace: 'prod' };
const at = (revision: number) => ({ ...PROD, revision });
const withTasks = (count: number) => lake({ [TASK_NODES]: count });

describe('a workspace', () => {
  it('takes a resource that has none, with no new generation, and lists it', async () => {
    const { bed } = await running();
    expect((await bed.api.plan(NAME, LAKE, PROD)).changes).toEqual([{ path: 'workspace', from: null, to: 'prod' }]);
    await bed.apply(LAKE, PROD);
    await bed.apply(POOL);
    expect((await bed.api.listResources(PROD)).items).toMatchObject([{ name: NAME, workspace: 'prod', generation: 1 }]);
    expect((await bed.api.plan(NAME, LAKE, PROD)).changes).toEqual([]);
  });

  it("refuses another's plan, apply and prune, unless that takes the resource over", async () => {
    const { bed } = await running();
    await bed.apply(LAKE, PROD);
    const other = { workspace: 'dev' };
    const refusal = { status: 409, code: 'other-workspace' };
    await expect(bed.api.plan(NAME, LAKE, other)).rejects.toMatchObject(refusal);
    await expect(bed.api.putResource(NAME, LAKE, { ...other, onlyChanged: true })).rejects.toMatchObject(refusal);
    await expect(bed.api.planDelete(NAME, other)).rejects.toMatchObject(refusal);
    await expect(bed.api.deleteResource(NAME, other)).rejects.toMatchObject(refusal);
    await bed.apply(LAKE, { ...other, takeOver: true });
    await expect(bed.api.putResource(NAME, LAKE, PROD)).rejects.toThrow('belongs to the workspace dev');
    expect((await bed.api.listResourceHistory(NAME)).items[0].summary).toBe('Moved from the workspace prod to dev.');
  });

  it('prunes nothing that has no workspace', async () => {
    const { bed } = await running();
    await expect(bed.api.deleteResource(NAME, PROD)).rejects.toMatchObject({ code: 'other-workspace' });
  });

  it('keeps a resource that is applied without one, and the plan warns', async () => {
    const { bed } = await running();
    await bed.apply(LAKE, PROD);
    const warnings = [expect.stringContaining('belongs to the workspace prod')];
    expect(await bed.api.plan(NAME, await withTasks(3))).toMatchObject({ action: 'update', warnings });
    expect(await bed.api.planDelete(NAME)).toMatchObject({ warnings: expect.arrayContaining(warnings) });
    await bed.apply(await withTasks(3));
    expect((await bed.api.getResource(NAME)).workspace).toBe('prod');
  });
});

describe('a revision', () => {
  it('that is lower than the workspace has seen is refused on every route, until it is reset', async () => {
    const { bed } = await running();
    await bed.apply(LAKE, at(7));
    const requests = [
      () => bed.api.plan(NAME, LAKE, at(6)),
      () => bed.api.putResource(NAME, LAKE, at(6)),
      () => bed.api.putResource(POOL.name, POOL, at(6)),
      () => bed.api.putResource('lake', { ...LAKE, name: 'lake', renamed_from: NAME }, at(6)),
      () => bed.api.planDelete(NAME, at(6)),
      () => bed.api.deleteResource(NAME, at(6)),
      () => bed.api.putWorkspace('prod', { revision: 6 }),
    ];
    for (const request of requests) await expect(request()).rejects.toMatchObject({ code: 'stale-revision' });
    await bed.apply(LAKE, at(7));
    await bed.apply(POOL, { workspace: 'dev', revision: 1 });
    await bed.api.putWorkspace('prod', { revision: 2, reset: true });
    await bed.apply(LAKE, at(3));
    expect((await bed.api.listWorkspaces()).items).toMatchObject([{ revision: 1 }, { name: 'prod', revision: 3 }]);
  });

  it('is not raised by a plan or a refused apply, and needs a workspace', async () => {
    const { bed } = await running();
    await bed.api.plan(NAME, LAKE, at(9));
    const replacing = await lake({ release_version: 'EMR-5.18.0' });
    await expect(bed.api.putResource(NAME, replacing, at(9))).rejects.toMatchObject({ code: 'needs-replace' });
    expect((await bed.api.listWorkspaces()).items).toEqual([]);
    await expect(bed.api.putResource(NAME, LAKE, { revision: 1 })).rejects.toMatchObject({ status: 400 });
  });

  const older = {
    'a shrink': async (bed) => bed.api.putResource(NAME, await withTasks(1), at(5)),
    'a prune': (bed) => bed.api.deleteResource(NAME, at(5)),
  };
  it.each([
    ['a shrink', false],
    ['a shrink', true],
    ['a prune', false],
  ] as const)(
    'wins over %s that it overtakes, though it changes nothing (only changed: %s)',
    async (what, onlyChanged) => {
      const { bed: first } = await running();
      await first.apply(LAKE, at(4));
      const from = first.save();
      let overtakings = 0;
      // Each write is seen twice, before and after it is made.
      for (let moment = 0; ; moment++) {
        const bed = await Bed.open({ from });
        let [count, isStored] = [0, false];
        bed.meanwhile = async () => {
          if (count++ !== moment) return;
          isStored = bed.records[0].state.type === 'running';
          if (!isStored) await bed.api.putResource(NAME, LAKE, { ...at(6), onlyChanged });
        };
        const reply = await older[what](bed).catch((error) => error.code);
        if (isStored) break;
        overtakings++;
        await bed.settle();
        expect(reply).toBe('stale-revision');
        expect(bed.writes).toEqual([]);
      }
      expect(overtakings).toBeGreaterThan(2);
    },
  );
});

describe('only_changed', () => {
  const ONLY = { ...PROD, onlyChanged: true };

  it('leaves a scale-out that was made in the cloud, and does not read the cloud', async () => {
    const { bed, meddle } = await running();
    await meddle({ nodes: { task: 6 } });
    await bed.sweep();
    bed.simulation.calls.length = 0;
    expect(await bed.api.plan(NAME, LAKE, { onlyChanged: true })).toMatchObject({
      action: 'none',
      left_alone: true,
      warnings: [`Its drift stays: ${TASK_NODES}.`],
    });
    expect(await bed.apply(LAKE, ONLY)).toBeUndefined();
    expect(bed.simulation.calls).toEqual([]);
    expect((await bed.api.getResource(NAME)).workspace).toBe('prod');
  });

  it('leaves a scale-out that was applied by hand, until the file changes', async () => {
    const { bed, object } = await running();
    await bed.apply(LAKE, PROD);
    await bed.apply(await withTasks(6));
    for (const revision of [1, 2]) expect(await bed.apply(LAKE, { ...ONLY, revision })).toBeUndefined();
    expect((await bed.api.plan(NAME, LAKE, ONLY)).warnings).toEqual([expect.stringContaining('generation 2')]);
    expect(object().nodes.task).toBe(6);
    await bed.apply(await withTasks(3), ONLY);
    expect(object().nodes.task).toBe(3);
    await bed.apply(LAKE, ONLY);
    expect(object().nodes.task).toBe(2);
  });

  it('takes up an apply that failed, but not one that was cancelled', async () => {
    const { bed, object } = await running();
    reject(bed, 'IncreaseNodes');
    await expect(bed.apply(await withTasks(3), ONLY)).rejects.toThrow('failed');
    await bed.apply(await withTasks(3), ONLY);
    expect(object().nodes.task).toBe(3);
    await cancelled(bed, bed.api.putResource(NAME, await withTasks(4), ONLY));
    expect(await bed.apply(await withTasks(4), ONLY)).toBeUndefined();
    expect(object().nodes.task).toBe(3);
  });

  it('takes back a prune that failed, once the file is there again', async () => {
    const { bed, status } = await running();
    await bed.apply(LAKE, ONLY);
    reject(bed, 'DeleteCluster');
    expect(await bed.finished(bed.api.deleteResource(NAME, PROD))).toMatchObject({ status: 'failed' });
    await bed.apply(LAKE, ONLY);
    expect(await status()).toMatchObject({ phase: 'ready' });
  });

  it("does not answer with somebody else's operation", async () => {
    const { bed } = await running();
    await bed.api.sleep(NAME);
    expect((await bed.api.putResource(NAME, LAKE, ONLY)).operation).toBeUndefined();
  });
});

describe('fail_on_hold', () => {
  it('refuses what would wait, stores nothing, and lets through what needs no write', async () => {
    const { bed } = await running();
    await bed.api.holdAccount('default', 'freeze');
    const options = { failOnHold: true };
    const refusal = { status: 409, code: 'held', message: expect.stringContaining('freeze') };
    await expect(bed.api.putResource(NAME, await withTasks(3), options)).rejects.toMatchObject(refusal);
    await expect(bed.api.putResource(POOL.name, POOL, options)).rejects.toMatchObject(refusal);
    await expect(bed.api.deleteResource(NAME, options)).rejects.toMatchObject(refusal);
    await bed.api.releaseAccount('default');
    await bed.advance(HOUR);
    expect(bed.writes).toEqual([]);
    await bed.api.holdAll('freeze');
    await bed.apply(await lake({}, { policy: { drift: 'report' } }), options);
    expect((await bed.api.getResource(NAME)).generation).toBe(2);
  });
});
