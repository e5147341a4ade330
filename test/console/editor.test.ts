import { readFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { stringify } from 'yaml';
import { LAKE, lake, POOL, SPARK, TASK_NODES } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';
import { session } from '../rules/company.ts';
import { editorOf } from './editor.ts';
import { browserTest, openOnBed, shows } from './tab.ts';

const NAME = LAKE.name;
const EDITOR = `/resources/${NAME}/edit`;
const MORE_NODES: [string, string] = ['node_count: 2', 'node_count: 4'];

describe('the editor', () => {
  browserTest('mistakes are listed by field, and lead to their lines', async () => {
    const { page, card, manifest, button, plan } = await openOnBed(LAKE, EDITOR);
    await plan(['node_count: 2', 'node_count: many'], ['cluster_type', 'cluster_typ']);
    await shows(card('Plan'), 'cluster_typ unknown field; did you mean cluster_type?');
    await page.getByRole('listitem').filter({ hasText: TASK_NODES }).getByRole('button').click();
    expect(await page.evaluate(() => String(getSelection()))).toBe('node_count: many');
    expect(await button('Apply').count()).toBe(0);

    await manifest.fill('kind: a\nkind: b');
    await plan();
    await shows(card('Plan'), /1 problem to mend.* Line 2/);
    await manifest.fill(stringify({ ...LAKE, name: 'other' }));
    await plan();
    await shows(card('Plan'), `must stay ${NAME} here`);
  });

  browserTest('If-Match catches an edit made after the plan, and the text is kept', async () => {
    const { bed, page, card, title, manifest, object, meanwhile, press, plan } = await openOnBed(LAKE, EDITOR);
    await plan(['node_count: 2', 'node_count: 4']);
    await shows(card('Plan'), 'will be updated in place');
    await meanwhile(async () => bed.apply(await lake({ [TASK_NODES]: 3 })));
    const put = page.waitForResponse((response) => response.request().method() === 'PUT');
    await press('Apply');
    expect((await put).status()).toBe(412);
    await shows(card('Plan'), 'was changed while you were editing');
    expect(await manifest.text()).toContain('node_count: 4');
    expect((await bed.api.getResource(NAME)).generation).toBe(2);

    await press('Plan my text anyway');
    await shows(card('Plan'), `${TASK_NODES} 3 4`);
    await press('Apply');
    await shows(title, 'Updating');
    await meanwhile();
    expect(object().nodes.task).toBe(4);
  });

  browserTest('an apply that needs a second person says so, and the text is kept', async () => {
    const { bed, card, manifest, press, plan } = await openOnBed(LAKE, EDITOR);
    bed.setRules({ approvals: [{ when: 'true', approvers: ['arn:aws:iam::111122223333:role/sre'] }] });
    await plan(['node_count: 2', 'node_count: 4']);
    await press('Apply');
    await shows(card('Plan'), /needs a second person, and nothing has changed yet.* See the request/);
    expect(await manifest.text()).toContain('node_count: 4');
  });

  browserTest('a new ttl is planned as an expiry', async () => {
    const { card, plan } = await openOnBed(LAKE, EDITOR);
    await plan(['spec:', 'ttl: 8h\nspec:']);
    await shows(card('Plan'), /Destroys Expiry in .* gets new settings, and will expire in /);
  });

  browserTest('a plan is withdrawn once the text changes, and a replacement needs the name typed', async () => {
    const tab = await openOnBed(LAKE, EDITOR);
    const { bed, dialog, button, manifest } = tab;
    await tab.plan(['EMR-5.17.0', 'EMR-5.18.0']);
    await shows(tab.card('Plan'), 'release_version Forces replacement');
    await manifest.box.press('Enter');
    await button('Replace…').waitFor({ state: 'detached' });

    await tab.plan();
    await tab.press('Replace…');
    await dialog.getByRole('textbox').fill('yes');
    expect(await button('Replace', dialog).isDisabled()).toBe(true);
    await tab.confirm('Replace', NAME);
    await tab.meanwhile();
    expect(bed.writes).toEqual(['DeleteCluster', 'RunCluster']);
  });
});

describe('what it destroys', () => {
  browserTest('a sleep rule in its off hours leads the plan, and needs the name typed', async () => {
    const { bed, card, dialog, button, press, plan, confirm, meanwhile } = await openOnBed(LAKE, EDITOR);
    await plan(['spec:', 'schedule: { rules: [{ at: "0 0 1 1 *", state: absent }] }\nspec:']);
    await shows(card('Plan'), /^Plan Destroys Sleep now: .*deletes its object.* will sleep now/);
    await press('Apply…');
    expect(await button('Apply', dialog).isDisabled()).toBe(true);
    expect((await bed.api.getResource(NAME)).generation).toBe(1);
    await confirm('Apply', NAME);
    await meanwhile();
    expect(bed.writes).toEqual(['DeleteCluster']);
  });

  browserTest('a new expiry needs the name typed, and a later edit beside it does not', async () => {
    const { title, button, press, plan, confirm, follow } = await openOnBed(LAKE, EDITOR);
    await plan(['spec:', 'ttl: 8h\nspec:']);
    await press('Apply…');
    await confirm('Apply', NAME);
    await shows(title, 'Ready');
    await follow('Edit');
    await plan(MORE_NODES);
    await button('Apply').waitFor();
  });

  browserTest('adopting a cluster with a ttl needs the name typed', async () => {
    const { bed, manifest, button, status, meanwhile, plan } = await openOnBed(LAKE, '/new');
    const { external_id } = await status();
    await meanwhile(() => bed.api.deleteResource(NAME, { keep: true }));
    await manifest.fill(stringify({ ...LAKE, external_id, ttl: '2h' }));
    await plan();
    await button('Apply…').waitFor();
  });

  browserTest('a shrink while a grow is running says to wait, and is listed once that has ended', async () => {
    const { bed, card, button, object, inTurn, meanwhile, press, plan, page } = await openOnBed(LAKE, EDITOR);
    await inTurn(async () => {
      await bed.api.putResource(NAME, await lake({ [TASK_NODES]: 6 }));
      await bed.until(() => bed.writes.length > 0);
    });
    await page.reload();
    await plan(['node_count: 6', 'node_count: 3']);
    await shows(card('Plan'), 'Wait until the object has stopped changing, and plan again.');
    expect(await button('Apply').isDisabled()).toBe(true);

    await meanwhile();
    await plan();
    await press('Apply, with 1 destructive call');
    await page.waitForURL(`**/${NAME}`);
    await meanwhile();
    expect(object().nodes.task).toBe(3);
  });
});

describe('an apply whose answer is lost', () => {
  const loseAnswers = (page) =>
    page.route('**/v1/resources/*', async (route) => {
      if (route.request().method() !== 'PUT') return route.fallback();
      await route.fetch();
      return route.abort();
    });

  browserTest('is recognised by the next click', async () => {
    const { bed, page, card, title, press, plan } = await openOnBed(LAKE, EDITOR);
    await plan(MORE_NODES);
    await loseAnswers(page);
    await press('Apply');
    await shows(card('Plan'), 'may have arrived all the same');
    await page.unrouteAll();
    await press('Apply');
    await shows(title, `${NAME} Updating`);
    expect((await bed.api.getResource(NAME)).generation).toBe(2);
  });

  browserTest('is recognised by the next plan of a new resource, which is not told to take another name', async () => {
    const { bed, page, card, manifest, meanwhile, press, plan } = await openOnBed(LAKE, '/new');
    await manifest.fill(stringify(POOL));
    await plan();
    await loseAnswers(page);
    await press('Apply');
    await shows(card('Plan'), 'may have arrived all the same');
    await plan();
    await shows(card('Plan'), 'This manifest is stored');
    await page.reload();
    await manifest.fill(stringify(POOL).replace('max_size: ', 'max_size: 1'));
    await plan();
    await shows(card('Plan'), /exists already .* Declared a new tencentcloud.* operator/);
    await meanwhile();
    expect(bed.writes.filter((action) => action === 'CreateClusterNodePool')).toHaveLength(1);
  });

  browserTest('a slow one does not pull away whoever has left, and clears their draft', async () => {
    const { page, title, press, plan, follow } = await openOnBed(LAKE, EDITOR);
    await plan(MORE_NODES);
    const sent = new Promise((resolve) =>
      page.route('**/v1/resources/*', (route) =>
        route.request().method() === 'PUT' ? resolve(route) : route.fallback(),
      ),
    );
    await press('Apply');
    await follow('Secrets');
    await (await sent).continue();
    await expect.poll(() => page.evaluate(() => Object.keys(localStorage))).toEqual(['drover-token']);
    await shows(title, 'Secrets');
    expect(page.url()).toMatch(/secrets$/);
  });
});

describe('what was typed', () => {
  browserTest('outlives a reload, and comes back after Discard', async () => {
    const { page, main, manifest, press } = await openOnBed(LAKE, EDITOR);
    await manifest.edit(MORE_NODES);
    await page.reload();
    await shows(main, 'This is your text from');
    expect(await manifest.text()).toContain('node_count: 4');
    await press('Discard edits');
    expect(await manifest.text()).not.toContain('node_count: 4');
    await page.reload();
    await press('Bring it back');
    expect(await manifest.text()).toContain('node_count: 4');
  });

  browserTest('is set aside for the new version, after a conflict that says who changed what', async () => {
    const { bed, card, manifest, meanwhile, press, plan } = await openOnBed(LAKE, EDITOR);
    await manifest.edit(MORE_NODES);
    const theirs = await lake({ [TASK_NODES]: 5 });
    await meanwhile(() => bed.as(session('data', 'etl-job')).putResource(NAME, theirs, { message: 'Month end' }));
    await plan();
    await shows(card('Plan'), new RegExp(`was changed .* etl-job .* Month end 1 change ${TASK_NODES} 2 5`));
    expect(await card('Plan').innerText()).not.toContain('Declared a new');
    await press('Load the new version');
    expect(await manifest.text()).toContain('node_count: 5');
    await press('Bring it back');
    expect(await manifest.text()).toContain('node_count: 4');
  });

  browserTest('in two tabs is kept from both', async () => {
    const { page, url, manifest, press } = await openOnBed(LAKE, EDITOR);
    const other = await page.context().newPage();
    await other.goto(url.replace('/#', `${EDITOR}#`));
    await editorOf(other).box.waitFor();
    await manifest.edit(MORE_NODES);
    await expect.poll(() => other.evaluate(() => localStorage.length)).toBe(2);
    await editorOf(other).edit(['node_count: 2', 'node_count: 5']);
    await expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain('node_count: 5');
    await page.reload();
    expect(await manifest.text()).toContain('node_count: 5');
    await press('Bring it back');
    expect(await manifest.text()).toContain('node_count: 4');
  });

  browserTest('never locks the editor, however odd it is', async () => {
    const { page, card, manifest, plan } = await openOnBed(LAKE, '/new');
    for (const text of [
      'name: a\nkind: {toString: a}',
      `name: a\nkind: ${LAKE.kind}\nspec: {"\\ud800": 1}`,
      '# Soon',
    ]) {
      await manifest.fill(text);
      await page.reload();
      await plan();
      await shows(card('Plan'), 'to mend. Nothing was changed.');
    }
  });

  browserTest('outlives the resource, and can build it again', async () => {
    const { bed, page, main, card, manifest, meanwhile, press, plan } = await openOnBed(LAKE, EDITOR);
    await manifest.edit(MORE_NODES);
    await meanwhile(() => bed.api.deleteResource(NAME));
    await page.reload();
    await shows(main, `${NAME} is no longer managed by Drover`);
    await plan();
    await shows(card('Plan'), /was deleted while you were editing .* operator/);
    await press('Plan it as a new resource');
    await shows(card('Plan'), 'will be created');
    expect(await manifest.text()).toContain('node_count: 4');
  });
});

describe('as one types', () => {
  browserTest('five mistakes of five sorts are marked at once, on lines that follow the edits', async () => {
    const { page, card, manifest } = await openOnBed(LAKE, '/new');
    const spec = { tier: 'Gold', 'roles.worker_node.target_instance_count': 'six' };
    const wrong = { ...(await edited(SPARK, spec)), account: 'prod', polcy: {} };
    const text = stringify(wrong).replace(/hdinsight-\w+-\w+/g, 'one-secret');
    const planned = [];
    page.on('request', (request) => request.url().includes('/plan') && planned.push(request));
    const linesOf = (written: string) =>
      ['tier:', 'secret: one-secret', 'instance_count: six', 'account: prod', 'polcy:']
        .map(
          (part) => written.split('\n').findIndex((line) => line.includes(part)) + (part.startsWith('secret') ? 0 : 1),
        )
        .sort((one, other) => one - other)
        .map((line) => `Line ${line}`);
    const listed = () => card('Plan').getByRole('button', { name: /^Line/ }).allInnerTexts();

    for (const written of [text, `# One\n# Two\n${text}`]) {
      await manifest.fill(written);
      await expect.poll(listed).toEqual(linesOf(written));
    }
    await shows(card('Plan'), /must be one of: Standard, Premium.*must be a whole number.*did you mean policy/);
    await shows(page.locator('.cm-lintRange-error'), 'polcy');
    expect(planned).toEqual([]);
  });

  browserTest("the server's complaint moves with its line, and goes when its value changes", async () => {
    const { card, manifest, plan } = await openOnBed(LAKE, EDITOR);
    await plan(['kind:', 'ttl: soon\nkind:']);
    await shows(card('Plan'), /Line 1 ttl/);
    await manifest.edit(['ttl:', '# A note\nttl:']);
    await shows(card('Plan'), /Line 2 ttl At the last plan/);
    await manifest.edit(['soon', '8h']);
    await card('Plan').getByRole('listitem').waitFor({ state: 'detached' });
  });

  browserTest('fields and values are completed, by an editor that no other page loads', async () => {
    const { page, manifest, follow } = await openOnBed(LAKE, `/resources/${NAME}`);
    const scripts = () =>
      page.evaluate(() => performance.getEntries().filter(({ name }) => name.endsWith('.js')).length);
    await page.getByRole('link', { name: 'Edit' }).waitFor();
    expect(await scripts()).toBe(1);
    await follow('Edit');
    await manifest.fill(`kind: ${LAKE.kind}\nspec:\n  node_groups:\n    - `);
    for (const [typed, offered] of [
      ['node_group_t', 'node_group_type'],
      ['TA', 'TASK'],
    ]) {
      await page.keyboard.type(typed);
      await page.getByRole('option', { name: offered, exact: true }).click();
    }
    expect(await manifest.text()).toMatch(/- node_group_type: TASK$/);
    expect(await scripts()).toBe(2);
  });

  browserTest('a secret that someone has stored meanwhile is not replaced unawares', async () => {
    const { bed, page, dialog, button, inTurn, press } = await openOnBed(LAKE, '/new');
    await page.getByLabel('Example').selectOption('azure/spark.yaml');
    await button('Store hdinsight-storage-key').waitFor();
    await inTurn(() => bed.api.putSecret('hdinsight-storage-key', 'Theirs'));
    await press('Store hdinsight-storage-key');
    await shows(dialog, /has a value already.* Replace the value/);
  });

  browserTest('an Azure cluster is made from its example, with its secrets stored on the way', async () => {
    const { bed, page, title, manifest, meanwhile, press, plan, confirm } = await openOnBed(LAKE, '/new');
    await page.getByLabel('Example').selectOption('azure/spark.yaml');
    expect(await manifest.text()).toBe(readFileSync('examples/azure/spark.yaml', 'utf8'));
    for (const name of ['gateway-password', 'ssh-password', 'storage-key']) {
      await press(`Store hdinsight-${name}`);
      await confirm('Store', `Canary-1 ${name}\n`);
    }
    await plan();
    await press('Apply');
    await shows(title, 'Creating');
    await meanwhile();
    await shows(title, `${SPARK.name} Ready`);
    expect([...bed.secrets.values()]).toContain('Canary-1 ssh-password');
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain('Canary');
  });
});
