// While a resource is at rest, the cloud's lists stand in for a full check.
import { describe, expect, it } from 'vitest';
import { check } from '../../lambdas/engine/checks/check.ts';
import { Bed, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, TASK_NODES } from '../bed/examples.ts';
import { applyAll, BENCHMARKS, nextSweep, openBed } from '../bench/beds.ts';
import { copiesOf } from '../bench/manifests.ts';

const INTERVAL = 5 * MINUTE;
const FULL_READ = /^(GetCluster|DescribeClusterV2|Clusters_Get|DescribeClusterNodePoolDetail)$/;

async function atRest(manifest = LAKE) {
  const scene = await running(
    { ...manifest, policy: { drift: 'report', ...manifest.policy } },
    { sweepSeconds: 0, shortestWait: 120 },
  );
  const { bed } = scene;
  /** Gives how many objects it read in full. */
  const nextCheck = async () => {
    await bed.advance(INTERVAL);
    bed.simulation.calls.length = 0;
    await bed.checkAll();
    return bed.simulation.calls.filter(({ action }) => FULL_READ.test(action)).length;
  };
  await nextCheck();
  await nextCheck();
  return { ...scene, nextCheck };
}

describe.each(BENCHMARKS)('$title', ({ manifest }) => {
  it('is read in full once an hour, and counts as checked at every sweep', async () => {
    const { bed, status, nextCheck } = await atRest(manifest);
    const reads = [];
    for (let sweep = 0; sweep < 22; sweep++) {
      reads.push(await nextCheck());
      expect(Date.parse((await status()).checked_at)).toBe(bed.clock.now);
    }
    expect(reads.join('')).toMatch(/^0{1,10}10{10}10*$/);
  });

  it.each([
    ['a tag', ({ meddle }) => meddle({ tags: { team: 'growth' } })],
    ['its object gone', ({ destroy }) => destroy()],
  ])('shows %s at the next sweep', async (_, change) => {
    const scene = await atRest(manifest);
    expect(await scene.nextCheck()).toBe(0);
    await change(scene);
    await scene.nextCheck();
    expect((await scene.status()).phase).toBe('drifted');
  });

  it('shows a node more at the next sweep', async () => {
    const { status, object, meddle, nextCheck } = await atRest(manifest);
    const [group, count] = Object.entries(object().nodes).findLast(([name]) => name !== 'zookeeper_node');
    const sum = async () => Object.values((await status()).nodes.actual).reduce((total, each) => total + each);
    const before = await sum();
    await meddle({ nodes: { [group]: count + 1 } });
    await nextCheck();
    expect(await sum()).toBe(before + 1);
  });

  it('is read by itself when the list lacks it or fails, and nothing is made of that', async () => {
    const { bed, status, nextCheck } = await atRest(manifest);
    await nextCheck();
    const [{ action }] = bed.simulation.calls;
    bed.simulation.faults.push({ action, fault: 'reject', times: 1, seconds: 0 });
    expect(await nextCheck()).toBe(1);
    bed.simulation.faults.push({ action, fault: 'error', times: 3, seconds: 0 });
    expect(await nextCheck()).toBe(1);
    expect(await status()).toMatchObject({ phase: 'ready', drift: [], check_error: null });
  });

  it('shows that its cloud cannot be read at the next sweep', async () => {
    const { bed, status, nextCheck } = await atRest(manifest);
    bed.simulation.faults.push({ action: '*', fault: 'error', times: 1000, seconds: 0 });
    await nextCheck();
    expect((await status()).check_error).not.toBeNull();
  });
});

it('a list that lags behind proves no absence', async () => {
  const { bed, status, nextCheck } = await atRest({ ...SPARK, policy: { drift: 'enforce' } });
  bed.simulation.switches.set('list_lag_seconds', 24 * HOUR);
  expect(await nextCheck()).toBe(1);
  expect([bed.writes, (await status()).phase]).toEqual([[], 'ready']);
});

it('a list is followed past its first page', async () => {
  const bed = await openBed({ sweepSeconds: 0, shortestWait: 600 });
  bed.simulation.switches.set('azure.page_size', 2);
  await applyAll(bed, copiesOf(SPARK, 5));
  await nextSweep(bed);
  await nextSweep(bed);
  bed.simulation.calls.length = 0;
  await nextSweep(bed);
  expect(bed.simulation.calls.map(({ action }) => action)).toEqual(Array(3).fill('Clusters_List'));
});

it('a cluster with edge nodes, which no list shows, is always read in full', async () => {
  const script = { name: 'hue', uri: 'https://example.com/hue.sh' };
  const edge_node = { vm_size: 'Standard_E4_V3', target_instance_count: 1, install_script_action: [script] };
  const spec = { ...SPARK.spec, component_version: { hadoop: '3.3' }, roles: { ...SPARK.spec.roles, edge_node } };
  const { nextCheck } = await atRest({ ...SPARK, kind: 'azurerm_hdinsight_hadoop_cluster', spec });
  expect(await nextCheck()).toBe(1);
});

describe('the clock', () => {
  it.each([
    [
      'a sleep',
      {
        schedule: {
          rules: [
            { at: '40 9 * * *', state: 'absent' },
            { at: '0 7 * * *', state: 'present' },
          ],
        },
      },
      'DeleteCluster',
    ],
    [
      'a new size',
      {
        schedule: {
          rules: [
            { at: '40 9 * * *', set: { [TASK_NODES]: 4 } },
            { at: '0 7 * * *', set: { [TASK_NODES]: 2 } },
          ],
        },
      },
      'IncreaseNodes',
    ],
    ['an expiry', { expires_at: '2027-01-04T09:40:00Z' }, 'DeleteCluster'],
  ])('brings %s as promptly as ever', async (_, settings, write) => {
    const { bed, nextCheck } = await atRest(await lake({}, settings));
    expect(await nextCheck()).toBe(0);
    while (bed.clock.now < Date.parse('2027-01-04T09:40:00Z')) await nextCheck();
    await bed.settle();
    expect(bed.writes).toEqual([write]);
  });

  it('brings the warning of an expiry', async () => {
    const { bed, nextCheck } = await atRest(await lake({}, { expires_at: '2027-01-04T10:40:00Z' }));
    while (bed.clock.now < Date.parse('2027-01-04T09:40:00Z')) await nextCheck();
    expect(bed.events.map(({ type }) => type)).toEqual(['Resource Expiring']);
  });

  it('ends a sleep for a time, during which the cloud is not called', async () => {
    const { bed, status, nextCheck } = await atRest();
    await bed.finished(bed.api.sleep(LAKE.name, { for: '30m' }));
    for (let sweep = 0; sweep < 4; sweep++) await nextCheck();
    expect([bed.simulation.calls, (await status()).phase]).toEqual([[], 'asleep']);
    for (let sweep = 0; sweep < 2; sweep++) await nextCheck();
    expect((await status()).phase).toBe('creating');
  });
});

it('a change to the record ends the rest, and a pause stops checked_at', async () => {
  const { bed, status, nextCheck } = await atRest();
  await bed.apply(await lake({}, { policy: { drift: 'enforce' } }));
  expect(await nextCheck()).toBe(1);
  await bed.apply({ ...LAKE, name: 'other' });
  for (let sweep = 0; sweep < 3; sweep++) await nextCheck();
  await bed.apply(await lake({}, { policy: { paused: true } }));
  const { checked_at } = await status();
  for (let sweep = 0; sweep < 3; sweep++) await nextCheck();
  expect((await status()).checked_at).toBe(checked_at);
});

it('reconcile reads in full, and until it has, no survey moves checked_at', async () => {
  const { bed, status, nextCheck } = await atRest();
  await nextCheck();
  const { checked_at } = await status();
  const { enqueue } = bed.services;
  bed.services.enqueue = (messages) => enqueue(messages.filter(({ request }) => !request.names));
  await bed.api.reconcile(LAKE.name);
  await nextCheck();
  expect((await status()).checked_at).toBe(checked_at);
  bed.services.enqueue = enqueue;
  await bed.api.reconcile(LAKE.name);
  await bed.advance(0);
  expect(bed.simulation.calls.map(({ action }) => action)).toContain('GetCluster');
});

it('a sweep of many puts each resource in one survey, which it keeps as others come and go', async () => {
  const { bed } = await running(POOL, { sweepSeconds: 0, shortestWait: 300 });
  const saved = bed.save();
  const record = JSON.stringify(saved.items.find(({ pk }) => pk.startsWith('resource#')));
  const surveysOf = async (count: number) => {
    const items = Array.from({ length: count }, (_, index) =>
      JSON.parse(record.replaceAll(POOL.name, `pool-${index}`)),
    );
    const large = await Bed.open({ sweepSeconds: 0, from: { ...saved, items } });
    const sent = [];
    large.services.enqueue = async (messages) => void sent.push(...messages);
    await large.checkAll();
    return sent;
  };
  const homes = (messages) =>
    new Map(messages.flatMap(({ request }) => request.revs.map(([name]) => [name, request.id])));
  const [fewer, more] = [await surveysOf(500), await surveysOf(700)];
  expect([more.length, more.flatMap(({ request }) => request.revs).length, homes(more).size]).toEqual([4, 700, 700]);
  expect([...homes(fewer)].filter(([name, id]) => homes(more).get(name) !== id)).toEqual([]);
  expect(more[1].delaySeconds).toBe(Math.floor(more[0].request.revs.length / 10));
});

it('a resource rests after a rename too', async () => {
  const { bed, nextCheck } = await atRest();
  await bed.apply({ ...LAKE, name: 'other', renamed_from: LAKE.name });
  await nextCheck();
  await nextCheck();
  expect(await nextCheck()).toBe(0);
});

it('one throttled call costs only its own cluster a full read', async () => {
  const bed = await openBed({ sweepSeconds: 0, shortestWait: 600 });
  await applyAll(bed, copiesOf(LAKE, 4));
  await nextSweep(bed);
  await nextSweep(bed);
  bed.simulation.faults.push({ action: 'ListNodeGroups', fault: 'throttle', times: 1, seconds: 0 });
  bed.simulation.calls.length = 0;
  await nextSweep(bed);
  expect(bed.simulation.calls.filter(({ action }) => action === 'GetCluster')).toHaveLength(1);
});

it('the loss of a stopped node, which no list counts, shows at the next sweep', async () => {
  const { bed, status, nextCheck } = await atRest();
  const within = (value) => (Object(value) === value ? [value, ...Object.values(value).flatMap(within)] : []);
  const { nodes } = within(bed.simulation.snapshot).find((each) => each.nodes?.[0]?.NodeName === 'task-1');
  nodes[1].NodeState = 'Stopped';
  for (let sweep = 0; sweep < 3; sweep++) await nextCheck();
  nodes.pop();
  await nextCheck();
  expect((await status()).phase).toBe('drifted');
});

it('the warning of an expiry is not lost if its time comes during a check', async () => {
  const { bed, nextCheck } = await atRest(await lake({}, { expires_at: '2027-01-04T12:00:00Z' }));
  await bed.advance((Date.parse('2027-01-04T11:00:00Z') - bed.clock.now) / 1000 - 0.01);
  const survey = bed.table.items.find(({ pk }) => pk.startsWith('survey#')).sk;
  let ticks = 0;
  await check({ ...bed.services, now: () => bed.clock.now + 20 * ticks++ }, { names: [LAKE.name], survey });
  await nextCheck();
  expect(bed.events.map(({ type }) => type)).toEqual(['Resource Expiring']);
});
