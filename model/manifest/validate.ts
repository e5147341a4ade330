import { LIMITS } from '../contract/limits.ts';
import type { FieldErrorView } from '../contract/problems.ts';
import type { Catalog, Kind, Problem } from '../kind.ts';
import { RESOURCE_NAME } from '../spec/fields.ts';
import { asBlock, type Block, formatPath, isBlock, own } from '../spec/paths.ts';
import { secretNames } from '../spec/references.ts';
import { shapeOf } from '../spec/shape.ts';
import { badValuesOf } from './bad-values.ts';
import type { Finding } from './coerce.ts';
import { envelope, type Manifest } from './envelope.ts';
import { ignoreWarnings, withIgnoreAsList } from './ignore.ts';
import { formatPointer } from './pointer.ts';
import { checkSettings } from './settings-checks.ts';
import { checkAgainst, checkSpec, pathOf, pointerOf } from './spec-checks.ts';
import { suggestion } from './spelling.ts';

export interface ValidationOptions {
  /** Adds what only a new object needs, such as passwords. By default, unless there is an `external_id`. */
  building?: boolean;
  /** For an import. A manifest with no spec then gets an empty one. */
  specOptional?: boolean;
  /** Refuses the values that can never work. Otherwise that is left to the server, which knows whether they are new. */
  refuseBadValues?: boolean;
}

export type Validation = { ok: true; manifest: Manifest; kind: Kind } | { ok: false; errors: FieldErrorView[] };

const MOST_ERRORS = 200;

export function toFieldError(kind: Kind, spec: unknown, { path, message }: Problem): FieldErrorView {
  const pointer = formatPointer(['spec', ...pointerOf(shapeOf(kind.schema), spec, path)]);
  return { path: formatPath(path) || 'spec', pointer, message };
}

/** Checks a document against its kind, with no server or cloud, and reports all that is wrong at once. */
export async function validateAgainst(
  catalog: Catalog,
  document: unknown,
  options: ValidationOptions,
): Promise<Validation> {
  if (!isBlock(document)) {
    const message = 'a manifest is one block with kind, name and spec; separate several with a line of ---';
    return { ok: false, errors: [{ path: '', pointer: '', message }] };
  }
  // Without its base, all else that is missing would only mislead.
  const unresolved = ['extends', 'vars'].find((key) => Object.hasOwn(document, key));
  if (unresolved) {
    const message = 'is resolved by the CLI, and the API takes whole manifests; send what "drover render" prints';
    return { ok: false, errors: [{ path: unresolved, pointer: `/${unresolved}`, message }] };
  }
  const { value, findings, typed } = checkAgainst(envelope, withIgnoreAsList(document), 'NAME');
  const outer = asBlock(value);
  const kind = await kindOf(catalog, outer.kind, findings);
  let spec: Block = {};
  if (kind) {
    findings.push(...checkAddress(kind, outer));
    const building = options.building ?? outer.external_id === undefined;
    const name = typeof outer.name === 'string' && RESOURCE_NAME.test(outer.name) ? outer.name : 'NAME';
    const checked =
      outer.spec === undefined && options.specOptional ? undefined : checkSpec(kind, outer.spec, name, building);
    spec = asBlock(checked?.value);
    findings.push(...(checked?.findings ?? []).map((each) => ({ ...each, pointer: ['spec', ...each.pointer] })));
    if (typed) {
      const manifest = { ...outer, spec } as Manifest;
      findings.push(...checkSize(kind, manifest));
      findings.push(...checkSettings(kind, manifest, checked?.findings.length === 0));
      if (options.refuseBadValues && checked && findings.length === 0) findings.push(...checkValues(kind, manifest));
      if (findings.length === 0) return { ok: true, manifest, kind };
    }
  }
  const errors = findings.slice(0, MOST_ERRORS).map(({ pointer, message }) => {
    const inSpec = kind && pointer[0] === 'spec' && pointer.length > 1;
    const path = inSpec ? pathOf(shapeOf(kind.schema), spec, pointer.slice(1)) : pointer.map(String);
    return { path: formatPath(path), pointer: formatPointer(pointer), message };
  });
  return { ok: false, errors };
}

/** What is valid, but has no effect or may not do what it seems to. */
export function warningsAbout(kind: Kind, manifest: Manifest): FieldErrorView[] {
  const ignoring = ignoreWarnings(shapeOf(kind.schema), manifest).map(({ pointer, message }) => ({
    path: 'policy.ignore',
    pointer: formatPointer(pointer),
    message,
  }));
  const inSpec = Object.keys(manifest.spec).length > 0 ? (kind.warnings?.(manifest.spec) ?? []) : [];
  return [...inSpec.map((problem) => toFieldError(kind, manifest.spec, problem)), ...ignoring];
}

function checkValues(kind: Kind, manifest: Manifest): Finding[] {
  return badValuesOf(kind, manifest).map(({ path, message }) => ({
    pointer: ['spec', ...pointerOf(shapeOf(kind.schema), manifest.spec, path)],
    message,
  }));
}

async function kindOf(
  { names, retired, load }: Catalog,
  name: unknown,
  findings: Finding[],
): Promise<Kind | undefined> {
  if (typeof name !== 'string') return undefined;
  if (names.includes(name)) return load(name);
  findings.push({
    pointer: ['kind'],
    message: own(retired, name) ?? `unknown kind; ${suggestion(name, names)}`,
  });
  return undefined;
}

function checkAddress(kind: Kind, { region, external_id }: Block): Finding[] {
  const findings: Finding[] = [];
  if (kind.regional !== (region !== undefined)) {
    const message = kind.regional
      ? "is required; give the cloud's region id"
      : 'is not used by this kind; set spec.location';
    findings.push({ pointer: ['region'], message });
  }
  if (typeof external_id === 'string' && !kind.externalId.pattern.test(external_id)) {
    findings.push({
      pointer: ['external_id'],
      message: `must be Terraform's import id, such as ${kind.externalId.example}`,
    });
  }
  return findings;
}

function checkSize(kind: Kind, manifest: Manifest): Finding[] {
  const bytes = Buffer.byteLength(JSON.stringify(manifest));
  if (bytes > LIMITS.storedManifestBytes) {
    return [
      {
        pointer: ['spec'],
        message: `the manifest is ${bytes} bytes as JSON; the limit is ${LIMITS.storedManifestBytes}`,
      },
    ];
  }
  const secrets = secretNames(shapeOf(kind.schema), manifest.spec).length;
  const message = `uses ${secrets} secrets; the limit is ${LIMITS.secretsPerResource}`;
  return secrets > LIMITS.secretsPerResource ? [{ pointer: ['spec'], message }] : [];
}
