import { validateManifest } from '../../clouds/validate.ts';
import { readDocuments, type SourceDocument } from '../../model/manifest/documents.ts';
import type { Manifest } from '../../model/manifest/envelope.ts';
import { parsePointer, toFieldError, type ValidationOptions, warningsAbout } from '../../model/manifest/validate.ts';
import { RESOURCE_NAME } from '../../model/spec/fields.ts';
import { asBlock, type Block } from '../../model/spec/paths.ts';
import { usesOf } from '../../model/spec/references.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import { type InputProblem, messageOf, refuseIfAny } from '../failures.ts';
import type { Host } from '../host.ts';
import { displayName, readText } from '../input.ts';
import { findFiles } from './files.ts';
import { inOrder } from './order.ts';
import type { VariableOptions } from './variables.ts';

const MOST_FILE_BYTES = 8 * 1024 * 1024;

type Complaint = { pointer?: string; path?: string; message: string };

export interface LoadedManifest {
  name: string;
  kind: string;
  /** As it was written, so that the API's pointers lead back to its lines. */
  document: Block;
  /** With its defaults filled in. */
  manifest: Manifest;
  /** The resources that it refers to. */
  after: string[];
  warnings: InputProblem[];
  /** Gives a complaint the file and line of its RFC 6901 pointer. */
  locate(complaint: Complaint): InputProblem;
}

interface Source extends SourceDocument {
  file: string;
}

/** JSON has no `---`, so a list stands for its manifests. */
function itemsOf(document: SourceDocument): SourceDocument[] {
  if (!Array.isArray(document.value) || document.problems.length > 0) return [document];
  return document.value.map((value, index) => ({
    value,
    problems: [],
    lineOf: (pointer) => document.lineOf([index, ...pointer]),
  }));
}

async function readSources(host: Host, paths: string[]): Promise<{ sources: Source[]; problems: InputProblem[] }> {
  const { files, problems } = await findFiles(paths);
  const sources: Source[][] = [];
  for (const path of files) {
    const file = displayName(path);
    try {
      if (path.endsWith('.tf')) throw new Error('is Terraform source, not a manifest; see "drover from-terraform"');
      const documents = readDocuments(await readText(host, path, MOST_FILE_BYTES));
      sources.push(documents.flatMap(itemsOf).map((document) => ({ ...document, file })));
    } catch (error) {
      problems.push({ file, message: messageOf(error) });
    }
  }
  if (problems.length === 0 && sources.flat().length === 0) {
    problems.push(...paths.map((path) => ({ file: displayName(path), message: 'holds no manifest' })));
  }
  return { sources: sources.flat(), problems };
}

function nameOf({ value }: Source): string | undefined {
  const { name } = asBlock(value);
  return typeof name === 'string' && RESOURCE_NAME.test(name) ? name : undefined;
}

function locate(source: Source, { pointer = '', path, message }: Complaint): InputProblem {
  return { file: source.file, line: source.lineOf(parsePointer(pointer)), resource: nameOf(source), path, message };
}

function repeatedNames(sources: Source[]): InputProblem[] {
  const firsts = new Map<string | undefined, Source>();
  return sources.flatMap((source) => {
    const name = nameOf(source);
    const first = firsts.get(name) ?? source;
    firsts.set(name, first);
    if (name === undefined || first === source) return [];
    const message = `is also the name at ${first.file}:${first.lineOf(['name'])}; each resource needs its own`;
    return [locate(source, { pointer: '/name', path: 'name', message })];
  });
}

interface Checked {
  problems: InputProblem[];
  valid?: LoadedManifest & { complainOfCycle(cycle: string[]): InputProblem };
}

async function check(source: Source, options: ValidationOptions): Promise<Checked> {
  const problems: InputProblem[] = source.problems.map((problem) => ({ file: source.file, ...problem }));
  if (source.value === undefined) return { problems };
  const validation = await validateManifest(source.value, options);
  if (!validation.ok) return { problems: [...problems, ...validation.errors.map((error) => locate(source, error))] };
  const { kind, manifest } = validation;
  const references = usesOf(shapeOf(kind.schema), manifest.spec, 'ref');
  const complainOfCycle = (cycle: string[]): InputProblem => {
    const path = references.find(({ name }) => name === cycle[1])?.path ?? [];
    const message = `closes a cycle of references (${cycle.join(' → ')}); remove one of them`;
    return locate(source, toFieldError(kind, manifest.spec, { path, message }));
  };
  const valid = {
    name: manifest.name,
    kind: kind.name,
    document: asBlock(source.value),
    manifest,
    after: [...new Set(references.map(({ name }) => name))],
    warnings: warningsAbout(kind, manifest).map((warning) => locate(source, warning)),
    locate: (complaint: Complaint) => locate(source, complaint),
    complainOfCycle,
  };
  return { problems, valid };
}

function byPlace(one: InputProblem, other: InputProblem): number {
  return (one.file ?? '').localeCompare(other.file ?? '') || (one.line ?? 0) - (other.line ?? 0);
}

export type LoadOptions = ValidationOptions & VariableOptions;

/** Reads and checks manifests with no server. Returns those that have no problem, with parents first. */
export async function readManifests(
  host: Host,
  paths: string[],
  options: LoadOptions & { allowEmpty?: boolean } = {},
): Promise<{ manifests: LoadedManifest[]; problems: InputProblem[] }> {
  const { sources, problems } = await readSources(host, paths);
  const checked = await Promise.all(sources.map((source) => check(source, options)));
  const { ordered, cycles } = inOrder(checked.flatMap(({ valid }) => valid ?? []));
  const all = [
    ...problems,
    ...checked.flatMap((each) => each.problems),
    ...repeatedNames(sources),
    ...cycles.flatMap((cycle) => ordered.find(({ name }) => name === cycle[0])?.complainOfCycle(cycle) ?? []),
  ];
  return { manifests: ordered, problems: all.sort(byPlace) };
}

/** As `readManifests`, but fails with every problem. */
export async function loadManifests(host: Host, paths: string[], options: LoadOptions = {}): Promise<LoadedManifest[]> {
  const { manifests, problems } = await readManifests(host, paths, options);
  refuseIfAny(problems);
  return manifests;
}
