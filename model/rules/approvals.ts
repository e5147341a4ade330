import type { Kind } from '../kind.ts';
import type { Manifest } from '../manifest/envelope.ts';
import { evaluateCondition } from './expressions.ts';
import type { ApprovalRule } from './schema.ts';
import { type CostFacts, variantsOf } from './variables.ts';

/** What an approval's `when` sees, besides all that a guardrail does. */
export interface RequestFacts {
  destroys: boolean;
}

/** True also where `when` cannot be evaluated. */
export function appliesTo(
  rule: ApprovalRule,
  kind: Kind,
  manifest: Manifest,
  request: RequestFacts,
  cost?: CostFacts,
): boolean {
  return variantsOf(kind, manifest, cost).some(
    ({ scope }) => evaluateCondition(rule.when, { ...scope, ...request }).value !== false,
  );
}
