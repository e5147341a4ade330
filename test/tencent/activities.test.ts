import { describe, expect, test } from 'vitest';
import { readPurchases } from '../../clouds/tencentcloud/tke/activities.ts';
import { SMALL } from './specs.ts';
import { useWire } from './wire.ts';

const wire = useWire();
const DAY_SECONDS = 86_400;

describe.each([false, true])('with activities listed oldest first: %s', (oldestFirst) => {
  test.each([
    [3, 1],
    [730, 3],
  ])('the newest failures among %i days of ten activities take %i calls', async (days, calls) => {
    wire.set('activities_oldest_first', oldestFirst);
    const { externalId, address } = await wire.create(SMALL, { seconds: days * DAY_SECONDS });
    const pool = wire.simulation.snapshot.clouds.tencentcloud.pools[address.NodePoolId];
    for (let count = 1; count < days * 10; count++) {
      const startAt = pool.createdAt + count * DAY_SECONDS * 100;
      const type = count % 2 ? 'SCALE_OUT' : 'SCALE_IN';
      pool.activities.push({ id: `asa-${count}`, type, count: 1, startAt, endAt: startAt + 1000 });
    }
    wire.set('sold_out', '*');
    wire.simulation.holderOf(externalId).patch(externalId, { nodes: { nodes: 4 } });
    wire.wait(600);
    wire.simulation.calls.length = 0;

    const newest = pool.activities.slice(-5).toReversed();
    const { failures } = await readPurchases(wire.client, pool.groupId);
    expect(failures.map(({ id }) => id)).toEqual(newest.map(({ id }) => id));
    expect(wire.simulation.calls).toHaveLength(calls);
  });
});

test('gives a failure once where its summary repeats its detail', async () => {
  const failure = { StatusCode: 'FAILED', StartTime: '2027-01-04T09:00:00Z', ActivityId: 'asa-1' };
  const DetailedStatusMessageSet = [{ Code: 'ResourcesSoldOut', Message: 'The type is sold out.' }];
  const ActivitySet = [{ ...failure, StatusMessage: 'The type is sold out.', DetailedStatusMessageSet }];
  const { failures } = await readPurchases({ call: async () => ({ ActivitySet, TotalCount: 1 }) }, 'asg-1');
  expect(failures).toEqual([{ id: 'asa-1', message: 'ResourcesSoldOut: The type is sold out.' }]);
});
