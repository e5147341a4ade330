import { describe, expect, test } from 'vitest';
import { ConnectionError } from '../../client/index.ts';
import { CALLER } from '../bed/gateway.ts';
import { example, LAKE, openShell, POOL, SANDBOX, withTasks } from './shell.ts';
import { NOTHING, openTrialShell } from './trial-shell.ts';

const role = (name) => `arn:aws:iam::111122223333:role/${name}`;
const [SRE, FINANCE] = [role('sre'), role('finance')];
const rulesFor = (when = 'destroys', more = {}) => ({
  teams: [{ name: 'all', callers: [CALLER], resources: ['*'], secrets: ['*'], accounts: ['*'] }],
  approvals: [{ name: 'careful', when, approvers: [SRE] }],
  approval_ttl: '1h',
  ...more,
});
const APPLY = ['apply', '--yes', '-f', '-'];
const SHRUNK = withTasks(1);
const pool = (name) =>
  POOL.replace(/^name: .*/m, `name: ${name}`).replace(/^ {2}name: .*/m, `  name: ${name.replace('-', '_')}`);

const pendingIn = async (bed) => (await bed.api.listApprovals()).items;
const approveAll = (bed) => async () => {
  for (const { id } of await pendingIn(bed)) await bed.as(SRE).approve(id);
};

/** A lake that was built before the rules came. */
async function withLake(rules = rulesFor()) {
  const shell = await openShell();
  await shell.given(LAKE);
  shell.bed.setRules(rules);
  const ask = async (args = APPLY) =>
    (await shell.drover([...args, '--no-wait', '--json'], { input: SHRUNK })).json().items[0].approval.id;
  const as = (caller, args, options = {}) => shell.drover(args, { fetch: shell.asCaller(caller), ...options });
  return { ...shell, ask, as };
}

describe('a plan', () => {
  test('says who has to approve it, before its changes', async () => {
    const { drover } = await withLake();
    const { stdout } = await drover(['plan', '-f', '-'], { input: SHRUNK });
    expect(stdout).toMatch(
      /^~ analytics .*\n +Needs a second person:\n.*\n +\S+role\/sre or an admin may approve \(rule: careful\)/,
    );
    expect(stdout).toContain('Needs a second person: analytics.');
    expect((await drover(['delete', 'analytics', '--dry-run'])).stdout).toContain('Needs a second person: analytics.');
  });

  test('as a comment, says so in its first section', async () => {
    const { drover } = await withLake();
    const { stdout } = await drover(['plan', '-f', '-', '--format', 'markdown'], { input: SHRUNK });
    expect(stdout.split('### ')[1]).toMatch(/^Needs a second person\n\n- \*\*`analytics`\*\*: `.*role\/sre/);
  });
});

describe('a command that needs an approval', () => {
  test('says so, waits, and follows the work once it is approved', async () => {
    const { bed, drover, inCloud } = await withLake();
    const meanwhile = ({ count }) => count === 12 && approveAll(bed)();
    const { code, stderr, json } = await drover([...APPLY, '--json'], { input: SHRUNK, meanwhile });
    const [item] = json().items;
    expect([code, item]).toMatchObject([0, { status: 'succeeded', approval: { status: 'approved' } }]);
    expect(stderr).toContain(`drover approve ${item.approval.id}`);
    expect(stderr).toMatch(/lapses at .* \(in 1h\)[\s\S]*Approved by \S+role\/sre/);
    expect(stderr.match(/Still waiting/g).length).toBe(3);
    expect(inCloud().nodes.task).toBe(1);
    expect((await drover(['history', 'analytics'])).stdout).toContain(`by ${CALLER}, approved by ${SRE}`);
    expect((await drover(['operations', 'analytics'])).stdout).toContain(`${CALLER}, approved by ${SRE}`);
    expect((await drover(['operations', 'analytics', item.operation.id])).stdout).toMatch(/Approved by +\S+role\/sre/);
  });

  test('fails with the reason of a rejection', async () => {
    const { bed, drover } = await withLake();
    const meanwhile = async () => bed.as(SRE).reject((await pendingIn(bed))[0].id, { message: 'Not on a Friday.' });
    const { code, stderr, json } = await drover([...APPLY, '--json'], { input: SHRUNK, meanwhile });
    expect([code, json().items]).toMatchObject([1, [{ status: 'error', approval: { status: 'rejected' } }]]);
    expect(stderr).toContain(`was rejected by ${SRE}: Not on a Friday.`);
  });

  test('fails when the request lapses', async () => {
    const { drover } = await withLake();
    const { code, stdout } = await drover(APPLY, { input: SHRUNK });
    expect([code, stdout]).toEqual([1, expect.stringContaining('has lapsed: Nobody approved it in time.')]);
  });

  test('detaches on Ctrl-C, and the request stands', async () => {
    const { bed, drover } = await withLake();
    const { code, stdout } = await drover(APPLY, { input: SHRUNK, meanwhile: ({ interrupt }) => interrupt() });
    const [{ id }] = await pendingIn(bed);
    expect([code, stdout]).toEqual([130, expect.stringMatching(`still stands.* drover reject ${id}`)]);
    expect(stdout).not.toContain('again');
  });

  test('sits out five minutes without an answer', async () => {
    const { bed, drover } = await withLake();
    const until = bed.clock.now + 300_000;
    const fetch = (url, request) =>
      url.includes('/approvals/') && bed.clock.now < until
        ? Promise.reject(new ConnectionError('down'))
        : bed.fetch(url, request);
    expect((await drover(APPLY, { input: SHRUNK, fetch, meanwhile: approveAll(bed) })).code).toBe(0);
  });

  test.each([
    ['delete analytics --yes', 'will be deleted'],
    ['delete analytics --yes --keep', 'will be forgotten'],
    ['sleep analytics --yes', 'will sleep'],
  ])('"%s" exits 3 with --no-wait, and ends as usual once approved', async (command, headline) => {
    const { bed, drover } = await withLake();
    const { code, json } = await drover([...command.split(' '), '--no-wait', '--json']);
    expect([code, json().items]).toMatchObject([3, [{ status: 'skipped', approval: { status: 'pending' } }]]);
    expect((await drover(['approvals', json().items[0].approval.id])).stdout).toContain(`) ${headline}`);
    const waited = await drover([...command.split(' '), '--json'], { meanwhile: approveAll(bed) });
    expect([waited.code, waited.json().items]).toMatchObject([0, [{ status: 'succeeded', approval: {} }]]);
  });

  test('an import reports what its manifest will destroy', async () => {
    const { bed, drover, inCloud } = await withLake({});
    await drover(['delete', 'analytics', '--keep', '--yes']);
    bed.setRules(rulesFor());
    const input = `${LAKE}\nttl: 8h\nexternal_id: ${inCloud().id}\n`;
    const { code, json } = await drover(['import', '-f', '-', '--json'], { input, meanwhile: approveAll(bed) });
    expect([code, json().items]).toMatchObject([0, [{ approval: {}, destroys: [{ cause: 'expiry' }] }]]);
  });
});

describe('beside other work', () => {
  test('any number of waiting requests hold up no other resource', async () => {
    const { bed, drover } = await openShell({ rules: rulesFor('name.startsWith("held-")') });
    const input = [...Array.from({ length: 12 }, (_, index) => pool(`held-${index}`)), SANDBOX].join('\n---\n');
    const meanwhile = ({ stdout, interrupt }) => /emr-sandbox +Created/.test(stdout) && interrupt();
    const { stdout } = await drover(APPLY, { input, meanwhile });
    expect(stdout).toContain('1 succeeded, 12 awaiting approval.');
    expect(await pendingIn(bed)).toHaveLength(12);
  });

  const [PARENT, GATEWAY] = example('alicloud/emr-v1-hadoop.yaml').split(/^---\n/m);
  const gateways = (count) =>
    Array.from({ length: count }, (_, index) => GATEWAY.replaceAll('warehouse-gateway', `gateway-${index}`));

  test('nor do the dependants of one, which wait for it', async () => {
    const { bed, drover } = await openShell({ rules: rulesFor('name == "warehouse"') });
    const input = [PARENT, ...gateways(11), POOL.replace(/^name: .*/m, 'name: zz-pool')].join('\n---\n');
    const meanwhile = ({ stdout }) => /zz-pool +Created/.test(stdout) && approveAll(bed)();
    const { code, stdout } = await drover(APPLY, { input, meanwhile });
    expect([code, stdout]).toEqual([0, expect.stringContaining('13 succeeded.')]);
  });

  test('with --no-wait, a dependant is not sent, which is no failure', async () => {
    const { drover } = await openShell({ rules: rulesFor('name == "warehouse"') });
    const { code, stderr, json } = await drover([...APPLY, '--no-wait', '--json'], {
      input: `${PARENT}---\n${GATEWAY}`,
    });
    expect([code, json().items]).toMatchObject([3, [{ approval: {} }, { status: 'skipped', waits_for: 'warehouse' }]]);
    expect(stderr).toContain('Run this command again after that');
  });

  async function withPrune() {
    const shell = await openShell();
    const args = [...APPLY, '--workspace', 'risk', '--prune', '--json'];
    await shell.drover(args, { input: `${LAKE}\n---\n${POOL}` });
    shell.bed.setRules(rulesFor('name == "analytics" && destroys'));
    return { ...shell, args };
  }

  test('a prune waits for the approval of an apply', async () => {
    const { bed, drover, args } = await withPrune();
    const { code, json } = await drover(args, { input: SHRUNK, meanwhile: approveAll(bed) });
    expect([code, json().items]).toMatchObject([0, [{ approval: {} }, { status: 'succeeded', pruned: true }]]);
  });

  test.each([[[]], [['--keep-going']]])('with --no-wait %j, it is not sent, which is no failure', async (flags) => {
    const { drover, args } = await withPrune();
    const { code, json } = await drover([...args, '--no-wait', ...flags], { input: SHRUNK });
    const items = [{ approval: { status: 'pending' } }, { status: 'skipped', pruned: true, waits_for: 'analytics' }];
    expect([code, json().items]).toMatchObject([3, items]);
  });

  test('a prune that needs an approval itself exits 3 with --no-wait', async () => {
    const { drover, args } = await withPrune();
    const { code, json } = await drover([...args, '--no-wait'], { input: POOL });
    expect([code, json().items]).toMatchObject([
      3,
      [{ status: 'idle' }, { pruned: true, approval: { request: 'delete' } }],
    ]);
  });

  test('a failure beside a waiting request exits 1', async () => {
    const { drover } = await withLake();
    const input = `${SHRUNK}\n---\n${POOL.replace('max_size', 'max_sise')}`;
    expect((await drover([...APPLY, '--no-wait', '--keep-going'], { input })).code).toBe(1);
  });
});

describe('the approver', () => {
  test('sees who asked, why and the plan, is asked, and needs no right to the resource', async () => {
    const { ask, as } = await withLake();
    const id = await ask([...APPLY, '--message', 'Quiet \u001b[2Jweek']);
    expect((await as(SRE, ['approvals'])).stdout).toMatch(new RegExp(`${id} +analytics +apply +pending .* ${CALLER}`));
    expect(await as(SRE, ['approve', id])).toMatchObject({ code: 1, stderr: expect.stringContaining('Add --yes') });
    expect((await as(SRE, ['approve', id], { typed: ['n\r'] })).code).toBe(1);
    const { code, stdout } = await as(SRE, ['approve', id], { typed: ['y\r'], env: { NO_COLOR: '1' } });
    expect([code, stdout]).toEqual([0, expect.stringContaining('Quiet \\u001b[2Jweek')]);
    expect(stdout).toMatch(/user\/operator[\s\S]*node_count: 2 → 1[\s\S]*DecreaseNodes[\s\S]*Approved\. Operation/);
    expect((await as(SRE, ['approvals'])).stdout).toBe('No request is pending.\n');
    expect((await as(SRE, ['approvals', '--status', 'approved', '--json'])).json().items).toMatchObject([{ id }]);
  });

  test('is told when another approver is still needed', async () => {
    const approvals = [SRE, FINANCE].map((approver) => ({ when: 'destroys', approvers: [approver] }));
    const { ask, as } = await withLake(rulesFor('', { approvals }));
    const id = await ask();
    expect((await as(SRE, ['approve', id, '--yes'])).stdout).toContain('It still needs another approver');
    const { approval } = (await as(FINANCE, ['approve', id, '--yes', '--json'])).json();
    expect(approval).toMatchObject({ status: 'approved', approved_by: [SRE, FINANCE] });
  });

  test('cannot be the requester, who may withdraw', async () => {
    const { drover, ask, as } = await withLake();
    const id = await ask();
    expect(await drover(['approve', id, '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('second person'),
    });
    expect(await drover(['reject', id, '-m', 'A slip.'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('withdrawn'),
    });
    expect(await as(SRE, ['approve', id, '--yes'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('A slip.'),
    });
  });
});

describe('a trial', () => {
  test('passes if each of its requests is approved', async () => {
    const { bed, trial, leftovers } = await openTrialShell({ rules: rulesFor() });
    const { code, stdout } = await trial(POOL, { meanwhile: approveAll(bed) });
    expect([code, stdout]).toEqual([0, expect.stringContaining('Approved by')]);
    expect(await leftovers()).toEqual(NOTHING);
  });

  test('withdraws its create on Ctrl-C, so that nothing is built later', async () => {
    const { bed, trial } = await openTrialShell({ rules: rulesFor() });
    const { code, report } = await trial(POOL, { meanwhile: ({ count, interrupt }) => count === 1 && interrupt() });
    expect([code, report.left, await pendingIn(bed)]).toEqual([130, [], []]);
  });

  test('says what is left if it may not clean up', async () => {
    const { bed, trial } = await openTrialShell({ rules: rulesFor() });
    const meanwhile = async ({ interrupt }) => {
      const [pending] = await pendingIn(bed);
      if (pending?.request === 'apply') await bed.as(SRE).approve(pending.id);
      if (pending?.request === 'forget') await bed.as(SRE).reject(pending.id);
      if (pending?.request === 'delete') interrupt();
    };
    const { code, report, text } = await trial(POOL, { meanwhile });
    const [{ id }] = await pendingIn(bed);
    expect([code, report.left]).toMatchObject([1, [{ message: expect.stringContaining(`drover approve ${id}`) }]]);
    expect(text).not.toContain('arn:aws');
  });
});
