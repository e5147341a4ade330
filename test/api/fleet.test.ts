import { describe, expect, test } from 'vitest';
import { Bed, DAY, HOUR } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, TASK_NODES } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';
import { company, lakeCalled, PROD, pending, SRE_APPROVES } from '../rules/company.ts';

const QUIET = { shortestWait: 120, sweepSeconds: 0 };
const namesIn = ({ items }) => items.map(({ name }) => name);

describe('the overview', () => {
  test.each([
    ['team=data', ['risk-a']],
    ['TEAM=Data-Platform', ['risk-b']],
    ['team=', ['risk-a', 'risk-b']],
    ['owner="night shift"', ['risk-a']],
    ['data', ['risk-a', 'risk-b']],
    ['risk-b hangzhou emr', ['risk-b']],
    [`long-9=${'x'.repeat(120)}`, ['ads-c']],
    ['"', ['ads-c', 'risk-a', 'risk-b']],
  ])('a search for %.30s finds %j', async (q, names) => {
    const { bed } = await company();
    const long = Object.fromEntries(Array.from({ length: 10 }, (_, index) => [`long-${index}`, 'x'.repeat(120)]));
    const tags = {
      'risk-a': { team: 'data', owner: 'night shift' },
      'risk-b': { team: 'data-platform' },
      'ads-c': long,
    };
    for (const [name, each] of Object.entries(tags))
      await bed.api.putResource(name, await lakeCalled(name, { tags: each }));
    expect(namesIn(await bed.api.getFleet({ q }))).toEqual(names);
  });

  test("a team counts, and reads by name, only what is the team's", async () => {
    const { bed, risk, outsider } = await company();
    await bed.apply(await lakeCalled('risk-a'));
    await bed.apply(await lakeCalled('ads-b', {}, { account: 'ads-prod' }), { workspace: 'ads' });
    await bed.api.holdResource('ads-b', 'Month end');
    expect(await risk.getFleet()).toMatchObject({
      total: 1,
      nodes: 6,
      counts: { ready: 1, held: 0 },
      facets: { team: ['risk'], account: ['default'], workspace: [] },
      holds: [],
    });
    expect(namesIn(await risk.listResources({ names: 'ads-b,risk-a,risk-gone,#' }))).toEqual(['risk-a']);
    expect(await bed.api.listResources({ names: 'risk-a,ads-b', limit: 1 })).toMatchObject({ next: 'ads-b' });
    await expect(outsider.getFleet()).rejects.toMatchObject({ code: 'forbidden' });
    expect([(await risk.getCaller()).admin, (await bed.api.getCaller()).admin]).toEqual([false, true]);
  });

  test('reads no resource, unless an earlier release wrote its summary', async () => {
    const { bed } = await running(LAKE, QUIET);
    const saved = bed.save();
    const present = await bed.api.getFleet({ q: 'team=data-platform' });
    const without = (field: string) => (item) =>
      item.summary
        ? {
            ...item,
            ...(field === 'data'
              ? { data: '' }
              : { summary: JSON.stringify({ ...JSON.parse(item.summary), listing: undefined }) }),
          }
        : item;
    for (const field of ['data', 'listing']) {
      const other = await Bed.open({ ...QUIET, from: { ...saved, items: saved.items.map(without(field)) } });
      expect(await other.api.getFleet({ q: 'team=data-platform' })).toEqual(present);
    }
    expect(present.matching).toBe(1);
  });

  test('a stamp stays through quiet checks, and moves with whatever a row shows', async () => {
    const { bed, meddle } = await running(await lake({}, { policy: { drift: 'report' } }), QUIET);
    const stamps = [];
    const note = async () => stamps.push((await bed.api.getFleet()).items[0].stamp);
    await note();
    await bed.advance(HOUR);
    await bed.sweep();
    await note();
    for (const task of [3, 4]) {
      await meddle({ nodes: { task } });
      await bed.sweep();
      await note();
    }
    await bed.api.putResource(LAKE.name, await lake({ [TASK_NODES]: 6 }));
    await note();
    await bed.until(() => bed.writes.length > 0);
    await note();
    expect(stamps.map((stamp) => stamps.indexOf(stamp))).toEqual([0, 0, 2, 3, 4, 5]);
  });
});

describe.each([
  [LAKE, TASK_NODES],
  [SPARK, 'roles.worker_node.target_instance_count'],
  [POOL, 'desired_capacity'],
])('a shrink of $name during a grow', (example, path) => {
  const sized = async (count: number) =>
    edited(example, { [path]: count, ...(example === POOL && { enable_auto_scale: false }) });

  test('either must wait, or is carried out as it was planned', async () => {
    const waited = [];
    for (const seconds of [0, 1, 20, 60, 120, HOUR]) {
      const { bed } = await running(await sized(3), { sweepSeconds: 0 });
      await bed.api.putResource(example.name, await sized(6));
      await bed.advance(seconds);
      const { must_wait, steps } = await bed.api.plan(example.name, await sized(4));
      waited.push(must_wait);
      if (!must_wait) await bed.apply(await sized(4), { approve: steps.flatMap(({ id }) => id ?? []) });
    }
    expect(waited).toContain(true);
    expect(waited.at(-1)).toBeUndefined();
  });
});

test('an approval says what each caller may do with it', async () => {
  const { bed, risk, sre, audit } = await company({ approvals: [SRE_APPROVES] });
  await bed.apply(await lakeCalled(PROD));
  const { id } = await pending(risk.deleteResource(PROD));
  const rights = () => Promise.all([risk, sre, audit].map(async (client) => (await client.getApproval(id)).you_may));
  expect(await rights()).toEqual([['reject'], ['approve', 'reject'], []]);
  await sre.reject(id);
  expect(await rights()).toEqual([[], [], []]);
});

test('the daily amounts add up to the totals, with all but seven keys in one series', async () => {
  const bed = await Bed.open(QUIET);
  for (let index = 0; index < 9; index++) await bed.apply(await lakeCalled(`lake-${index}`));
  await bed.finished(bed.api.sleep('lake-0'));
  await bed.advance(3 * DAY);
  const { daily, totals } = await bed.api.getCost({ since: '2d', daily: true });
  expect(daily.map(({ others, spent }) => [others, spent.length])).toEqual([
    ...Array(7).fill([undefined, 3]),
    [true, 3],
  ]);
  for (const column of ['spent', 'saved']) {
    expect(totals[0][column]).toBeGreaterThan(100);
    expect(daily.flatMap((series) => series[column]).reduce((sum, each) => sum + each)).toBeCloseTo(
      totals[0][column],
      0,
    );
  }
});

describe('what a status says is still to be destroyed', () => {
  const rules = (evening: object) => ({
    schedule: {
      rules: [
        { at: '0 7 * * *', state: 'present', set: { [TASK_NODES]: 2 } },
        { at: '0 10 * * *', ...evening },
      ],
    },
  });

  test.each([
    ['a scheduled shrink', rules({ set: { [TASK_NODES]: 1 } }), 'shrink', /task from 2 to 1/],
    ['a sleep', rules({ state: 'absent' }), 'sleep', /deletes its object/],
    ['an expiry', { ttl: '1h' }, 'expiry', /is deleted/],
  ])('has %s from the moment it is due until it is done', async (_, settings, cause, summary) => {
    const { bed, status } = await running(await lake({}, settings), QUIET);
    await bed.api.holdAll('Month end');
    expect((await status()).destroys).toBeUndefined();
    await bed.advance(2 * HOUR);
    for (const look of [async () => {}, () => bed.checkAll()]) {
      await look();
      expect((await status()).destroys).toEqual([{ cause, at: null, summary: expect.stringMatching(summary) }]);
    }
    await bed.api.releaseAll();
    await bed.sweep();
    expect((await bed.api.listResources()).items.flatMap((each) => each.status.destroys ?? [])).toEqual([]);
  });

  test('has a sleep whose delete got no answer, which is still due', async () => {
    const { bed, status } = await running(await lake({}, { timeouts: { delete: '1m' } }), QUIET);
    bed.simulation.faults.push({ action: 'DeleteCluster', fault: 'lose-request', times: 1, seconds: 0 });
    await bed.finished(bed.api.sleep(LAKE.name));
    expect(await status()).toMatchObject({ phase: 'failed', due: 'sleep', destroys: [{ cause: 'sleep' }] });
  });
});

test('a grow that failed with no answer does not make the way back wait', async () => {
  const { bed } = await running(LAKE, QUIET);
  bed.simulation.faults.push({ action: 'IncreaseNodes', fault: 'lose-request', times: 1, seconds: 0 });
  await bed.finished(bed.api.putResource(LAKE.name, await lake({ [TASK_NODES]: 4 }, { timeouts: { update: '1m' } })));
  expect((await bed.api.plan(LAKE.name, LAKE)).must_wait).toBeUndefined();
});
