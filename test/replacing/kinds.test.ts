import { describe, expect, test } from 'vitest';
import { validateManifest } from '../../clouds/validate.ts';
import { gatewayOf, manifestOf, SMALL } from '../alicloud-v1/specs.ts';
import { Bed } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, TASK_NODES } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';

const FIRST = { policy: { replace: 'create_first' } };
const MANUAL = { policy: { replace: 'create_first', overlap: 'manual' } };
const QUICK = { shortestWait: 120, sweepSeconds: 0 };
const NEWER = { release_version: 'EMR-5.18.0' };

test.each([
  [LAKE, { overlap: '2h' }, 'policy.overlap', 'needs policy.replace: create_first'],
  [LAKE, { replace: 'create_first', overlap: 'soon' }, 'policy.overlap', 'must be 0, manual, or a duration'],
  [LAKE, { replace: 'create_before_destroy' }, 'policy.replace', 'create_first'],
  [LAKE, { drain: '15m' }, 'policy.drain', 'no pods to drain'],
  [SPARK, { roll: true }, 'policy.roll', 'cannot be rolled'],
  [POOL, { surge: 0 }, 'policy.surge', '1'],
  [POOL, { drain: 15 }, 'policy.drain', 'must be a duration'],
])('a setting that cannot work is refused: %# %j', async (manifest, policy, path, message) => {
  const { errors } = await validateManifest({ ...manifest, policy });
  expect(errors).toMatchObject([{ path, message: expect.stringContaining(message) }]);
});

test.each([0, '0', '0s', '90m', 'manual'])('an overlap may be %j', async (overlap) => {
  const validation = await validateManifest({ ...LAKE, policy: { ...FIRST.policy, overlap } });
  expect(validation.manifest?.policy.overlap).toBe(String(overlap));
});

describe('stock', () => {
  async function soldOut() {
    const scene = await running(LAKE, QUICK);
    scene.bed.simulation.switches.set('alicloud.stock', 0);
    return scene;
  }

  test.each([{}, FIRST])('that is sold out refuses a replacement with %j', async (settings) => {
    const { bed } = await soldOut();
    const manifest = await lake(NEWER, settings);
    const refusal = { code: 'refused', message: expect.stringMatching(/is on sale/) };
    await expect(bed.api.plan(LAKE.name, manifest)).rejects.toMatchObject(refusal);
    await expect(bed.api.putResource(LAKE.name, manifest, { replace: true })).rejects.toMatchObject(refusal);
  });

  test('that sells out under a hold still stops the delete', async () => {
    const { bed, history } = await running(LAKE, QUICK);
    await bed.api.holdAll('Freeze');
    await bed.api.putResource(LAKE.name, await lake(NEWER), { replace: true });
    await bed.advance(600);
    bed.simulation.switches.set('alicloud.stock', 0);
    await bed.api.releaseAll();
    await bed.settle();
    expect((await history())[0].error.message).toMatch(/^Nothing was deleted.*is on sale/);
    expect(bed.writes).toEqual([]);
  });

  test('is a warning for a create, a scale-out and a sleep', async () => {
    const { bed } = await soldOut();
    const warning = expect.stringMatching(/is on sale/);
    expect((await bed.api.plan('other', { ...LAKE, name: 'other' })).warnings).toContainEqual(warning);
    expect((await bed.api.plan(LAKE.name, await lake({ [TASK_NODES]: 5 }))).warnings).toContainEqual(warning);
    const slept = await bed.finished(bed.api.sleep(LAKE.name));
    expect(slept).toMatchObject({ status: 'succeeded', warnings: expect.arrayContaining([warning]) });
  });

  test('is not asked about for a plan that buys nothing', async () => {
    const { bed } = await soldOut();
    await bed.api.plan(LAKE.name, await lake({ [TASK_NODES]: 1, 'tags.team': 'other' }));
    expect(bed.simulation.calls.map(({ action }) => action)).not.toContain('DescribeAvailableResource');
  });

  test('that the account may not ask about is a warning, and the replacement goes on', async () => {
    const { bed } = await running(LAKE, QUICK);
    bed.simulation.switches.set('alicloud.denied_actions', 'DescribeAvailableResource,DescribeAccountAttributes');
    const warnings = expect.arrayContaining([expect.stringContaining('ecs:DescribeAvailableResource')]);
    expect(await bed.api.plan(LAKE.name, await lake(NEWER))).toMatchObject({ warnings });
    expect(await bed.apply(await lake(NEWER), { replace: true })).toMatchObject({ status: 'succeeded', warnings });
  });
});

async function movedSpark() {
  const moved = structuredClone(await edited(SPARK, { name: 'second-spark-etl' }));
  moved.spec.storage_account[0].storage_container_url += '-2';
  return moved;
}

test('an HDInsight cluster creates first only under another name, on another container', async () => {
  const { bed, status } = await running(SPARK, QUICK);
  const refusal = await bed.api.plan(SPARK.name, { ...SPARK, ...FIRST }, { rebuild: true }).catch((error) => error);
  expect(refusal.errors.map(({ path }) => path)).toEqual(['name', expect.stringContaining('storage_account')]);
  const moved = await movedSpark();
  await bed.api.putResource(SPARK.name, { ...moved, ...FIRST }, { replace: true });
  await bed.advance(600);
  // The name is taken by now, but only by its own new object.
  expect(await bed.api.plan(SPARK.name, { ...moved, ...FIRST })).toMatchObject({ action: 'update' });
  await bed.settle();
  expect((await status()).external_id).toContain('second-spark-etl');
  expect(bed.simulation.inventory().map(({ name }) => name)).toEqual(['second-spark-etl']);
});

describe("the name of an HDInsight cluster's second object is no obstacle", () => {
  test('to a sleep while that is being built', async () => {
    const { bed } = await running(SPARK, QUICK);
    await bed.api.putResource(SPARK.name, { ...(await movedSpark()), ...FIRST }, { replace: true });
    await bed.advance(600);

    expect(await bed.finished(bed.api.sleep(SPARK.name))).toMatchObject({ status: 'succeeded' });
    expect(bed.simulation.inventory()).toEqual([]);
  });

  test('to a replacement that deletes first, while that is being cleared away', async () => {
    const { bed } = await running(SPARK, QUICK);
    const moved = await movedSpark();
    const { operation } = await bed.api.putResource(SPARK.name, { ...moved, ...FIRST }, { replace: true });
    await bed.advance(600);
    await bed.api.cancel(SPARK.name, operation.id);

    await bed.apply(await edited(moved, { 'tags.team': 'other' }), { replace: true });

    expect(bed.simulation.inventory().map(({ name }) => name)).toEqual(['second-spark-etl']);
  });
});

test('a TASK group is rolled gracefully, and is then as declared', async () => {
  const { bed, status } = await running(LAKE, QUICK);
  const manifest = await lake({ 'node_groups.task.instance_types': ['ecs.g7.4xlarge'] });
  await bed.apply(manifest);
  expect((await status()).outdated_nodes).toBe(2);
  const { steps } = await bed.finished(bed.api.roll(LAKE.name));
  const batch = ['IncreaseNodes', 'DecreaseNodes'];
  expect(steps.map(({ action }) => action)).toEqual([
    'UpdateNodeGroupAttributes',
    ...batch,
    ...batch,
    'UpdateNodeGroupAttributes',
  ]);
  expect(await status()).toMatchObject({ outdated_nodes: 0, drift: [] });
  expect(await bed.api.plan(LAKE.name, manifest)).toMatchObject({ action: 'none' });
});

test('a dependant waits for the new object, and then blocks an abort but not a promotion', async () => {
  const bed = await Bed.open(QUICK);
  await bed.apply(manifestOf(SMALL, 'parent', MANUAL));
  await bed.api.putResource('parent', manifestOf({ ...SMALL, emr_ver: 'EMR-4.9.0' }, 'parent', MANUAL), {
    replace: true,
  });
  await bed.apply(manifestOf(gatewayOf({ ref: 'parent' }), 'child'));
  const { status } = await bed.api.getResource('parent');
  expect((await bed.api.getResource('child')).observed.related_cluster_id).toBe(status.replacement.new.external_id);
  await expect(bed.api.abort('parent')).rejects.toThrow('Delete or put to sleep child first');
  expect(await bed.finished(bed.api.promote('parent'))).toMatchObject({ status: 'succeeded' });
});
