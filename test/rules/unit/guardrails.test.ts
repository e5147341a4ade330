import { describe, expect, test } from 'vitest';
import { appliesTo } from '../../../model/rules/approvals.ts';
import { denialsOf, violationsOf } from '../../../model/rules/guardrails.ts';
import { GUARDRAIL_VARIABLES } from '../../../model/rules/variables.ts';
import { EMR, POOL, rulesWith, SPARK, scheduleOf, starterWith } from './manifests.ts';

const COST = { variables: { monthly_cost: 100, peak_monthly_cost: 100, currency: 'USD', priced: true } };

async function messagesOf(guardrail, values = {}, settings = {}, kindName = POOL) {
  const { kind, manifest } = await starterWith(kindName, values, settings);
  return violationsOf(rulesWith(guardrail), kind, manifest, () => COST).map(({ message }) => message);
}

describe('an expression sees', () => {
  test.each([
    `name == "risk-dev-a" && kind == "${POOL}" && cloud == "tencentcloud" && account == "default"`,
    'region == "ap-guangzhou" && external_id == "" && ttl == "" && expires_at == ""',
    'policy.drift == "correct" && !policy.protect && policy.ignore == []',
    'size(schedule.rules) == 0 && !has(manifest.schedule)',
    'type(nodes) == int && type(spec.max_size) == int && spec.max_size % 2 == 1',
    'manifest.spec == spec && manifest.name == name',
    'tags == {} && !("constructor" in tags)',
    '"S5.LARGE8" in instance_types',
  ])('%s', async (require) => {
    expect(await messagesOf({ require })).toEqual([]);
  });

  test.each(Object.keys(GUARDRAIL_VARIABLES))('a value for %s', async (name) => {
    expect(await messagesOf({ require: `${name} == ${name}` }, {}, {}, SPARK)).toEqual([]);
  });

  test('a tag called constructor', async () => {
    expect(await messagesOf({ require: 'tags.constructor == "x"' }, { tags: { constructor: 'x' } })).toEqual([]);
  });

  test('whole numbers inside lists', async () => {
    const require = 'spec.node_groups.all(group, group.node_count * group.system_disk.size <= 160)';
    expect(await messagesOf({ require }, {}, {}, EMR)).toEqual([]);
  });
});

test.each([
  [{ require: 'nodes < 5', message: 'Too many.' }, 'Too many.'],
  [{ require: 'nodes < 5 &&\n  !prepaid\n' }, 'requires nodes < 5 && !prepaid'],
  [
    { require: 'tags.owner == "x"', message: 'Own it.' },
    'Own it. (its "require" could not be evaluated: no such key: owner)',
  ],
  [
    { when: 'tags.env == "dev"', require: 'true' },
    'requires true (its "when" could not be evaluated: no such key: env)',
  ],
  [
    { require: 'spec.name' },
    'requires spec.name (its "require" could not be evaluated: the result is not true or false)',
  ],
  [{ require: 'spec.name > 1' }, expect.stringMatching(/^[^\n]*could not be evaluated: no such overload[^\n]*$/)],
])('%j is broken, and says why', async (guardrail, message) => {
  expect(await messagesOf(guardrail)).toEqual([message]);
});

test('a guardrail for other manifests is not evaluated', async () => {
  expect(await messagesOf({ when: 'name.contains("-prod-")', require: 'tags.owner == "x"' })).toEqual([]);
});

test('a warning is a violation and never a denial, even where it cannot be evaluated', async () => {
  const { kind, manifest } = await starterWith(POOL);
  const rules = rulesWith({ require: 'tags.owner == "x"', mode: 'warn' });
  expect(violationsOf(rules, kind, manifest)).toMatchObject([{ guardrail: 'limit', mode: 'warn' }]);
  expect(denialsOf(rules, kind, manifest)).toEqual([]);
});

test.each([
  [{ require: 'spec.max_size <= 50' }, { max_size: 60 }],
  [{ require: 'manifest.spec.max_size <= 50' }, { max_size: 60 }],
  [{ when: 'spec.max_size > 50', require: 'policy.protect' }, { max_size: 60 }],
  [{ require: '"owner" in tags' }, { tags: { team: 'a' } }],
])('a schedule is no way round %j', async (guardrail, set) => {
  const messages = await messagesOf({ ...guardrail, message: 'No.' }, { 'tags.owner': 'x' }, scheduleOf(set));
  expect(messages).toEqual(['No. (under the schedule rule at "0 0 * * *")']);
});

test('a manifest that leaves its spec to the cloud is judged only by what it has', async () => {
  const { kind, manifest } = await starterWith(SPARK);
  const breaks = (require) => violationsOf(rulesWith({ require }), kind, { ...manifest, spec: {} }).length > 0;
  expect(['"owner" in tags', '!public_ip', 'spec.tier == "Standard"'].filter(breaks)).toEqual([]);
  expect(breaks('nodes <= 50 && policy.protect')).toBe(true);
});

test.each([
  ['name.contains("-dev-") && destroys', true, true],
  ['name.contains("-dev-") && destroys', false, false],
  ['name.contains("-prod-") && destroys', true, false],
  ['nodes > 50', false, true],
  ['spec.max_size > 50', false, true],
  ['tags.env == "prod"', false, true],
  ['tags.env == "prod" && destroys', false, false],
])('an approval when %s, with destroys %s, applies: %s', async (when, destroys, applies) => {
  const { kind, manifest } = await starterWith(POOL, {}, scheduleOf({ max_size: 60 }));
  expect(appliesTo({ when, approvers: ['*'] }, kind, manifest, { destroys })).toBe(applies);
});
