// Where one feature meets another's failure or cancel.
import { describe, expect, it } from 'vitest';
import { Bed, HOUR } from '../bed/bed.ts';
import { LAKE, lake, running, TASK_NODES } from '../bed/examples.ts';
import {
  cancelled,
  NAME,
  OFFICE_HOURS,
  QUICK,
  reject,
  runTo,
  scheduled,
  spoilCredential,
  TAG_RULES,
} from './office.ts';

const ENFORCE = { policy: { drift: 'enforce' } };
const EARLY = { 'tags.shift': 'early' };

async function cancelNextOperation(bed: Bed) {
  await bed.until(() => bed.machines.running.length > 0);
  await bed.api.cancel(NAME, (await bed.api.getResource(NAME)).status.operation);
}

describe("a rule's operation does not revive", () => {
  it('a cancelled import', async () => {
    const { bed, object } = await running(await lake({ ...EARLY, [TASK_NODES]: 10 }), QUICK);
    await bed.finished(bed.api.deleteResource(NAME, { keep: true }));
    const manifest = await scheduled(TAG_RULES, EARLY, { ...ENFORCE, external_id: object().id });
    await cancelled(bed, bed.api.importResource(NAME, manifest));
    await runTo(bed, 14);
    expect(object()).toMatchObject({ tags: { shift: 'late' }, nodes: { task: 10 } });
  });

  it('a cancelled correction', async () => {
    const { bed, object, meddle } = await running(await scheduled(TAG_RULES, EARLY, ENFORCE), QUICK);
    await meddle({ nodes: { task: 10 } });
    await cancelNextOperation(bed);
    await runTo(bed, 14);
    expect(object()).toMatchObject({ tags: { shift: 'late' }, nodes: { task: 10 } });
  });
});

describe('an apply that fails beside due work', () => {
  it.each([
    ['refused', (bed) => reject(bed, 'RunCluster', 1000)],
    ['left broken', (bed) => bed.simulation.switches.set('alicloud.create_ends_as', 'START_FAILED')],
  ])('does not stop the wake of an object that was %s', async (_, spoil) => {
    const manifest = await scheduled(OFFICE_HOURS);
    const { bed, status } = await running(manifest, QUICK);
    await runTo(bed, 24 + 6);
    spoil(bed);
    await runTo(bed, 24 + 7.3);
    await bed.settle();
    const request = bed.api.putResource(NAME, manifest, { replace: true });
    expect(await bed.finished(request)).toMatchObject({ status: 'failed' });
    bed.simulation.faults = [];
    bed.simulation.switches.clear();
    await runTo(bed, 24 + 12);
    expect([(await status()).phase, bed.simulation.inventory().length]).toEqual(['ready', 1]);
  });

  it('leaves the wake its earlier spec, if the cloud refused its create', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    await runTo(bed, 24 + 6);
    reject(bed, 'RunCluster', 1000);
    await runTo(bed, 24 + 7.3);
    await bed.finished(bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, { 'tags.team': 'new' })));
    bed.simulation.faults = [];
    await runTo(bed, 24 + 10);
    expect(object().tags.team).toBe('data-platform');
  });

  it("does not stop a rule's retries", async () => {
    const rules = [
      { at: '0 8 * * *', set: { [TASK_NODES]: 2 } },
      { at: '0 17 * * *', set: { [TASK_NODES]: 1 } },
    ];
    const { bed, object } = await running(await scheduled(rules), QUICK);
    reject(bed, 'DecreaseNodes', 1000);
    await runTo(bed, 17.6);
    await bed.finished(bed.api.putResource(NAME, await scheduled(rules)));
    bed.simulation.faults = [];
    await runTo(bed, 20);
    expect(object().nodes.task).toBe(1);
  });
});

it('a sleep that a failed apply brought waits, and the next apply plans and makes it', async () => {
  const { bed, status } = await running(LAKE, QUICK);
  await runTo(bed, 21);
  const manifest = await scheduled(OFFICE_HOURS);
  reject(bed, 'DeleteCluster');
  await bed.finished(bed.api.putResource(NAME, manifest));
  await runTo(bed, 23);
  expect(bed.writes).toEqual(['DeleteCluster']);
  expect((await bed.api.plan(NAME, manifest)).destroys).toContainEqual(
    expect.objectContaining({ cause: 'sleep', at: null }),
  );
  await bed.apply(manifest);
  expect((await status()).phase).toBe('asleep');
});

describe('a cancel', () => {
  it('of a scheduled change that an apply has joined withdraws the rules that have fired', async () => {
    const { bed, object } = await running(await scheduled(TAG_RULES, EARLY), QUICK);
    await bed.until(() => bed.machines.running.length > 0);
    await bed.api.holdAll('Month end');
    const { operation } = await bed.api.putResource(NAME, await scheduled(TAG_RULES, { ...EARLY, [TASK_NODES]: 4 }));
    await runTo(bed, 37);
    await bed.api.cancel(NAME, operation.id);
    await bed.api.releaseAll();
    await runTo(bed, 40);
    expect([operation.cause, bed.writes, object().tags.shift]).toEqual(['schedule', [], 'early']);
  });

  it('of an edit that joined a held wake leaves the next wake standing', async () => {
    const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
    await runTo(bed, 24 + 6);
    await bed.api.holdResource(NAME, 'audit');
    await runTo(bed, 24 + 8);
    await cancelled(bed, bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, { 'tags.team': 'new' })));
    await bed.api.releaseResource(NAME);
    await runTo(bed, 48 + 6);
    expect(object()).toBeUndefined();
    await runTo(bed, 48 + 9);
    expect(object().tags.team).toBe('data-platform');
  });

  it.each([{}, { policy: { protect: true } }])(
    'of an apply that would have woken it, with %o, builds nothing until the apply is repeated',
    async (settings) => {
      const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
      await runTo(bed, 22);
      await cancelled(bed, bed.api.putResource(NAME, await lake({}, settings)));
      await bed.advance(2 * HOUR);
      expect(object()).toBeUndefined();
      await bed.apply(await lake({}, settings));
      expect(object()).toBeDefined();
    },
  );

  it('stops the retries of an apply that has failed', async () => {
    const { bed, history, status } = await running(LAKE, QUICK);
    const mend = spoilCredential(bed);
    await bed.finished(bed.api.putResource(NAME, await lake({ [TASK_NODES]: 1 }, { policy: { retry: '6h' } })));
    const [{ id }] = await history();
    await bed.api.cancel(NAME, id);
    mend();
    await bed.advance(3 * HOUR);
    expect([bed.writes, (await status()).retry_at]).toEqual([[], null]);
    await expect(bed.api.cancel(NAME, id)).rejects.toMatchObject({ status: 409 });
  });

  it('that comes too late for a delete shows that the object has gone', async () => {
    const { bed, status } = await running(LAKE, QUICK);
    const { operation } = await bed.api.deleteResource(NAME);
    await bed.until(() => bed.writes.length > 0);
    await bed.api.cancel(NAME, operation.id);
    await bed.advance(2 * HOUR);
    expect((await status()).drift).toMatchObject([{ path: '(object)' }]);
  });

  it('of a sleep leaves the resource ready, with nothing to plan', async () => {
    const { bed, status } = await running(LAKE, QUICK);
    await cancelled(bed, bed.api.sleep(NAME));
    expect([(await status()).phase, (await bed.api.plan(NAME, LAKE)).action]).toEqual(['ready', 'none']);
  });
});

describe('--for', () => {
  it('sets an end to an earlier wake', async () => {
    const { bed, status } = await running(await scheduled(OFFICE_HOURS), QUICK);
    await runTo(bed, 21);
    await bed.finished(bed.api.wake(NAME));
    await bed.finished(bed.api.wake(NAME, { for: '1h' }));
    await runTo(bed, 24 + 2);
    expect((await status()).phase).toBe('asleep');
  });

  it('is refused during a pause', async () => {
    const { bed } = await running(await lake({}, { policy: { paused: true } }), QUICK);
    await expect(bed.api.sleep(NAME, { for: '1h' })).rejects.toThrow('is paused');
  });
});

describe('protection', () => {
  it('cannot be lifted by an apply that moves an overdue expiry to a minute ahead', async () => {
    const { bed } = await running(await lake({}, { ttl: '1h', policy: { protect: true } }), QUICK);
    await runTo(bed, 15);
    const request = bed.api.putResource(NAME, await lake({}, { expires_at: '2027-01-04T15:01:00Z' }));
    await expect(request).rejects.toMatchObject({ code: 'protected' });
  });

  it.each([
    [{ release_version: 'EMR-5.18.0' }, { replace: true }],
    [{}, { rebuild: true }],
  ])('stops a held replacement for %o', async (edits, consent) => {
    const { bed, status } = await running(LAKE, QUICK);
    await bed.api.holdResource(NAME, 'audit');
    await bed.api.putResource(NAME, await lake(edits), consent);
    await bed.advance(HOUR);
    await bed.api.putResource(NAME, await lake(edits, { policy: { protect: true } }));
    await bed.api.releaseResource(NAME);
    await bed.advance(HOUR);
    expect([bed.writes, (await status()).message]).toEqual([[], expect.stringContaining('is protected')]);
  });
});

it('a create that was held past its expiry builds nothing', async () => {
  const bed = await Bed.open(QUICK);
  await bed.api.holdAll('freeze');
  await bed.api.putResource(NAME, await lake({}, { ttl: '2h' }));
  await runTo(bed, 15);
  await bed.api.releaseAll();
  await runTo(bed, 17);
  expect([bed.writes, (await bed.api.listResources()).items]).toEqual([[], []]);
});

it.each(['was cancelled', 'failed'])('a retry builds what an apply that %s would have woken', async (how) => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 22);
  if (how === 'failed') reject(bed, 'RunCluster');
  const request = bed.api.putResource(NAME, await lake({}));
  await (how === 'failed' ? bed.finished(request) : cancelled(bed, request));
  await bed.advance(2 * HOUR);
  expect(object()).toBeUndefined();
  expect(await bed.finished(bed.api.retry(NAME))).toMatchObject({ type: 'create', status: 'succeeded' });
  await bed.advance(HOUR);
  expect(object()).toBeDefined();
});

it('a delete is not answered with a forget that is running', async () => {
  const { bed } = await running(LAKE, QUICK);
  await bed.api.deleteResource(NAME, { keep: true });
  await expect(bed.api.deleteResource(NAME)).rejects.toThrow('is being forgotten');
});

it('an operation whose work is done succeeds, though an edit comes before its last task', async () => {
  const { bed, history } = await running(LAKE, QUICK);
  await bed.api.putResource(NAME, await lake({ 'tags.team': 'first' }));
  await bed.until(() => bed.machines.running.some(({ next }) => next?.state === 'Finish'));
  await cancelled(bed, bed.api.putResource(NAME, await lake({ 'tags.team': 'second' })));
  expect((await history()).map(({ status }) => status)).toEqual(['cancelled', 'succeeded', 'succeeded']);
});

it('a sleep rule does not undo the cancel of a protected wake', async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 22);
  await cancelled(bed, bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, {}, { policy: { protect: true } })));
  await cancelNextOperation(bed);
  await runTo(bed, 24 + 23);
  expect(object()).toBeUndefined();
});

it("an apply that stores only settings is not answered with a rule's operation", async () => {
  const { bed } = await running(await scheduled(TAG_RULES, EARLY), QUICK);
  const replaced = { ...EARLY, release_version: 'EMR-5.18.0' };
  await cancelled(bed, bed.api.putResource(NAME, await scheduled(TAG_RULES, replaced), { replace: true }));
  await bed.until(() => bed.machines.running.length > 0);

  const manifest = await scheduled(TAG_RULES, replaced, ENFORCE);
  const { operation, resource } = await bed.api.putResource(NAME, manifest, { replace: true });

  expect([operation, resource.policy.drift]).toEqual([undefined, 'enforce']);
});

it('a failed replacement needs consent again once settings have been applied', async () => {
  const { bed } = await running(LAKE, QUICK);
  const edits = { release_version: 'EMR-5.18.0' };
  reject(bed, 'DeleteCluster');
  await bed.finished(bed.api.putResource(NAME, await lake(edits), { replace: true }));
  await bed.api.putResource(NAME, await lake(edits, ENFORCE));

  await expect(bed.api.retry(NAME)).rejects.toMatchObject({ code: 'needs-replace' });
  expect(await bed.finished(bed.api.retry(NAME, { replace: true }))).toMatchObject({ status: 'succeeded' });
});

it.each([
  ['ends as an expiry', false],
  ['is cancelled, and the expiry goes on', true],
])('a delete that takes an expiry over %s', async (_, cancels) => {
  const { bed } = await running(await lake({}, { expires_at: '2027-01-04T12:00:00Z' }), QUICK);
  await bed.until(() => bed.machines.running.length > 0);
  const { operation } = await bed.api.deleteResource(NAME);
  if (cancels) await bed.api.cancel(NAME, operation.id);
  await runTo(bed, 12.9);

  expect(operation).toMatchObject({ cause: 'expiry', purpose: 'delete' });
  expect(bed.events.map(({ type }) => type)).toContain('Resource Expired');
});

it("a pause that is only stored stops a rule's operation before its write", async () => {
  const { bed } = await running(await scheduled(TAG_RULES, EARLY), QUICK);
  const replaced = { ...EARLY, release_version: 'EMR-5.18.0' };
  await cancelled(bed, bed.api.putResource(NAME, await scheduled(TAG_RULES, replaced), { replace: true }));
  await bed.until(() => bed.machines.running.length > 0);
  await bed.api.holdAll('Month end');
  await bed.advance(60);

  await bed.api.putResource(NAME, await scheduled(TAG_RULES, replaced, { policy: { paused: true } }));
  await bed.api.releaseAll();
  await runTo(bed, 14);

  expect(bed.writes).toEqual([]);
});
