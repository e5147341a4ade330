import type { Command } from 'commander';
import { problemLine } from '../failures.ts';
import { loadManifests } from '../manifests/load.ts';
import { type VariableOptions, varFileOption, varOption } from '../manifests/variables.ts';
import { fileOption } from '../options.ts';
import { counted, dim, green, section } from '../output/text.ts';
import type { Session } from '../session.ts';

export function register(program: Command, session: Session): void {
  program
    .command('validate')
    .description('Check manifests, with no server or cloud')
    .addOption(fileOption().makeOptionMandatory())
    .addOption(varOption())
    .addOption(varFileOption())
    .action(async ({ file, ...variables }: VariableOptions & { file: string[] }) => {
      const manifests = await loadManifests(session.host, file, { ...variables, refuseBadValues: true });
      const warnings = manifests.flatMap((manifest) => manifest.warnings);
      const aside = warnings.length > 0 ? `, ${counted(warnings.length, 'warning')}` : '';
      session.result({ items: manifests.map(({ name, kind }) => ({ name, kind })), warnings }, [
        ...manifests.map(({ name, kind }) => [green('✓ '), name, dim(` (${kind})`)]),
        ...section('Warnings', warnings.map(problemLine)),
        `${counted(manifests.length, 'manifest')} checked, no problems${aside}.`,
      ]);
    });
}
