import { describe, expect, it } from 'vitest';
import { Bed, DAY, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, running, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { CALLER } from '../bed/gateway.ts';

const NAME = LAKE.name;
const NEWER = { release_version: 'EMR-5.18.0' };

async function creating(manifest = LAKE) {
  const bed = await Bed.open();
  const { operation } = await bed.api.putResource(NAME, manifest);
  await bed.advance(MINUTE);
  return { bed, id: operation?.id ?? '', ...viewsOf(bed) };
}

describe('a ready resource', () => {
  it('has its history, outputs and generation, and a plan before it stored nothing', async () => {
    const bed = await Bed.open();
    expect(await bed.api.plan(NAME, LAKE)).toMatchObject({
      action: 'create',
      steps: [{ action: 'RunCluster', destructive: false }],
    });
    expect([bed.records, bed.writes]).toEqual([[], []]);

    const operation = await bed.apply(LAKE);

    expect(operation).toMatchObject({
      type: 'create',
      requested_by: CALLER,
      steps: [{ status: 'succeeded', attempts: 1 }],
    });
    const nodes = { master: 1, core: 3, task: 2 };
    expect(await bed.api.getResource(NAME)).toMatchObject({
      generation: 1,
      observed: { cluster_name: 'analytics' },
      status: { phase: 'ready', observed_generation: 1, nodes: { desired: nodes, actual: nodes }, operation: null },
    });
    expect(bed.simulation.inventory()[0]?.tags['drover-owner']).toMatch(/^[0-9a-f]{8}\.analytics\.[0-9a-f]{12}$/);
  });

  it('does nothing for the same manifest, and stores a change of policy without an operation', async () => {
    const { bed } = await running();
    expect(await bed.api.putResource(NAME, LAKE)).toMatchObject({ resource: { generation: 1 } });
    const guarded = await lake({}, { policy: { protect: true } });
    expect(await bed.api.plan(NAME, guarded)).toMatchObject({
      action: 'none',
      changes: [{ path: 'policy.protect', from: false, to: true }],
    });
    expect(await bed.api.putResource(NAME, guarded)).toEqual({ resource: expect.objectContaining({ generation: 2 }) });
    await bed.advance(HOUR);
    expect([bed.writes, bed.machines.all.length]).toEqual([[], 1]);
  });

  it.each([{ kind: 'tencentcloud_kubernetes_node_pool' }, { region: 'cn-beijing' }, { account: 'other' }])(
    'refuses %o',
    async (change) => {
      const { bed } = await running(LAKE, { accounts: [{ name: 'other', cloud: 'alicloud' }] });
      await expect(bed.api.putResource(NAME, { ...LAKE, ...change })).rejects.toMatchObject({ status: 422 });
    },
  );

  it('is checked without a state transition or a rewrite of its item', async () => {
    const { bed, status } = await running();
    await bed.advance(10 * MINUTE);
    const written: string[] = [];
    bed.mishap = ({ type, label }) => void (type !== 'cloud-call' && written.push(label));
    await bed.advance(HOUR);
    expect(written.map((label) => label.split('#')[0]).sort()).toEqual(['heartbeat', ...Array(11).fill('survey')]);
    expect(bed.clock.now - Date.parse((await status()).checked_at ?? '')).toBeLessThan(300_000);
  });

  it('reads 404 after a delete, and its history is still there', async () => {
    const { bed, history } = await running();
    await bed.finished(bed.api.deleteResource(NAME));
    await expect(bed.api.getResource(NAME)).rejects.toMatchObject({ status: 404 });
    expect((await history()).map(({ type, status }) => [type, status])).toEqual([
      ['delete', 'succeeded'],
      ['create', 'succeeded'],
    ]);
    await bed.advance(25 * MINUTE);
    expect([bed.simulation.inventory(), bed.records]).toEqual([[], []]);
  });

  it.each([
    ['on request', {}, { keep: true }],
    ['by policy', { policy: { on_delete: 'keep' } }, {}],
  ])('is forgotten %s with no cloud call, and the history names what was kept', async (_, settings, options) => {
    const { bed, object } = await running(await lake({}, settings));
    const operation = await bed.finished(bed.api.deleteResource(NAME, options));
    expect([operation?.kept, bed.simulation.calls]).toEqual([[object()?.id], []]);
  });
});

describe('while an operation runs', () => {
  it('answers the same manifest with that operation', async () => {
    const { bed, id } = await creating();
    expect((await bed.api.putResource(NAME, LAKE)).operation?.id).toBe(id);
  });

  it('brings the cloud to the newest generation, after the open step', async () => {
    const { bed, id, object, status } = await creating();
    for (const count of [9, 4])
      expect((await bed.api.putResource(NAME, await lake({ [TASK_NODES]: count }))).operation?.id).toBe(id);
    await bed.settle();
    expect([bed.writes, object()?.nodes.task]).toEqual([['RunCluster', 'IncreaseNodes'], 4]);
    expect(await status()).toMatchObject({ phase: 'ready', observed_generation: 3 });
  });

  it('still asks for consent to a replacement', async () => {
    const { bed, object } = await creating();
    const first = object()?.id;
    await expect(bed.api.putResource(NAME, await lake(NEWER))).rejects.toMatchObject({ code: 'needs-replace' });
    await bed.apply(await lake(NEWER), { replace: true });
    expect(bed.simulation.inventory().map(({ id }) => id === first)).toEqual([false]);
  });

  it('settles the open create before a delete', async () => {
    const { bed, history } = await creating();
    await bed.finished(bed.api.deleteResource(NAME));
    expect([bed.writes, bed.simulation.inventory()]).toEqual([['RunCluster', 'DeleteCluster'], []]);
    expect((await history()).map(({ status }) => status)).toEqual(['succeeded', 'cancelled']);
  });

  it('refuses a manifest during a delete, and answers a second delete with the first', async () => {
    const { bed } = await running();
    const { operation } = await bed.api.deleteResource(NAME);
    await expect(bed.api.putResource(NAME, LAKE)).rejects.toMatchObject({ status: 409 });
    expect((await bed.api.deleteResource(NAME)).operation.id).toBe(operation.id);
  });

  it('cancels between steps, and the sweep does not go on with it but the same manifest does', async () => {
    const { bed, status, object } = await running();
    const manifest = await lake({ [TASK_NODES]: 4, 'node_groups.core.node_count': 5 });
    const { operation } = await bed.api.putResource(NAME, manifest);
    await bed.advance(5);
    expect(await bed.finished(bed.api.cancel(NAME, operation?.id ?? ''))).toMatchObject({
      status: 'cancelled',
      steps: [{ status: 'succeeded' }],
    });
    await bed.advance(DAY);
    expect([(await status()).phase, bed.writes.length]).toEqual(['failed', 1]);
    await expect(bed.api.cancel(NAME, operation?.id ?? '')).rejects.toMatchObject({ status: 409 });

    await bed.apply(manifest);
    expect(object()?.nodes).toEqual({ master: 1, core: 5, task: 4 });
  });

  it('fails at its deadline, and the open create is still settled and not sent again', async () => {
    const manifest = await lake({}, { timeouts: { create: '2m' } });
    const { bed, status, history } = await creating(manifest);
    await bed.advance(HOUR);
    expect((await history())[0]).toMatchObject({ status: 'failed', error: { code: 'DeadlineExceeded' } });
    expect(await status()).toMatchObject({ phase: 'failed', nodes: { actual: { core: 3 } } });
    await bed.apply(manifest);
    expect([(await status()).phase, bed.writes]).toEqual(['ready', ['RunCluster']]);
  });
});

describe('a replacement', () => {
  it('rebuilds with the newest generation, and its consent does not outlive the delete', async () => {
    const { bed, object } = await running();
    await bed.api.putResource(NAME, await lake(NEWER), { replace: true });
    await bed.until(() => bed.writes.includes('DeleteCluster'));
    await bed.api.putResource(NAME, await lake({ ...NEWER, [TASK_NODES]: 7 }));
    await bed.until(() => bed.writes.includes('RunCluster'));
    await expect(bed.api.putResource(NAME, LAKE)).rejects.toMatchObject({ code: 'needs-replace' });
    await bed.settle();
    expect([bed.writes, object()?.nodes.task]).toEqual([['DeleteCluster', 'RunCluster'], 7]);
  });

  it('is refused for a protected resource, even by the manifest that lifts the protection', async () => {
    const { bed } = await running(await lake({}, { policy: { protect: true } }));
    await expect(bed.api.putResource(NAME, await lake(NEWER), { replace: true })).rejects.toMatchObject({
      code: 'protected',
    });
    await expect(bed.api.deleteResource(NAME, { keep: true })).rejects.toMatchObject({ code: 'protected' });
  });

  it('is refused where the old object would be kept', async () => {
    const keeping = { policy: { on_delete: 'keep' } };
    const { bed } = await running(await lake({}, keeping));
    await expect(bed.api.putResource(NAME, await lake(NEWER, keeping), { replace: true })).rejects.toThrow(
      /left running and billed/,
    );
  });
});

describe('an object that the cloud failed to build', () => {
  async function broken(ending: string, manifest = LAKE) {
    const bed = await Bed.open();
    bed.simulation.switches.set('alicloud.create_ends_as', ending);
    const operation = await bed.finished(bed.api.putResource(NAME, manifest));
    bed.simulation.switches.clear();
    return { bed, operation, ...viewsOf(bed) };
  }

  it.each(['START_FAILED', 'TERMINATED_WITH_ERRORS'])(
    '(%s) is never retried, and needs a replacement',
    async (ending) => {
      const { bed, operation, status } = await broken(ending);
      await bed.advance(HOUR);
      expect([operation?.status, (await status()).phase, bed.writes]).toEqual(['failed', 'failed', ['RunCluster']]);
      await expect(bed.api.putResource(NAME, LAKE)).rejects.toMatchObject({ code: 'needs-replace' });
      await bed.apply(LAKE, { replace: true });
      expect([(await status()).phase, bed.simulation.inventory().length]).toEqual(['ready', 1]);
    },
  );

  it('can have its protection lifted, and then be deleted', async () => {
    const { bed } = await broken('START_FAILED', await lake({}, { policy: { protect: true } }));
    expect(await bed.api.plan(NAME, LAKE)).toMatchObject({
      action: 'none',
      warnings: [expect.stringContaining('left as it is')],
    });
    await bed.api.putResource(NAME, LAKE);
    await bed.finished(bed.api.deleteResource(NAME));
    expect(bed.simulation.inventory()).toEqual([]);
  });
});

it('refuses the cancel of an operation whose work is done', async () => {
  const bed = await Bed.open({ shortestWait: 120 });
  const { operation } = await bed.api.putResource(LAKE.name, LAKE);
  await bed.until(() => bed.records[0].state.lock?.stage.type === 'ending');
  await expect(bed.api.cancel(LAKE.name, operation.id)).rejects.toMatchObject({ code: 'conflict' });
});
