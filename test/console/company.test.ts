// The console where teams, workspaces and approvals are in use.
import { expect, vi } from 'vitest';
import { DAY } from '../bed/bed.ts';
import { company, lakeCalled, PROD, SRE_APPROVES, session } from '../rules/company.ts';
import { launchConsole } from './launch.ts';
import { REGION, verifyingGateway } from './sigv4-gateway.ts';
import { browserTest, openOn, openTab, shows } from './tab.ts';

// Each console that is launched takes the credentials of that moment, as it would take those of its shell.
const shell = vi.hoisted(() => ({ credentials: undefined }));
vi.mock('@aws-sdk/credential-provider-node', () => ({
  defaultProvider() {
    const { credentials } = shell;
    return async () => credentials;
  },
}));

browserTest('behind a gateway that verifies SigV4, one caller asks, and only the other can approve', async () => {
  vi.stubEnv('AWS_REGION', REGION);
  const teams = [
    { name: 'risk', callers: ['arn:aws:iam::111122223333:role/risk-*'], resources: ['risk-*'], accounts: ['default'] },
    { name: 'sre', callers: SRE_APPROVES.approvers, resources: ['ads-*'], accounts: ['default'] },
  ];
  const { bed } = await company({ teams, approvals: [SRE_APPROVES] });
  for (const name of [PROD, 'ads-lake']) await bed.apply(await lakeCalled(name));
  const keys = {
    AKIDRISK: { secret: 'dummy-one', arn: session('risk-dev', 'requester') },
    AKIDSRE: { secret: 'dummy-two', arn: session('sre', 'on-call') },
  };
  let queue = Promise.resolve();
  const gateway = await verifyingGateway(keys, (arn, path, request) => {
    queue = queue.then(() => bed.fetchAs(arn)(`http://bed${path.replace('/prod', '')}`, request));
    return queue;
  });
  const launchAs = (accessKeyId: string, secretAccessKey: string) => {
    shell.credentials = { accessKeyId, secretAccessKey };
    return launchConsole(gateway);
  };
  await expect(launchAs('AKIDSRE', 'dummy-one')).rejects.toThrow('signature');
  const asker = await openTab(await launchAs('AKIDRISK', 'dummy-one'));
  const approver = await openTab(await launchAs('AKIDSRE', 'dummy-two'));
  await shows(asker.page.locator('.plane, tbody th a'), new RegExp(`^requester · drover.invalid/prod ${PROD}$`));
  await shows(approver.page.locator('.plane, tbody th a'), /^on-call · drover.invalid\/prod ads-lake$/);
  expect(await asker.button('Hold everything').count()).toBe(0);

  const message = "It's done (100% moved) & unused *now* 数据";
  await asker.follow(PROD);
  await asker.press('Delete');
  await shows(asker.dialog, 'It needs a second person');
  await asker.dialog.getByLabel('Why').fill(message);
  await asker.dialog.getByRole('textbox').last().fill(PROD);
  await asker.button('Delete', asker.dialog).click();
  await asker.follow('See the request');
  await shows(asker.main, 'It needs an approval from someone else.');
  expect(await asker.button('Approve…').isDisabled()).toBe(true);

  await approver.comeBack();
  await approver.follow('Approvals 1 waiting for you');
  await shows(approver.card(`Delete: ${PROD}`), /Destroys .* will be deleted .*DeleteCluster/);
  await shows(approver.main, message);
  await approver.press('Approve…');
  await approver.confirm('Approve', PROD);
  await shows(approver.main, /Nothing is waiting for you.* Recently decided Delete: .* Approved/);
  await shows(approver.page.getByRole('navigation'), 'Approvals Cost');
  await asker.comeBack();
  await shows(asker.main, 'Approved by on-call');
  const [operation] = (await bed.api.listOperations(PROD)).items;
  expect(operation).toMatchObject({
    purpose: 'delete',
    requested_by: keys.AKIDRISK.arn,
    approved_by: [keys.AKIDSRE.arn],
  });
});

browserTest('teams and workspaces narrow the fleet, and what git owns warns before it is edited', async () => {
  const { bed } = await company();
  await bed.apply(await lakeCalled('risk-lake'), { workspace: 'risk' });
  for (const name of ['risk-scratch', 'ads-lake']) await bed.apply(await lakeCalled(name));
  const { page, main, follow } = await openOn(bed, '/');
  const names = page.locator('tbody th a');
  await page.getByLabel('Team').selectOption('risk');
  await shows(names, /^risk-lake risk-scratch$/);
  await page.getByLabel('Workspace').selectOption('risk');
  await shows(names, /^risk-lake$/);
  await follow('risk-lake');
  await follow('Edit');
  await shows(main, /^.{0,60} The workspace risk owns this resource/);
});

browserTest('the cost page charts what each team and tag spent by the day, and what sleep saved', async () => {
  const { bed } = await company({}, { start: '2027-01-04T00:00:00Z' });
  await bed.apply(await lakeCalled('risk-lake', { tags: { stage: 'prod' } }));
  await bed.apply(await lakeCalled('ads-lake'));
  await bed.finished(bed.api.sleep('ads-lake'));
  await bed.advance(2 * DAY);
  const { page, card } = await openOn(bed, '/cost?since=7d', { locale: 'en-GB' });
  const [spent, saved] = [card('Spent each day, in CNY'), card('Saved each day, in CNY')];
  await shows(spent.locator('.legend'), 'risk ads');
  await shows(saved.locator('.legend'), /^ads$/);

  const { items } = await bed.api.getCost({ by: 'team' });
  const day = ((items[0].monthly_rate * 24) / 730).toFixed(2);
  await spent.getByText('Each day', { exact: true }).click();
  await shows(spent.getByRole('row', { name: '5 Jan' }), `5 Jan ${day} 0.00`);
  const heights = await spent
    .locator('.bars > div')
    .evaluateAll((bars) => bars.map((bar) => bar.firstChild?.offsetHeight ?? 0));
  expect(heights.map((height) => height > 100)).toEqual([false, false, false, false, false, true, true, false]);

  await page.getByLabel('Grouping').selectOption('tag');
  await page.getByLabel("The tag's key").fill('stage');
  await page.keyboard.press('Enter');
  await shows(spent.locator('.legend'), 'prod No stage tag');
});
