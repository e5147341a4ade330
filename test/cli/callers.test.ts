import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LAKE, openShell, POOL } from './shell.ts';

const role = (name) => `arn:aws:iam::111122223333:role/${name}`;
const [RISK, OUTSIDER] = [role('risk'), role('intern')];
const RULES = {
  admins: ['arn:aws:iam::123456789012:user/operator'],
  teams: [{ name: 'risk', callers: [RISK], resources: ['analytics'], secrets: ['risk-*'], accounts: ['default'] }],
};

describe('DROVER_CALLER', () => {
  async function headersOf(args, env) {
    const { drover } = await openShell();
    const sent = [];
    const fetch = async (_, { headers }) => {
      sent.push(headers['x-drover-caller']);
      return Response.json({ items: [], next: null });
    };
    return { sent, ...(await drover(['workspace', 'list', ...args], { env, fetch })) };
  }

  test.each([
    [RISK, RISK],
    [` ${RISK}\n`, RISK],
    ['', undefined],
  ])('%j goes to a local stack as %s', async (DROVER_CALLER, header) => {
    expect(await headersOf([], { DROVER_CALLER })).toMatchObject({ code: 0, sent: [header, header], stderr: '' });
  });

  test('is refused if it is no ARN', async () => {
    const { code, sent, stderr } = await headersOf([], { DROVER_CALLER: 'ann' });
    expect([code, sent, stderr]).toEqual([1, [], expect.stringContaining("DROVER_CALLER must be a caller's ARN")]);
  });

  test('is not sent to a deployed endpoint, which is said once', async () => {
    const dummies = {
      AWS_REGION: 'eu-west-1',
      AWS_ACCESS_KEY_ID: 'dummy',
      AWS_SECRET_ACCESS_KEY: 'dummy',
      AWS_PROFILE: undefined,
    };
    for (const [name, value] of Object.entries(dummies)) vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { code, sent, stderr } = await headersOf(['--endpoint', 'https://drover.invalid'], { DROVER_CALLER: RISK });
    expect([code, sent]).toEqual([0, [undefined, undefined]]);
    expect(stderr.match(/DROVER_CALLER is ignored/g)).toHaveLength(1);
  });
});

describe('under rules', () => {
  test.each([
    'get',
    'get --watch',
    'describe analytics',
    'plan -f -',
    'apply -f - --yes --keep-going',
    'apply -f - --yes --workspace risk --revision 1',
    'delete analytics --yes',
    'sleep analytics --yes',
    'retry analytics',
    'doctor',
    'discover',
    'workspace list',
    'history',
    'secret delete risk-key',
    'release --all',
    'approvals',
  ])('"%s" tells an outsider which rule is missing', async (command) => {
    const { drover, asCaller } = await openShell({ rules: RULES });
    const { code, stdout, stderr } = await drover(command.split(' '), { input: LAKE, fetch: asCaller(OUTSIDER) });
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/intern may not .* The rules would need/)]);
    expect(stderr).not.toContain('caller policies');
  });

  test('a refusal by a local stack says how to be someone else', async () => {
    const { drover, asCaller } = await openShell({ rules: RULES });
    const { stderr, json } = await drover(['get', '--json'], { fetch: asCaller(OUTSIDER) });
    expect([json().error.code, stderr]).toEqual(['forbidden', expect.stringContaining('set DROVER_CALLER')]);
  });

  test("--keep-going applies a team's own resources, and names the others", async () => {
    const { drover, asCaller } = await openShell({ rules: RULES });
    const options = { input: `${LAKE}\n---\n${POOL}`, fetch: asCaller(RISK) };
    const { code, json } = await drover(['apply', '-f', '-', '--yes', '--keep-going', '--json'], options);
    expect([code, ...json().items.map(({ status }) => status)]).toEqual([1, 'succeeded', 'error']);
    expect(json().problems[0].message).toContain('"resources" of the team risk');
  });

  test('the commands that read on the side work for a team member', async () => {
    const { drover, given, asCaller } = await openShell({ rules: RULES });
    await given(LAKE, POOL);
    const commands = [
      'secret set risk-key',
      'secret delete risk-key',
      'hold analytics --reason freeze',
      'release analytics',
      'reconcile analytics',
      'describe analytics',
      'export analytics --terraform',
      'workspace list',
      'doctor',
      'discover',
      'sleep analytics --yes',
      'wake analytics',
      'delete analytics --yes',
      'operations analytics',
    ];
    for (const command of commands) {
      const { code, stdout, stderr } = await drover(command.split(' '), { input: 'value', fetch: asCaller(RISK) });
      expect(code, `${command}: ${stdout}${stderr}`).toBe(0);
    }
  });

  test('get and describe show the guardrails that a resource breaks', async () => {
    const { bed, drover, given } = await openShell();
    await given(LAKE);
    bed.setRules({ guardrails: [{ name: 'tiny', require: 'nodes <= 1', message: 'One node is enough.' }] });
    expect((await drover(['get'])).stdout).toMatch(/analytics .* breaks tiny/);
    expect((await drover(['describe', 'analytics'])).stdout).toMatch(
      /it breaks\n {2}tiny \(deny\): .*One node is enough/,
    );
  });
});
