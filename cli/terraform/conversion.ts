import { KIND_NAMES, loadDialect, loadKind, RETIRED_KINDS } from '../../clouds/registry.ts';
import { validateManifest } from '../../clouds/validate.ts';
import { LIMITS } from '../../model/contract/limits.ts';
import type { Dialect } from '../../model/dialect.ts';
import type { Kind } from '../../model/kind.ts';
import { DURATION_RULE, secondsOf } from '../../model/manifest/duration.ts';
import { formatPointer } from '../../model/manifest/pointer.ts';
import { pathOf } from '../../model/manifest/spec-checks.ts';
import { asBlock, type Block, formatPath, leavesOf, own, type Path, withValueAt } from '../../model/spec/paths.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import type { Instance } from './instances.ts';
import { claimName, slug, slugIfFaithful } from './names.ts';
import { entryFor } from './patterns.ts';
import { Translation } from './translation.ts';

export interface Converted {
  name: string;
  address: string;
  exists: boolean;
  /** The kind needs a region, and neither the input nor the options gave one. */
  lacksRegion: boolean;
  manifest: Block;
  /** Values by name. */
  secrets: Map<string, string>;
  notes: string[];
  /** What has to be put right before the manifest is valid. */
  problems: { path: string; message: string }[];
}

export interface Conversion {
  converted: Converted[];
  skipped: { address: string; reason: string }[];
}

export interface ConversionOptions {
  region?: string;
  account?: string;
}

interface Draft extends Pick<Translation, 'spec' | 'findings'> {
  instance: Instance;
  kind: Kind;
  dialect: Dialect;
}

const LONGEST_SECRET_NAME = 128;
const LEFT_OUT = 'the manifest lacks it, and so would any object that Drover builds from it';

function whySkipped({ type, skip, exists, attributes }: Instance): string | undefined {
  if (skip) return skip;
  if (!KIND_NAMES.includes(type)) return own(RETIRED_KINDS, type) ?? 'not a kind that Drover manages';
  return exists && !attributes.id ? 'it has no id here; run "terraform apply -refresh-only" first' : undefined;
}

async function draftOf(instance: Instance): Promise<Draft> {
  const kind = await loadKind(instance.type);
  const dialect = await loadDialect(instance.type);
  const { spec, findings } = new Translation(shapeOf(kind.schema), dialect, instance);
  return { instance, kind, dialect, spec, findings };
}

/** Each object keeps the name that it has in its cloud, unless another shares it. Then its address names it. */
function namesOf(drafts: Draft[]): string[] {
  const inCloud = drafts.map(({ spec, dialect }) => slugIfFaithful(spec[dialect.nameArgument]));
  const unique = inCloud.map((name) =>
    name && inCloud.indexOf(name) === inCloud.lastIndexOf(name) ? name : undefined,
  );
  const taken = new Set(unique.filter((name) => name !== undefined));
  return drafts.map(({ instance: { address, type } }, index) => {
    const words = address.replace(`${type}.`, '').replaceAll('module.', '');
    return unique[index] ?? claimName(taken, slug(words) || type);
  });
}

/** Fills in the references. Fields of one purpose and one value, such as the roles' passwords, share a secret. */
function nameSecrets({ findings, dialect }: Draft, resource: string, taken: Set<string>): Map<string, string> {
  const names = new Map<string, string>();
  const values = new Map<string, string>();
  for (const { path, setting, value, reference } of findings.secrets) {
    const words = path.filter((segment) => !/^\d+$/.test(segment)).slice(-2);
    const purpose = entryFor(dialect.secretNames, path) ?? setting ?? words.join('-');
    const use = JSON.stringify([purpose, value]);
    reference.secret = names.get(use) ?? claimName(taken, `${resource}-${purpose}`, LONGEST_SECRET_NAME);
    names.set(use, reference.secret);
    values.set(reference.secret, value);
  }
  return values;
}

/** A parent that moves in too is named, so that Drover will not delete it from under its dependant. */
function withReferences({ kind, spec }: Draft, namesById: Map<unknown, string>): Block {
  const shape = shapeOf(kind.schema);
  return leavesOf(shape, spec).reduce((result, leaf) => {
    const ref = leaf.shape.type === 'text-or-ref' ? namesById.get(leaf.value) : undefined;
    return ref ? asBlock(withValueAt(shape, result, leaf.path, { ref })) : result;
  }, spec);
}

function timeoutsOf({ timeouts }: Block): Block | undefined {
  const entries = Object.entries(asBlock(timeouts)).filter(
    ([operation, duration]) => operation !== 'read' && secondsOf(String(duration)) !== undefined,
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

/** The timeouts that Drover cannot parse. `read` is ignored, since Drover has no deadline for a read. */
function unusableTimeouts({ timeouts }: Block): string[] {
  return Object.entries(asBlock(timeouts))
    .filter(([operation, duration]) => operation !== 'read' && duration && secondsOf(String(duration)) === undefined)
    .map(([operation]) => operation);
}

function fieldPath({ kind, spec }: Draft, positions: Path): string {
  return formatPath(pathOf(shapeOf(kind.schema), spec, positions));
}

async function problemsOf(draft: Draft, manifest: Block): Promise<Converted['problems']> {
  const { gaps, secrets, unplaced } = draft.findings;
  const validation = await validateManifest(manifest, { refuseBadValues: !draft.instance.exists });
  const atGap = (pointer: string): boolean =>
    gaps.some(({ path }) => `${pointer}/`.startsWith(`${formatPointer(['spec', ...path])}/`));
  const others = validation.ok ? [] : validation.errors.filter(({ pointer }) => !atGap(pointer));
  const oversized = secrets.filter(({ value }) => Buffer.byteLength(value) > LIMITS.secretBytes);
  return [
    ...gaps.map(({ path, reason }) => ({ path: fieldPath(draft, path), message: `${reason}; fill it in` })),
    ...unplaced.map(({ path, reason }) => ({ path: fieldPath(draft, path), message: `${reason}; ${LEFT_OUT}` })),
    ...unusableTimeouts(draft.instance.attributes).map((operation) => ({
      path: `timeouts.${operation}`,
      message: `${DURATION_RULE}, so it is left out`,
    })),
    ...oversized.map(({ path }) => ({ path: fieldPath(draft, path), message: 'is too large for a secret' })),
    ...others.map(({ path, message }) => ({ path, message })),
  ];
}

async function finish(
  draft: Draft,
  name: string,
  secrets: Map<string, string>,
  options: ConversionOptions,
): Promise<Converted> {
  const { instance, kind, dialect, spec, findings } = draft;
  const { address, exists, attributes } = instance;
  const region = kind.regional ? (instance.region ?? dialect.regionOf?.(spec) ?? options.region) : undefined;
  const ignore = exists ? findings.shuffled.map((path) => fieldPath(draft, path)) : [];
  const manifest = {
    kind: kind.name,
    name,
    account: options.account,
    region,
    external_id: exists ? attributes.id : undefined,
    policy: { drift: 'report', protect: true, ...(ignore.length > 0 && { ignore }) },
    timeouts: timeoutsOf(attributes),
    spec,
  };
  const notes = [
    instance.note,
    !exists && 'Terraform has not built it yet, so there is nothing to adopt: applying this manifest creates it.',
    ...findings.withheld.map(
      (path) =>
        `${fieldPath(draft, path)} holds something sensitive that cannot be a secret there, so it is left out. The object keeps it; a rebuild would not have it.`,
    ),
    ...ignore.map(
      (path) => `Terraform does not keep the order of ${path}, so it is in policy.ignore. Order it, then take it out.`,
    ),
  ].filter((note) => typeof note === 'string');
  const problems = await problemsOf(draft, manifest);
  return { name, address, exists, lacksRegion: kind.regional && !region, manifest, secrets, notes, problems };
}

export async function convert(instances: Instance[], options: ConversionOptions = {}): Promise<Conversion> {
  const skipped = instances.flatMap((instance) => {
    const reason = whySkipped(instance);
    return reason ? [{ address: instance.address, reason }] : [];
  });
  const drafts = await Promise.all(instances.filter((instance) => !whySkipped(instance)).map(draftOf));
  const names = namesOf(drafts);
  const secretNames = new Set<string>();
  const namesById = new Map(drafts.map(({ instance }, index) => [instance.attributes.id, String(names[index])]));
  const converted = drafts.map((draft, index) => {
    const name = String(names[index]);
    const secrets = nameSecrets(draft, name, secretNames);
    return finish({ ...draft, spec: withReferences(draft, namesById) }, name, secrets, options);
  });
  return { converted: await Promise.all(converted), skipped };
}
