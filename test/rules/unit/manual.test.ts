import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { FAMILIES } from '../../../clouds/registry.ts';
import { readRules } from '../../../model/rules/file.ts';
import { violationsOf } from '../../../model/rules/guardrails.ts';
import { GUARDRAIL_VARIABLES } from '../../../model/rules/variables.ts';
import { EMR, POOL, PUBLIC_POOL, rulesWith, SPARK, starterWith } from './manifests.ts';

const PAGE = readFileSync('docs/guardrails.md', 'utf8');

const GUARDRAILS = [...PAGE.matchAll(/```yaml\n(.*?)```/gs)].flatMap(([, text]) => {
  const reading = readRules(text);
  if (!reading.ok) throw new Error(JSON.stringify(reading.problems));
  return reading.rules.guardrails;
});

type Manifest = Parameters<typeof starterWith>;

/** For each example, a manifest that meets it and one that breaks it. */
const CASES: Record<string, [Manifest, Manifest]> = {
  'small-dev': [[POOL], [POOL, PUBLIC_POOL]],
  'dev-budget': [[POOL], [POOL, { max_size: 9 }]],
  owned: [[POOL, { 'tags.owner': 'risk' }], [POOL]],
  'usual-types': [[EMR], [EMR, { 'node_groups.core.instance_types': ['ecs.g7.xlarge', 'ecs.gn7.xlarge'] }]],
  'no-azure-gpus': [[SPARK], [SPARK, { 'roles.worker_node.vm_size': 'STANDARD_NC6' }]],
  'sandboxes-end': [
    [POOL, {}, { name: 'sandbox-a', ttl: '3d' }],
    [POOL, {}, { name: 'sandbox-a' }],
  ],
  encrypted: [[EMR, { 'node_attributes.data_disk_encrypted': true }], [EMR]],
  'nothing-ignored': [[POOL], [POOL, {}, { policy: { ignore: ['max_size'] } }]],
};

const costOf = ({ spec }) => ({
  variables: { monthly_cost: 730 * spec.max_size, peak_monthly_cost: 730 * spec.max_size, currency: 'USD' },
});

test.each(GUARDRAILS)('the example $name does what it says', async (guardrail) => {
  const [meeting, breaking] = await Promise.all(CASES[guardrail.name].map((each) => starterWith(...each)));
  const rules = rulesWith(guardrail);

  expect(violationsOf(rules, meeting.kind, meeting.manifest, costOf)).toEqual([]);
  expect(violationsOf(rules, breaking.kind, breaking.manifest, costOf)).toMatchObject([
    { message: expect.not.stringContaining('could not be evaluated') },
  ]);
});

test('the page names every variable, and has a row of facts for each family', () => {
  const rows = PAGE.split('| Family |')[1].split('\n\n')[0].split('\n').slice(2);
  expect(Object.keys(GUARDRAIL_VARIABLES).filter((name) => !PAGE.includes(`\`${name}\``))).toEqual([]);
  expect(rows).toHaveLength(FAMILIES.length);
});
