import { expect } from 'vitest';
import { Bed } from '../bed/bed.ts';
import { LAKE, POOL, running } from '../bed/examples.ts';
import { browserTest, openOn, openOnBed, openTab, shows } from './tab.ts';

/** The records of one real cluster under 998 names, beside it and a pool that failed. */
async function thousandResources() {
  const options = { shortestWait: 30, sweepSeconds: 0 };
  const { bed } = await running(LAKE, options);
  const record = JSON.stringify(bed.table.items.find(({ pk }) => pk === `resource#${LAKE.name}`));
  bed.simulation.switches.set('tencentcloud.sold_out', '*');
  await bed.finished(bed.api.putResource(POOL.name, POOL));
  const saved = bed.save();
  const copies = Array.from({ length: 998 }, (_, index) => JSON.parse(record.replaceAll(LAKE.name, `lake-${index}`)));
  return Bed.open({ ...options, from: { ...saved, items: [...saved.items, ...copies] } });
}

browserTest('a thousand resources are counted, searched and filtered, and only the rows on show are read', async () => {
  const bed = await thousandResources();
  const { page, main, meanwhile, follow, press } = await openOn(bed, '/');
  const names = page.locator('tbody th a');
  await shows(main, /1,000 resources with 5,994 nodes on 2 clouds.* 1 Failed .* 0 In progress 999 Ready/);
  await shows(names, /^tke-on-demand analytics lake-0 /);
  expect(await names.count()).toBe(50);

  const read = [];
  page.on('request', (request) => read.push(...new URL(request.url()).searchParams.getAll('names')));
  await meanwhile(() => bed.api.deleteResource(LAKE.name, { keep: true }));
  await shows(main, 'Showing 50 of 999 resources');
  expect(read).toEqual([await names.last().innerText()]);

  await page.getByRole('searchbox').fill('LAKE-997 team=data-platform');
  await shows(page.locator('tbody'), /^lake-997 .* team=data-platform Alibaba [^=]*$/);
  await page.getByLabel('Cloud').selectOption('Tencent Cloud');
  await shows(main, 'Nothing matches');
  await follow('Clear filters');
  await page.getByRole('searchbox').fill('team=data');
  await shows(main, 'Nothing matches');
  await follow('Clear filters');
  await press('1 Failed');
  await shows(names, /^tke-on-demand$/);
});

browserTest('Back returns to the rows that Show more had opened, and to the place among them', async () => {
  const { page, main, title, press } = await openOn(await thousandResources(), '/');
  await press('Show more');
  await shows(main, 'Showing 100 of 1,000 resources');
  const last = page.locator('tbody th a').last();
  const name = await last.innerText();
  await last.click();
  await shows(title, name);
  await page.goBack();
  await shows(last, name);
  await expect.poll(() => last.evaluate((link) => link.getBoundingClientRect().bottom < innerHeight)).toBe(true);
});

browserTest("the launch's token leaves the address bar, and a tab without it is told what to do", async () => {
  const { page, main, url } = await openOnBed(LAKE, '/');
  await shows(main, 'Showing 1 of 1');
  expect(page.url()).toBe(new URL('/', url).href);
  const stranger = await openTab(page.url());
  await shows(stranger.main, 'Open the address that "drover console" printed');
});

browserTest('a fleet that can no longer be read stays on show, and says that it is out of date', async () => {
  const { page, main, comeBack } = await openOnBed(LAKE, '/');
  await shows(main, 'Showing 1 of 1');
  await page.context().setOffline(true);
  await comeBack();
  await shows(main, /This page is not being updated.*Showing 1 of 1/);
  await page.context().setOffline(false);
  await comeBack();
  await page.getByRole('alert').waitFor({ state: 'detached' });
});
