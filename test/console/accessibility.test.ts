import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect, onTestFinished } from 'vitest';
import { hostBed } from './hosted-bed.ts';
import { LOOKS, openEmptyBed, stage, visitScenes } from './scenes.ts';
import { browserTest, openTab } from './tab.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
const FINGER_PIXELS = 44;

async function violationsOn(page) {
  const run = () => globalThis.axe.run({ resultTypes: ['violations'], preload: false });
  const { violations } = await page.evaluate(run);
  return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

function awkwardOnPhone(least: number) {
  const small = [...document.querySelectorAll('button, .button, select, input[type=text], summary, .masthead nav a')]
    .filter((control) => control.checkVisibility() && control.getBoundingClientRect().height < least)
    .map((control) => `too small: ${control.textContent}`);
  return document.documentElement.scrollWidth > innerWidth ? ['it scrolls sideways', ...small] : small;
}

browserTest(
  'every page and dialog passes axe in light, in dark and on a phone, where a finger hits each control',
  async () => {
    const bed = await openEmptyBed();
    const { url, close } = await hostBed(bed);
    onTestFinished(close);
    const { page } = await openTab(url);
    const found: string[] = [];
    await visitScenes(
      bed,
      async (title, path, act) => {
        await page.emulateMedia({ colorScheme: 'light' });
        await page.setViewportSize(LOOKS.light.viewport);
        await stage(page, bed, url, path, act);
        await page.evaluate(AXE);
        const faults = await violationsOn(page);
        await page.emulateMedia({ colorScheme: 'dark' });
        await page.setViewportSize(LOOKS.phone.viewport);
        faults.push(...(await violationsOn(page)), ...(await page.evaluate(awkwardOnPhone, FINGER_PIXELS)));
        found.push(...faults.map((fault) => `${title}: ${fault}`));
      },
      1,
    );
    expect(found).toEqual([]);

    await page.evaluate(() => document.querySelector('dialog form').append(document.createElement('input')));
    expect(await violationsOn(page)).toContainEqual(expect.stringMatching(/^label: /));
  },
  600_000,
);
