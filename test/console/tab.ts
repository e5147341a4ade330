import type { Browser, Locator, Page } from 'playwright-core';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import type { Bed } from '../bed/bed.ts';
import { running } from '../bed/examples.ts';
import { need } from '../prerequisites.ts';
import { browserPath, launchBrowser } from './browser.ts';
import { editorOf } from './editor.ts';
import { hostBed } from './hosted-bed.ts';

const PATIENT = { timeout: 60_000, interval: 50 };

export function browserTest(title: string, run: () => Promise<void>, timeout?: number) {
  test(
    title,
    (context) => {
      need(context, 'Chromium on PATH', browserPath !== undefined);
      return run();
    },
    timeout,
  );
}

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export const shows = (locator: Locator, text: string | RegExp) =>
  expect
    .poll(async () => (await locator.allInnerTexts()).join('\n').replace(/\s+/g, ' ').trim(), PATIENT)
    .toMatch(text);

function controlsOf(page: Page) {
  const dialog = page.getByRole('dialog');
  const button = (name: string, within: Page | Locator = page) => within.getByRole('button', { name, exact: true });
  const manifest = editorOf(page);
  return {
    page,
    dialog,
    button,
    manifest,
    main: page.getByRole('main'),
    title: page.locator('.title'),
    card: (name: string) => page.getByRole('region', { name, exact: true }),
    follow: (name: string) => page.getByRole('link', { name, exact: true }).first().click(),
    press: (name: string) => button(name).click(),
    async confirm(verb: string, typed?: string) {
      if (typed) await dialog.getByRole('textbox').last().fill(typed);
      await button(verb, dialog).click();
      await dialog.waitFor({ state: 'detached' });
    },
    async plan(...edits: [from: string, to: string][]) {
      await manifest.edit(...edits);
      await button('Plan').click();
    },
    /** Coming back to a tab reads at once, which spares the wait for the next round. */
    comeBack: () => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange'))),
  };
}

/** The test fails if the page throws, breaks its content security policy or asks another origin for anything. */
export async function openTab(url: string, options = {}, time?: number) {
  browser ??= launchBrowser();
  const context = await (await browser).newContext({ reducedMotion: 'reduce', ...options });
  const page = await context.newPage();
  const faults: string[] = [];
  page.setDefaultTimeout(PATIENT.timeout);
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()));
  await page.exposeFunction('reportViolation', (directive) => faults.push(`violates ${directive}`));
  await page.addInitScript("addEventListener('securitypolicyviolation', (e) => reportViolation(e.effectiveDirective))");
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  if (time) await page.clock.setFixedTime(time);
  await page.goto(url);
  return { ...controlsOf(page), faults };
}

/** A tab at this path, behind the proxy, on a bed where the manifest has been applied. */
export async function openOnBed(manifest, path: string, options = {}) {
  const scene = await running(manifest, { start: new Date().toISOString(), shortestWait: 30, sweepSeconds: 0 });
  return { ...scene, ...(await openOn(scene.bed, path, options)) };
}

/** With `bedTime`, the page's clock shows the bed's time. */
export async function openOn(bed: Bed, path: string, { endpoint = undefined, bedTime = false, ...options } = {}) {
  const { url, close, inTurn } = await hostBed(bed, endpoint);
  onTestFinished(close);
  const tab = await openTab(url.replace('/#', `${path}#`), options, bedTime ? bed.clock.now : undefined);
  /** Does something behind the page's back, runs what that starts to its end, and has the page look again. */
  const meanwhile = async (work: () => unknown = () => {}) => {
    await inTurn(async () => {
      await work();
      await bed.advance(0);
      await bed.until(() => bed.machines.running.length === 0);
    });
    if (bedTime) await tab.page.clock.setFixedTime(bed.clock.now);
    await tab.comeBack();
  };
  return { ...tab, url, inTurn, meanwhile };
}
