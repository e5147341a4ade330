import { describe, expect, vi } from 'vitest';
import { HOUR } from '../bed/bed.ts';
import { LAKE, lake, TASK_NODES } from '../bed/examples.ts';
import { browserTest, openOnBed, shows } from './tab.ts';

const NAME = LAKE.name;
const RESOURCE = `/resources/${NAME}`;

describe('a resource', () => {
  browserTest('reconcile finds drift, and a hold keeps the mending back until it is released', async () => {
    const { bed, main, title, card, meddle, meanwhile, inTurn, comeBack, press, confirm } = await openOnBed(
      LAKE,
      RESOURCE,
    );
    await press('Hold');
    await confirm('Hold', 'Moving the network');
    await shows(main, `Writes to ${NAME} are on hold Moving the network`);
    await inTurn(() => meddle({ tags: { team: 'growth' } }));
    await press('Reconcile');
    await shows(main, 'A check against the cloud is queued');
    await inTurn(() => bed.advance(HOUR));
    await comeBack();
    await shows(main, 'Drover mends it as soon as the hold is released');
    expect(bed.writes).toEqual([]);

    await press('Release');
    await confirm('Release');
    await meanwhile(() => bed.sweep());
    await shows(title, 'Ready');
    await shows(card('Operations'), 'Drift correction');
  });

  browserTest('sleep needs the name typed, and a wake refuses a bad duration and takes a good one', async () => {
    const tab = await openOnBed(LAKE, RESOURCE);
    const { bed, page, dialog, button, meanwhile } = tab;
    await tab.press('Sleep');
    expect(await button('Sleep', dialog).isDisabled()).toBe(true);
    await tab.confirm('Sleep', NAME);
    await meanwhile();
    await shows(tab.main, 'It stays asleep until it is woken');
    expect(bed.simulation.inventory()).toEqual([]);

    await tab.press('Wake');
    await dialog.getByRole('textbox').fill('soon');
    await button('Wake', dialog).click();
    await shows(dialog.getByRole('alert'), 'for');
    await tab.confirm('Wake', '3h');
    await meanwhile();
    await shows(tab.title, 'Ready');
    expect(bed.simulation.inventory()).toHaveLength(1);
    await page.getByTitle(/^Awake from/).waitFor();
  });

  browserTest('a deployed operation links to its execution, and can be cancelled', async () => {
    const tab = await openOnBed(LAKE, RESOURCE, { endpoint: 'https://drover.invalid' });
    const { bed, page } = tab;
    await tab.inTurn(async () => bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 })));
    await tab.comeBack();
    await tab.follow('See the steps');
    const link = await page.getByRole('link', { name: 'Open in Step Functions' }).getAttribute('href');
    expect(link).toContain(`#/v2/executions/details/${(await tab.history())[0].execution}`);

    await tab.press('Cancel operation');
    await tab.confirm('Cancel operation');
    await tab.meanwhile();
    await shows(tab.title, 'Update Cancelled');
    expect(bed.writes).toEqual([]);
  });

  browserTest(
    'an operation that passed its deadline shows an unknown call, and those that it did not make',
    async () => {
      const { bed, card, meanwhile, follow } = await openOnBed(LAKE, RESOURCE);
      const manifest = await lake(
        { [TASK_NODES]: 4, 'node_groups.core.node_count': 4 },
        { timeouts: { update: '1m' } },
      );
      bed.simulation.faults.push({ action: 'IncreaseNodes', fault: 'lose-request', times: 1, seconds: 0 });
      await meanwhile(() => bed.api.putResource(NAME, manifest));
      await follow('See the steps');
      await shows(card('Steps'), /Outcome unknown.*Calls not made.*IncreaseNodes/);
    },
  );

  browserTest('a delete is refused if the resource changed after its dialog opened', async () => {
    const { bed, dialog, button, meanwhile, press } = await openOnBed(LAKE, RESOURCE);
    await press('Delete');
    await shows(dialog, 'DeleteCluster');
    await meanwhile(async () => bed.apply(await lake({ [TASK_NODES]: 3 })));
    await dialog.getByRole('textbox').last().fill(NAME);
    await button('Delete', dialog).click();
    await shows(dialog.getByRole('alert'), /changed/);
    await meanwhile();
    expect(bed.writes).toEqual(['IncreaseNodes']);
  });
});

describe('every page', () => {
  const MARKUP = '<img src=/x onerror=alert(1)><b>bold</b>';

  browserTest("markup in tags, a hold and a cloud's error stays text, and fits a phone", async () => {
    const tab = await openOnBed(LAKE, '/', { viewport: { width: 360, height: 740 } });
    const { bed, page, main, follow } = tab;
    const answer = bed.simulation.answer.bind(bed.simulation);
    vi.spyOn(bed.simulation, 'answer').mockImplementation((request) => {
      const result = answer(request);
      if (result.reply.status >= 400) result.reply.body.Message = MARKUP + 'w'.repeat(200);
      return result;
    });
    await tab.meanwhile(async () => {
      bed.simulation.faults.push({ action: 'IncreaseNodes', fault: 'reject', times: 1, seconds: 0 });
      await bed.finished(bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4, tags: { [MARKUP]: MARKUP } })));
      await bed.api.holdResource(NAME, MARKUP);
    });
    const isText = async (...places) => {
      for (const place of places) await shows(place, MARKUP);
      expect(await main.locator('img, b').count()).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    };

    await isText(page.getByRole('row', { name: NAME }));
    await follow(NAME);
    await isText(page.getByRole('alert'), page.getByRole('status'), tab.card('Desired and observed'));
    await follow('See the steps');
    await isText(tab.card('Steps'));
    await follow(NAME);
    await follow('Edit');
    await tab.plan(['</b>\n', '</b>!\n']);
    await isText(tab.card('Plan'));
  });

  browserTest('the policy stops markup and inline styles that did get into the page', async () => {
    const { page, faults } = await openOnBed(LAKE, '/');
    await expect(page.evaluate('document.body.innerHTML = "<b>bold</b>"')).rejects.toThrow('TrustedHTML');
    await page.evaluate('document.body.setAttribute("style", "color: red")');
    await expect.poll(() => faults).toEqual(['violates require-trusted-types-for', 'violates style-src-attr']);
    faults.length = 0;
  });

  browserTest('the keyboard alone finds a resource, holds it and gets its focus back', async () => {
    const { bed, page, main, dialog } = await openOnBed(LAKE, '/');
    const { keyboard } = page;
    const focused = page.locator(':focus');
    const tabTo = async (text: string) => {
      for (let presses = 0; presses < 20 && (await focused.allInnerTexts())[0] !== text; presses++) {
        await keyboard.press('Tab');
      }
      expect(await focused.evaluate((element) => getComputedStyle(element).outlineStyle)).toBe('solid');
    };
    await shows(main, 'Showing 1 of 1');
    await shows(focused, /^Fleet$/);
    await keyboard.press('/');
    await keyboard.type('analy');
    await page.waitForURL('**/?q=analy');
    await tabTo(NAME);
    await keyboard.press('Enter');
    await shows(page.locator('h1:focus'), NAME);

    await tabTo('Delete');
    await keyboard.press('Enter');
    await dialog.waitFor();
    await keyboard.press('Escape');
    await shows(focused, /^Delete$/);
    await tabTo('Hold');
    await keyboard.press('Space');
    await dialog.waitFor();
    await keyboard.type('On call / paged\n');
    await shows(main, 'are on hold');
    expect((await bed.api.listHolds()).items).toMatchObject([{ name: NAME, reason: 'On call / paged' }]);
    await shows(focused, /^Hold$/);
    await keyboard.press('Tab');
    await shows(focused, /^Sleep$/);
  });
});
