import { expect, test } from 'vitest';
import { HOUR } from '../bed/bed.ts';
import { PROD, pending } from '../rules/company.ts';
import { guarded } from '../rules/production.ts';

const NEWER = { release_version: 'EMR-5.18.0' };
const OTHER_TYPE = { 'node_groups.task.instance_types': ['ecs.g7.4xlarge'] };
const MANUAL = { replace: 'create_first', overlap: 'manual' };

async function overlapping({ bed, put, sre }) {
  const { id } = await pending(put(NEWER, { policy: MANUAL }, { replace: true }));
  await bed.finished(sre.approve(id));
}

const outdating = ({ bed, put }) => bed.finished(put(OTHER_TYPE));

test('an approved replacement does not lose its overlap unapproved, though it has built nothing yet', async () => {
  const { bed, put, sre } = await guarded();
  await bed.api.holdAll('Freeze');
  await sre.approve((await pending(put(NEWER, { policy: MANUAL }, { replace: true }))).id);
  expect((await pending(put(NEWER, {}))).reasons).toEqual([expect.stringContaining('shortens the overlap')]);
});

test.each([
  ['a promotion', overlapping, ({ risk }) => risk.promote(PROD), 'DeleteCluster'],
  ['an abort', overlapping, ({ risk }) => risk.abort(PROD), 'DeleteCluster'],
  [
    'a shorter overlap',
    overlapping,
    ({ put }) => put(NEWER, { policy: { ...MANUAL, overlap: '1m' } }),
    'DeleteCluster',
  ],
  ['a roll', outdating, ({ risk }) => risk.roll(PROD), 'DecreaseNodes'],
  ['an edit with policy.roll', () => {}, ({ put }) => put(OTHER_TYPE, { policy: { roll: true } }), 'DecreaseNodes'],
])('%s destroys, and so waits for a second person', async (_, prepare, request, action) => {
  const scene = await guarded({}, { sweepSeconds: 1800 });
  const { bed, sre } = scene;
  await prepare(scene);
  const { id, reasons } = await pending(request(scene));
  expect(reasons).not.toEqual([]);
  await bed.advance(HOUR);
  expect(bed.writes).not.toContain(action);
  await sre.approve(id);
  await bed.advance(3 * HOUR);
  expect(bed.writes).toContain(action);
  expect(await scene.status()).toMatchObject({ phase: 'ready', outdated_nodes: 0 });
});
