/** A name in brackets is the fault campaign's random run that first showed the case. */
import { describe, expect, it } from 'vitest';
import { Bed, DAY, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, storeSparkSecrets, viewsOf } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';

const FAST = { direct: true, shortestWait: 30, sweepSeconds: 0 };

/** The effects whose labels start so meet these mishaps, one each. */
function inTurn(bed, label, ...mishaps) {
  bed.mishap = (effect) => (effect.label.startsWith(label) ? mishaps.shift() : undefined);
  return () => mishaps.length === 0;
}

const keysIn = (bed) => bed.table.items.map(({ pk }) => pk).filter((pk) => /^(claim|resource)#/.test(pk));

describe('a resend that the cloud refuses', () => {
  const withBurstGroup = () => {
    const task = Object(LAKE.spec).node_groups.find((group) => group.node_group_name === 'task');
    return lake({ 'node_groups.burst': { ...task, node_group_name: 'burst' } });
  };

  it('is no failure where the first attempt took the name of the group, and was not listed yet (held812)', async () => {
    const { bed, object } = await running(LAKE, FAST);
    bed.simulation.switches.set('list_lag_seconds', 100);
    inTurn(bed, 'CreateNodeGroup', { lateBySeconds: 110 });
    await bed.apply(await withBurstGroup());
    expect(bed.writes).toEqual(['CreateNodeGroup', 'CreateNodeGroup', 'IncreaseNodes']);
    expect(object()?.nodes.burst).toBe(2);
  });

  it('is no failure where the first attempt took the name of the object', async () => {
    const bed = await Bed.open(FAST);
    bed.simulation.switches.set('list_lag_seconds', 100).set('tencentcloud.unique_pool_names', true);
    inTurn(bed, 'CreateClusterNodePool', { lateBySeconds: 290 });
    await bed.apply(POOL);
    expect(bed.writes.filter((action) => action === 'CreateClusterNodePool')).toHaveLength(2);
    expect(bed.simulation.inventory()).toHaveLength(1);
  });

  it('fails the operation with that refusal where nothing shows, and is not sent a third time', async () => {
    const { bed } = await running(LAKE, FAST);
    inTurn(bed, 'CreateNodeGroup', 'error', 'reject');
    const operation = await bed.finished(bed.api.putResource(LAKE.name, await withBurstGroup()));
    expect(operation?.error?.message).toMatch(/^CreateNodeGroup failed with InvalidParameter/);
    expect(bed.writes).toEqual(['CreateNodeGroup', 'CreateNodeGroup']);
  });
});

describe('a claim that is written after its resource has let go of it', () => {
  async function forgotten(prepare) {
    const bed = await Bed.open({ direct: true });
    await storeSparkSecrets(bed);
    const struck = prepare(bed);
    await bed.api.putResource(SPARK.name, SPARK);
    await bed.until(struck);
    return bed;
  }

  it('is removed where the write lands late (held1438)', async () => {
    const bed = await forgotten((bed) => inTurn(bed, 'claim#', { lateBySeconds: 60 }));
    await bed.until(() => bed.writes.length > 0);
    await bed.finished(bed.api.deleteResource(SPARK.name, { keep: true }));
    await bed.advance(25 * MINUTE);
    expect(keysIn(bed)).toEqual([]);
  });

  it('is removed where its writer crashes (c6771)', async () => {
    const bed = await forgotten((bed) => {
      bed.meanwhile = ({ label }) => {
        if (!label.startsWith('claim#')) return undefined;
        bed.meanwhile = () => undefined;
        return bed.api.deleteResource(SPARK.name, { keep: true }).then(async () => void (await bed.clock.run(30)));
      };
      return inTurn(bed, 'claim#', 'crash-after');
    });
    await bed.advance(15 * MINUTE);
    expect(keysIn(bed)).toEqual([]);
  });
});

describe('a cancel while a write is open', () => {
  it('of a delete that lands late after all leaves the object reported as gone, and builds no other (heron727)', async () => {
    const { bed, status } = await running(LAKE, FAST);
    const sent = inTurn(bed, 'DeleteCluster', { lateBySeconds: 20 * MINUTE });
    const { operation } = await bed.api.deleteResource(LAKE.name);
    await bed.until(sent);
    await bed.finished(bed.api.cancel(LAKE.name, operation?.id ?? ''));
    await bed.advance(HOUR);
    await bed.sweep();
    expect(bed.writes).toEqual(['DeleteCluster']);
    expect((await status()).drift).toMatchObject([{ path: '(object)' }]);
  });

  it('stays the reason of a create that a sleep then takes over from (heron526)', async () => {
    const bed = await Bed.open(FAST);
    const { operation } = await bed.api.putResource(LAKE.name, LAKE);
    await bed.until(() => bed.writes.length > 0);
    await bed.api.cancel(LAKE.name, operation?.id ?? '');
    await bed.finished(bed.api.sleep(LAKE.name));
    expect(await viewsOf(bed).status()).toMatchObject({
      phase: 'asleep',
      message: expect.stringMatching(/^Cancelled by/),
    });
  });
});

describe('an Azure delete that gets no answer', () => {
  async function replaced(mishap) {
    const views = await running(SPARK, FAST);
    const { bed } = views;
    const startedAt = bed.clock.now;
    inTurn(bed, 'Clusters_Delete', mishap);
    await bed.apply(await edited(SPARK, { 'roles.head_node.username': 'other' }), { replace: true });
    return { ...views, minutes: (bed.clock.now - startedAt) / 60_000 };
  }

  it('keeps the name unused for an hour, and so misses the replacement', async () => {
    const { bed } = await replaced({ lateBySeconds: 59 * MINUTE });
    await bed.advance(HOUR);
    expect(bed.writes).toEqual(['Clusters_Delete', 'Clusters_Delete', 'Clusters_Create']);
    expect(bed.simulation.inventory()).toHaveLength(1);
  });

  it('holds the replacement up only for its window where its effect shows', async () => {
    expect((await replaced('lose-reply')).minutes).toBeLessThan(45);
  });

  it('keeps the name from the next resource too, and is forgotten after a day', async () => {
    const { bed } = await running(SPARK, FAST);
    inTurn(bed, 'Clusters_Delete', { lateBySeconds: 59 * MINUTE });
    await bed.finished(bed.api.deleteResource(SPARK.name));
    await bed.api.putResource(SPARK.name, SPARK);
    await bed.advance(5 * MINUTE);
    expect((await viewsOf(bed, SPARK.name).history())[0]?.message).toMatch(/could still hit a new object/);
    await bed.advance(DAY);
    expect(bed.simulation.inventory()).toHaveLength(1);

    await bed.finished(bed.api.deleteResource(SPARK.name));
    await bed.advance(25 * MINUTE);
    await bed.sweep();
    expect(keysIn(bed)).toEqual([]);
  });

  it('is named as the likely cause where it lands later still, and takes the replacement', async () => {
    const { bed, status } = await replaced({ lateBySeconds: 2 * HOUR });
    await bed.advance(2 * HOUR);
    await bed.sweep();
    expect(bed.simulation.inventory()).toEqual([]);
    expect(await status()).toMatchObject({
      phase: 'drifted',
      drift: [{ path: '(object)', reason: expect.stringContaining('may have landed late') }],
    });
    expect(bed.events.at(-1)).toMatchObject({ type: 'Drift Found', detail: { paths: ['(object)'] } });
  });
});
