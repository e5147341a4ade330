import { type Command, Option } from 'commander';
import type { DroverClient } from '../../client/index.ts';
import { CliError } from '../failures.ts';
import type { Job } from '../operations/jobs.ts';
import { perform } from '../operations/perform.ts';
import { collect, fileOption, noWaitOption, reviveOption, yesOption } from '../options.ts';
import { changesAnything, type Planned, planFiles, verdictOf } from '../plans/planning.ts';
import { renderPlans } from '../plans/render.ts';
import { readPlans } from '../plans/saved.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';

interface ApplyOptions {
  file?: string[];
  plan?: string;
  replace?: string[];
  revive?: boolean;
  yes?: boolean;
  wait: boolean;
}

function plansFor(session: Session, { file, plan, revive }: ApplyOptions): Promise<Planned[]> {
  if (plan !== undefined) return readPlans(session, plan);
  if (file) return planFiles(session, file, revive);
  throw new CliError('Say what to apply: -f PATH for manifests, or --plan FILE for a saved plan.');
}

function checkConsent(plans: Planned[], replace: string[]): void {
  const stranger = replace.find((name) => !plans.some((planned) => planned.name === name));
  if (stranger !== undefined) {
    throw new CliError(`--replace names ${stranger}, which is not in this plan. Nothing was changed.`);
  }
  const names = plans
    .filter((each) => verdictOf(each) === 'replace' && !replace.includes(each.name))
    .map(({ name }) => name);
  if (names.length === 0) return;
  throw new CliError(`Replacing ${names.join(', ')} needs your consent by name. Nothing was changed.`, {
    hint: `To delete and build again, losing the data on its disks, add ${names.map((name) => `--replace ${name}`).join(' ')}`,
  });
}

function jobFor(client: DroverClient, planned: Planned, replace: boolean): Job {
  const { name, after, document, plan, revive, locate } = planned;
  const approve = plan.steps.flatMap(({ destructive, id }) => (destructive && id ? [id] : []));
  return {
    name,
    after,
    idle: changesAnything(planned) ? 'Stored; the cloud needs no change' : undefined,
    async send() {
      const applied = await client.putResource(name, document, { etag: plan.etag ?? null, approve, replace, revive });
      return applied.operation;
    },
    explain({ code, errors }) {
      if (code === 'stale') return [{ message: 'It has changed since this plan was made; plan again.' }];
      return locate ? errors.map(locate) : errors;
    },
  };
}

async function apply(session: Session, options: ApplyOptions): Promise<void> {
  const { replace = [] } = options;
  const plans = await plansFor(session, options);
  session.narrator.print(renderPlans(plans, session.host.now()));
  checkConsent(plans, replace);
  if (plans.some(changesAnything)) {
    // Whoever passes a saved plan has already reviewed it.
    if (options.plan === undefined) await confirm(session, 'Apply this plan?', options);
    session.narrator.print(['']);
  }
  const client = await session.client();
  const jobs = plans
    .filter((planned) => verdictOf(planned) !== 'expired')
    .map((planned) => jobFor(client, planned, replace.includes(planned.name)));
  await perform(session, jobs, options);
}

export function register(program: Command, session: Session): void {
  program
    .command('apply')
    .description('Plan, ask, and bring the cloud to what the manifests declare')
    .addOption(fileOption())
    .addOption(
      new Option('--plan <file>', 'apply what "plan --out" saved, without asking').conflicts(['file', 'revive']),
    )
    .option(
      '--replace <name>',
      'consent to deleting and rebuilding this resource if it needs that; repeatable',
      collect,
    )
    .addOption(reviveOption())
    .addOption(yesOption())
    .addOption(noWaitOption())
    .action((options: ApplyOptions) => apply(session, options));
}
