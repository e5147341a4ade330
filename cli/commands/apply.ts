import { type Command, Option } from 'commander';
import pMap from 'p-map';
import type { WorkspaceOptions, WriteOptions } from '../../client/index.ts';
import { CliError, EXIT, type InputProblem, problemLine, refuseIfAny } from '../failures.ts';
import type { Outcome } from '../operations/outcomes.ts';
import { collect, failOnHoldOption, fileOption, messageOption, noWaitOption, yesOption } from '../options.ts';
import { outputsOf } from '../output/resources.ts';
import { counted, red } from '../output/text.ts';
import { carryOut } from '../plans/carry-out.ts';
import { type Changeset, hasChanges, type PlanningOptions, planFiles } from '../plans/changeset.ts';
import { checkConsent, withoutUnconsented } from '../plans/consent.ts';
import { withPlanningOptions } from '../plans/options.ts';
import { refusedIn } from '../plans/planning.ts';
import { renderChangeset } from '../plans/render.ts';
import { readChangeset } from '../plans/saved.ts';
import { recheck } from '../plans/staleness.ts';
import { confirm } from '../prompts.ts';
import { CONCURRENCY, type Session } from '../session.ts';

interface ApplyOptions extends PlanningOptions, WriteOptions {
  file?: string[];
  plan?: string;
  replace?: string[];
  yes?: boolean;
  wait: boolean;
}

/** From here on, the control plane refuses older pipelines. */
async function announceRevision(session: Session, { workspace, revision }: WorkspaceOptions): Promise<void> {
  if (workspace !== undefined && revision !== undefined)
    await (await session.client()).putWorkspace(workspace, { revision });
}

function refusalOf(name: string, problems: InputProblem[]): Outcome {
  const own = problems.filter((problem) => refusedIn([problem]).has(name));
  return own.length > 0 ? { name, status: 'error', problems: own } : { name, status: 'skipped' };
}

async function withOutputs(session: Session, outcome: Outcome): Promise<object> {
  if (outcome.status !== 'succeeded' && outcome.status !== 'idle') return outcome;
  // How the work ended must be told even if this read fails.
  const resource = await (await session.client()).getResource(outcome.name).catch(() => undefined);
  return { ...outcome, outputs: resource && outputsOf(resource) };
}

async function jsonOf(
  session: Session,
  { plans, removals, problems }: Changeset,
  outcomes: Outcome[],
): Promise<object> {
  const byName = new Map(outcomes.map((outcome) => [outcome.name, outcome]));
  const outcomeOf = (name: string): Outcome => byName.get(name) ?? { name, status: 'skipped', expired: true };
  const applied = await pMap(plans, ({ name }) => withOutputs(session, outcomeOf(name)), { concurrency: CONCURRENCY });
  return {
    items: [
      ...applied,
      ...removals.map(({ name }) => ({ ...outcomeOf(name), pruned: true })),
      ...[...refusedIn(problems)].map((name) => refusalOf(name, problems)),
    ],
    problems: problems.length > 0 ? problems : undefined,
  };
}

async function applyChangeset(session: Session, planned: Changeset, options: ApplyOptions): Promise<void> {
  const changeset = options.keepGoing ? withoutUnconsented(planned, options) : planned;
  const saved = options.plan !== undefined;
  session.narrator.print(renderChangeset(changeset, session.host.now()));
  checkConsent(changeset, options);
  if (hasChanges(changeset)) {
    // Whoever passes a saved plan has already reviewed it.
    if (!saved) await confirm(session, 'Apply this plan?', options);
    session.narrator.print(['']);
  }
  if (!saved && !options.yes) await announceRevision(session, changeset);
  const outcomes = await carryOut(session, changeset, { ...options, toSendTheRest: saved ? 'Plan again' : undefined });
  if (changeset.problems.length > 0) {
    session.narrator.print([
      '',
      red(`What had problems was left out: see the ${counted(changeset.problems.length, 'problem')} above.`),
    ]);
    if (session.exitCode !== EXIT.interrupted) session.exitCode = EXIT.failed;
  }
  if (session.json) session.result(await jsonOf(session, changeset, outcomes), []);
}

async function applySaved(session: Session, path: string, options: ApplyOptions): Promise<void> {
  const saved = await readChangeset(session, path, options);
  await announceRevision(session, saved);
  const { changeset, stale } = await recheck(session, saved, options.keepGoing);
  if (stale.length === 0 || options.keepGoing) return applyChangeset(session, changeset, options);
  session.narrator.print([
    ...stale.map(problemLine),
    '',
    [red('Error: '), 'This plan cannot be applied as it was saved, so none of it was sent.'],
  ]);
  session.result({ items: [...saved.resources, ...saved.removals].map(({ name }) => refusalOf(name, stale)) }, []);
  session.exitCode = EXIT.failed;
}

async function apply(session: Session, options: ApplyOptions): Promise<void> {
  const { file, plan, yes, keepGoing } = options;
  if (plan !== undefined) return applySaved(session, plan, options);
  if (!file) throw new CliError('Say what to apply: -f PATH for manifests, or --plan FILE for a saved plan.');
  // With --yes, the revision is announced before planning, so that an older pipeline cannot make the plan stale.
  const changeset = await planFiles(session, file, options, yes ? () => announceRevision(session, options) : undefined);
  if (!keepGoing) refuseIfAny(changeset.problems);
  await applyChangeset(session, changeset, options);
}

export function register(program: Command, session: Session): void {
  const saved = new Option('--plan <file>', 'apply what "plan --out" saved, without asking');
  const command = program
    .command('apply')
    .description('Plan, ask, and bring the cloud to what the manifests declare')
    .addOption(fileOption())
    .addOption(saved.conflicts(['file', 'revive', 'var', 'varFile']))
    .option(
      '--replace <name>',
      'consent to deleting and rebuilding this resource if it needs that; repeatable',
      collect,
    );
  withPlanningOptions(command)
    .addOption(messageOption())
    .addOption(failOnHoldOption())
    .addOption(yesOption())
    .addOption(noWaitOption())
    .action((options: ApplyOptions) => apply(session, options));
}
