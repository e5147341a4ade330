import { describe, expect, it } from 'vitest';
import { NODE_POOL } from '../../clouds/tencentcloud/tke/node-pool.ts';
import { runningIn } from '../../lambdas/engine/cost/meter.ts';
import { DAY, HOUR } from '../bed/bed.ts';
import { lake, SPARK, storeSparkSecrets, viewsOf } from '../bed/examples.ts';
import { reject } from '../engine/office.ts';
import { company } from '../rules/company.ts';
import { openPriced, pool, ROUND_PRICES, scale, WEEKDAYS } from './priced.ts';

/** Building and deleting take some minutes, in which nodes come and go. */
const about = (amount: number) => expect.toSatisfy((found) => Math.abs(found - amount) <= 1.5, `about ${amount}`);
const rows = async (bed, query = {}) => (await bed.api.getCost(query)).items;
const wasteOf = async (bed) => (await bed.api.getCost()).waste;

describe('what ran', () => {
  it('is counted while it runs, and outlives the resource and its name', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    await bed.advance(10 * HOUR);
    expect(await rows(bed)).toMatchObject([
      { key: 'pool', currency: 'USD', spent: about(20), node_hours: about(20), monthly_rate: 1460, saved: 0 },
    ]);
    await bed.finished(bed.api.deleteResource('pool'));
    await bed.advance(3 * DAY);
    expect(bed.records).toEqual([]);
    expect(await rows(bed)).toMatchObject([{ key: 'pool', spent: about(20), monthly_rate: 0 }]);
    await bed.apply(pool({ desired_capacity: 1 }));
    await bed.advance(5 * HOUR);
    expect(await rows(bed)).toMatchObject([{ key: 'pool', spent: about(25), monthly_rate: 730 }]);
  });

  it('is written when a count changes, and not at each check', async () => {
    const bed = await openPriced();
    await bed.apply(pool({ enable_auto_scale: true }));
    await bed.advance(HOUR);
    const [{ meter }] = bed.records;
    const written = [];
    bed.mishap = ({ type, label }) =>
      void (type === 'store-write' && label.startsWith('ledger#') && written.push(label));
    await bed.advance(6 * HOUR);
    expect([written, bed.records[0].meter]).toEqual([[], meter]);
    scale(bed, { nodes: 5 });
    await bed.advance(6 * HOUR);
    expect(written).toHaveLength(1);
    expect(await rows(bed)).toMatchObject([{ monthly_rate: 3650, saved: 0, spent: about(44) }]);
  });

  it.each(['error', 'lose-reply', 'crash-after'] as const)('counts once after %s at the ledger', async (mishap) => {
    const bed = await openPriced();
    await bed.apply(pool());
    await bed.advance(10 * HOUR);
    let left = 2;
    bed.mishap = ({ label }) => (label.startsWith('ledger#') && left-- > 0 ? mishap : undefined);
    await bed.finished(bed.api.deleteResource('pool'));
    expect(await rows(bed)).toMatchObject([{ spent: about(20) }]);
    await bed.advance(3 * DAY);
    expect(left).toBeLessThan(0);
    expect(await rows(bed)).toMatchObject([{ spent: about(20) }]);
  });

  it('takes from the manifest what the cloud does not return', async () => {
    const spot = { cloud: 'alicloud', machine: '*', payment: 'spot', hourly: 0.25 };
    const bed = await openPriced({ prices: { ...ROUND_PRICES, prices: [spot, ...ROUND_PRICES.prices] } });
    bed.simulation.switches.set('alicloud.lists_strategies', false);
    await bed.apply(await lake({ 'node_groups.task.spot_strategy': 'SpotAsPriceGo' }));
    expect(JSON.stringify(bed.records[0].observed.spec)).not.toContain('Spot');
    expect(await rows(bed)).toMatchObject([{ monthly_rate: 4.5 * 730 }]);
  });

  it("is still priced while a delete has taken a pool's launch settings", async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    const [record] = bed.records;
    const usual = runningIn(NODE_POOL, record);
    record.observed.spec.auto_scaling_config = undefined;
    expect(runningIn(NODE_POOL, record)).toEqual(usual);
  });

  it('goes with a rename', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    await bed.advance(10 * HOUR);
    await bed.apply({ ...pool(), name: 'workers', renamed_from: 'pool' });
    await bed.advance(10 * HOUR);
    expect(await rows(bed)).toMatchObject([{ key: 'workers', spent: about(40), monthly_rate: 1460 }]);
  });

  it('is counted from an import on, and under a hold', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    const { external_id } = await viewsOf(bed, 'pool').status();
    await bed.finished(bed.api.deleteResource('pool', { keep: true }));
    await bed.advance(10 * HOUR);
    const { kind, region } = pool();
    await bed.finished(bed.api.importResource('taken', { kind, region, external_id }));
    await bed.api.holdAll('audit');
    scale(bed, { nodes: 4 });
    await bed.advance(5 * HOUR);
    expect((await rows(bed))[0]).toMatchObject({ key: 'taken', spent: about(20), monthly_rate: 2920 });
  });

  it('is cut at the start of the day that since names, across months', async () => {
    const bed = await openPriced({ start: '2027-01-30T00:00:00Z', sweepSeconds: 6 * HOUR });
    await bed.apply(pool());
    await bed.advance(4 * DAY);
    await bed.finished(bed.api.deleteResource('pool'));
    expect(await rows(bed)).toMatchObject([{ spent: about(192) }]);
    const report = await bed.api.getCost({ since: '2027-01-31T15:00:00Z' });
    expect(report).toMatchObject({ since: '2027-01-31T00:00:00.000Z', totals: [{ spent: about(144) }] });
  });

  it.each([{ since: 'soon' }, { since: '2030-01-01' }, { since: '500d' }, { by: 'colour' }, { by: 'tag:' }])(
    'is refused for %j',
    async (query) => {
      await expect((await openPriced()).api.getCost(query)).rejects.toMatchObject({ status: 400 });
    },
  );
});

describe('what was saved', () => {
  it('is the declared size for the time asleep', async () => {
    const bed = await openPriced();
    await bed.apply(pool({}, { schedule: WEEKDAYS }));
    await bed.advance(20 * HOUR);
    expect(await rows(bed)).toMatchObject([{ spent: about(20), saved: about(20), monthly_rate: 0 }]);
  });

  it.each([
    [1, 6],
    [5, -18],
  ])('is the difference to a scheduled size of %i', async (size, saved) => {
    const bed = await openPriced();
    const rules = [
      { at: '0 12 * * *', set: { desired_capacity: size } },
      { at: '0 18 * * *', set: { desired_capacity: 2 } },
    ];
    await bed.apply(pool({}, { schedule: { rules } }));
    await bed.advance(12 * HOUR);
    expect(await rows(bed)).toMatchObject([{ saved: about(saved) }]);
  });

  it('is nothing where a hold kept the resource awake', async () => {
    const bed = await openPriced();
    await bed.apply(pool({}, { schedule: WEEKDAYS }));
    await bed.api.holdAll('audit');
    await bed.advance(20 * HOUR);
    expect(await rows(bed)).toMatchObject([{ spent: about(40), saved: 0 }]);
  });
});

describe('the report', () => {
  async function twoTeams(prices: object = ROUND_PRICES) {
    const people = await company({}, { prices });
    const { bed } = people;
    await bed.apply(pool({ tags: { centre: '42' } }, { name: 'risk-a' }), { workspace: 'risk' });
    await bed.apply(pool({ desired_capacity: 1 }, { name: 'risk-b' }));
    await bed.apply(await lake({}, { name: 'ads-lake', account: 'ads-prod' }));
    return people;
  }
  const rates = (items) => Object.fromEntries(items.map(({ key, monthly_rate }) => [key, monthly_rate]));

  it('groups in each way, and shows a team its own', async () => {
    const { bed, risk, audit, outsider } = await twoTeams();
    const by = async (grouping) => rates(await rows(bed, { by: grouping }));
    expect(await by('team')).toEqual({ risk: 2190, ads: 4380 });
    expect(await by('kind')).toEqual({ tencentcloud_kubernetes_node_pool: 2190, alicloud_emrv2_cluster: 4380 });
    expect(await by('account')).toEqual({ 'tencentcloud/default': 2190, 'alicloud/ads-prod': 4380 });
    expect(await by('workspace')).toEqual({ risk: 1460, null: 5110 });
    expect(await by('tag:centre')).toEqual({ 42: 1460, null: 5110 });
    expect(await by('tag:constructor')).toEqual({ null: 6570 });

    await bed.advance(HOUR);
    await bed.finished(bed.api.deleteResource('ads-lake', { keep: true }));
    const own = await risk.getCost();
    expect(rates(own.items)).toEqual({ 'risk-a': 1460, 'risk-b': 730 });
    expect(JSON.stringify(own)).not.toContain('ads');
    expect((await audit.getCost()).items).toHaveLength(3);
    await expect(outsider.getCost()).rejects.toMatchObject({ status: 403 });
  });

  it('shows a resource that was renamed into another team to that team alone', async () => {
    const { bed, risk, ads } = await twoTeams();
    await bed.advance(HOUR);
    await bed.apply(pool({ desired_capacity: 3 }, { name: 'risk-b' }));
    await bed.apply({ ...pool({ desired_capacity: 3 }, { name: 'risk-b' }), name: 'ads-b', renamed_from: 'risk-b' });
    expect(Object.keys(rates((await risk.getCost()).items))).toEqual(['risk-a']);
    expect(rates((await ads.getCost()).items)).toMatchObject({ 'ads-b': 2190 });
  });

  it('gives no rate, and not 0, for what runs without a price', async () => {
    const bed = await openPriced({ prices: {} });
    await bed.apply(pool());
    await bed.advance(HOUR);
    bed.simulation.switches.set('tencentcloud.unpriced', 'S6.LARGE8,CLOUD_SSD');
    await bed.apply(pool({ 'launch.instance_type': 'S6.LARGE8', 'launch.system_disk_type': 'CLOUD_SSD' }), {
      replace: true,
    });
    expect(await rows(bed)).toMatchObject([{ currency: 'CNY', monthly_rate: null }]);
  });

  it('keeps currencies apart, and lists what is unpriced', async () => {
    const { bed } = await twoTeams({ ...ROUND_PRICES, prices: ROUND_PRICES.prices.slice(0, 3) });
    const { totals, unpriced, items } = await bed.api.getCost({ by: 'workspace' });
    expect(totals).toMatchObject([{ currency: 'CNY' }, { currency: 'USD', monthly_rate: 2190 }]);
    expect(items.filter(({ key }) => key === null).map(({ currency }) => currency)).toEqual(['CNY', 'USD']);
    expect(unpriced.map(({ item }) => item)).toContain('service fee for ecs.g7.xlarge');
  });
});

describe('waste', () => {
  it('is nothing in a fleet that is as declared, whatever its autoscaler does', async () => {
    const bed = await openPriced();
    await bed.apply(pool({ enable_auto_scale: true }));
    scale(bed, { nodes: 6 });
    await bed.sweep();
    expect(await wasteOf(bed)).toEqual([]);
  });

  it('is surplus nodes, until they are gone', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    scale(bed, { nodes: 5 });
    await bed.advance(HOUR);
    expect(await wasteOf(bed)).toMatchObject([{ resource: 'pool', cause: 'surplus', monthly_rate: 2190 }]);
    await bed.apply(pool());
    expect(await wasteOf(bed)).toEqual([]);
  });

  it('is the machines that a delete kept', async () => {
    const bed = await openPriced();
    await bed.apply(pool({ delete_keep_instance: true }));
    await bed.finished(bed.api.deleteResource('pool'));
    await bed.advance(3 * DAY);
    expect(await wasteOf(bed)).toMatchObject([
      { cause: 'kept', monthly_rate: 1460, summary: expect.stringContaining('ins-') },
    ]);
  });

  it('is an object that was forgotten, until it is imported', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    const { external_id } = await viewsOf(bed, 'pool').status();
    await bed.finished(bed.api.deleteResource('pool', { keep: true }));
    expect(await wasteOf(bed)).toMatchObject([{ cause: 'kept', monthly_rate: 1460 }]);
    await bed.advance(HOUR);
    const { kind, region } = pool();
    await bed.finished(bed.api.importResource('taken', { kind, region, external_id }));
    expect(await wasteOf(bed)).toEqual([]);
    await bed.advance(HOUR);
    await bed.finished(bed.api.deleteResource('taken', { keep: true }));
    expect(await wasteOf(bed)).toMatchObject([{ resource: 'taken' }]);
  });

  it.each([
    ['manual', [{ cause: 'overlap', monthly_rate: 1460, summary: expect.stringContaining('drover promote pool') }]],
    ['3d', []],
  ])('is an overlap only if nothing will end it: %s', async (overlap, waste) => {
    const bed = await openPriced();
    await bed.apply(pool());
    const policy = { replace: 'create_first', overlap };
    await bed.apply(pool({ 'launch.instance_type': 'S6.LARGE8', desired_capacity: 3 }, { policy }), { replace: true });
    expect(await wasteOf(bed)).toMatchObject(waste);
    expect(await rows(bed)).toMatchObject([{ monthly_rate: 3650 }]);
  });

  it('is an overlap that a hold has kept past its end', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    const policy = { replace: 'create_first', overlap: '1h' };
    await bed.apply(pool({ 'launch.instance_type': 'S6.LARGE8' }, { policy }), { replace: true });
    await bed.api.holdAll('audit');
    await bed.advance(3 * HOUR);
    expect(await wasteOf(bed)).toMatchObject([{ cause: 'overlap' }]);
  });

  it('is not a cluster whose edit failed', async () => {
    const bed = await openPriced();
    await bed.apply(pool());
    reject(bed, 'ModifyNodePoolDesiredCapacityAboutAsg');
    await expect(bed.apply(pool({ desired_capacity: 4 }))).rejects.toThrow('failed');
    expect(await wasteOf(bed)).toEqual([]);
  });

  it('is a cluster that failed and still has its nodes', async () => {
    const bed = await openPriced();
    await storeSparkSecrets(bed);
    bed.simulation.switches.set('azure.capacity', 'fails');
    await expect(bed.apply(SPARK)).rejects.toThrow('failed');
    const [waste] = await wasteOf(bed);
    expect(waste).toMatchObject({ resource: SPARK.name, cause: 'failed', currency: 'USD' });
    expect(waste.monthly_rate).toBeGreaterThan(0);
  });
});
