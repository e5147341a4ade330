import type { PlanView } from '../../client/index.ts';
import { headline, type Verdict, verdictOf } from '../../model/display/plans.ts';
import { moment } from '../../model/display/time.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { demandLines } from '../approvals/words.ts';
import { problemLine } from '../failures.ts';
import { differenceLines } from '../output/differences.ts';
import { callSpans } from '../output/operations.ts';
import { transitionLine } from '../output/resources.ts';
import {
  bold,
  counted,
  dim,
  green,
  indented,
  type Line,
  red,
  type Span,
  type Style,
  styled,
  warningLine,
  yellow,
} from '../output/text.ts';
import type { Changeset } from './changeset.ts';
import { costLines, totalLines } from './cost.ts';
import { changesAnything, isSkipped, type Planned, refusedIn } from './planning.ts';
import type { Removal } from './removals.ts';

type Fate = Verdict | 'skipped';

const LOOKS: Record<Fate, { mark: string; style: Style; tally: string }> = {
  create: { mark: '+', style: 'green', tally: 'to create' },
  adopt: { mark: '←', style: 'cyan', tally: 'to adopt' },
  wake: { mark: '+', style: 'green', tally: 'to wake' },
  update: { mark: '~', style: 'yellow', tally: 'to update' },
  rename: { mark: '→', style: 'cyan', tally: 'to rename' },
  settings: { mark: '~', style: 'yellow', tally: 'with new settings' },
  replace: { mark: '-/+', style: 'red', tally: 'to replace' },
  sleep: { mark: '-', style: 'red', tally: 'to sleep' },
  expire: { mark: '-', style: 'red', tally: 'to expire' },
  skipped: { mark: '!', style: 'dim', tally: 'expired' },
  none: { mark: '=', style: 'dim', tally: 'unchanged' },
};

export const fateOf = (planned: Planned): Fate => (isSkipped(planned) ? 'skipped' : verdictOf(planned.plan));

function changeLines(change: PlanView['changes'][number]): Line[] {
  const [first = [], ...rest] = differenceLines(change);
  const notes = [
    change.replaces ? red('  # forces replacement') : '',
    change.drift ? dim('  # changed outside Drover') : '',
  ];
  return [[...first, ...notes], ...rest];
}

function paragraph(title: string, lines: Line[]): Line[] {
  return lines.length > 0 ? [title, ...indented(lines)] : [];
}

export function destructionLines({ destroys = [] }: Partial<Pick<PlanView, 'destroys'>>, now: number): Line[] {
  const lines = destroys.map(({ cause, at, summary }) => [red(`${at ? moment(at, now) : 'now'}, ${cause}: `), summary]);
  return paragraph('Destroys:', lines);
}

export function callsAndWarnings({ steps, warnings }: Pick<PlanView, 'steps' | 'warnings'>): Line[] {
  const calls = steps.map((step, index) => [`${index + 1}. `, ...callSpans(step)]);
  return [...paragraph('Calls, in order:', calls), ...warnings.map(warningLine)];
}

export function heading(mark: Span, { name, kind }: { name: string; kind: string }, fate: Span): Line {
  return [mark, ' ', bold(name), dim(` (${kind}) `), fate];
}

export function planBody(plan: PlanView, now: number): Line[] {
  return [
    ...destructionLines(plan, now),
    ...(plan.adopts ? [`Takes over ${plan.adopts}, which already exists.`] : []),
    ...plan.changes.flatMap(changeLines),
    ...callsAndWarnings(plan),
    ...paragraph(
      'Coming up:',
      changesAmong(plan.transitions).map((transition) => transitionLine(transition, now)),
    ),
  ];
}

export function planLines(planned: Planned, now: number): Line[] {
  const { plan } = planned;
  const fate = fateOf(planned);
  const { mark, style } = LOOKS[fate];
  const title = (words: Span): Line => heading(styled(style, mark), planned, words);
  if (fate === 'skipped') return [title(dim('has expired and is skipped; --revive brings it back')), ''];
  const body = [...demandLines(plan.needs_approval), ...planBody(plan, now)];
  if (fate === 'none' && body.length === 0) return [];
  const destroys = fate !== 'none' && plan.destroys.length > 0;
  return [
    title(styled(destroys ? 'red' : style, headline(plan, now))),
    ...indented([...body, ...costLines(plan.cost)], 4),
    '',
  ];
}

export function removalLines(removal: Removal, now: number): Line[] {
  const { plan, kept } = removal;
  const fate = kept ? yellow('will be forgotten, and left running and billed') : red('will be deleted');
  const body = [...demandLines(plan.needs_approval), ...destructionLines(plan, now), ...callsAndWarnings(plan)];
  return [heading(red('-'), removal, fate), ...indented([...body, ...costLines(plan.cost)], 4), ''];
}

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
  const victims = [...plans.filter(changesAnything), ...removals].flatMap(({ name, plan }) => {
    const causes = plan.destroys.filter(({ at }) => (at ? 'later' : 'now') === when).map(({ cause }) => cause);
    return causes.length > 0 ? [`${name} (${[...new Set(causes)].join(', ')})`] : [];
  });
  return victims.length > 0 ? [[red(`Destroys ${when}: `), `${victims.join(', ')}.`]] : [];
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
