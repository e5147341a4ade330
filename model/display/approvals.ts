import type { DemandView } from '../contract/views.ts';

/** Who may approve. There is a line for each rule, since each needs an approver. */
export function approverTexts({ rules }: DemandView): string[] {
  return rules.map(
    ({ name, when, approvers }) => `${[...approvers, 'an admin'].join(' or ')} may approve (rule: ${name ?? when})`,
  );
}
