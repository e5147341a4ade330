// Ordinary tasks, from start to end, with no terminal.
import { describe, expect } from 'vitest';
import { LAKE, lake, POOL, SPARK, TASK_NODES } from '../bed/examples.ts';
import { edited } from '../conformance/edits.ts';
import { browserTest, openOnBed, shows } from './tab.ts';

const NAME = LAKE.name;
const RESOURCE = `/resources/${NAME}`;
const NEW_RELEASE = { release_version: 'EMR-5.18.0' };

describe('work that did not finish', () => {
  browserTest('a failure says what is left and that Drover has stopped, and Retry finishes it', async () => {
    const { bed, page, title, object, meanwhile, follow, press, confirm } = await openOnBed(LAKE, RESOURCE);
    bed.simulation.faults.push({ action: 'IncreaseNodes', fault: 'reject', times: 1, seconds: 0 });
    await meanwhile(async () => bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 })));
    const told = /Left undone: .*task.* Drover has stopped.* Retry Plan a fix/;
    await shows(page.getByRole('alert'), told);
    await follow('See the steps');
    await shows(title, 'Update Failed');
    await shows(page.getByRole('alert'), told);
    await press('Retry');
    await confirm('Retry');
    await meanwhile();
    await shows(page.getByRole('alert'), 'The resource has moved on since');
    expect(object().nodes.task).toBe(4);
  });

  browserTest('a retry or a release that would delete the cluster says so, and needs its name', async () => {
    const { bed, dialog, button, meanwhile, press, confirm } = await openOnBed(LAKE, RESOURCE);
    bed.simulation.faults.push({ action: 'DeleteCluster', fault: 'reject', times: 1, seconds: 0 });
    await meanwhile(async () => {
      await bed.api.holdResource(NAME, 'Month end');
      await bed.api.putResource(NAME, await lake(NEW_RELEASE), { replace: true });
    });
    for (const verb of ['Release', 'Retry']) {
      await press(verb);
      await shows(dialog, 'It is replaced, which deletes its present object');
      expect(await button(verb, dialog).isDisabled()).toBe(true);
      await confirm(verb, NAME);
      await meanwhile();
    }
    expect(bed.writes).toEqual(['DeleteCluster', 'DeleteCluster', 'RunCluster']);
  });

  browserTest('the dialog of a cancel closes with its operation, and does not pass to the next', async () => {
    const { bed, dialog, inTurn, comeBack, press } = await openOnBed(LAKE, RESOURCE);
    await inTurn(async () => bed.api.putResource(NAME, await lake({ [TASK_NODES]: 3 })));
    await comeBack();
    await press('Cancel operation');
    await inTurn(() => bed.settle().then(async () => bed.api.putResource(NAME, await lake({ [TASK_NODES]: 4 }))));
    await comeBack();
    await dialog.waitFor({ state: 'detached' });
  });

  browserTest('cancelling a replacement warns of no cluster, is acknowledged, and leads to the rest', async () => {
    const tab = await openOnBed(LAKE, RESOURCE);
    const { bed, main, title, card, dialog, inTurn, comeBack, meanwhile, follow, press, confirm } = tab;
    await inTurn(async () => {
      await bed.api.putResource(NAME, await lake(NEW_RELEASE), { replace: true });
      await bed.until(() => bed.writes.length > 0);
    });
    await comeBack();
    await press('Cancel operation');
    await shows(dialog, 'This can leave no cluster at all');
    await confirm('Cancel operation');
    await shows(main, 'Replacement was cancelled by operator No further call is made.');
    await meanwhile();
    await shows(main, /Replacement was cancelled .*Left undone: .*Drover has stopped/);
    expect(bed.writes).toEqual(['DeleteCluster']);

    await follow('Plan what is left');
    await shows(card('Plan'), 'will be created');
    await press('Apply');
    await shows(title, 'Creating');
  });
});

describe('nodes and objects', () => {
  browserTest('outdated nodes are rolled, and the count goes down meanwhile', async () => {
    const { bed, main, inTurn, comeBack, meanwhile, press, confirm } = await openOnBed(POOL, `/resources/${POOL.name}`);
    await meanwhile(async () => bed.apply(await edited(POOL, { node_os: 'ubuntu22.04x86_64' })));
    await shows(main, '3 of 3 nodes are outdated');
    await press('Roll…');
    await confirm('Roll');
    const removals = () => bed.writes.filter((action) => action === 'DeleteClusterInstances').length;
    await inTurn(() => bed.until(() => removals() === 2));
    await comeBack();
    await shows(main, /Roll is running.* 2 of 3 nodes are outdated/);
    await meanwhile();
    await main.getByText('outdated', { exact: false }).and(main.locator('strong')).waitFor({ state: 'detached' });
    expect(removals()).toBe(3);
  });

  for (const [verb, survivor] of [
    ['Promote', 'new'],
    ['Abort', 'old'],
  ]) {
    browserTest(`${verb} ends an overlap, once the name is typed, and keeps the ${survivor} object`, async () => {
      const { bed, card, dialog, button, status, meanwhile, press, confirm } = await openOnBed(LAKE, RESOURCE);
      const policy = { replace: 'create_first', overlap: 'manual' };
      await meanwhile(async () => bed.apply(await lake(NEW_RELEASE, { policy }), { replace: true }));
      const { replacement } = await status();
      await shows(
        card('Replacement'),
        `Old object ${replacement.old.external_id} · 6 nodes Overlap ends When you promote it`,
      );
      await press(`${verb}…`);
      expect(await button(verb, dialog).isDisabled()).toBe(true);
      await confirm(verb, NAME);
      await meanwhile();
      await card('Replacement').waitFor({ state: 'detached' });
      expect(bed.simulation.inventory().map(({ id }) => id)).toEqual([replacement[survivor].external_id]);
    });
  }
});

describe('the history', () => {
  browserTest('shows each diff, and a rollback is planned, with its cost, before it is applied', async () => {
    const { bed, page, card, object, meanwhile, follow, press } = await openOnBed(LAKE, RESOURCE);
    await meanwhile(async () => bed.apply(await lake({ [TASK_NODES]: 4 }), { message: 'Month end' }));
    await shows(card('History'), new RegExp(`Applied generation 2. operator .* Month end 1 change ${TASK_NODES} 2 4`));
    await follow('Roll back to generation 1');
    await shows(card('Plan'), new RegExp(`${TASK_NODES} 4 2 Estimated cost [\\d,.]+ → [\\d,.]+ CNY a month \\(-`));
    await page.getByLabel('Why, for the history').fill('The month has ended');
    await press('Apply, with 1 destructive call');
    await shows(card('History'), /Applied generation 3.* The month has ended/);
    await meanwhile();
    expect(object().nodes.task).toBe(2);
  });

  browserTest('a forgotten resource is not called deleted, nor offered to be built again', async () => {
    const { bed, title, card, meanwhile } = await openOnBed(LAKE, RESOURCE);
    await meanwhile(() => bed.api.deleteResource(NAME, { keep: true }));
    await shows(title, `${NAME} Forgotten`);
    expect(await card('History').innerText()).not.toContain('Start again');
  });

  browserTest('a deleted resource is found from the search, and its manifest can be had again', async () => {
    const { bed, page, main, title, card, meanwhile, follow } = await openOnBed(LAKE, '/');
    await meanwhile(async () => {
      await bed.apply(POOL);
      await bed.api.deleteResource(NAME);
    });
    await page.getByRole('searchbox').fill('analy');
    await shows(main, 'Nothing matches');
    await follow('Deleted resources');
    await shows(main, 'Showing 1.');
    await follow(NAME);
    await shows(title, `${NAME} Deleted`);
    await follow('Start again from generation 1');
    await shows(card('Plan'), `${NAME} will be created`);
  });
});

browserTest('secrets are stored, given a new value and deleted, unless they are in use', async () => {
  const { bed, page, dialog, button, press, confirm } = await openOnBed(SPARK, '/secrets');
  const row = (name: string) => page.getByRole('listitem').filter({ hasText: name });
  await shows(row('hdinsight-ssh-password'), new RegExp(`${SPARK.name} .*In use`));
  expect(await button('Delete', row('hdinsight-ssh-password')).isDisabled()).toBe(true);

  await press('Store a secret');
  await dialog.getByLabel('Name').fill('deploy-key');
  await confirm('Store', 'first line\nsecond line');
  await button('New value', row('deploy-key')).click();
  await confirm('Replace the value', 'another');
  expect([...bed.secrets.values()].slice(-2)).toEqual(['first line\nsecond line', 'another']);
  await button('Delete', row('deploy-key')).click();
  await confirm('Delete', 'deploy-key');
  await row('deploy-key').waitFor({ state: 'detached' });
});

browserTest('an account that cannot be read says why, and can be held', async () => {
  const { bed, main, card, button, inTurn, confirm } = await openOnBed(LAKE, '/accounts');
  const account = card('Alibaba Cloud: default');
  await shows(account, '1 resource Drover can sign in and read');
  await inTurn(async () => bed.simulation.faults.push({ action: '*', fault: 'reject', times: 1000, seconds: 0 }));
  await button('Try it again', account).click();
  await shows(account, /Drover cannot work here .*ListClusters/);
  await button('Hold', account).click();
  await confirm('Hold', 'The key has leaked');
  await shows(main, 'Writes to account default are on hold The key has leaked');
});

describe('the controls', () => {
  browserTest('the focus stays in the page after a hold and its release', async () => {
    const { page, main, button, press, confirm } = await openOnBed(LAKE, RESOURCE);
    await press('Hold');
    await confirm('Hold', 'Month end');
    await shows(main, 'are on hold');
    await shows(page.locator(':focus'), /^Hold$/);
    await press('Release');
    await confirm('Release');
    await button('Release').waitFor({ state: 'detached' });
    await shows(page.locator('h1:focus'), NAME);
  });

  browserTest('a button that cannot be pressed says why', async () => {
    const { page, button, dialog } = await openOnBed(await lake({}, { policy: { protect: true } }), RESOURCE);
    const reason = page.locator(`[id="${await button('Delete').getAttribute('aria-describedby')}"]`);
    await shows(reason, 'policy.protect rules out sleep and deletion.');
    await button('Delete').click({ force: true });
    expect(await dialog.count()).toBe(0);
  });
});
