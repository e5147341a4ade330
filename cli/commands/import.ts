import type { Command } from 'commander';
import type { PlanView } from '../../client/index.ts';
import { validateManifest } from '../../clouds/validate.ts';
import { CliError, refuseIfAny } from '../failures.ts';
import { type LoadedManifest, loadManifests } from '../manifests/load.ts';
import { type VariableOptions, varFileOption, varOption } from '../manifests/variables.ts';
import type { Job } from '../operations/jobs.ts';
import { follow } from '../operations/perform.ts';
import { fileOption, noWaitOption } from '../options.ts';
import { destructionLines } from '../plans/resource-lines.ts';
import type { Session } from '../session.ts';

interface ImportOptions extends VariableOptions {
  file?: string[];
  kind?: string;
  region?: string;
  account?: string;
  wait: boolean;
}

type Adoption = Omit<LoadedManifest, 'kind' | 'manifest' | 'warnings'>;

const RULES = { building: false, specOptional: true };
const SPELLINGS: Record<string, string> = {
  kind: '--kind',
  region: '--region',
  account: '--account',
  external_id: 'external-id',
};

async function fromFiles(session: Session, paths: string[], variables: VariableOptions): Promise<Adoption[]> {
  const manifests = await loadManifests(session.host, paths, { ...variables, ...RULES });
  const complaint = { path: 'external_id', message: "is required for an import; give Terraform's import id" };
  refuseIfAny(manifests.filter(({ document }) => !document.external_id).map(({ locate }) => locate(complaint)));
  return manifests;
}

async function fromArguments(name: string, id: string, { kind, region, account }: ImportOptions): Promise<Adoption[]> {
  const document = { kind, name, region, account, external_id: id };
  const locate: Adoption['locate'] = ({ path = '', message }) => ({ path: SPELLINGS[path] ?? path, message });
  const validation = await validateManifest(document, RULES);
  if (!validation.ok) refuseIfAny(validation.errors.map(locate));
  return [{ name, document, after: [], locate }];
}

function adoptionsFor(session: Session, [name, id]: string[], options: ImportOptions): Promise<Adoption[]> {
  const { file, kind, region, account } = options;
  if (file && !(name ?? kind ?? region ?? account)) return fromFiles(session, file, options);
  if (!file && (options.var || options.varFile))
    throw new CliError('--var and --var-file fill in manifests, so they need -f PATH.');
  if (!file && name !== undefined && id !== undefined) return fromArguments(name, id, options);
  throw new CliError('Say what to import: either NAME EXTERNAL-ID --kind KIND, or -f PATH.');
}

export function register(program: Command, session: Session): void {
  program
    .command('import')
    .description('Adopt objects that already exist, writing nothing to the cloud')
    .argument('[name]', 'what to call it in Drover')
    .argument('[external-id]', "Terraform's import id")
    .option('--kind <kind>', "Terraform's resource type")
    .option('--region <region>', 'for Alibaba and Tencent')
    .option('--account <name>', 'the account that holds it, if not "default"')
    .addOption(fileOption())
    .addOption(varOption())
    .addOption(varFileOption())
    .addOption(noWaitOption())
    .action(async (_name, _id, options: ImportOptions, { args }: Command) => {
      const adoptions = await adoptionsFor(session, args, options);
      const client = await session.client();
      const destroys = new Map<string, PlanView['destroys']>();
      const jobs = adoptions.map(
        ({ name, after, document, locate }): Job => ({
          name,
          after,
          idle: 'Already imported',
          async send() {
            const reply = await client.importResource(name, document);
            destroys.set(name, reply.destroys);
            return reply.operation;
          },
          explain: ({ errors }) => errors.map(locate),
        }),
      );
      const outcomes = await follow(session, jobs, options);
      const items = outcomes.map((outcome) => {
        const approved = outcome.approval?.status === 'approved' ? outcome.approval.plan.destroys : [];
        return { ...outcome, destroys: destroys.get(outcome.name) ?? approved };
      });
      const coming = items.flatMap((item) => destructionLines(item, session.host.now()));
      session.result({ items }, coming);
    });
}
