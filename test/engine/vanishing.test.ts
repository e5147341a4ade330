import { describe, expect, it } from 'vitest';
import { Bed, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, storeSparkSecrets, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';

/** Destroys the object between the plan's read and the write. */
function destroyBeforeSending(bed: Bed): void {
  bed.meanwhile = (effect) => {
    if (effect.function !== 'send') return undefined;
    for (const { id } of bed.simulation.inventory()) bed.simulation.holderOf(id)?.remove(id);
    return undefined;
  };
}

describe.each([LAKE, SPARK, POOL])('a $kind that is destroyed just before a write', (manifest) => {
  it('fails an update by saying that it is gone', async () => {
    const { bed } = await running(manifest);
    bed.simulation.switches.set('alicloud.keeps_deleted_clusters', false);
    destroyBeforeSending(bed);
    const operation = await bed.finished(
      bed.api.putResource(manifest.name, await edited(manifest, { 'tags.team': 'new' })),
    );
    expect(operation?.error?.message).toMatch(/no longer exists/);
  });

  it('counts as deleted', async () => {
    const { bed } = await running(manifest);
    destroyBeforeSending(bed);
    expect(await bed.finished(bed.api.deleteResource(manifest.name))).toMatchObject({ status: 'succeeded' });
  });
});

it.each([true, false])('closes an open step of a destroyed cluster, with its operations kept: %s', async (kept) => {
  const { bed, destroy } = await running();
  bed.simulation.switches.set('alicloud.keeps_deleted_clusters', kept);
  await bed.api.putResource(LAKE.name, await lake({ [TASK_NODES]: 1 }));
  await bed.until(() => bed.writes.includes('DecreaseNodes'));
  await destroy();
  await bed.advance(10 * MINUTE);
  expect((await viewsOf(bed).history())[0]?.error?.message).toMatch(/no longer exists/);
  expect(bed.records[0]?.intent).toBeUndefined();
});

it('asks for consent to replace a create that is still in doubt, and keeps that consent', async () => {
  const bed = await Bed.open();
  bed.mishap = ({ label }) => (label === 'RunCluster' ? 'error' : undefined);
  await bed.api.putResource(LAKE.name, LAKE);
  await bed.until(() => bed.records[0]?.incarnation?.state === 'doubted' && !bed.records[0].intent);
  await bed.api.holdAll('Keeps the create from being sent again.');
  bed.mishap = () => undefined;
  const newer = await lake({ release_version: 'EMR-5.18.0' });
  await expect(bed.api.putResource(LAKE.name, newer)).rejects.toMatchObject({ status: 409 });
  const accepted = await bed.api.putResource(LAKE.name, newer, { replace: true });
  await bed.api.releaseAll();
  expect(await bed.finished(Promise.resolve(accepted))).toMatchObject({ status: 'succeeded' });
  expect(bed.simulation.inventory()).toHaveLength(1);
});

it('leaves no claim when a resource is forgotten just before the claim is written', async () => {
  const bed = await Bed.open();
  await storeSparkSecrets(bed);
  bed.meanwhile = ({ type, label }) => {
    if (type !== 'store-write' || !label.startsWith('claim#')) return undefined;
    bed.meanwhile = () => undefined;
    return bed.api.deleteResource(SPARK.name, { keep: true }).then(async () => void (await bed.clock.run(30)));
  };
  await bed.api.putResource(SPARK.name, SPARK);
  await bed.advance(25 * MINUTE);
  expect(bed.table.items.map(({ pk }) => pk).filter((pk) => /^(claim|resource)#/.test(pk))).toEqual([]);
});
