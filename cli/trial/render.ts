import type { PlanView } from '../../client/index.ts';
import { duration, moment } from '../../model/display/time.ts';
import { formatPath } from '../../model/spec/paths.ts';
import { demandLines } from '../approvals/words.ts';
import { columns } from '../output/table.ts';
import { bold, dim, green, indented, type Line, red, type Span, section, yellow } from '../output/text.ts';
import { callsAndWarnings } from '../plans/resource-lines.ts';
import type { Leftover } from './clean-up.ts';
import type { Report, StepResult } from './report.ts';
import type { TrialStep } from './steps.ts';
import type { Subject } from './subject.ts';

const STATUSES: Record<StepResult['status'], Span> = {
  passed: green('passed'),
  failed: red('failed'),
  interrupted: yellow('interrupted'),
  skipped: dim('skipped'),
  'not-run': dim('not run'),
};

function editLines({ setup, dropped }: Subject): Line[] {
  const edits = setup.edits.map(({ path, to, why }): Line => {
    const value = to === undefined ? 'left out' : typeof to === 'string' ? to : JSON.stringify(to);
    return [`${formatPath(path)}: ${value}`, dim(` (${why})`)];
  });
  return [...edits, ...(dropped.length > 0 ? [`${dropped.join(', ')}: left out`] : [])];
}

/** What the user agrees to. */
export function proposalLines(subject: Subject, steps: TrialStep[], plan: PlanView): Line[] {
  const { name, source, manifest, setup } = subject;
  const parents = source.after.map((parent) => `It is built on ${parent}, which cannot be deleted meanwhile.`);
  return [
    [
      'A trial of ',
      bold(source.name),
      dim(` (${source.kind})`),
      ` in the account ${manifest.account}, as `,
      bold(name),
    ],
    ...section('It differs from the file', editLines(subject)),
    ...section(
      'Steps',
      steps.map(({ title, whySkipped }, index) => [
        `${index + 1}. ${title}`,
        whySkipped ? dim(`: skipped, since ${whySkipped}`) : '',
      ]),
    ),
    ...section('The create', [...demandLines(plan.needs_approval), ...callsAndWarnings(plan)]),
    ...section('Take care', [...setup.cautions, ...parents]),
    ...section('The cloud keeps afterwards', setup.remains),
    '',
    [
      yellow('The cloud bills it while it runs. '),
      `It is deleted at the end, or after ${manifest.ttl} if this command dies.`,
    ],
  ];
}

function leftoverLines({ external_id, message, expires_at, commands }: Leftover, name: string, now: number): Line[] {
  const removal =
    commands.length > 0
      ? [['To remove it: ', bold(commands.join(' && '))], `Or delete ${name} in the cloud's console.`]
      : ["Delete it in the cloud's console."];
  return [
    red(external_id ?? `${name}, whose id is not known`),
    ...indented([message, ...(expires_at ? [`Its ttl ends at ${moment(expires_at, now)}.`] : []), ...removal]),
  ];
}

export function resultLines({ name, status, steps, left, remains }: Report, reportFile: string, now: number): Line[] {
  const rows = steps.map((step): Line[] => [
    step.name,
    STATUSES[step.status],
    step.seconds === undefined ? '' : duration(step.seconds * 1000),
    step.message ?? step.operations.flatMap(({ calls }) => calls.map(({ action }) => action)).join(', '),
  ]);
  const verdict =
    status === 'passed'
      ? green('The trial passed.')
      : red(`The trial ${status === 'failed' ? status : 'was interrupted'}.`);
  return [
    '',
    ...columns(rows),
    ...section(
      'Left in the cloud, and may be billed',
      left.flatMap((each) => leftoverLines(each, name, now)),
    ),
    ...section('The cloud may have kept', remains),
    '',
    [verdict, left.length === 0 ? ' Nothing of it is left running.' : '', ` The report is in ${reportFile}.`],
  ];
}
