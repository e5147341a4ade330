import { type Command, Option } from 'commander';
import { CliError, EXIT, refuseIfAny } from '../failures.ts';
import { fileOption } from '../options.ts';
import { bold, type Line } from '../output/text.ts';
import { type Changeset, hasChanges, type PlanningOptions, planFiles } from '../plans/changeset.ts';
import { withPlanningOptions } from '../plans/options.ts';
import { consentArguments, needsConsent } from '../plans/planning.ts';
import { renderChangeset } from '../plans/render.ts';
import type { Session } from '../session.ts';

interface PlanOptions extends PlanningOptions {
  file: string[];
  out?: string;
  format: 'text' | 'markdown';
  detailedExitcode?: boolean;
}

function nextStep(session: Session, { plans }: Changeset, out: string | undefined): Line[] {
  const consent = plans.filter(needsConsent).flatMap(consentArguments);
  if (out !== undefined)
    return [['To apply exactly this plan: ', bold(session.commandLine('apply', '--plan', out, ...consent))]];
  return consent.length > 0 ? [['To consent to the replacement, apply with ', bold(consent.join(' '))]] : [];
}

function jsonOf({ plans, removals, problems, notes }: Changeset, { prune, keepGoing }: PlanOptions): object {
  return {
    items: plans.map(({ name, kind, plan }) => ({ name, kind, ...plan })),
    pruned: prune && removals.map(({ name, kind, kept, plan }) => ({ name, kind, kept, ...plan })),
    problems: keepGoing && problems,
    notes: notes.length > 0 ? notes : undefined,
  };
}

async function plan(session: Session, options: PlanOptions): Promise<void> {
  const { file, out, format, keepGoing, detailedExitcode } = options;
  if (format === 'markdown' && session.json) throw new CliError('Give either --json or --format markdown, not both.');
  const changeset = await planFiles(session, file, options);
  const now = session.host.now();
  // A reviewer needs the comment most when something is refused.
  if (format === 'markdown')
    session.stdout.print((await import('../plans/markdown.ts')).renderMarkdown(changeset, now));
  if (!keepGoing) refuseIfAny(changeset.problems);
  if (out !== undefined) await (await import('../plans/saved.ts')).saveChangeset(session, out, changeset);
  if (format === 'text')
    session.result(jsonOf(changeset, options), [
      ...renderChangeset(changeset, now),
      ...nextStep(session, changeset, out),
    ]);
  if (changeset.problems.length > 0) session.exitCode = EXIT.failed;
  else if (detailedExitcode && hasChanges(changeset)) session.exitCode = EXIT.changes;
}

export function register(program: Command, session: Session): void {
  const command = program
    .command('plan')
    .description('Show what an apply would do to the live cloud, and change nothing')
    .addOption(fileOption().makeOptionMandatory())
    .option('--out <file>', 'save the plan for "apply --plan"')
    .addOption(
      new Option('--format <format>', 'markdown is a comment for a pull request')
        .choices(['text', 'markdown'])
        .default('text'),
    )
    .option('--detailed-exitcode', 'exit 0 for no changes, 2 for changes and 1 for an error');
  withPlanningOptions(command).action((options: PlanOptions) => plan(session, options));
}
