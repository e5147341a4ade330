import type { Command } from 'commander';
import { loadManifests } from '../manifests/load.ts';
import { rendered } from '../manifests/rendered.ts';
import { type VariableOptions, varFileOption, varOption } from '../manifests/variables.ts';
import { yamlDocument, yamlLines } from '../manifests/yaml.ts';
import { fileOption } from '../options.ts';
import type { Session } from '../session.ts';

/** The loosest checks, so that it prints any manifest that some other command would take. */
const RULES = { building: false, specOptional: true };

export function register(program: Command, session: Session): void {
  program
    .command('render')
    .description('Print manifests with their bases and variables resolved, with no server or cloud')
    .addOption(fileOption().makeOptionMandatory())
    .addOption(varOption())
    .addOption(varFileOption())
    .action(async ({ file, ...variables }: VariableOptions & { file: string[] }) => {
      const manifests = await loadManifests(session.host, file, { ...variables, ...RULES });
      const items = await Promise.all(manifests.map(({ document }) => rendered(document)));
      const lines = items.flatMap((item, index) => [...(index > 0 ? ['---'] : []), ...yamlLines(yamlDocument(item))]);
      session.result({ items }, lines);
    });
}
