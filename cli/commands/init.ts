import type { Command } from 'commander';
import { KIND_NAMES, loadKind, loadStarter, RETIRED_KINDS } from '../../clouds/registry.ts';
import { validateManifest } from '../../clouds/validate.ts';
import { suggestion } from '../../model/manifest/spelling.ts';
import { own } from '../../model/spec/paths.ts';
import { secretNames } from '../../model/spec/references.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import { CliError } from '../failures.ts';
import { yamlDocument, yamlLines } from '../manifests/yaml.ts';
import type { Session } from '../session.ts';
import { describeFields, LEGEND } from '../starters/comments.ts';

async function init(session: Session, kindName: string | undefined, name: string): Promise<void> {
  if (kindName === undefined) throw new CliError(['Say which kind:', ...KIND_NAMES].join('\n'));
  if (!KIND_NAMES.includes(kindName)) {
    throw new CliError(own(RETIRED_KINDS, kindName) ?? `Unknown kind; ${suggestion(kindName, KIND_NAMES)}`);
  }
  const kind = await loadKind(kindName);
  const starter = await loadStarter(kindName);
  const manifest = { kind: kindName, name, ...starter(name) };
  const validation = await validateManifest(manifest);
  if (!validation.ok) throw new CliError(`That --name will not do: ${validation.errors[0]?.message}.`);

  const shape = shapeOf(kind.schema);
  const document = yamlDocument(manifest);
  describeFields(document.get('spec'), shape);
  const header = [
    kind.about,
    `Put your own ids in place of the examples. Every field is in docs/reference/${kindName}.md.`,
    LEGEND,
    ...secretNames(shape, manifest.spec).map((secret) => `Before applying: drover secret set ${secret}`),
  ];
  session.result(manifest, [...header.map((line) => `# ${line}`), ...yamlLines(document)]);
}

export function register(program: Command, session: Session): void {
  program
    .command('init')
    .description('Print a commented manifest to start from')
    .argument('[kind]', "Terraform's resource type; leave it out to list the kinds")
    .option('--name <name>', 'what to call the resource', 'my-cluster')
    .action((kind: string | undefined, { name }: { name: string }) => init(session, kind, name));
}
