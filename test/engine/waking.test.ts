import { expect, it } from 'vitest';
import { Bed } from '../bed/bed.ts';
import { LAKE, lake, running, viewsOf } from '../bed/examples.ts';
import { cancelled, NAME, OFFICE_HOURS, QUICK, reject, runTo, scheduled } from './office.ts';

const protectedOffice = () => scheduled(OFFICE_HOURS, {}, { policy: { protect: true } });

/** The cloud refuses the morning's wake, and then an apply that brings protection. */
async function failingWakeUnderProtection() {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 24 + 6);
  reject(bed, 'RunCluster', 1000);
  await runTo(bed, 24 + 8);
  await bed.finished(bed.api.putResource(NAME, await protectedOffice()));
  return { bed, object };
}

it('wakes with the earlier spec after an apply that had nothing to build was cancelled', async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS, { 'tags.team': 'before' }), QUICK);
  // The object has gone, and the sleep has yet to see that.
  bed.machines.shortestWait = 1200;
  await bed.until(() => bed.writes.includes('DeleteCluster'));
  await bed.advance(1100);
  expect(object()).toBeUndefined();

  await cancelled(bed, bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, { 'tags.team': 'after' })));
  await runTo(bed, 24 + 9);

  expect(object()?.tags.team).toBe('before');
});

it('builds nothing after a first apply that came in the off hours was cancelled', async () => {
  const bed = await Bed.open({ ...QUICK, start: '2027-01-04T22:00:00Z' });

  await cancelled(bed, bed.api.putResource(NAME, await scheduled(OFFICE_HOURS)));
  await runTo(bed, 24 + 9);

  expect(bed.writes).toEqual([]);
});

it('wakes after a delete that took over from a sleep was cancelled', async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await bed.until(() => bed.writes.includes('DeleteCluster'));

  await cancelled(bed, bed.api.deleteResource(NAME));
  expect(object()).toBeUndefined();
  await runTo(bed, 24 + 9);

  expect(object()).toBeDefined();
});

it('wakes an object whose create was cancelled, and which a sleep then found ready', async () => {
  const bed = await Bed.open(QUICK);
  const { operation } = await bed.api.putResource(NAME, await scheduled(OFFICE_HOURS));
  await bed.until(() => bed.writes.includes('RunCluster'));
  await bed.api.cancel(NAME, operation.id);

  await bed.finished(bed.api.sleep(NAME));
  await runTo(bed, 24 + 9);

  expect((await viewsOf(bed).status()).phase).toBe('ready');
});

it('builds no failed replacement, though an apply that joined the sleep was cancelled', async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  const manifest = await scheduled(OFFICE_HOURS, { release_version: 'EMR-5.18.0' });
  bed.simulation.switches.set('alicloud.create_ends_as', 'START_FAILED');
  await bed.finished(bed.api.putResource(NAME, manifest, { replace: true }));
  bed.simulation.switches.clear();
  await runTo(bed, 19.9);
  await bed.until(() => bed.machines.running.length > 0);

  await cancelled(bed, bed.api.putResource(NAME, manifest));
  await runTo(bed, 48 + 9);

  expect(object()).toBeUndefined();
  await bed.finished(bed.api.wake(NAME));
  expect(object()).toBeDefined();
});

it('wakes at the next rule, and no sooner, after two applies whose creates got no answer', async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 21);
  bed.simulation.faults.push({ action: 'RunCluster', fault: 'lose-request', times: 1000, seconds: 0 });
  const request = bed.api.putResource(NAME, await protectedOffice());
  await request;
  await bed.advance(60);
  await cancelled(bed, request);

  await bed.finished(bed.api.putResource(NAME, await scheduled(OFFICE_HOURS)));
  bed.simulation.faults = [];
  await runTo(bed, 24 + 6);
  expect(object()).toBeUndefined();
  await runTo(bed, 24 + 9);

  expect(object()).toBeDefined();
});

it('leaves to the next wake what an apply in the off hours failed to build', async () => {
  const { bed, status } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 22);
  bed.simulation.switches.set('alicloud.create_ends_as', 'START_FAILED');
  await bed.finished(bed.api.putResource(NAME, await protectedOffice()));
  bed.simulation.switches.clear();
  await bed.api.putResource(NAME, await scheduled(OFFICE_HOURS));

  await runTo(bed, 24 + 6);
  expect((await status()).phase).toBe('failed');
  await runTo(bed, 24 + 9);

  expect([(await status()).phase, bed.simulation.inventory().length]).toEqual(['ready', 1]);
});

it('does not take up a cancelled wake again because the apply after it failed', async () => {
  const manifest = await scheduled(OFFICE_HOURS);
  const { bed, status } = await running(manifest, QUICK);
  bed.simulation.switches.set('alicloud.create_ends_as', 'START_FAILED');
  await bed.until(() => bed.writes.includes('RunCluster'));
  await bed.api.cancel(NAME, (await status()).operation);

  await bed.finished(bed.api.putResource(NAME, manifest));
  await runTo(bed, 24 + 12);

  expect(bed.writes).toEqual(['DeleteCluster', 'RunCluster']);
});

it('builds nothing after two applies have failed that would have protected a sleeping resource', async () => {
  const { bed } = await running(LAKE, QUICK);
  await bed.finished(bed.api.sleep(NAME));
  const manifest = await lake({}, { policy: { protect: true } });
  reject(bed, 'RunCluster', 2);
  await bed.finished(bed.api.putResource(NAME, manifest));
  await bed.finished(bed.api.putResource(NAME, manifest));

  await runTo(bed, 14);

  expect(bed.simulation.inventory()).toEqual([]);
});

it('follows a new schedule once a sleep for a time is over', async () => {
  const { bed, status } = await running(LAKE, QUICK);
  await runTo(bed, 20.5);
  await bed.finished(bed.api.sleep(NAME, { for: '1h' }));
  await runTo(bed, 23);

  await bed.apply(await scheduled(OFFICE_HOURS));

  expect((await status()).phase).toBe('asleep');
});

it('goes on with a wake that was asked for during an apply that then failed', async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 22);
  reject(bed, 'RunCluster');
  const request = bed.api.putResource(NAME, LAKE);
  await request;
  await bed.api.wake(NAME);

  expect(await bed.finished(request)).toMatchObject({ status: 'failed' });
  await runTo(bed, 24);

  expect(object()).toBeDefined();
});

it('stays awake after a wake for a time, if the sleep rule has been removed meanwhile', async () => {
  const { bed, status } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 21);
  await bed.finished(bed.api.wake(NAME, { for: '3h' }));

  await bed.api.putResource(NAME, LAKE);
  await runTo(bed, 24 + 3);

  expect([(await status()).phase, bed.writes]).toEqual(['ready', ['DeleteCluster', 'RunCluster']]);
});

it('builds nothing after the cancel of a sleep that took over from the first create', async () => {
  const bed = await Bed.open(QUICK);
  await bed.api.putResource(NAME, LAKE);

  await cancelled(bed, bed.api.sleep(NAME, { for: '1h' }));
  await runTo(bed, 12);

  expect(bed.writes).toEqual([]);
});

it('gives up a wake at the next sleep rule, though an apply that failed has brought protection', async () => {
  const { bed, object } = await failingWakeUnderProtection();
  await runTo(bed, 24 + 20.5);
  bed.simulation.faults = [];

  await runTo(bed, 48 + 6);
  expect(object()).toBeUndefined();
  await runTo(bed, 48 + 9);
  expect(object()).toBeDefined();
});

it('goes on waking what a cancelled first create had built, after a later apply was cancelled too', async () => {
  const bed = await Bed.open(QUICK);
  const request = bed.api.putResource(NAME, await scheduled(OFFICE_HOURS));
  await request;
  await bed.until(() => bed.writes.includes('RunCluster'));
  await cancelled(bed, request);
  await runTo(bed, 22);

  await cancelled(bed, bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, { 'tags.team': 'new' })));
  await runTo(bed, 24 + 9);

  expect(viewsOf(bed).object()?.tags.team).toBe('data-platform');
});

it('wakes again after a failed delete, once an apply has joined the sleep', async () => {
  const manifest = await scheduled(OFFICE_HOURS);
  const { bed, object } = await running(manifest, QUICK);
  reject(bed, 'DeleteCluster');
  await bed.finished(bed.api.deleteResource(NAME));
  await bed.until(() => bed.machines.running.length > 0);

  await bed.apply(manifest);
  await runTo(bed, 24 + 9);

  expect(object()).toBeDefined();
});

it('stays asleep after a sleep for a time, if a new schedule has it asleep by then', async () => {
  const { bed, status } = await running(LAKE, QUICK);
  await runTo(bed, 21);
  await bed.finished(bed.api.sleep(NAME, { for: '3h' }));

  await bed.api.putResource(NAME, await scheduled(OFFICE_HOURS));
  await runTo(bed, 24 + 3);

  expect((await status()).phase).toBe('asleep');
});

it('stops a running wake at the next sleep rule, though an apply that failed has brought protection', async () => {
  const { bed, object } = await failingWakeUnderProtection();
  await bed.until(() => bed.machines.running.length > 0);
  await bed.api.holdAll('Month end');
  await runTo(bed, 24 + 21);
  bed.simulation.faults = [];

  await bed.api.releaseAll();
  await runTo(bed, 48);

  expect(object()).toBeUndefined();
});

it('builds nothing after the cancel of a replacement that a sleep had once carried on', async () => {
  const { bed, object, status } = await running(LAKE, QUICK);
  await bed.api.holdAll('Month end');
  await bed.api.putResource(NAME, await lake({ release_version: 'EMR-5.18.0' }), { replace: true });
  await bed.api.sleep(NAME, { for: '1h' });
  await runTo(bed, 11);
  await bed.api.releaseAll();
  await bed.until(() => bed.writes.includes('DeleteCluster'));

  await bed.api.cancel(NAME, (await status()).operation);
  await runTo(bed, 14);

  expect(object()).toBeUndefined();
});

it("keeps to a failed apply's spec, once a wake has had to send that apply's create again", async () => {
  const { bed, object } = await running(await scheduled(OFFICE_HOURS, { 'tags.team': 'before' }), QUICK);
  await runTo(bed, 24 + 6);
  await bed.api.holdAll('Month end');
  await runTo(bed, 24 + 8);
  await bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, { 'tags.team': 'after' }));
  bed.simulation.faults.push({ action: 'RunCluster', fault: 'lose-request', times: 1000, seconds: 0 });
  await bed.api.releaseAll();
  await bed.until(() => bed.events.some(({ type }) => type === 'Operation Failed'));
  bed.simulation.faults = [];
  await runTo(bed, 24 + 18);
  expect(object().tags.team).toBe('after');

  await runTo(bed, 48 + 9);

  expect(object().tags.team).toBe('after');
});

it('lets no rule build the first object, if the wake that asked for it was cancelled', async () => {
  const bed = await Bed.open(QUICK);
  reject(bed, 'RunCluster');
  await bed.finished(bed.api.putResource(NAME, await scheduled(OFFICE_HOURS)));

  await cancelled(bed, bed.api.wake(NAME));
  await runTo(bed, 24 + 9);

  expect(viewsOf(bed).object()).toBeUndefined();
});

it('does not take up a cancelled wake again, though it ended with its create in doubt', async () => {
  const { bed, object, status } = await running(await scheduled(OFFICE_HOURS), QUICK);
  await runTo(bed, 24 + 6);
  bed.simulation.faults.push({ action: 'RunCluster', fault: 'lose-request', times: 1, seconds: 0 });
  await bed.until(() => bed.records[0].intent?.outcome.type === 'unknown');
  bed.simulation.faults.push({ action: 'ListClusters', fault: 'error', times: 100_000, seconds: 0 });
  await bed.api.cancel(NAME, (await status()).operation);
  await bed.until(() => bed.machines.running.length === 0);
  bed.simulation.faults = [];

  await runTo(bed, 24 + 19);
  expect(object()).toBeUndefined();
  await runTo(bed, 48 + 9);
  expect(object()).toBeDefined();
});

it('lets no rule build the first object, if an apply that joined the wake was cancelled', async () => {
  const bed = await Bed.open(QUICK);
  reject(bed, 'RunCluster');
  await bed.finished(bed.api.putResource(NAME, await scheduled(OFFICE_HOURS)));
  await bed.api.wake(NAME);

  await cancelled(bed, bed.api.putResource(NAME, await scheduled(OFFICE_HOURS, { 'tags.team': 'other' })));
  await runTo(bed, 24 + 9);

  expect(viewsOf(bed).object()).toBeUndefined();
});

it('does not delete what an apply has built, when the time of a cancelled wake is up', async () => {
  const { bed, object } = await running(LAKE, QUICK);
  await bed.api.sleep(NAME);
  await bed.until(() => bed.writes.includes('DeleteCluster'));
  const { operation } = await bed.api.wake(NAME, { for: '5h' });
  await bed.api.cancel(NAME, operation.id);
  await bed.apply(await lake({ 'tags.team': 'other' }));
  const { id } = object();

  await runTo(bed, 18);

  expect(object()?.id).toBe(id);
});

it("wakes at the next rule, after the cancel of a wake that took over from an apply's sleep", async () => {
  const { bed, object } = await running(LAKE, QUICK);
  await runTo(bed, 21);
  await bed.api.putResource(NAME, await scheduled(OFFICE_HOURS));
  await bed.until(() => bed.writes.includes('DeleteCluster'));

  await cancelled(bed, bed.api.wake(NAME));
  await runTo(bed, 24 + 6);
  expect(object()).toBeUndefined();
  await runTo(bed, 24 + 9);

  expect(object()).toBeDefined();
});
