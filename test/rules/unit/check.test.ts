import { expect, test } from 'vitest';
import { checkRules } from '../../../model/rules/check.ts';
import { readRules } from '../../../model/rules/file.ts';

const findingsOf = (given) =>
  checkRules(given).findings.map(({ pointer, message }) => `${pointer.join('.')}: ${message}`);
const fileWith = (written) => `guardrails:\n  - name: limit\n    require: ${written}\n    mode: warn\n`;

test.each([
  ['nodes <=', /is not valid CEL at character 9/],
  ['nodes = 5', /is not valid CEL at character 7: unexpected character: =/],
  ['node <= 5', /unknown variable node; did you mean nodes\?/],
  ['!publicIp', /did you mean public_ip\?/],
  ['destroys', /destroys exists only in an approval's when/],
  ['nodes', /must be true or false, but its type is int/],
  ['nodes <= "5"', /no such overload: int <= string/],
  ['name.includes("a")', /no matching overload/],
])('%s is refused', (require, message) => {
  expect(findingsOf({ guardrails: [{ name: 'limit', require }] })).toEqual([expect.stringMatching(message)]);
});

test.each(['admins', 'readers', 'teams'])('%s with its entries commented out does not open everything', (list) => {
  expect(findingsOf({ [list]: null })).toEqual([`${list}: has no entries; write [] for none, or remove the line`]);
  expect(findingsOf({ [list]: [] })).toEqual([]);
});

test('every fault is reported at once', () => {
  const team = { name: 'risk', callers: ['*'] };
  const findings = findingsOf({
    admin: [],
    teams: [team, team],
    guardrails: [{ name: 'a', when: 'nme == ""', require: 'true', mode: 'block' }, { name: 'a' }, 'text'],
    approvals: [
      { when: 'destroys', approvers: ['*'] },
      { when: 'destroy', approvers: ['*'] },
    ],
  });
  expect(findings.map((finding) => finding.split(':')[0]).sort()).toEqual([
    'admin',
    'approvals.1.when',
    'guardrails.0.mode',
    'guardrails.0.when',
    'guardrails.1.name',
    'guardrails.1.require',
    'guardrails.2',
    'teams.1.name',
  ]);
});

test.each([[null], ['text'], [{ guardrails: 'text' }]])('%j is a finding, not a crash', (given) => {
  expect(findingsOf(given)).toHaveLength(1);
});

test.each([
  '!public_ip',
  '! public_ip',
  '!!public_ip',
  '!(public_ip || prepaid)',
  '!instance_types.exists(each, each == "a")',
  'prepaid ? nodes < 5 : true',
  '"owner" in tags',
  '["a"].all(each, each in tags)',
])('unquoted, %s is refused with the fix, and quoted it is read', (expression) => {
  expect(readRules(fileWith(expression))).toEqual({
    ok: false,
    problems: [{ line: 3, message: expect.stringContaining('put all of it in single quotes') }],
  });
  for (const written of [`'${expression}'`, `>-\n      ${expression}`]) {
    expect(readRules(fileWith(written))).toMatchObject({ rules: { guardrails: [{ require: expression }] } });
  }
});

test.each([
  ['', 1, 'the file is empty'],
  ['admins: []\n---\nreaders: []', 3, 'a second document starts here; keep one'],
  [fileWith('node < 5'), 3, 'unknown variable node; did you mean nodes?'],
])('the file %j is refused at line %i', (text, line, message) => {
  expect(readRules(text)).toMatchObject({ problems: [{ line, message }] });
});
