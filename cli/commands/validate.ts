import type { Command } from 'commander';
import { loadManifests } from '../manifests/load.ts';
import { fileOption } from '../options.ts';
import { counted, dim, green } from '../output/text.ts';
import type { Session } from '../session.ts';

export function register(program: Command, session: Session): void {
  program
    .command('validate')
    .description('Check manifests, with no server or cloud')
    .addOption(fileOption().makeOptionMandatory())
    .action(async ({ file }: { file: string[] }) => {
      const manifests = await loadManifests(session.host, file);
      session.result({ items: manifests.map(({ name, kind }) => ({ name, kind })) }, [
        ...manifests.map(({ name, kind }) => [green('✓ '), name, dim(` (${kind})`)]),
        `${counted(manifests.length, 'manifest')} checked, no problems.`,
      ]);
    });
}
