import { describe, expect, it } from 'vitest';
import { Bed, DAY, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, running, TASK_NODES, viewsOf } from '../bed/examples.ts';

const NAME = LAKE.name;

describe('a hold', () => {
  it.each([
    ['resource', (bed: Bed) => bed.api.holdResource(NAME, 'audit'), (bed: Bed) => bed.api.releaseResource(NAME)],
    ['account', (bed: Bed) => bed.api.holdAccount('default', 'audit'), (bed: Bed) => bed.api.releaseAccount('default')],
    ['all', (bed: Bed) => bed.api.holdAll('audit'), (bed: Bed) => bed.api.releaseAll()],
  ])('on %s blocks corrections and applies past any deadline, until it is released', async (scope, hold, release) => {
    const { bed, meddle, status, object } = await running();
    await hold(bed);
    await meddle({ tags: { team: 'intruders' } });
    await bed.sweep();
    expect(await status()).toMatchObject({
      phase: 'drifted',
      holds: [{ scope }],
      message: expect.stringContaining('audit'),
    });
    await bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }, { timeouts: { update: '30m' } }));
    await bed.advance(3 * HOUR);
    expect([bed.writes, (await status()).phase]).toEqual([[], 'updating']);

    expect([await release(bed), await release(bed)]).toEqual([{ released: true }, { released: false }]);
    await bed.settle();
    expect(object()).toMatchObject({ tags: { team: 'data-platform' }, nodes: { task: 4 } });
  });

  it('stops an operation between its steps, and blocks a delete', async () => {
    const { bed } = await running();
    await bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4, 'node_groups.core.node_count': 5 }));
    await bed.until(() => bed.writes.length === 1);
    await bed.api.holdResource(NAME, 'wait');
    await bed.advance(HOUR);
    await bed.api.deleteResource(NAME);
    await bed.advance(HOUR);
    expect(bed.writes).toEqual(['IncreaseNodes']);
  });

  it('is refused for a name that nothing has', async () => {
    const bed = await Bed.open();
    await expect(bed.api.holdResource('nothing', 'audit')).rejects.toMatchObject({ status: 404 });
    await expect(bed.api.holdAccount('nothing', 'audit')).rejects.toMatchObject({ status: 404 });
  });
});

describe('a restored table', () => {
  it('makes no cloud write until an operator says so', async () => {
    const policy = { drift: 'enforce' };
    const before = await running(await lake({}, { policy }));
    const backup = before.bed.save();
    await before.bed.apply(await lake({ [TASK_NODES]: 8 }, { policy }));
    const bed = await Bed.open({ from: { ...before.bed.save(), items: backup.items } });
    bed.table.id = 'restored';

    await bed.advance(DAY);
    expect([bed.writes, (await viewsOf(bed).status()).message]).toEqual([
      [],
      expect.stringContaining('restored from a backup'),
    ]);
    await bed.api.releaseAll();
    await bed.advance(HOUR);
    expect(bed.writes).toEqual(['DecreaseNodes']);
  });
});

describe('an apply that is tied to its plan', () => {
  async function reviewed(edits: Record<string, unknown>) {
    const views = await running();
    const manifest = await lake(edits);
    const { steps, etag } = await views.bed.api.plan(NAME, manifest);
    return { ...views, manifest, options: { etag, approve: steps.flatMap(({ id }) => id ?? []) } };
  }

  it.each([[{ 'tags.team': 'other' }], [{ [TASK_NODES]: 1 }]])(
    'of %o is refused if nodes were added since',
    async (edits) => {
      const { bed, meddle, manifest, options } = await reviewed(edits);
      await meddle({ nodes: { task: 6 } });
      await expect(bed.api.putResource(NAME, manifest, options)).rejects.toThrow(/reviewed plan did not list/);
      expect([bed.writes, (await bed.api.getResource(NAME)).generation]).toEqual([[], 1]);
    },
  );

  it('stops before removing nodes that were added while it ran', async () => {
    const { bed, meddle, manifest, options, object } = await reviewed({ 'node_groups.core.node_count': 5 });
    const request = bed.api.putResource(NAME, manifest, options);
    await request;
    await bed.advance(5);
    await meddle({ nodes: { task: 6 } });
    expect((await bed.finished(request))?.error?.message).toContain('reviewed plan did not list');
    expect(object()?.nodes).toEqual({ master: 1, core: 5, task: 6 });
  });

  it('is refused if the resource was edited, or made anew, since', async () => {
    const { bed, manifest, options } = await reviewed({ 'tags.team': 'other' });
    await bed.finished(bed.api.deleteResource(NAME));
    await bed.apply(LAKE);
    await expect(bed.api.putResource(NAME, manifest, options)).rejects.toMatchObject({ status: 412 });
    await expect(bed.api.putResource(NAME, manifest, { etag: null })).rejects.toMatchObject({ status: 412 });
  });
});

describe('a read-only account', () => {
  it('imports and reports drift, and gets no write at all', async () => {
    const { bed, object, meddle, status } = await running(LAKE, {
      accounts: [{ name: 'audit', cloud: 'alicloud', read_only: true }],
    });
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    const manifest = await lake({}, { account: 'audit', policy: { drift: 'enforce' } });
    await expect(bed.api.putResource(NAME, manifest)).rejects.toThrow(/read-only/);
    await bed.apply({ ...manifest, external_id: object()?.id });
    await meddle({ tags: { team: 'intruders' } });
    await bed.advance(20 * MINUTE);

    expect(await status()).toMatchObject({ phase: 'drifted', message: expect.stringContaining('read-only') });
    await expect(bed.api.putResource(NAME, manifest)).rejects.toThrow(/read-only/);
    await expect(bed.api.deleteResource(NAME)).rejects.toThrow(/read-only/);
    await expect(bed.api.sleep(NAME)).rejects.toThrow(/read-only/);
    expect(await bed.finished(bed.api.deleteResource(NAME, { keep: true }))).toMatchObject({ status: 'succeeded' });
    expect(bed.writes).toEqual([]);
  });
});
