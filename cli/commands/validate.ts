import type { Command } from 'commander';
import { loadKind } from '../../clouds/registry.ts';
import type { Rules } from '../../model/rules/schema.ts';
import { mentionsCost } from '../../model/rules/variables.ts';
import { CliError, type InputProblem, problemLine, refuseIfAny } from '../failures.ts';
import type { Host } from '../host.ts';
import { displayName, readTextOrFail, STANDARD_INPUT } from '../input.ts';
import { type LoadedManifest, readManifests } from '../manifests/load.ts';
import { MOST_FILE_BYTES } from '../manifests/sources.ts';
import { type VariableOptions, varFileOption, varOption } from '../manifests/variables.ts';
import { fileOption } from '../options.ts';
import { counted, dim, green, section } from '../output/text.ts';
import type { Session } from '../session.ts';

type Options = VariableOptions & { file?: string[]; rules?: string };

interface Complaints {
  problems: InputProblem[];
  warnings: InputProblem[];
}

export function register(program: Command, session: Session): void {
  program
    .command('validate')
    .description('Check manifests, with no server or cloud')
    .addOption(fileOption())
    .option('--rules <file>', 'check this rules file, and the manifests against its guardrails')
    .addOption(varOption())
    .addOption(varFileOption())
    .action(async (options: Options, command: Command) => {
      if (!options.file && options.rules === undefined) {
        command.error("error: required option '-f, --file <path...>' not specified");
      }
      await validate(session, options);
    });
}

async function validate(session: Session, { file, rules: rulesFile, ...variables }: Options): Promise<void> {
  if (rulesFile === STANDARD_INPUT && [file, variables.varFile].flat().includes(STANDARD_INPUT)) {
    throw new CliError('Standard input can hold the rules, the manifests or the variables, but only one of them.');
  }
  const { rules, problems: ofRules = [] } = rulesFile === undefined ? {} : await loadRules(session.host, rulesFile);
  const { manifests = [], problems: ofManifests = [] } = file
    ? await readManifests(session.host, file, { ...variables, refuseBadValues: true })
    : {};
  // A guardrail on cost cannot be checked here, since only the control plane has prices.
  const costly = rules?.guardrails.filter(({ when, require }) => mentionsCost(when, require)) ?? [];
  const offline = rules && { ...rules, guardrails: rules.guardrails.filter((each) => !costly.includes(each)) };
  const broken = offline ? await Promise.all(manifests.map((manifest) => checkGuardrails(offline, manifest))) : [];
  refuseIfAny([...ofRules, ...ofManifests, ...broken.flatMap(({ problems }) => problems)]);

  const warnings = [...manifests, ...broken].flatMap((each) => each.warnings);
  const aside = warnings.length > 0 ? `, ${counted(warnings.length, 'warning')}` : '';
  const guardrails = counted(rules?.guardrails.length ?? 0, 'guardrail');
  const checked = file ? `${counted(manifests.length, 'manifest')} checked` : 'Rules checked';
  session.result({ items: manifests.map(({ name, kind }) => ({ name, kind })), warnings }, [
    ...(rulesFile === undefined ? [] : [[green('✓ '), displayName(rulesFile), dim(` (${guardrails})`)]]),
    ...manifests.map(({ name, kind }) => [green('✓ '), name, dim(` (${kind})`)]),
    ...section('Warnings', warnings.map(problemLine)),
    ...(file && costly.length > 0
      ? [dim(`Only a plan can check what needs a price: ${costly.map(({ name }) => name).join(', ')}.`)]
      : []),
    `${checked}, no problems${aside}.`,
  ]);
}

async function loadRules(host: Host, path: string): Promise<{ rules?: Rules; problems?: InputProblem[] }> {
  // Imported here and below, so that CEL is loaded only with --rules.
  const { readRules } = await import('../../model/rules/file.ts');
  const reading = readRules(await readTextOrFail(host, path, MOST_FILE_BYTES));
  if (reading.ok) return { rules: reading.rules };
  return { problems: reading.problems.map((problem) => ({ file: displayName(path), ...problem })) };
}

async function checkGuardrails(rules: Rules, { kind, manifest, locate }: LoadedManifest): Promise<Complaints> {
  const { violationsOf } = await import('../../model/rules/guardrails.ts');
  const complaints: Complaints = { problems: [], warnings: [] };
  for (const { guardrail, mode, message } of violationsOf(rules, await loadKind(kind), manifest)) {
    const complaint = { ...locate({ message: `guardrail ${guardrail}: ${message}` }), guardrail };
    complaints[mode === 'deny' ? 'problems' : 'warnings'].push(complaint);
  }
  return complaints;
}
