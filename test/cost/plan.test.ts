import { describe, expect, it } from 'vitest';
import { Bed, DAY, HOUR } from '../bed/bed.ts';
import { example, LAKE, SPARK, storeSparkSecrets, viewsOf } from '../bed/examples.ts';
import { reject } from '../engine/office.ts';
import { openPriced, pool, priceCalls, WEEKDAYS } from './priced.ts';

const costOf = async (bed: Bed, manifest) => (await bed.api.plan(manifest.name, manifest)).cost;
const NEW_TYPE = { 'launch.instance_type': 'S6.LARGE8' };

describe('the cost in a plan', () => {
  it('is for 730 hours, before and after a create, an edit and a delete', async () => {
    const bed = await openPriced();
    expect(await costOf(bed, pool())).toMatchObject({
      currency: 'USD',
      before: 0,
      after: 1460,
      unpriced: [],
      estimate: true,
      excludes: expect.arrayContaining(['tax', 'network traffic']),
    });
    await bed.apply(pool());
    expect(await costOf(bed, pool())).toMatchObject({ before: 1460, after: 1460 });
    expect(await costOf(bed, pool({ desired_capacity: 5 }))).toMatchObject({ before: 1460, after: 3650 });
    expect((await bed.api.planDelete('pool')).cost).toMatchObject({ before: 1460, after: 0 });
  });

  it.each([
    ['60 hours a week', { schedule: WEEKDAYS }, (1460 * 60) / 168],
    ['the same in another zone', { schedule: { ...WEEKDAYS, timezone: 'Europe/Berlin' } }, (1460 * 60) / 168],
    [
      '6 nodes for 6 hours a day',
      {
        schedule: {
          rules: [
            { at: '0 0 * * *', set: { desired_capacity: 6 } },
            { at: '0 6 * * *', set: { desired_capacity: 2 } },
          ],
        },
      },
      730 * 3,
    ],
    [
      'the first day of each month',
      {
        schedule: {
          rules: [
            { at: '0 0 1 * *', state: 'present' },
            { at: '0 0 2 * *', state: 'absent' },
          ],
        },
      },
      (1460 * 12) / 365,
    ],
    ['sleep that a pause stops', { schedule: WEEKDAYS, policy: { paused: true } }, 1460],
  ])('follows a schedule of %s', async (_, settings, monthly) => {
    expect((await costOf(await openPriced(), pool({}, settings))).after).toBeCloseTo(monthly, 1);
  });

  it('is the same while the resource sleeps', async () => {
    const bed = await openPriced();
    const manifest = pool({}, { schedule: WEEKDAYS });
    await bed.apply(manifest);
    await bed.advance(12 * HOUR);
    expect((await bed.api.getResource('pool')).status.phase).toBe('asleep');
    expect(await costOf(bed, manifest)).toMatchObject({ before: 521.43, after: 521.43 });
  });

  it('starts from what was applied, after an edit that failed and when the object is gone', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    reject(bed, 'ModifyNodePoolDesiredCapacityAboutAsg');
    await expect(bed.apply(pool({ desired_capacity: 6 }))).rejects.toThrow('failed');
    expect(await costOf(bed, pool({ desired_capacity: 6 }))).toMatchObject({ before: 1460, after: 4380 });
    await viewsOf(bed, 'pool').destroy();
    expect(await costOf(bed, pool())).toMatchObject({ before: 0, after: 1460 });
  });

  it('claims no saving from an edit that policy.ignore leaves unapplied', async () => {
    const bed = await openPriced();
    const policy = { ignore: ['desired_capacity'] };
    await bed.apply(pool({ desired_capacity: 5 }, { policy }));
    expect(await costOf(bed, pool({ desired_capacity: 1 }, { policy }))).toMatchObject({ before: 3650, after: 3650 });
  });

  it.each([
    ['its machines', { delete_keep_instance: true }, {}],
    ['its object', {}, { on_delete: 'keep' }],
  ])('claims no saving from a delete that keeps %s', async (_, edits, policy) => {
    const bed = await openPriced();
    await bed.apply(pool(edits, { policy }));
    expect((await bed.api.planDelete('pool')).cost).toMatchObject({ before: 1460, after: 1460 });
  });

  it('prices only what is left of a life at its new size', async () => {
    const bed = await openPriced();
    await bed.api.putResource('pool', pool({}, { ttl: '10h' }));
    await bed.advance(9 * HOUR);
    expect((await costOf(bed, pool({ desired_capacity: 6 }, { ttl: '10h' }))).lifetime).toEqual({
      hours: 1,
      amount: 6,
    });
  });

  it("gives an autoscaler's range", async () => {
    const cost = await costOf(await openPriced(), pool({ enable_auto_scale: true }));
    expect(cost).toMatchObject({ after: 1460, range: { least: 730, most: 4380 } });
  });

  it('gives the whole life under a ttl, less the hours that it sleeps', async () => {
    const bed = await openPriced();
    expect((await costOf(bed, pool({}, { ttl: '8h' }))).lifetime).toEqual({ hours: 8, amount: 16 });
    // From Monday 09:00: ten hours that day, and two on Tuesday.
    expect((await costOf(bed, pool({}, { ttl: '1d', schedule: WEEKDAYS }))).lifetime).toEqual({
      hours: 24,
      amount: 24,
    });
  });

  it.each([
    ['3h', 6],
    ['manual', null],
  ])('says what an overlap of %s adds', async (overlap, amount) => {
    const bed = await openPriced();
    await bed.apply(pool());
    const { extras } = await costOf(bed, pool(NEW_TYPE, { policy: { replace: 'create_first', overlap } }));
    expect(extras).toEqual([{ cause: 'overlap', hourly: 2, amount }]);
  });

  it('says what the surge of a roll adds', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    const { extras } = await costOf(bed, pool({ node_os: 'tlinux3.1x86_64' }, { policy: { roll: true } }));
    expect(extras).toEqual([{ cause: 'surge', hourly: 1, amount: null }]);
  });

  it("lists Alibaba's fee as unpriced until the price file gives it", async () => {
    const listed = await costOf(await Bed.open(), LAKE);
    expect(listed.unpriced.map(({ item }) => item)).toContain('service fee for ecs.g7.xlarge');
    const prices = { prices: [{ cloud: 'alicloud', fee: '*', hourly: 0.1, currency: 'CNY' }] };
    const whole = await costOf(await Bed.open({ prices }), LAKE);
    expect(whole.unpriced).toEqual([]);
    expect(whole.after - listed.after).toBeCloseTo(6 * 73, 1);
  });

  it('never counts a group whose machines it does not know as free', async () => {
    const cost = await costOf(await Bed.open(), example('alicloud/on-ack'));
    expect(cost.unpriced).not.toEqual([]);
    expect(cost.after).not.toBe(0);
  });

  it('adds another currency only at the rate in the price file', async () => {
    const fee = { cloud: 'alicloud', fee: '*', hourly: 0.1, currency: 'USD' };
    const listed = await costOf(await Bed.open(), LAKE);
    const apart = await costOf(await Bed.open({ prices: { prices: [fee] } }), LAKE);
    expect(apart).toMatchObject({ currency: 'CNY', after: listed.after });
    expect(apart.unpriced[0].reason).toMatch(/in USD.*no rate/);
    const added = await costOf(
      await Bed.open({ prices: { currency: 'USD', rates: { CNY: 0.5 }, prices: [fee] } }),
      LAKE,
    );
    expect(added).toMatchObject({ currency: 'USD', unpriced: [] });
    expect(added.after).toBeCloseTo(listed.after / 2 + 6 * 73, 1);
  });
});

describe('prices', () => {
  it.each([LAKE, SPARK])('of a $kind are asked for once a day, and never by a check', async (manifest) => {
    const bed = await Bed.open({ shortestWait: 120, sweepSeconds: 3600 });
    await storeSparkSecrets(bed);
    await bed.apply(manifest);
    const { after } = await costOf(bed, manifest);
    expect(after).toBeGreaterThan(0);
    const asked = priceCalls(bed);
    expect(asked).toBeGreaterThan(0);

    await bed.advance(20 * HOUR);
    // As a new instance of the function would.
    bed.services.memory.clear();
    expect((await costOf(bed, manifest)).after).toBe(after);
    await bed.advance(DAY);
    expect(priceCalls(bed)).toBe(asked);
    await costOf(bed, manifest);
    expect(priceCalls(bed)).toBe(2 * asked);
  });

  it('that cannot be had leave a plan unpriced, and are not asked for again at once', async () => {
    const bed = await Bed.open();
    bed.mishap = ({ label }) => (label === 'DescribePrice' ? 'error' : undefined);
    const plan = await bed.api.plan(LAKE.name, LAKE);
    expect(plan).toMatchObject({ action: 'create', cost: { currency: null, before: 0, after: null } });
    expect(plan.cost.unpriced.map(({ item }) => item)).toContain('ecs.g7.xlarge');
    const asked = priceCalls(bed);
    await costOf(bed, LAKE);
    expect(priceCalls(bed)).toBe(asked);

    bed.mishap = () => undefined;
    await bed.advance(HOUR);
    expect((await costOf(bed, LAKE)).after).toBeGreaterThan(0);
  });

  it('that are old serve while the cloud gives no new ones', async () => {
    const bed = await Bed.open();
    const { after } = await costOf(bed, LAKE);
    await bed.advance(2 * DAY);
    bed.mishap = ({ label }) => (label === 'DescribePrice' ? 'error' : undefined);
    expect((await costOf(bed, LAKE)).after).toBe(after);
  });

  it('that cannot be stored still price the plan', async () => {
    const bed = await Bed.open();
    bed.mishap = ({ label }) => (label.startsWith('price#') ? 'error' : undefined);
    expect((await costOf(bed, LAKE)).after).toBeGreaterThan(0);
  });

  it('are given up on when the cloud does not answer', async () => {
    const bed = await Bed.open();
    bed.simulation.intercept = ({ action }) =>
      action === 'DescribePrice' ? { fault: 'delay', seconds: 20 } : undefined;
    expect(await costOf(bed, LAKE)).toMatchObject({ after: null });
  });
});
