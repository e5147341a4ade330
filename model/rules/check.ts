import type { Finding } from '../manifest/coerce.ts';
import { checkAgainst } from '../manifest/spec-checks.ts';
import { asBlock, asList, type Block } from '../spec/paths.ts';
import { whyNotACondition } from './expressions.ts';
import { type Rules, rulesSchema } from './schema.ts';
import { APPROVAL_VARIABLES, GUARDRAIL_VARIABLES, type VariableTypes } from './variables.ts';

/**
 * Reports all that is wrong at once. The rules may be used only if there is no finding.
 * For the text of a file, call `readRules` in `file.ts`, which also sees a `!` that YAML would drop.
 */
export function checkRules(given: unknown): { rules: Rules; findings: Finding[] } {
  const { value, findings } = checkAgainst(rulesSchema, given, 'NAME');
  const rules = asBlock(value);
  findings.push(
    ...listsLeftBlank(asBlock(given)),
    ...repeatedNames(rules, 'teams', 'team'),
    ...repeatedNames(rules, 'guardrails', 'guardrail'),
    ...faultyExpressions(rules, 'guardrails', GUARDRAIL_VARIABLES),
    ...faultyExpressions(rules, 'approvals', APPROVAL_VARIABLES),
  );
  return { rules: value as Rules, findings };
}

/** Taken as not set, a list whose entries are commented out would let everybody in. */
function listsLeftBlank(given: Block): Finding[] {
  return ['admins', 'readers', 'teams']
    .filter((list) => given[list] === null)
    .map((list) => ({ pointer: [list], message: 'has no entries; write [] for none, or remove the line' }));
}

function repeatedNames(rules: Block, list: keyof Rules, noun: string): Finding[] {
  const names = asList(rules[list]).map((item) => asBlock(item).name);
  return names.flatMap((name, index) =>
    typeof name === 'string' && names.indexOf(name) < index
      ? [{ pointer: [list, index, 'name'], message: `repeats ${name}; each ${noun} needs its own name` }]
      : [],
  );
}

function faultyExpressions(rules: Block, list: keyof Rules, variables: VariableTypes): Finding[] {
  return asList(rules[list]).flatMap((item, index) =>
    ['when', 'require'].flatMap((field) => {
      const expression = asBlock(item)[field];
      const message = typeof expression === 'string' && expression && whyNotACondition(expression, variables);
      return message ? [{ pointer: [list, index, field], message }] : [];
    }),
  );
}
