import type { Command } from 'commander';
import pMap from 'p-map';
import { type DroverClient, isProblem, type WriteOptions } from '../../client/index.ts';
import { CliError, type InputProblem, problemsOf, refuseIfAny } from '../failures.ts';
import { mismatches } from '../manifests/identity.ts';
import { type LoadedManifest, loadManifests } from '../manifests/load.ts';
import { type VariableOptions, varFileOption, varOption } from '../manifests/variables.ts';
import { perform } from '../operations/perform.ts';
import { failOnHoldOption, fileOption, messageOption, noWaitOption, yesOption } from '../options.ts';
import { bold, counted, dim, type Line } from '../output/text.ts';
import { totalLines } from '../plans/cost.ts';
import { dependantsFirst, type PlannedRemoval, planRemoval, type Removal, removalJob } from '../plans/removals.ts';
import { approvalSummary } from '../plans/render.ts';
import { removalLines } from '../plans/resource-lines.ts';
import { confirm } from '../prompts.ts';
import { CONCURRENCY, type Session } from '../session.ts';

interface DeleteOptions extends VariableOptions, WriteOptions {
  file?: string[];
  keep?: boolean;
  dryRun?: boolean;
  ignoreMissing?: boolean;
  yes?: boolean;
  wait: boolean;
}

/** A name that was typed, or that of a manifest. */
interface Target {
  name: string;
  source?: LoadedManifest;
}

async function targetsFrom(session: Session, names: string[], options: DeleteOptions): Promise<Target[]> {
  const { file } = options;
  const hasNames = names.length > 0;
  if (file ? hasNames : !hasNames) throw new CliError('Say what to delete: either names, or -f PATH.');
  if (!file) return [...new Set(names)].map((name) => ({ name }));
  const manifests = await loadManifests(session.host, file, { ...options, building: false, specOptional: true });
  return manifests.map((source) => ({ name: source.name, source }));
}

async function isStillToBeRenamed(
  client: DroverClient,
  { name, document, manifest }: LoadedManifest,
): Promise<boolean> {
  return (
    manifest.renamed_from !== undefined &&
    (await client.plan(name, document, { onlyChanged: true })).renames !== undefined
  );
}

function notRenamedYet({ manifest, locate }: LoadedManifest): InputProblem {
  const message = `the resource is still called ${manifest.renamed_from}; delete it by that name`;
  return locate({ pointer: '/renamed_from', path: 'renamed_from', message });
}

async function planAll(
  session: Session,
  targets: Target[],
  { keep, ignoreMissing }: DeleteOptions,
): Promise<Removal[]> {
  const client = await session.client();
  const problems: InputProblem[] = [];
  const attempt = async ({ name, source }: Target): Promise<PlannedRemoval | []> => {
    try {
      const resource = await client.getResource(name);
      const differences = source ? mismatches(source.manifest, resource).map(source.locate) : [];
      if (differences.length === 0) return await planRemoval(client, resource, { keep });
      problems.push(...differences);
    } catch (error) {
      // A name that was typed may be a mistake. A manifest with no resource has nothing left to delete.
      const mayBeGone = source !== undefined || ignoreMissing;
      if (!mayBeGone || !isProblem(error, 'not-found') || error.problem?.renamed_to)
        problems.push(...problemsOf(error, name));
      else if (source && (await isStillToBeRenamed(client, source))) problems.push(notRenamedYet(source));
      else session.narrator.print([dim(`${name} is already gone.`)]);
    }
    return [];
  };
  const planned = await pMap(targets, attempt, { concurrency: CONCURRENCY });
  refuseIfAny(problems, 'Nothing was deleted.');
  return dependantsFirst(planned.flat());
}

function summary(removals: Removal[]): Line {
  const kept = removals.filter((each) => each.kept).length;
  const tallies = [removals.length > kept && `${removals.length - kept} to delete`, kept > 0 && `${kept} to forget`];
  return [bold('Plan: '), `${tallies.filter(Boolean).join(', ')}.`];
}

async function remove(session: Session, names: string[], options: DeleteOptions): Promise<void> {
  const { keep, message, failOnHold, wait } = options;
  const removals = await planAll(session, await targetsFrom(session, names, options), options);
  if (removals.length === 0) return session.result({ items: [] }, ['Nothing to delete.']);
  session.narrator.print([
    ...removals.flatMap((each) => removalLines(each, session.host.now())),
    ...totalLines(removals),
    summary(removals),
    ...approvalSummary(removals),
  ]);
  if (options.dryRun) {
    const items = removals.map(({ name, kind, kept, plan }) => ({ name, kind, kept, ...plan }));
    return session.result({ items }, [dim('This was a dry run, so nothing was deleted.')]);
  }
  const subject = removals.length === 1 ? removals[0]?.name : `these ${counted(removals.length, 'resource')}`;
  await confirm(session, `${removals.every(({ kept }) => kept) ? 'Forget' : 'Delete'} ${subject}?`, options);
  session.narrator.print(['']);

  const client = await session.client();
  const jobs = removals.map((removal) => removalJob(client, removal, { keep, message, failOnHold }));
  await perform(session, jobs, { wait, failOnHold, oneAfterAnother: true });
}

export function register(program: Command, session: Session): void {
  program
    .command('delete')
    .description('Plan, ask, and delete resources from the cloud, dependants first')
    .argument('[name...]', 'the resources')
    .addOption(fileOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .option('--keep', 'only forget them, and leave them running')
    .option('--dry-run', 'show the plan, and delete nothing')
    .option('--ignore-missing', 'take a name that no resource has as deleted already')
    .addOption(messageOption())
    .addOption(failOnHoldOption())
    .addOption(yesOption())
    .addOption(noWaitOption())
    .action((names: string[], options: DeleteOptions) => remove(session, names, options));
}
