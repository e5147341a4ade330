// What the console says while a hold, a schedule or a failing read makes the resource other than it is meant to be.
import { expect } from 'vitest';
import { HOUR } from '../bed/bed.ts';
import { LAKE, lake, POOL, running, SPARK, storeSparkSecrets, TASK_NODES } from '../bed/examples.ts';
import { browserTest, openOn, openOnBed, shows } from './tab.ts';

const NAME = LAKE.name;
const RESOURCE = `/resources/${NAME}`;
const OFFICE_HOURS = [
  { at: '0 7 * * *', state: 'present' },
  { at: '0 20 * * *', state: 'absent' },
];

/** It is Monday, a little after 09:00. */
async function scheduled(rules: object[] = OFFICE_HOURS) {
  const scene = await running(await lake({}, { schedule: { rules } }), { shortestWait: 60, sweepSeconds: 0 });
  const tab = await openOn(scene.bed, RESOURCE, { bedTime: true, timezoneId: 'UTC', locale: 'en-GB' });
  const hoursPass = (hours: number) =>
    tab.meanwhile(async () => {
      await scene.bed.advance(hours * HOUR);
      await scene.bed.checkAll();
    });
  return { ...scene, ...tab, hoursPass };
}

browserTest('a sleep that a hold keeps back shows as running and due, and can be called off', async () => {
  const { bed, page, main, card, button, dialog, meanwhile, hoursPass, follow, press, confirm } = await scheduled();
  await meanwhile(() => bed.api.holdResource(NAME, 'Month end'));
  await hoursPass(14);
  await shows(main, 'It is due to sleep, and is still running');
  await shows(card('The next seven days').locator('.legend'), /^Awake, though due to sleep/);
  await shows(card('The next seven days'), 'None of this happens while it is on hold.');
  expect(await button('Wake').count()).toBe(0);
  await press('Release');
  await shows(dialog, `${NAME}: It goes to sleep, which deletes its object`);
  expect(await button('Release', dialog).isDisabled()).toBe(true);
  await press('Go back');
  await follow('Fleet');
  await shows(page.getByRole('row', { name: NAME }), /Ready On hold .* 6 \/ 0 Sleep is due once released$/);

  await follow(NAME);
  await press('Keep awake');
  await confirm('Keep awake');
  await press('Release');
  await confirm('Release');
  await hoursPass(1);
  expect(bed.writes).toEqual([]);
});

browserTest('a wake that a hold keeps back shows as asleep and due', async () => {
  const { bed, page, main, card, button, meanwhile, hoursPass, follow } = await scheduled();
  await hoursPass(14);
  await meanwhile(() => bed.api.holdAll('The network is being moved'));
  await hoursPass(10);
  await shows(main, 'It is due to wake, and is still asleep');
  await shows(card('The next seven days').locator('.legend'), /^Asleep, though due to wake/);
  expect([await button('Sleep').count(), await button('Keep asleep').count()]).toEqual([0, 1]);
  await follow('Fleet');
  await shows(page.getByRole('row', { name: NAME }), /Asleep On hold .* 0 \/ 6 Wake is due once released$/);
});

browserTest('an operation that waits for a release does not spin, nor count as in progress', async () => {
  const { bed, page, main, title, meanwhile, follow } = await openOnBed(LAKE, RESOURCE);
  const isStill = async (text: string | RegExp, where = title) => {
    await shows(where, text);
    expect(await page.locator('.busy .spinner-icon').count()).toBe(0);
  };
  await meanwhile(async () => {
    await bed.api.holdResource(NAME, 'Month end');
    await bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }));
  });
  await isStill(`${NAME} Held`);
  await follow('See the steps');
  await isStill('Update Held');
  await follow('Fleet');
  await isStill(/1 On hold 0 Drifted 0 In progress .* An operation waits for the release/, main);
});

browserTest('held drift is said to be mended on release, and the release lists the nodes that go', async () => {
  const tab = await openOnBed(await lake({}, { policy: { drift: 'enforce' } }), RESOURCE);
  const { bed, main, dialog, meddle, meanwhile, press, confirm } = tab;
  await meanwhile(async () => {
    await bed.api.holdResource(NAME, 'Month end');
    await meddle({ nodes: { task: 7 } });
    await bed.sweep();
  });
  await shows(main, 'Drover mends it as soon as the hold is released');
  await press('Release');
  await shows(dialog, `${TASK_NODES} goes from 7 to 2.`);
  await confirm('Release');
  await shows(main, 'Drover mends it within moments');
  expect(await main.innerText()).not.toMatch(/not mend|On hold by/i);
  await meanwhile();
  expect(bed.writes).toEqual(['DecreaseNodes']);
});

browserTest('resources whose checks fail, and held ones, have counts of their own and come first', async () => {
  const { bed, page, main, title, card, meanwhile, follow, press } = await openOnBed(LAKE, '/');
  await meanwhile(async () => {
    await storeSparkSecrets(bed);
    await bed.apply(SPARK);
    await bed.apply(POOL);
    await bed.api.holdResource(SPARK.name, 'Month end');
    await bed.advance(1);
    bed.simulation.faults.push({ action: 'DescribeClusterNodePoolDetail', fault: 'error', times: 1000, seconds: 0 });
    await bed.sweep();
  });
  await shows(main, '0 Failed 1 Checks failing 1 On hold 0 Drifted 0 In progress 2 Ready');
  await shows(page.locator('tbody th a'), `${POOL.name} ${SPARK.name} ${NAME}`);
  await press('1 Checks failing');
  await shows(main, 'Showing 1 of 1');
  await follow(POOL.name);
  await shows(title, 'Ready?');
  await shows(page.getByRole('alert'), /Checks are failing .*DescribeClusterNodePoolDetail/);
  expect(await card('Details').innerText()).not.toContain('Last checked');
});

browserTest('an API that hangs is said to, long before the request fails, in a banner that stays in view', async () => {
  const { page, title, comeBack } = await openOnBed(LAKE, RESOURCE);
  await shows(title, 'Ready');
  const failed = [];
  page.on('requestfailed', (request) => failed.push(request));
  await page.route('**/v1/**', () => {});
  await comeBack();
  await page.evaluate(() => scrollTo(0, 1000));
  const banner = page.getByRole('alert');
  await shows(banner, 'This page is not being updated The API is not answering.');
  expect(failed).toEqual([]);
  expect(await page.evaluate(() => scrollY)).toBeGreaterThan(900);
  expect((await banner.boundingBox()).y).toBeGreaterThanOrEqual(0);
});

browserTest("a schedule's value is the desired one in every panel", async () => {
  const { card } = await scheduled([{ at: '0 7 * * *', set: { [TASK_NODES]: 4 } }]);
  await shows(card('Node groups'), 'task 4 / 4');
  await shows(card('Desired and observed'), `${TASK_NODES} Scheduled 4 by the schedule, in place of 2 4`);
});

browserTest('a cluster that was woken by hand lists its sleep next, and then the whole week', async () => {
  const { bed, card, meanwhile, hoursPass } = await scheduled();
  await hoursPass(14);
  await meanwhile(() => bed.api.wake(NAME));
  const upcoming = card('The next seven days').getByRole('listitem');
  await shows(upcoming.first(), /^Sleeps Tue,? 5 Jan, 20:00/);
  await shows(upcoming.last(), /^Sleeps Mon,? 11 Jan, 20:00/);
  expect(await upcoming.count()).toBe(13);
});
