import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FORMAT } from '../../lambdas/store/migrations/index.ts';
import { Bed, HOUR } from '../bed/bed.ts';
import { LAKE, viewsOf } from '../bed/examples.ts';
import { drover, EXPIRING_POOL } from './in-flight.ts';

describe.each(Array.from({ length: FORMAT }, (_, index) => `format-${index + 1}`))(
  'after an upgrade from %s',
  (format) => {
    const scenes = JSON.parse(readFileSync(join(import.meta.dirname, format, 'in-flight.json'), 'utf8'));
    const open = (scene) => Bed.open({ from: scenes[scene], shortestWait: 60, direct: true });

    it.each([
      ['approved', ['DecreaseNodes'], 'succeeded', 1],
      ['approved, then outgrown', [], /reviewed plan did not list/, 6],
      ['about to send', ['IncreaseNodes'], 'succeeded', 4],
      ['reply lost', [], 'succeeded', 4],
      ['write refused', [], /IncreaseNodes failed with/, 2],
      ['about to finish', [], 'succeeded', 4],
      ['create in doubt', ['RunCluster'], 'succeeded', 2],
      ['replacement consented', ['DeleteCluster', 'RunCluster'], 'succeeded', 2],
      ['deleted for a replacement', ['RunCluster'], 'succeeded', 2],
      ['correcting drift', ['TagResources'], 'succeeded', 6],
    ])('the operation that was left at "%s" goes on with %j', async (scene, writes, ending, taskNodes) => {
      const bed = await open(scene);
      const { operation: id } = await viewsOf(bed).status();
      await bed.api.releaseResource(LAKE.name);
      await bed.settle();
      const { status, error } = await bed.api.getOperation(LAKE.name, id);
      expect(error?.message ?? status).toMatch(ending);
      expect([bed.writes, bed.simulation.inventory().map(({ nodes }) => nodes.task)]).toEqual([writes, [taskNodes]]);
    });

    it('a create in doubt is sent again under its own tag, which is watched afterwards', async () => {
      const bed = await open('create in doubt');
      const { owner } = bed.records[0].incarnation;
      await bed.settle();
      expect(viewsOf(bed).object().tags['drover-owner']).toBe(owner);
      expect(bed.records[0].lateCreates).toMatchObject([{ owner }]);
    });

    it('a timed sleep ends on time', async () => {
      const bed = await open('asleep for a while');
      await bed.advance(HOUR);
      expect(bed.writes).toEqual([]);
      await bed.advance(2 * HOUR);
      expect([bed.writes, (await viewsOf(bed).status()).phase]).toEqual([['RunCluster'], 'ready']);
    });

    it('a saved plan is still applied', async () => {
      const bed = await open('planned');
      const code = await drover(bed, ['apply', '--plan', join(import.meta.dirname, format, 'plan.json')]);
      expect([code, bed.writes]).toEqual([0, ['DecreaseNodes']]);
    });

    it('an expired manifest comes back only with revive, or once it is changed', async () => {
      const bed = await open('expired');
      await expect(bed.apply(EXPIRING_POOL)).rejects.toMatchObject({ code: 'expired' });
      expect(await bed.api.plan(EXPIRING_POOL.name, { ...EXPIRING_POOL, ttl: '2h' })).toMatchObject({
        action: 'create',
      });
      expect(await bed.apply(EXPIRING_POOL, { revive: true })).toMatchObject({ type: 'create' });
    });

    it('an item is left as it is by reading, and is in the newest format once it changes', async () => {
      const bed = await open('planned');
      const stored = () => bed.table.items.find(({ pk }) => pk === `resource#${LAKE.name}`);
      const before = stored();
      await bed.apply(LAKE);
      expect(stored()).toBe(before);
      // The first check starts to count what it runs.
      await bed.sweep();
      const counted = stored();
      expect(counted.format).toBe(FORMAT);
      await bed.advance(3600);
      await bed.sweep();
      expect(stored()).toBe(counted);
      expect((await bed.api.getCost()).items).toMatchObject([{ key: LAKE.name, node_hours: expect.closeTo(6, -0.5) }]);
    });
  },
);
