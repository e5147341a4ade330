/** The plan of one resource, for a terminal. */
import type { PlanView } from '../../client/index.ts';
import { headline, type Verdict, verdictOf } from '../../model/display/plans.ts';
import { moment } from '../../model/display/time.ts';
import { changesAmong } from '../../model/display/transitions.ts';
import { demandLines } from '../approvals/words.ts';
import { differenceLines } from '../output/differences.ts';
import { callSpans } from '../output/operations.ts';
import { transitionLine } from '../output/resources.ts';
import {
  bold,
  dim,
  indented,
  type Line,
  red,
  type Span,
  type Style,
  styled,
  warningLine,
  yellow,
} from '../output/text.ts';
import { costLines } from './cost.ts';
import { isSkipped, type Planned } from './planning.ts';
import type { Removal } from './removals.ts';

type Fate = Verdict | 'skipped';

export const LOOKS: Record<Fate, { mark: string; style: Style; tally: string }> = {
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

export function paragraph(title: string, lines: Line[]): Line[] {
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

function heading(mark: Span, { name, kind }: { name: string; kind: string }, fate: Span): Line {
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
