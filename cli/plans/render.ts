/** A whole changeset for a terminal: each resource's plan, and the summary. */

import { problemLine } from '../failures.ts';
import { bold, counted, green, type Line, red, yellow } from '../output/text.ts';
import type { Changeset } from './changeset.ts';
import { totalLines } from './cost.ts';
import { changesAnything, isSkipped, type Planned, refusedIn } from './planning.ts';
import type { Removal } from './removals.ts';
import { fateOf, LOOKS, paragraph, planLines, removalLines } from './resource-lines.ts';

function talliesOf({ plans, removals, problems }: Changeset): string[] {
  const fates = plans.map(fateOf);
  const { none, ...changing } = LOOKS;
  const count = (fate: string): number => fates.filter((each) => each === fate).length;
  const kept = removals.filter((each) => each.kept).length;
  const tallies: [number, string][] = [
    ...Object.entries(changing).map(([fate, { tally }]): [number, string] => [count(fate), tally]),
    [removals.length - kept, 'to delete'],
    [kept, 'to forget'],
    [count('none'), none.tally],
    [refusedIn(problems).size, 'refused'],
  ];
  return tallies.flatMap(([number, words]) => (number > 0 ? [`${number} ${words}`] : []));
}

export function summaryOf(changeset: Changeset): Line {
  const { plans, removals, problems } = changeset;
  if (plans.every((each) => fateOf(each) === 'none') && removals.length + problems.length === 0) {
    // Those that were left alone were not compared with the cloud.
    const state = plans.some(({ plan }) => plan.left_alone) ? 'unchanged' : 'as declared';
    return [green('No changes. '), `${counted(plans.length, 'resource')} ${state}.`];
  }
  const destructive = [...plans.filter(changesAnything), ...removals].flatMap(({ plan }) =>
    plan.steps.filter((step) => step.destructive),
  );
  const caution = destructive.length > 0 ? red(` ${counted(destructive.length, 'destructive call')}.`) : '';
  return [bold('Plan: '), `${talliesOf(changeset).join(', ') || 'nothing could be planned'}.`, caution];
}

/** A long plan scrolls away, so what it destroys is named again just above the question. */
function destructionSummary({ plans, removals }: Changeset, when: 'now' | 'later'): Line[] {
  const destroyed = [...plans.filter(changesAnything), ...removals].flatMap(({ name, plan }) => {
    const causes = plan.destroys.filter(({ at }) => (at ? 'later' : 'now') === when).map(({ cause }) => cause);
    return causes.length > 0 ? [`${name} (${[...new Set(causes)].join(', ')})`] : [];
  });
  return destroyed.length > 0 ? [[red(`Destroys ${when}: `), `${destroyed.join(', ')}.`]] : [];
}

export function approvalSummary(planned: (Planned | Removal)[]): Line[] {
  const names = planned.filter(({ plan }) => plan.needs_approval).map(({ name }) => name);
  return names.length > 0 ? [[yellow('Needs a second person: '), `${names.join(', ')}.`]] : [];
}

export const totalOf = ({ plans, removals }: Changeset): Line[] =>
  totalLines([...plans.filter((each) => !isSkipped(each)), ...removals]);

export function renderChangeset(changeset: Changeset, now: number): Line[] {
  const { plans, removals, problems, notes } = changeset;
  return [
    ...plans.flatMap((planned) => planLines(planned, now)),
    ...removals.flatMap((removal) => removalLines(removal, now)),
    ...paragraph('Left out:', problems.map(problemLine)),
    ...(problems.length > 0 ? [''] : []),
    ...totalOf(changeset),
    summaryOf(changeset),
    ...destructionSummary(changeset, 'now'),
    ...destructionSummary(changeset, 'later'),
    ...approvalSummary([...plans.filter((each) => !isSkipped(each)), ...removals]),
    ...notes.map(yellow),
  ];
}
