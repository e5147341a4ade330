import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluate, treeOf } from '../../../model/rules/expressions.ts';
import { denialsOf, violationsOf } from '../../../model/rules/guardrails.ts';
import { outcomeOf } from '../../../model/rules/parts.ts';
import { EMR, POOL, PUBLIC_POOL, rulesWith, scheduleOf, starterWith, taskGroup } from './manifests.ts';

/** Each side is values by field path, with the `settings` around the spec. Both must break the guardrail. */
async function verdictOn(guardrail, sides, kindName = POOL) {
  const rules = rulesWith(guardrail);
  const [stored, edited] = await Promise.all(
    sides.map(({ settings, ...values }) => starterWith(kindName, values, settings)),
  );
  for (const { kind, manifest } of [stored, edited]) expect(violationsOf(rules, kind, manifest)).toHaveLength(1);
  return denialsOf(rules, edited.kind, edited.manifest, stored.manifest).length > 0 ? 'denied' : 'passes';
}

const size = (max_size, more = {}) => ({ max_size, ...more });
const backups = (...families) => ({
  'auto_scaling_config.backup_instance_types': families.map((family) => `${family}.LARGE8`),
});
const tagged = (tags) => ({ tags });
const ALLOWED_TYPES = 'instance_types.all(each, each.startsWith("S"))';
const NO_GPUS = '!instance_types.exists(each, each.startsWith("GN"))';
const BY_TIER = '"big" in tags ? nodes <= 70 : nodes <= 50';

test.each([
  ['nodes <= 50', size(80), size(60), 'passes'],
  ['nodes <= 50', size(80), size(81), 'denied'],
  ['!(nodes > 50)', size(80), size(60), 'passes'],
  ['!(nodes > 50)', size(80), size(81), 'denied'],
  ['nodes >= 10', size(5), size(4), 'denied'],
  ['nodes == 10', size(20), size(15), 'passes'],
  ['100 - (60 - nodes) <= 90', size(80), size(60), 'passes'],
  ['nodes <= 50 && !public_ip', size(80), size(60, PUBLIC_POOL), 'denied'],
  ['nodes <= 50 && !public_ip', size(80, PUBLIC_POOL), size(80), 'passes'],
  ['!(nodes > 50 || public_ip)', size(80), size(60, PUBLIC_POOL), 'denied'],
  ['nodes <= 50 || "big" in tags', size(80), size(60, tagged({ team: 'a' })), 'passes'],
  ['nodes <= 50 || "big" in tags', size(80), size(81), 'denied'],
  [BY_TIER, size(80), size(60), 'passes'],
  [BY_TIER, size(80), size(81), 'denied'],
  [BY_TIER, size(80, tagged({ big: 'yes' })), size(80), 'denied'],
  ['cel.bind(spare, 50 - nodes, spare >= 0)', size(80), size(60), 'passes'],
  ['cel.bind(spare, 50 - nodes, spare >= 0)', size(80), size(81), 'denied'],
  ['duration(ttl) <= duration("8h")', { settings: { ttl: '20h' } }, { settings: { ttl: '10h' } }, 'passes'],
  ['duration(ttl) <= duration("8h")', { settings: { ttl: '20h' } }, { settings: { ttl: '21h' } }, 'denied'],
  [ALLOWED_TYPES, backups('GN7'), backups('GN7', 'GN8'), 'denied'],
  [ALLOWED_TYPES, backups('GN7'), backups('GN8'), 'denied'],
  [ALLOWED_TYPES, backups('GN7', 'GN8'), backups('S6', 'GN8'), 'passes'],
  [NO_GPUS, backups('GN7'), backups('GN8'), 'denied'],
  [NO_GPUS, backups('GN7', 'GN8'), backups('S6', 'GN8'), 'passes'],
  ['!("GN7.LARGE8" in instance_types)', backups('GN7'), backups('GN7', 'S6'), 'passes'],
  ['tags.all(name, name.startsWith("x"))', tagged({ a: '1' }), tagged({ a: '2', x: '1' }), 'passes'],
  ['"owner" in tags', {}, tagged({ team: 'a' }), 'passes'],
  ['has(tags.owner)', tagged({ team: 'a' }), tagged({ team: 'b' }), 'passes'],
  ['tags.owner == "x"', tagged({ team: 'a' }), {}, 'passes'],
  ['tags["owner"].startsWith("x")', {}, tagged({ team: 'a' }), 'passes'],
  ['tags.owner == "x"', tagged({ owner: 'a' }), tagged({ owner: 'b' }), 'denied'],
  ['tags.owner == "x"', tagged({ owner: 'a' }), {}, 'denied'],
  ['tags.?owner.hasValue()', {}, tagged({ team: 'a' }), 'passes'],
  ['tags.?owner.orValue("") == "x"', tagged({ owner: 'a' }), tagged({ owner: 'b' }), 'denied'],
  ['nodes <= int(tags.budget)', size(80), size(81), 'denied'],
  ['region in ["ap-tokyo"]', {}, { settings: { region: 'ap-seoul' } }, 'denied'],
  ['spec.max_size <= 50', size(80), { settings: scheduleOf({ max_size: 60 }, { min_size: 2 }) }, 'passes'],
  ['spec.max_size <= 50', size(80), size(60, { settings: scheduleOf({ max_size: 81 }) }), 'denied'],
])('%s, from %j to %j: %s', async (require, before, after, verdict) => {
  expect(await verdictOn({ require }, [before, after])).toBe(verdict);
});

describe('groups', () => {
  const groupsOf = (counts) =>
    Object.assign({}, ...counts.map((node_count, index) => taskGroup(`task${index}`, { node_count })));

  test.each([
    [[80, 60], [70, 60], 'passes'],
    [[80, 60], [60, 80], 'passes'],
    [[80, 60], [80, 70], 'denied'],
    [[80, 50], [60, 60], 'denied'],
  ])('over a limit of 50, from %j to %j: %s', async (before, after, verdict) => {
    const require = 'spec.node_groups.all(group, group.node_count <= 50)';
    expect(await verdictOn({ require }, [before, after].map(groupsOf), EMR)).toBe(verdict);
  });

  test('may change in a field that a failing exists does not read', async () => {
    const require = 'spec.node_groups.exists(group, group.node_group_type == "GATEWAY")';
    expect(await verdictOn({ require }, [[2], [9]].map(groupsOf), EMR)).toBe('passes');
  });
});

test.each([
  [size(10), size(20), 'passes'],
  [size(10), size(60), 'denied'],
  [size(80), size(80, tagged({ env: 'dev' })), 'passes'],
  [size(80, tagged({ env: 'dev' })), size(80), 'denied'],
])('where "when" cannot be evaluated, from %j to %j: %s', async (before, after, verdict) => {
  expect(await verdictOn({ when: 'tags.env == "dev"', require: 'nodes <= 50' }, [before, after])).toBe(verdict);
});

test('a denial says whether it is for being worse, and a rename is tolerated only within the guardrail', async () => {
  const rules = rulesWith({ when: 'name.contains("-dev-")', require: 'nodes <= 50', message: 'Too many.' });
  const { kind, manifest } = await starterWith(POOL, size(80));
  const messagesAfter = (stored) => denialsOf(rules, kind, manifest, stored).map(({ message }) => message);

  expect(messagesAfter(undefined)).toEqual(['Too many.']);
  expect(messagesAfter({ ...manifest, name: 'risk-prod-a' })).toEqual(['Too many.']);
  expect(messagesAfter({ ...manifest, name: 'risk-dev-old' })).toEqual([]);
  expect(messagesAfter((await starterWith(POOL, size(60))).manifest)).toEqual([
    'Too many. (the stored manifest breaks it too, but this edit makes that worse)',
  ]);
});

test.each([
  '(1 + 2) * (7 - (3 - 1)) / -(-5)',
  '0.00000000001 > 0.0 == (1e3 > 0x10)',
  `r"\\d)" + '("' + """a\nb""" // a comment (`,
  '{"a": [1, 2u]}[?"a"].orValue([])[0]',
  '(true ? [1, 2] : []).map(each, each > 1, -each).size()',
  'has({"a": 1}.a) || b"a".size() == 1 || null == null',
])('a part means what was written: %s', (expression) => {
  expect(outcomeOf(treeOf(expression), {})).toEqual(evaluate(expression, {}));
});

describe('whatever the guardrail', () => {
  const atoms = fc.constantFrom(
    'nodes <= 50',
    'spec.max_size == 40',
    'public_ip',
    '"owner" in tags',
    'has(tags.owner)',
    'tags.owner == "x"',
    'tags.?owner.orValue("").startsWith("x")',
    'spec.missing.deeper > nodes',
    'spec.name',
    'manifest.spec.min_size >= 2',
    'duration(ttl) < duration("1h")',
    'instance_types.exists_one(each, each.startsWith("GN"))',
    'size(instance_types.filter(each, each.startsWith("S"))) > 1',
    'spec.taints.all(taint, taint.effect == "NoExecute")',
    'spec.taints.exists(taint, taint.key == "gpu")',
    ALLOWED_TYPES,
    NO_GPUS,
  );
  const { expression } = fc.letrec<{ expression: string }>((tie) => {
    const parts = fc.tuple(tie('expression'), tie('expression'), tie('expression'));
    return {
      expression: fc.oneof(
        { maxDepth: 3 },
        atoms,
        tie('expression').map((part) => `!(${part})`),
        parts.map(([one, other]) => `(${one} && ${other})`),
        parts.map(([one, other]) => `(${one} || ${other})`),
        parts.map(([one, other]) => `((${one}) == (${other}))`),
        parts.map(([condition, one, other]) => `(${condition} ? ${one} : ${other})`),
      ),
    };
  });
  const guardrails = fc.record({ when: expression, require: expression }, { requiredKeys: ['require'] });
  const taints = (value) => ({ taints: [{ key: 'a', value, effect: 'NoSchedule' }] });
  const stored = fc.subarray([size(80), PUBLIC_POOL, backups('GN7', 'GN8'), { 'tags.owner': 'y' }]);
  const unread = fc.subarray([{ 'tags.team': 'a' }, { 'labels.tier': 'b' }, { default_cooldown: 60 }, taints('new')]);
  const rulesOfSchedule = fc.subarray([size(90), { min_size: 2 }]);

  test('an unchanged manifest passes, and so does an edit of what it does not read', async () => {
    let broken = 0;
    const property = fc.asyncProperty(
      guardrails,
      stored,
      rulesOfSchedule,
      unread,
      async (guardrail, values, sets, edits) => {
        const rules = rulesWith(guardrail);
        const settings = sets.length > 0 ? scheduleOf(...sets) : {};
        const before = await starterWith(POOL, Object.assign(taints('old'), ...values), settings);
        const after = await starterWith(POOL, Object.assign(taints('old'), ...values, ...edits), settings);
        broken += violationsOf(rules, before.kind, before.manifest).length;

        expect(denialsOf(rules, before.kind, structuredClone(before.manifest), before.manifest)).toEqual([]);
        expect(denialsOf(rules, after.kind, after.manifest, before.manifest)).toEqual([]);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 200 });
    expect(broken).toBeGreaterThan(50);
  });
});
