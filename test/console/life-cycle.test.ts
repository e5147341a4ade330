// One cluster's life in a browser, on the whole local stack. The tests build on each other.
import { beforeAll, expect } from 'vitest';
import { startPlane } from '../e2e/plane.ts';
import { browserPath } from './browser.ts';
import { browserTest, openTab, shows } from './tab.ts';

const NAME = 'emr-sandbox';

let plane: Awaited<ReturnType<typeof startPlane>>;
beforeAll(async () => {
  plane = browserPath ? await startPlane({ speed: 240 }) : plane;
  return plane?.close;
});

const inCloud = async () => (await plane.sim('inventory'))[0];

browserTest('the empty fleet leads to an example, which is planned and built', async () => {
  const { page, main, title, card, follow, press, plan } = await openTab(plane.url);
  await shows(main, /No resources yet.*drover apply -f/);
  await follow('Start from an example');
  await page.getByLabel('Example').selectOption('alicloud/small.yaml');
  await plan(['spec:', 'policy: { drift: report }\nspec:\n  tags: { team: data }']);
  await shows(card('Plan'), /emr-sandbox will be created.*RunCluster/);
  expect(await plane.writes()).toEqual([]);

  await press('Apply');
  await shows(title, `${NAME} Ready`);
  expect(page.url()).toBe(`${plane.url}/resources/${NAME}`);
  await shows(card('Node groups'), 'master 1 / 1 core 2 / 2');
  await shows(card('Outputs'), `cluster_id ${(await inCloud()).id}`);
});

browserTest('drift shows in an open fleet by itself, is marked, and is mended through a plan', async () => {
  const { page, title, card, follow, press } = await openTab(plane.url);
  const row = page.getByRole('row', { name: NAME });
  await shows(row, /EMR v2 Ready .*Alibaba Cloud cn-hangzhou 3 \/ 3/);
  await plane.sim(`inventory/${(await inCloud()).id}`, 'PATCH', { tags: { team: 'growth' } });
  await shows(row, /Drifted 1 drifted ?tags.team/);

  await follow(NAME);
  await shows(card('Drift'), 'tags.team data growth');
  await shows(card('Desired and observed').locator('.drifted'), /^tags.team Drifted data growth$/);
  await follow('Plan a fix');
  await shows(card('Plan'), 'tags.team Changed outside Drover growth data');
  await press('Apply');
  await shows(title, `${NAME} Ready`);
  expect((await inCloud()).tags.team).toBe('data');
});

browserTest("a failure shows its step, its attempts, and the cloud's code and request id", async () => {
  const { page, title, card, follow, press, plan } = await openTab(`${plane.url}/resources/${NAME}/edit`);
  for (const fault of ['throttle', 'reject']) await plane.sim('faults', 'POST', { action: 'IncreaseNodes', fault });
  await plan(['node_count: 2', 'node_count: 3']);
  await press('Apply');
  await shows(page.getByRole('alert'), 'Update failed');
  await shows(card('Node groups'), 'core 2 / 3');

  await follow('See the steps');
  await shows(title, 'Update Failed');
  const [{ error }] = (await plane.client.listOperations(NAME)).items;
  await shows(card('Steps'), '2 attempts IncreaseNodes');
  await shows(card('Steps'), `Code ${error.code} Request id ${error.request_id}`);
  expect(await page.getByRole('link', { name: 'Step Functions' }).count()).toBe(0);
});

browserTest('a delete needs the name typed, and leaves only the history', async () => {
  const tab = await openTab(`${plane.url}/resources/${NAME}`);
  const { page, dialog, button } = tab;
  await tab.press('Delete');
  await shows(dialog, 'DeleteCluster Destructive');
  await dialog.getByRole('textbox').last().fill('emr-sandbo');
  expect(await button('Delete', dialog).isDisabled()).toBe(true);
  await page.keyboard.press('Enter');
  expect((await plane.client.getResource(NAME)).status.phase).toBe('failed');

  await tab.confirm('Delete', NAME);
  await shows(tab.title, `${NAME} Deleted`);
  await shows(tab.card('Operations').getByRole('link'), /^Delete Update Update Create$/);
  expect(await plane.sim('inventory')).toEqual([]);
  await tab.follow('Fleet');
  await shows(tab.main, 'No resources yet');
});
