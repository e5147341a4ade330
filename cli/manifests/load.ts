import { validateManifest } from '../../clouds/validate.ts';
import type { Manifest } from '../../model/manifest/envelope.ts';
import { toFieldError, type ValidationOptions, warningsAbout } from '../../model/manifest/validate.ts';
import { asBlock, type Block } from '../../model/spec/paths.ts';
import { usesOf } from '../../model/spec/references.ts';
import { shapeOf } from '../../model/spec/shape.ts';
import { type InputProblem, refuseIfAny } from '../failures.ts';
import type { Host } from '../host.ts';
import { displayName, STANDARD_INPUT } from '../input.ts';
import { Printer } from '../output/printer.ts';
import { warningLine } from '../output/text.ts';
import { Allowance } from './allowance.ts';
import { Bases } from './bases.ts';
import { findFiles } from './files.ts';
import { inOrder, namesInCycles } from './order.ts';
import { type Complaint, type Resolved, resolveAll } from './resolve.ts';
import { selectManifests } from './selection.ts';
import { SourceReader } from './sources.ts';
import { readVariables, unusedArguments } from './variable-values.ts';
import type { VariableOptions } from './variables.ts';

export type LoadOptions = ValidationOptions & VariableOptions;
type ReadOptions = LoadOptions & { allowEmpty?: boolean };

export interface LoadedManifest {
  name: string;
  kind: string;
  /** Laid over its bases and with its variables filled in, but otherwise as written. This is what the API is sent. */
  document: Block;
  /** With its defaults filled in. */
  manifest: Manifest;
  /** The resources that it refers to. */
  after: string[];
  warnings: InputProblem[];
  /** Gives a complaint the file and line that the value at its RFC 6901 pointer came from. */
  locate(complaint: Complaint): InputProblem;
}

async function resolveInput(
  host: Host,
  paths: string[],
  options: ReadOptions,
  allowance: Allowance,
): Promise<{ documents: Resolved[]; problems: InputProblem[] }> {
  const { varFile = [], allowEmpty = false } = options;
  if (paths.includes(STANDARD_INPUT) && varFile.includes(STANDARD_INPUT)) {
    const message = 'can hold the manifests or the variables, but not both';
    return { documents: [], problems: [{ file: displayName(STANDARD_INPUT), message }] };
  }
  const { variables, problems: ofVariables } = await readVariables(host, options, allowance);
  if (ofVariables.length > 0) return { documents: [], problems: ofVariables };

  const reader = new SourceReader(host, allowance);
  const { files, problems: ofPaths } = await findFiles(paths, allowEmpty);
  const bases = new Bases(reader, variables);
  const { selected, problems: ofFiles } = await selectManifests(files, varFile, reader, bases, allowance);
  const problems = [...ofPaths, ...ofFiles];
  if (problems.length === 0 && selected.length === 0 && !allowEmpty) {
    const aside = files.some(({ underscored }) => underscored) ? '; what is under _ and has no name is a base' : '';
    problems.push(...paths.map((path) => ({ file: displayName(path), message: `holds no manifest${aside}` })));
  }
  const documents = await resolveAll(selected, variables, allowance);
  const warnings = unusedArguments(variables, options).map((name) => warningLine(`no manifest uses --var ${name}.`));
  new Printer(host.stderr, host.env).print(warnings);
  return { documents, problems };
}

function repeatedNames(documents: Resolved[]): InputProblem[] {
  const firsts = new Map<string | undefined, Resolved>();
  return documents.flatMap((document) => {
    const first = firsts.get(document.name) ?? document;
    firsts.set(document.name, first);
    if (document.name === undefined || first === document) return [];
    const placeOf = ({ locate }: Resolved, pointer: string): string => {
      const { file, line } = locate({ pointer, message: '' });
      return `${file}:${line}`;
    };
    // A name that both inherit is blamed on the manifests, not on their base.
    const pointer = placeOf(first, '/name') === placeOf(document, '/name') ? '' : '/name';
    const message = `is also the name at ${placeOf(first, pointer)}; each resource needs its own`;
    return [document.locate({ pointer, path: 'name', message })];
  });
}

interface Checked {
  problems: InputProblem[];
  valid?: LoadedManifest & { complainOfCycle(cycle: string[]): InputProblem };
}

async function check({ value, problems, locate }: Resolved, options: ValidationOptions): Promise<Checked> {
  if (value === undefined) return { problems };
  const validation = await validateManifest(value, options);
  if (!validation.ok) return { problems: [...problems, ...validation.errors.map(locate)] };
  const { kind, manifest } = validation;
  const references = usesOf(shapeOf(kind.schema), manifest.spec, 'ref');
  const complainOfCycle = (cycle: string[]): InputProblem => {
    const path = references.find(({ name }) => name === cycle[1])?.path ?? [];
    const message = `closes a cycle of references (${cycle.join(' → ')}); remove one of them`;
    return locate(toFieldError(kind, manifest.spec, { path, message }));
  };
  const valid = {
    name: manifest.name,
    kind: kind.name,
    document: asBlock(value),
    manifest,
    after: [...new Set(references.map(({ name }) => name))],
    warnings: warningsAbout(kind, manifest).map(locate),
    locate,
    complainOfCycle,
  };
  return { problems, valid };
}

function byPlace(one: InputProblem, other: InputProblem): number {
  return (one.file ?? '').localeCompare(other.file ?? '') || (one.line ?? 0) - (other.line ?? 0);
}

/** A problem in a base is met again by each manifest that extends it. */
function distinct(problems: InputProblem[]): InputProblem[] {
  return [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()];
}

/** Reads and checks manifests with no server. Returns those that have no problem, with parents first. */
export async function readManifests(
  host: Host,
  paths: string[],
  options: ReadOptions = {},
): Promise<{ manifests: LoadedManifest[]; problems: InputProblem[] }> {
  const allowance = new Allowance();
  const { documents, problems } = await resolveInput(host, paths, options, allowance);
  const checked: Checked[] = [];
  for (const document of documents) {
    const result = await check(document, options);
    allowance.note(result.problems.slice(document.problems.length));
    checked.push(result);
  }
  const { ordered, cycles } = inOrder(checked.flatMap(({ valid }) => valid ?? []));
  const repeats = repeatedNames(documents);
  const all = [
    ...problems,
    ...checked.flatMap((each) => each.problems),
    ...repeats,
    ...cycles.flatMap((cycle) => ordered.find(({ name }) => name === cycle[0])?.complainOfCycle(cycle) ?? []),
  ];
  const faulty = new Set([
    ...checked.map((each) => (each.problems.length > 0 ? each.valid?.name : undefined)),
    ...repeats.map(({ resource }) => resource),
    ...(cycles.length > 0 ? namesInCycles(ordered) : []),
  ]);
  return { manifests: ordered.filter(({ name }) => !faulty.has(name)), problems: distinct(all).sort(byPlace) };
}

/** As `readManifests`, but fails with every problem. */
export async function loadManifests(host: Host, paths: string[], options: LoadOptions = {}): Promise<LoadedManifest[]> {
  const { manifests, problems } = await readManifests(host, paths, options);
  refuseIfAny(problems);
  return manifests;
}
