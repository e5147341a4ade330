import { describe, expect, it } from 'vitest';
import { Bed, HOUR, MINUTE } from '../bed/bed.ts';
import { LAKE, lake, running, TASK_NODES, viewsOf } from '../bed/examples.ts';
import { cancelled, NAME, OFFICE_HOURS, QUICK, reject, runTo, scheduled, spoilCredential } from './office.ts';

const RETRYING = { policy: { retry: '6h' } };

/** An apply that fails for a bad credential, which stays bad until `mend`. */
async function failedApply(count: number, settings: object, options = {}) {
  const views = await running(LAKE, QUICK);
  const { bed } = views;
  const request = bed.api.putResource(NAME, await lake({ [TASK_NODES]: count }, settings), options);
  await request;
  const mend = spoilCredential(bed);
  expect(await bed.finished(request)).toMatchObject({ status: 'failed' });
  return { ...views, mend };
}

describe('policy.retry', () => {
  it('finishes an apply once its cause has passed', async () => {
    const { bed, mend, object, status } = await failedApply(4, RETRYING);
    await bed.advance(2 * HOUR);
    mend();
    await bed.advance(2 * HOUR);
    expect([object().nodes.task, await status()]).toMatchObject([4, { phase: 'ready', observed_generation: 2 }]);
  });

  it.each([
    ['is off by default', {}, 0],
    ['gives up when its time is over', RETRYING, 7 * HOUR],
  ])('%s', async (_, settings, seconds) => {
    const { bed, mend, status } = await failedApply(4, settings);
    await bed.advance(seconds);
    mend();
    await bed.advance(3 * HOUR);
    expect([bed.writes, await status()]).toMatchObject([[], { phase: 'failed', retry_at: null }]);
  });

  it('finishes an apply once there is stock', async () => {
    const { bed, object } = await running(LAKE, QUICK);
    bed.simulation.switches.set('alicloud.stock', 0);
    const request = bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }, RETRYING));
    expect(await bed.finished(request)).toMatchObject({ status: 'failed' });
    bed.simulation.switches.clear();
    await bed.advance(HOUR);
    expect(object().nodes.task).toBe(4);
  });

  it('does not repeat what the cloud refused for good', async () => {
    const { bed } = await running(LAKE, QUICK);
    reject(bed, 'IncreaseNodes');
    await bed.finished(bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }, RETRYING)));
    await bed.advance(3 * HOUR);
    expect(bed.writes).toEqual(['IncreaseNodes']);
  });

  it('keeps to the steps that were reviewed', async () => {
    const { bed, mend, meddle, status } = await failedApply(4, RETRYING, { approve: [] });
    await meddle({ nodes: { task: 9 } });
    mend();
    await bed.advance(3 * HOUR);
    expect([bed.writes, (await status()).message]).toEqual([[], expect.stringContaining('reviewed plan did not list')]);
  });

  it('waits under a hold', async () => {
    const { bed, mend, object } = await failedApply(4, RETRYING);
    await bed.api.holdResource(NAME, 'audit');
    mend();
    await bed.advance(2 * HOUR);
    expect(bed.writes).toEqual([]);
    await bed.api.releaseResource(NAME);
    await bed.advance(HOUR);
    expect(object().nodes.task).toBe(4);
  });

  it('never takes up a cancelled apply', async () => {
    const { bed } = await running(LAKE, QUICK);
    await cancelled(bed, bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }, RETRYING)));
    await bed.advance(3 * HOUR);
    expect(bed.writes).toEqual([]);
  });

  it('builds a first object after an outage', async () => {
    const bed = await Bed.open(QUICK);
    await bed.api.putResource(NAME, await lake({}, { ...RETRYING, timeouts: { create: '40m' } }));
    bed.simulation.faults.push({ action: '*', fault: 'error', times: 1e6, seconds: 0 });
    await bed.advance(HOUR + 10 * MINUTE);
    bed.simulation.faults = [];
    await bed.advance(3 * HOUR);
    const { status, history } = viewsOf(bed);
    expect([(await status()).phase, bed.simulation.inventory().length]).toEqual(['ready', 1]);
    expect((await history()).at(-1).status).toBe('failed');
  });
});

describe('a retry on request', () => {
  it('makes no destructive call after a cancel', async () => {
    const { bed } = await running(LAKE, QUICK);
    await cancelled(bed, bed.api.putResource(NAME, await lake({ [TASK_NODES]: 1 })));
    expect((await bed.finished(bed.api.retry(NAME))).error.message).toContain('Stopped before a destructive step');
    expect(bed.writes).toEqual([]);
  });

  it('finishes a delete that failed', async () => {
    const { bed } = await running(LAKE, QUICK);
    reject(bed, 'DeleteCluster');
    await bed.finished(bed.api.deleteResource(NAME));
    expect(await bed.finished(bed.api.retry(NAME))).toMatchObject({ type: 'delete', status: 'succeeded' });
    expect(bed.simulation.inventory()).toEqual([]);
  });
});

describe('a request that is repeated under its key', () => {
  const PATH = `/v1/resources/${NAME}`;
  async function send(bed: Bed, method: string, path: string, body?: object) {
    const request = { method, headers: { 'idempotency-key': 'k' }, body: body && JSON.stringify(body) };
    const reply = await bed.fetch(`http://localhost${path}`, request);
    return { status: reply.status, ...JSON.parse(await reply.text()) };
  }

  it('gets the failed operation whose retries it cancelled', async () => {
    const { bed, history } = await failedApply(4, RETRYING);
    const { id } = (await history()).find(({ status }) => status === 'failed');
    const cancel = () => send(bed, 'POST', `${PATH}/operations/${id}/cancel`);
    expect([await cancel(), await cancel()]).toMatchObject(Array(2).fill({ status: 202, operation: { id } }));
  });

  it('is told that the resource has gone, until the key is forgotten', async () => {
    const { bed } = await running(LAKE, { sweepSeconds: 0 });
    const put = async () => send(bed, 'PUT', PATH, await lake({}, { ttl: '8h' }));
    await put();
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    expect(await put()).toMatchObject({ status: 404, detail: expect.stringContaining('has been deleted since') });
    await bed.advance(15 * MINUTE);
    expect(await put()).toMatchObject({ status: 202, operation: { type: 'create' } });
  });

  it('gets the delete that it retried', async () => {
    const { bed } = await running(LAKE, { sweepSeconds: 0 });
    reject(bed, 'DeleteCluster');
    await bed.finished(bed.api.deleteResource(NAME));
    await bed.finished(send(bed, 'POST', `${PATH}/retry`));
    expect(await send(bed, 'POST', `${PATH}/retry`)).toMatchObject({
      resource: { status: { phase: 'deleting' } },
      operation: { status: 'succeeded' },
    });
  });
});

it.each([
  [undefined, ['DeleteCluster']],
  [[], []],
])('the sleep that a failed apply brought is left to its retry, which approves %j', async (approve, writes) => {
  const { bed } = await running(LAKE, QUICK);
  await runTo(bed, 21);
  const mend = spoilCredential(bed);
  await bed.finished(bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, {}, RETRYING), { approve }));
  mend();
  await runTo(bed, 23);
  expect(bed.writes).toEqual(writes);
});

it('a retry by hand does not start the time of policy.retry again', async () => {
  const { bed, status } = await running(LAKE, QUICK);
  bed.simulation.switches.set('alicloud.stock', 0);
  await bed.finished(bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }, RETRYING)));
  await bed.advance(8 * HOUR);
  await bed.finished(bed.api.retry(NAME));
  expect(await status()).toMatchObject({ phase: 'failed', retry_at: null });
});

it('a sleep that is no longer due is not retried', async () => {
  const { bed } = await running(LAKE, { ...QUICK, sweepSeconds: 0 });
  reject(bed, 'DeleteCluster');
  await bed.finished(bed.api.sleep(NAME, { for: '1h' }));
  await bed.advance(2 * HOUR);
  await expect(bed.api.retry(NAME)).rejects.toMatchObject({ code: 'conflict' });
});
