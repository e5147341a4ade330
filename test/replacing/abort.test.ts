import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE } from '../bed/bed.ts';
import { bed, cancel, DELETE, ids, manifestOf, NEW_TYPE, resource } from './pool.ts';
import { building, built, deleteByHand, MANUAL, overlapping } from './stages.ts';

describe('an abort', () => {
  test.each([
    { ttl: '5h' },
    {
      schedule: {
        rules: [
          { at: '0 8 * * *', state: 'present' },
          { at: '0 20 * * *', state: 'absent' },
        ],
      },
    },
  ])('does not bring back %j', async (rest) => {
    const old = await built(MANUAL, rest);
    await bed.apply(manifestOf(NEW_TYPE, { ...MANUAL, drift: 'report' }), { replace: true });
    await bed.finished(bed.api.abort('pool'));
    await bed.advance(DAY);
    expect([ids(), (await resource()).policy.drift]).toEqual([[old], 'report']);
  });

  test('drops an expiry that the old spec would refuse', async () => {
    await bed.apply(manifestOf({ delete_keep_instance: true }));
    await bed.apply(manifestOf(NEW_TYPE, MANUAL, { ttl: '5h' }), { replace: true });
    await bed.finished(bed.api.abort('pool'));
    expect((await resource()).ttl).toBeUndefined();
  });

  test.each([
    [{ deletion_protection: true }, {}],
    [{ delete_keep_instance: true }, {}],
    [{}, { on_delete: 'keep' }],
  ])('is refused where the new object has %j %j', async (edits, policy) => {
    await overlapping();
    await bed.apply(manifestOf({ ...NEW_TYPE, ...edits }, { ...MANUAL, ...policy }));
    await expect(bed.api.abort('pool')).rejects.toThrow('The new object cannot be deleted');
  });

  test('is refused while a delete of the old object may land', async () => {
    const { fresh } = await overlapping();
    bed.simulation.faults.push({ action: DELETE, fault: 'late', times: 1, seconds: 3000 });
    await bed.api.promote('pool');
    await bed.advance(MINUTE);
    await cancel();
    await bed.settle();
    await expect(bed.api.abort('pool')).rejects.toThrow('A delete of the old object has been sent');
    await bed.advance(2 * HOUR);
    expect(ids()).toEqual([fresh]);
  });

  test('of a build is refused if the old object has gone', async () => {
    deleteByHand(await building());
    await expect(bed.api.abort('pool')).rejects.toThrow('the old object no longer exists');
  });
});
