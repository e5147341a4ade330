import { dirname } from 'node:path';
import { type Command, Option } from 'commander';
import type { DroverClient, PlanView } from '../../client/index.ts';
import { cloudOf } from '../../clouds/registry.ts';
import type { Manifest } from '../../model/manifest/envelope.ts';
import { CliError, EXIT, problemsOf } from '../failures.ts';
import { type LoadedManifest, loadManifests } from '../manifests/load.ts';
import { type VariableOptions, varFileOption, varOption } from '../manifests/variables.ts';
import { durationText, yesOption } from '../options.ts';
import { holdSubject } from '../output/resources.ts';
import { confirm } from '../prompts.ts';
import type { Session } from '../session.ts';
import { proposalLines, resultLines } from '../trial/render.ts';
import { TrialRun } from '../trial/run.ts';
import { stepsFor } from '../trial/steps.ts';
import { type Subject, subjectOf } from '../trial/subject.ts';
import { TrialObject } from '../trial/trial-object.ts';

interface TrialOptions extends VariableOptions {
  file: string;
  ttl: string;
  out?: string;
  yes?: boolean;
}

async function loadOne(session: Session, options: TrialOptions): Promise<LoadedManifest> {
  // What a new object needs is checked once the trial has made its edits.
  const manifests = await loadManifests(session.host, [options.file], { ...options, building: false });
  const [first] = manifests;
  if (first && manifests.length === 1) return first;
  const names = manifests.map(({ name }) => name).join(', ');
  throw new CliError(`A trial takes one manifest, and there are ${manifests.length}: ${names}.`, {
    hint: 'Put the one to try in a file of its own. A parent that it refers to must be applied first.',
  });
}

async function refuseIfUnwritable(client: DroverClient, { kind, account }: Manifest): Promise<void> {
  const [accounts, holds] = await Promise.all([client.listAccounts(), client.listHolds()]);
  if (accounts.items.some((each) => each.cloud === cloudOf(kind) && each.name === account && each.read_only)) {
    throw new CliError(`The account ${account} is read-only, and a trial has to build. Nothing was changed.`, {
      hint: 'Name an account that can write. "drover doctor" and "drover discover" try this one without writing.',
    });
  }
  const hold = holds.items.find(({ scope, name }) => scope === 'all' || (scope === 'account' && name === account));
  if (hold) {
    throw new CliError(`${hold.held_by} has a hold on ${holdSubject(hold)}: ${hold.reason}`, {
      hint: 'Nothing was changed. Run the trial once the hold is released.',
    });
  }
}

async function planCreate(client: DroverClient, { name, manifest, source }: Subject): Promise<PlanView> {
  const plan = await client.plan(name, manifest).catch((error) => {
    const problems = problemsOf(error, source.name).map(source.locate);
    throw new CliError('The trial cannot start. Nothing was changed.', { problems });
  });
  // The name must be free, since the clean-up deletes whatever has it.
  if (plan.etag !== undefined) throw new CliError(`There is already a resource called ${name}. Run the trial again.`);
  return plan;
}

async function trial(session: Session, options: TrialOptions): Promise<void> {
  const subject = await subjectOf(await loadOne(session, options), options.ttl);
  const client = await session.client();
  await refuseIfUnwritable(client, subject.manifest);
  const plan = await planCreate(client, subject);
  const steps = stepsFor(subject);
  session.narrator.print(proposalLines(subject, steps, plan));
  await confirm(session, 'Run this trial?', options);

  const { out = `${subject.name}.json` } = options;
  const object = new TrialObject(session, client, subject, dirname(out));
  const report = await new TrialRun(object, out, plan.warnings).run(steps);
  session.narrator.print(resultLines(report, out, session.host.now()));
  session.result(report, []);
  if (report.status !== 'passed') session.exitCode = report.status === 'interrupted' ? EXIT.interrupted : EXIT.failed;
}

export function register(program: Command, session: Session): void {
  const ttl = new Option('--ttl <duration>', 'when the control plane deletes the copy, if this command does not');
  program
    .command('trial')
    .description('Take a throw-away copy of one manifest through its whole life, and write a report')
    .requiredOption('-f, --file <path>', 'a file with one manifest, or - for standard input')
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(ttl.argParser(durationText).default('6h'))
    .option('--out <file>', "where to write the report; by default, the copy's name with .json")
    .addOption(yesOption())
    .action((options: TrialOptions) => trial(session, options));
}
