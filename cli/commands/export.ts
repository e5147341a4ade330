import { type Command, Option } from 'commander';
import { unlessAbsent } from '../../client/errors.ts';
import type { DroverClient, ResourceView } from '../../client/index.ts';
import { loadDialect, loadKind } from '../../clouds/registry.ts';
import { envelope } from '../../model/manifest/envelope.ts';
import { asBlock, type Block } from '../../model/spec/paths.ts';
import { parentNames, substitute } from '../../model/spec/references.ts';
import { type Shape, shapeOf } from '../../model/spec/shape.ts';
import { CliError } from '../failures.ts';
import { escapeVariables } from '../manifests/variables.ts';
import { yamlDocument, yamlLines } from '../manifests/yaml.ts';
import { wholeNumber } from '../options.ts';
import type { Session } from '../session.ts';
import { configurationOf } from '../terraform/configuration.ts';

interface ExportOptions {
  generation?: number;
  uid?: string;
  terraform?: boolean;
  azurerm: '4' | '5';
}

/** With the id of the object as it is now, so that another control plane would adopt it and not build a second. */
function manifestOf(declared: Block, objectId: string | null): Block {
  const { kind, name, account, region, spec, policy, timeouts, schedule, ttl, expires_at } = declared;
  const defaults: Block = envelope.shape.policy.parse({});
  const chosen = Object.entries(asBlock(policy)).filter(([key, value]) => String(value) !== String(defaults[key]));
  return {
    kind,
    name,
    account: account === 'default' ? undefined : account,
    region,
    external_id: objectId ?? undefined,
    policy: chosen.length > 0 ? Object.fromEntries(chosen) : undefined,
    timeouts,
    schedule,
    ttl,
    expires_at,
    spec,
  };
}

/** The id that it had then is left out, since that object may be gone. */
async function manifestOfGeneration(
  client: DroverClient,
  name: string,
  generation: number,
  uid?: string,
): Promise<Block> {
  const { manifest } = await client.getGeneration(name, generation, { uid });
  const living = await unlessAbsent(client.getResource(name));
  return manifestOf(manifest, living?.status.external_id ?? null);
}

function printManifest(session: Session, manifest: Block): void {
  const escaped = asBlock(escapeVariables(manifest));
  session.result(escaped, yamlLines(yamlDocument(escaped)));
}

async function withParentIds(client: DroverClient, shape: Shape, spec: Block): Promise<Block> {
  const ids = new Map<string, string>();
  for (const parent of parentNames(shape, spec)) {
    const { external_id: id } = (await client.getResource(parent)).status;
    if (!id) throw new CliError(`It refers to ${parent}, which has no object yet, so there is no id to write.`);
    ids.set(parent, id);
  }
  return substitute(shape, spec, 'ref', (parent) => ids.get(parent));
}

function cautions(session: Session, resource: ResourceView): string[] {
  const { name, region, schedule, ttl, expires_at, policy, status } = resource;
  const settled = status.phase === 'ready' || status.phase === 'asleep';
  const forget = session.commandLine('delete', name, '--keep');
  return [
    region && `Set the provider's region to ${region}.`,
    !status.external_id &&
      `${name} has no object just now, so there is no import block, and Terraform would create one.`,
    !settled && `${name} is ${status.phase}, so the object may differ from this, and Terraform would change it.`,
    (schedule ?? ttl ?? expires_at) && 'Terraform has no schedule or expiry, so this is the spec without them.',
    `Once Terraform has imported it, ${policy.protect ? 'turn policy.protect off and ' : ''}have Drover forget it: ${forget}`,
  ].filter((line) => typeof line === 'string');
}

async function exportResource(session: Session, name: string, options: ExportOptions): Promise<void> {
  const { generation, uid, terraform, azurerm } = options;
  if (uid !== undefined && generation === undefined) throw new CliError('--uid needs --generation N.');
  const client = await session.client();
  if (generation !== undefined)
    return printManifest(session, await manifestOfGeneration(client, name, generation, uid));
  const resource = await client.getResource(name);
  if (!terraform) return printManifest(session, manifestOf(resource, resource.status.external_id));
  const kind = await loadKind(resource.kind);
  const dialect = await loadDialect(resource.kind);
  const spec = await withParentIds(client, shapeOf(kind.schema), resource.spec);
  const formerNames = kind.cloud.name === 'azure' && azurerm === '4';
  session.stdout.printJson(configurationOf({ resource, kind, dialect, spec, formerNames }), 2);
  session.stderr.print([...(dialect.exportCautions?.(spec) ?? []), ...cautions(session, resource)]);
}

export function register(program: Command, session: Session): void {
  program
    .command('export')
    .description("Print a resource's manifest, or Terraform configuration that imports its object")
    .argument('<name>', 'the resource')
    .addOption(
      new Option('--generation <number>', 'print this generation from "drover history"; applying it is a rollback')
        .argParser(wholeNumber(1, 999_999_999))
        .conflicts('terraform'),
    )
    .option('--uid <uid>', 'with --generation: of an earlier resource of this name')
    .option('--terraform', 'print the content of a .tf.json file')
    .addOption(
      new Option('--azurerm <major>', 'the Azure provider to write for; 5 renamed the storage arguments')
        .choices(['4', '5'])
        .default('4'),
    )
    .action((name: string, options: ExportOptions) => exportResource(session, name, options));
}
