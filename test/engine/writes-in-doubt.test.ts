// A cancel or an apply meets a write whose outcome is not known yet. A name in brackets is the life that first showed the case.
import { describe, expect, it } from 'vitest';
import { lockOf } from '../../lambdas/store/records/resource.ts';
import { Bed, HOUR } from '../bed/bed.ts';
import { LAKE, lake, running, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { cancelled, NAME, OFFICE_HOURS, QUICK, reject, runTo, scheduled } from './office.ts';

const NEW_RELEASE = { release_version: 'EMR-5.18.0' };

/** Each call of this action fails without saying whether it had an effect. Resolves to the way to end that. */
async function doubt(bed: Bed, action: string) {
  let struck = false;
  bed.mishap = ({ label }) => {
    struck ||= label === action;
    return label === action ? 'error' : undefined;
  };
  await bed.until(() => struck);
  await bed.advance(1);
  return () => {
    bed.mishap = () => undefined;
  };
}

/** Every call to the cloud fails until `wait` is over. */
async function outage(bed: Bed, wait: () => Promise<unknown>) {
  bed.mishap = ({ type }) => (type === 'cloud-call' ? 'error' : undefined);
  await wait();
  bed.mishap = () => undefined;
}

const cancelRunning = async ({ api }: Bed) => api.cancel(NAME, (await api.getResource(NAME)).status.operation);

describe('a delete that had no effect', () => {
  it('is not sent again by an apply that takes over from its cancelled sleep', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    const { id } = object();
    const mend = await doubt(bed, 'DeleteCluster');
    await cancelRunning(bed);
    mend();
    await bed.apply(await scheduled(OFFICE_HOURS, { 'tags.team': 'other' }));
    await bed.advance(2 * HOUR);
    expect(object()).toMatchObject({ id, tags: { team: 'other' } });
  });

  it('is not sent again either where the cloud refused it, and the cancel came as it ended (ibis1189)', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    const { id } = object();
    reject(bed, 'DeleteCluster');
    await bed.until(() => lockOf(bed.records[0])?.stage.type === 'ending');
    await cancelRunning(bed);
    await bed.apply(await scheduled(OFFICE_HOURS, { 'tags.team': 'other' }));
    await bed.advance(2 * HOUR);
    expect(object()).toMatchObject({ id, tags: { team: 'other' } });
  });

  it('is not sent again after an outage that outlasts its cancelled sleep (jay973)', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    const { id } = object();
    await doubt(bed, 'DeleteCluster');
    await cancelRunning(bed);
    await outage(bed, () => bed.until(() => bed.machines.running.length === 0));
    await bed.advance(2 * HOUR);
    expect(object()?.id).toBe(id);
  });

  it('is not sent again where a wake took over and was cancelled (kite72)', async () => {
    const { bed, object } = await running(LAKE, QUICK);
    const { id } = object();
    await bed.api.sleep(NAME);
    const mend = await doubt(bed, 'DeleteCluster');
    await bed.api.wake(NAME);
    await cancelRunning(bed);
    mend();
    await bed.advance(2 * HOUR);
    expect(object()?.id).toBe(id);
  });

  it('is sent again for a rule that fires before its cancelled sleep has ended (kite696)', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    await runTo(bed, 19.8);
    await bed.api.sleep(NAME);
    await doubt(bed, 'DeleteCluster');
    await cancelRunning(bed);
    await outage(bed, () => runTo(bed, 20.1));
    await runTo(bed, 23);
    expect(object()).toBeUndefined();
  });

  it('is sent again where the sleep is asked for anew', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    const mend = await doubt(bed, 'DeleteCluster');
    await cancelRunning(bed);
    mend();
    await bed.finished(bed.api.sleep(NAME));
    await bed.advance(HOUR);
    expect(object()).toBeUndefined();
  });

  it('leaves no wake to come of its cancelled replacement (ibis1730)', async () => {
    const { bed, object } = await running(LAKE, QUICK);
    await bed.api.putResource(NAME, await lake(NEW_RELEASE), { replace: true });
    const mend = await doubt(bed, 'DeleteCluster');
    await cancelRunning(bed);
    mend();
    await bed.advance(2 * HOUR);
    bed.simulation.holderOf(object().id).remove(object().id);
    await bed.advance(2 * HOUR);
    expect(object()).toBeUndefined();
  });
});

describe('a create that had no effect', () => {
  it('leaves the next wake the spec from before its cancelled apply (ibis759)', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    const { task } = object().nodes;
    await runTo(bed, 22);
    await bed.api.putResource(NAME, await lake({ [TASK_NODES]: task + 2 }));
    const mend = await doubt(bed, 'RunCluster');
    await cancelRunning(bed);
    mend();
    await bed.advance(2 * HOUR);
    await bed.finished(bed.api.sleep(NAME));
    await bed.finished(bed.api.wake(NAME));
    expect(object().nodes.task).toBe(task);
  });

  it('lends an apply no consent to replace what a second wake builds (ibis761)', async () => {
    const { bed } = await running(await scheduled(OFFICE_HOURS), QUICK);
    await runTo(bed, 22);
    await doubt(bed, 'RunCluster');
    await cancelRunning(bed);
    await bed.until(() => bed.machines.running.length === 0);
    await bed.api.wake(NAME);
    await expect(bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, NEW_RELEASE))).rejects.toThrow('--replace');
  });
});

it('a rule that fires while a cancelled change is still being followed has its turn (jay223)', async () => {
  const rules = [
    { at: '0 12 * * *', set: { 'tags.shift': 'late' } },
    { at: '30 12 * * *', set: { 'tags.shift': 'night' } },
  ];
  const { bed, object } = await running(await scheduled(rules), QUICK);
  await runTo(bed, 11);
  bed.mishap = ({ label }) => (label === 'TagResources' ? 'lose-reply' : undefined);
  await bed.until(() => bed.records[0].intent?.outcome.type === 'unknown');
  await cancelRunning(bed);
  await outage(bed, () => runTo(bed, 13));
  await runTo(bed, 16);
  expect(object().tags.shift).toBe('night');
});

it('a wake builds the stored manifest where no earlier one was ever applied (ibis633)', async () => {
  const bed = await Bed.open(QUICK);
  await bed.api.putResource(NAME, LAKE);
  await cancelled(bed, bed.api.putResource(NAME, await lake({ [TASK_NODES]: 5 })));
  await bed.finished(bed.api.wake(NAME));
  expect(viewsOf(bed, NAME).object().nodes.task).toBe(5);
});

it('a rule wakes it although it fired while a cancelled apply was still following a delete (a1263)', async () => {
  const rules = [
    { at: '0 12 * * *', state: 'absent' },
    { at: '20 12 * * *', state: 'present' },
  ];
  const { bed, object, status } = await running(await scheduled(rules), QUICK);
  await bed.until(() => bed.writes.includes('DeleteCluster'));
  await bed.advance(1);
  await bed.api.cancel(NAME, (await status()).operation);
  const { operation } = await bed.api.putResource(NAME, await scheduled(rules, { 'tags.team': 'after' }));
  await bed.api.cancel(NAME, operation.id);
  await outage(bed, () => runTo(bed, 12.5));
  await runTo(bed, 15);

  expect(object()).toBeDefined();
});
