// npx tsx test/console/screenshots.ts FOLDER [PATTERN]
// Photographs every page in light, in dark and at phone width. fleet-light.png is docs/images/console.png.
import { join } from 'node:path';
import { Bed } from '../bed/bed.ts';
import { launchBrowser } from './browser.ts';
import { hostBed } from './hosted-bed.ts';
import { LOOKS, openEmptyBed, stage, visitScenes } from './scenes.ts';

const [folder = 'dist/screenshots', pattern = ''] = process.argv.slice(2);
const bed = await openEmptyBed();
const { url, close } = await hostBed(bed);
const browser = await launchBrowser();
const pages = await Promise.all(Object.values(LOOKS).map((look) => browser.newPage({ ...look, timezoneId: 'UTC' })));

async function shoot(title: string, path: string, act?: (page) => Promise<unknown>) {
  for (const [index, look] of Object.keys(LOOKS).entries()) {
    const [page, file] = [pages[index], `${title}-${look}.png`];
    if (!file.match(pattern)) continue;
    await stage(page, bed, url, path, act);
    const fullPage = (await page.locator('dialog').count()) === 0;
    await page.screenshot({ path: join(folder, file), fullPage, animations: 'disabled' });
    await page.goto('about:blank');
  }
}

await visitScenes(bed, shoot, 7);
await browser.close();
await close();
await Bed.closeAll();
