import { describe, expect, it } from 'vitest';
import { Bed } from '../bed/bed.ts';
import { LAKE, POOL, running, SPARK, storeSparkSecrets } from '../bed/examples.ts';

describe.each([LAKE, SPARK, POOL])('$kind', (manifest) => {
  it('is planned though any one of its reads is reset, and only that read is repeated', async () => {
    const { bed } = await running(manifest, { direct: true });
    const planLosing = async (lost) => {
      const reads = [];
      bed.mishap = ({ label }) => (reads.push(label) - 1 === lost ? 'lose-reply' : undefined);
      expect(await bed.api.plan(manifest.name, manifest)).toMatchObject({ action: 'none', warnings: [] });
      return reads;
    };
    // The first plan asks for prices too.
    await planLosing(undefined);
    const usual = await planLosing(undefined);
    expect(usual).not.toEqual([]);
    for (const [index, action] of usual.entries())
      expect((await planLosing(index)).sort()).toEqual([...usual, action].sort());
  });

  async function creating() {
    const bed = await Bed.open({ shortestWait: 60 });
    await storeSparkSecrets(bed);
    const request = bed.api.putResource(manifest.name, manifest);
    await request;
    /** Runs up to the end of the next `send`, and then gives every function its usual time again. */
    const sendOnce = async () => {
      let sent = false;
      bed.ended = (name) => {
        sent ||= name === 'send';
      };
      await bed.until(() => sent);
      bed.meanwhile = () => undefined;
      bed.services.timeLeft = () => Infinity;
    };
    return { bed, request, sendOnce };
  }

  it('gets no intent from a sender that is short of time, and is built by the next', async () => {
    const { bed, request, sendOnce } = await creating();
    bed.services.timeLeft = () => 20_000;
    await sendOnce();
    expect([bed.writes, bed.records[0].intent, bed.records[0].incarnation]).toEqual([[], undefined, undefined]);
    expect(await bed.finished(request)).toMatchObject({ status: 'succeeded', steps: [{ attempts: 1 }] });
  });

  it('has no open intent left where the time ran out while that was being stored', async () => {
    const { bed, request, sendOnce } = await creating();
    bed.meanwhile = () => {
      if (bed.records[0].intent) bed.services.timeLeft = () => 20_000;
    };
    await sendOnce();
    expect([bed.writes, bed.records[0].intent]).toEqual([[], undefined]);
    expect(bed.records[0].state.lock.operation.message).toContain('too little time left');
    expect((await bed.finished(request))?.status).toBe('succeeded');
    expect(bed.simulation.inventory()).toHaveLength(1);
  });
});

it('a request whose time is up is asked to come again, and calls no cloud', async () => {
  const { bed } = await running(LAKE);
  bed.services.timeLeft = () => 0;
  await expect(bed.api.plan(LAKE.name, LAKE)).rejects.toMatchObject({ status: 503 });
  expect(bed.simulation.calls).toEqual([]);
});
