/** TKE calls a pool ready though it could buy no machine for it. */
import { describe, expect, it } from 'vitest';
import { Bed, HOUR } from '../bed/bed.ts';
import { POOL, running, viewsOf } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';
import { cancelled, OFFICE_HOURS, QUICK, runTo, TAG_RULES } from './office.ts';

const FIXED_POOL = { ...POOL, spec: { ...POOL.spec, enable_auto_scale: false } };

/** The create has failed for lack of stock, and there is stock again. */
async function leftEmpty(manifest, options = QUICK) {
  const bed = await Bed.open(options);
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  const { operation } = await bed.api.putResource(POOL.name, manifest);
  await bed.until(() => bed.events.some(({ type }) => type === 'Operation Failed'));
  expect(await bed.api.getOperation(POOL.name, operation.id)).toMatchObject({ status: 'failed' });
  bed.simulation.switches.clear();
  bed.simulation.calls.length = 0;
  return { bed, ...viewsOf(bed, POOL.name) };
}

it("buys a woken pool's machines, though a rule has set a tag between the tries", async () => {
  const rules = [...OFFICE_HOURS, { at: '0 10 * * *', set: { 'tags.shift': 'late' } }, TAG_RULES[1]];
  const { bed, object } = await running({ ...FIXED_POOL, policy: { drift: 'report' }, schedule: { rules } }, QUICK);
  const { nodes } = object();
  await runTo(bed, 24 + 6);
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  await runTo(bed, 24 + 13);
  bed.simulation.switches.clear();

  await runTo(bed, 24 + 17);

  expect(object().nodes).toEqual(nodes);
});

it('does not wake a pool whose first apply never got it a machine', async () => {
  const bed = await Bed.open(QUICK);
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  await bed.finished(bed.api.putResource(POOL.name, { ...FIXED_POOL, schedule: { rules: OFFICE_HOURS } }));
  bed.simulation.switches.clear();

  await runTo(bed, 24 + 9);

  expect(bed.writes.filter((action) => action.endsWith('ClusterNodePool'))).toEqual([
    'CreateClusterNodePool',
    'DeleteClusterNodePool',
  ]);
});

it('fills a pool that never got a machine in the retry, though a rule has since set its size', async () => {
  const bed = await Bed.open(QUICK);
  const { object } = viewsOf(bed, POOL.name);
  const rules = [
    { at: '0 12 * * *', set: { desired_capacity: 3 } },
    { at: '0 6 * * *', set: { desired_capacity: 2 } },
  ];
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  await bed.finished(bed.api.putResource(POOL.name, { ...FIXED_POOL, schedule: { rules } }));
  await bed.api.holdAll('Until there is stock');
  await runTo(bed, 13);
  bed.simulation.switches.clear();
  await bed.api.releaseAll();

  await bed.finished(bed.api.retry(POOL.name));

  expect(object().nodes).toEqual({ nodes: 3 });
});

it.each(['during', 'after'])(
  'wakes a pool that a cancelled wake had left empty, though an apply was cancelled %s a rule',
  async (when) => {
    const rules = [...OFFICE_HOURS, ...TAG_RULES];
    const manifest = { ...FIXED_POOL, policy: { drift: 'report' }, schedule: { rules } };
    const { bed, object, status } = await running(manifest, QUICK);
    const { nodes } = object();
    await runTo(bed, 24 + 6);
    bed.simulation.switches.set('tencentcloud.sold_out', '*');
    await bed.until(() => bed.writes.includes('CreateClusterNodePool'));
    await bed.api.cancel(POOL.name, (await status()).operation);
    await bed.until(() => object().tags.shift === 'late');
    if (when === 'after') await bed.settle();
    await cancelled(bed, bed.api.putResource(POOL.name, await edited(manifest, { 'tags.team': 'other' })));
    bed.simulation.switches.clear();

    await runTo(bed, 48 + 9);

    expect(object()?.nodes).toEqual(nodes);
  },
);

describe.each([
  ['a fixed size', FIXED_POOL],
  ['an autoscaler', POOL],
])('a pool with %s that never got a machine', (_, manifest) => {
  it.each([
    ['a wake', (api) => api.wake(POOL.name)],
    ['a retry', (api) => api.retry(POOL.name)],
    ['another apply', (api) => api.putResource(POOL.name, manifest)],
  ])('is filled in place by %s', async (_, ask) => {
    const { bed, object } = await leftEmpty(manifest);
    expect(await bed.finished(ask(bed.api))).toMatchObject({ status: 'succeeded' });
    expect(object().nodes).toEqual({ nodes: 3 });
    expect(bed.writes).not.toContain('DeleteClusterNodePool');
  });

  it('is built again with --rebuild', async () => {
    const { bed, object } = await leftEmpty(manifest);
    await bed.apply(manifest, { rebuild: true });
    expect(bed.writes).toContain('DeleteClusterNodePool');
    expect(object().nodes).toEqual({ nodes: 3 });
  });

  it('is filled by the retry of the wake that built it', async () => {
    const { bed, object } = await running({ ...manifest, schedule: { rules: OFFICE_HOURS } }, QUICK);
    await runTo(bed, 24 + 6);
    bed.simulation.switches.set('tencentcloud.sold_out', '*');
    await runTo(bed, 24 + 10);
    bed.simulation.switches.clear();
    await runTo(bed, 24 + 13);
    expect(object().nodes).toEqual({ nodes: 3 });
  });
});

describe('an edit that needs a replacement', () => {
  const withEdit = (manifest) => edited(manifest, { node_config: { docker_graph_path: '/data/docker' } });
  const retrying = { ...FIXED_POOL, policy: { retry: '6h' } };

  it('gets no consent from a running retry', async () => {
    const { bed, object } = await leftEmpty(retrying);
    await bed.until(() => object().nodes.nodes === 3);
    const request = bed.api.putResource(POOL.name, await withEdit(retrying));
    await expect(request).rejects.toMatchObject({ code: 'needs-replace' });
  });

  it('nor from a held one that another edit has joined', async () => {
    const { bed, meddle } = await leftEmpty(retrying);
    await bed.until(() => bed.events.filter(({ type }) => type === 'Operation Started').length === 2);
    await bed.api.holdAll('Freeze');
    const tagged = await edited(retrying, { 'tags.team': 'other' });
    await bed.api.putResource(POOL.name, tagged);
    await meddle({ nodes: { nodes: 3 } });
    await bed.advance(HOUR);
    const request = bed.api.putResource(POOL.name, await withEdit(tagged));
    await expect(request).rejects.toMatchObject({ code: 'needs-replace' });
  });

  it('creates first, where the pool has got its machines since the last check', async () => {
    const manifest = { ...FIXED_POOL, policy: { replace: 'create_first' } };
    const { bed, meddle } = await leftEmpty(manifest, { ...QUICK, sweepSeconds: 0 });
    await meddle({ nodes: { nodes: 3 } });
    await bed.advance(HOUR);
    expect(await bed.api.plan(POOL.name, await withEdit(manifest))).toMatchObject({ creates_first: true });
  });
});
