import { expect, test } from 'vitest';
import { openShell, POOL, SPARK } from './shell.ts';

const RULES = `guardrails:
  - name: private
    require: '!public_ip'
    message: No public addresses.
  - name: small
    require: nodes <= 9
    mode: warn
`;

test('checks a rules file alone', async () => {
  const { drover, file } = await openShell();
  const { code, stdout } = await drover(['validate', '--rules', file('rules.yaml', RULES)]);
  expect([code, stdout]).toEqual([0, '✓ rules.yaml (2 guardrails)\nRules checked, no problems.\n']);
});

test('reports the faults of the rules and of the manifests together, by file and line', async () => {
  const { drover, file } = await openShell();
  const rules = file('rules.yaml', RULES.replace('nodes', 'node'));
  const { code, stderr } = await drover(['validate', '--rules', rules, '-f', file('pool.yaml', `${POOL}tll: 1h\n`)]);
  expect(code).toBe(1);
  expect(stderr).toContain('rules.yaml:6: guardrails.1.require: unknown variable node; did you mean nodes?');
  expect(stderr).toMatch(/pool.yaml:\d+: .*did you mean ttl/);
});

test('a denial is an error at the manifest', async () => {
  const { drover, file } = await openShell();
  const args = ['validate', '--rules', file('rules.yaml', RULES), '-f', file('spark.yaml', SPARK), '--json'];
  const { code, stderr, json } = await drover(args);
  expect(code).toBe(1);
  expect(stderr).toContain('spark.yaml:4: spark-etl: guardrail private: No public addresses.');
  expect(json().error.problems).toMatchObject([{ line: 4, resource: 'spark-etl', guardrail: 'private' }]);
});

test('a warning does not fail it', async () => {
  const { drover, file } = await openShell();
  const { code, stdout } = await drover(['validate', '--rules', '-', '-f', file('pool.yaml', POOL)], { input: RULES });
  expect(code).toBe(0);
  expect(stdout).toContain('pool.yaml:2: tke-on-demand: guardrail small: requires nodes <= 9');
  expect(stdout).toContain('1 manifest checked, no problems, 1 warning.');
});

test.each([
  [[], "required option '-f, --file <path...>' not specified"],
  [['--rules', 'no-such-rules.yaml'], 'no-such-rules.yaml cannot be read'],
  [['--rules', '-', '-f', '-'], 'only one of them'],
])('refuses %j', async (args, message) => {
  const { drover } = await openShell();
  const { code, stderr } = await drover(['validate', ...args]);
  expect(code).toBe(1);
  expect(stderr).toContain(message);
});
