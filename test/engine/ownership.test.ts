import { describe, expect, it } from 'vitest';
import { Bed, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, running, SPARK, storeSparkSecrets, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';

const NAME = LAKE.name;

/** An object that Drover once made, and has forgotten. */
async function unmanaged(manifest = LAKE) {
  const views = await running(manifest);
  const external_id = views.object()?.id ?? '';
  await views.bed.finished(views.bed.api.deleteResource(manifest.name, { keep: true }));
  return { ...views, external_id };
}

describe('an object has one owner', () => {
  it('so it cannot be imported under a second name', async () => {
    const { bed, object } = await running();
    await expect(bed.api.importResource('twin', { ...LAKE, name: 'twin', external_id: object()?.id })).rejects.toThrow(
      /already managed as analytics/,
    );
  });

  it('even while the reply to its create is missing', async () => {
    const bed = await Bed.open();
    bed.mishap = ({ label }) => (label === 'RunCluster' ? 'lose-reply' : undefined);
    await bed.api.putResource(NAME, LAKE);
    await bed.until(() => bed.writes.length > 0);
    const twin = { ...LAKE, name: 'twin', external_id: viewsOf(bed).object()?.id };
    await expect(bed.api.importResource('twin', twin)).rejects.toThrow(/already managed as analytics/);
  });

  it('so of two imports at once one wins, and the other leaves no record', async () => {
    const { bed, external_id } = await unmanaged();
    const names = ['one', 'two'];
    await Promise.all(names.map((name) => bed.api.importResource(name, { ...LAKE, name, external_id })));
    await bed.settle();
    const ends = await Promise.all(names.map(async (name) => (await viewsOf(bed, name).history())[0]?.status));
    await bed.advance(25 * MINUTE);
    expect([ends.sort(), bed.records.length]).toEqual([['failed', 'succeeded'], 1]);
  });

  it('so of two resources that declare one Azure name, only one sends a create', async () => {
    const bed = await Bed.open();
    await storeSparkSecrets(bed);
    for (const name of ['one', 'two']) await bed.api.putResource(name, { ...SPARK, name });
    await bed.settle();
    expect(bed.writes).toHaveLength(1);
    await bed.finished(bed.api.deleteResource('two'));
    expect([(await viewsOf(bed, 'one').status()).phase, bed.simulation.inventory().length]).toEqual(['ready', 1]);
  });

  it('and is never adopted by its name', async () => {
    const { bed } = await unmanaged();
    await bed.apply(LAKE);
    expect(bed.simulation.inventory().map(({ name }) => name)).toEqual(['analytics', 'analytics']);
  });
});

describe('external_id in a manifest', () => {
  it('adopts on the first apply, makes the changes that the plan showed, and is ignored afterwards', async () => {
    const { bed, external_id, object } = await unmanaged();
    const manifest = await lake({ [TASK_NODES]: 4 }, { external_id });
    expect(await bed.api.plan(NAME, manifest)).toMatchObject({
      action: 'update',
      adopts: external_id,
      steps: [{ action: 'IncreaseNodes' }],
    });
    expect(await bed.apply(manifest)).toMatchObject({ type: 'import' });
    expect(object()).toMatchObject({ id: external_id, nodes: { task: 4 } });
    expect(
      (await bed.api.putResource(NAME, { ...manifest, external_id: 'c-0000000000000000' })).resource.generation,
    ).toBe(1);
  });

  it('is refused where the cloud has no such object, and nothing is created', async () => {
    const bed = await Bed.open();
    const refusal = bed.api.putResource(NAME, { ...LAKE, external_id: 'c-0000000000000000' });
    await expect(refusal).rejects.toMatchObject({ status: 422, errors: [{ path: 'external_id' }] });
    expect([bed.records, bed.writes]).toEqual([[], []]);
  });
});

describe('an import', () => {
  it('writes nothing where the manifest differs, and shows that as drift', async () => {
    const { bed, external_id, status } = await unmanaged();
    const manifest = await lake({ [TASK_NODES]: 4 }, { external_id, policy: { drift: 'report' } });
    await bed.finished(bed.api.importResource(NAME, manifest));
    await bed.advance(HOUR);
    expect([bed.writes, (await status()).drift]).toEqual([[], [expect.objectContaining({ path: TASK_NODES })]]);
    expect((await bed.api.importResource(NAME, manifest)).operation).toBeUndefined();
    await expect(bed.api.importResource(NAME, { ...LAKE, external_id })).rejects.toMatchObject({ status: 409 });
  });

  it('without a spec lets the first manifest remove a tag', async () => {
    const { bed, external_id, object } = await unmanaged(await lake({ 'tags.stage': 'test' }));
    await bed.finished(bed.api.importResource(NAME, { ...LAKE, spec: undefined, external_id }));
    await bed.apply(LAKE);
    expect(object()?.tags).not.toHaveProperty('stage');
  });

  it('takes write-only values as applied, also where they are declared later', async () => {
    const { bed, external_id } = await unmanaged(SPARK);
    const { resource } = await bed.api.importResource(SPARK.name, { ...SPARK, spec: undefined, external_id });
    await bed.settle();
    await bed.apply(await edited({ ...SPARK, spec: resource.spec }, { 'tags.team': 'other' }));
    const plan = await bed.api.plan(
      SPARK.name,
      await edited(
        { ...SPARK, spec: resource.spec },
        { 'tags.team': 'other', 'roles.head_node.password': { secret: 'hdinsight-ssh-password' } },
      ),
    );
    expect(plan).toMatchObject({ action: 'none', warnings: [expect.stringContaining('roles.head_node.password')] });
  });
});
