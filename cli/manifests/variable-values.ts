import { eachDocument, type Pointer, type SourceDocument } from '../../model/manifest/documents.ts';
import { asBlock, type Block, isBlock } from '../../model/spec/paths.ts';
import { type InputProblem, messageOf } from '../failures.ts';
import type { Host } from '../host.ts';
import { displayName, readText } from '../input.ts';
import type { Allowance } from './allowance.ts';
import { MOST_FILE_BYTES, problemAt, type Source } from './sources.ts';
import { VARIABLE_NAME, type VariableOptions } from './variables.ts';

export interface Variable {
  name: string;
  /** Its scalars are text, as a manifest's are. */
  value: unknown;
  /** A Terraform output that is marked so. Its value is not kept. */
  sensitive: boolean;
  isUsed?: true;
  /** Where that part of its value is set, as in `at vars.yaml:3`. */
  whereSet(pointer: Pointer): string;
}

export type Variables = ReadonlyMap<string, Variable>;

interface Reading {
  variables: Variable[];
  problems: InputProblem[];
}

const ASSIGNMENT = new RegExp(`^(${VARIABLE_NAME})=(.*)$`, 's');

const refused = (problem: InputProblem): Reading => ({ variables: [], problems: [problem] });

function fromArgument(text: string): Reading {
  const [, name, value] = ASSIGNMENT.exec(text) ?? [];
  if (name === undefined) {
    const message = 'must be NAME=VALUE, where a name has letters, digits, dots, hyphens and underscores';
    return refused({ path: `--var ${text.split('=')[0]}`, message });
  }
  return { variables: [{ name, value, sensitive: false, whereSet: () => 'by --var' }], problems: [] };
}

function isTerraformOutput(entry: unknown): entry is Block {
  return isBlock(entry) && ['sensitive', 'type', 'value'].every((key) => Object.hasOwn(entry, key));
}

function variableOf(name: string, entry: unknown, file: string, lineOf: SourceDocument['lineOf']): Variable {
  const isOutput = isTerraformOutput(entry);
  const start = isOutput ? [name, 'value'] : [name];
  const whereSet = (pointer: Pointer): string => `at ${file}:${lineOf([...start, ...pointer])}`;
  if (!isOutput) return { name, value: entry, sensitive: false, whereSet };
  const sensitive = entry.sensitive !== 'false';
  return { name, value: sensitive ? null : entry.value, sensitive, whereSet };
}

function fromText(text: string, file: string, allowance: Allowance): Reading {
  allowance.spendOnText(text, file);
  const [document, another] = eachDocument(text);
  if (!document) return { variables: [], problems: [] };
  allowance.spendOn(document, file);
  const { value, problems, lineOf } = document;
  if (problems.length > 0) return { variables: [], problems: problems.map((problem) => ({ file, ...problem })) };
  if (another || !isBlock(value)) {
    const message = 'a file of variables is one map of names to values: YAML, JSON or "terraform output -json"';
    return refused({ file, line: another?.lineOf([]) ?? lineOf([]), message });
  }
  // A base that has nothing but `vars` can be given as a file of variables.
  const isBase = Object.keys(value).join() === 'vars' && isBlock(value.vars) && !isTerraformOutput(value.vars);
  const lineIn = (pointer: Pointer): number => lineOf(isBase ? ['vars', ...pointer] : pointer);
  const entries = Object.entries(isBase ? asBlock(value.vars) : value);
  return { variables: entries.map(([name, entry]) => variableOf(name, entry, file, lineIn)), problems: [] };
}

function fromFile(host: Host, path: string, allowance: Allowance): Promise<Reading> {
  const file = displayName(path);
  return readText(host, path, MOST_FILE_BYTES).then(
    (text) => fromText(text, file, allowance),
    (error) => refused({ file, message: messageOf(error) }),
  );
}

/** A file may well have more than is needed, but a `--var` that nothing uses is probably misspelt. */
export function unusedArguments(variables: Variables, { var: assignments = [] }: VariableOptions): string[] {
  return assignments.flatMap((text) => ASSIGNMENT.exec(text)?.[1] ?? []).filter((name) => !variables.get(name)?.isUsed);
}

/** The `vars` of a manifest and its bases. A later layer beats an earlier one, and what is `given` beats them all. */
export function withOwnVariables(
  layers: Source[],
  given: Variables,
): { variables: Variables; problems: InputProblem[] } {
  const variables = new Map<string, Variable>();
  const problems: InputProblem[] = [];
  for (const layer of layers) {
    const vars = asBlock(layer.value).vars ?? {};
    if (!isBlock(vars))
      problems.push({ ...problemAt(layer, ['vars'], 'must be a map of names to values'), path: 'vars' });
    for (const [name, value] of Object.entries(asBlock(vars))) {
      const whereSet = (pointer: Pointer): string => `at ${layer.file}:${layer.lineOf(['vars', name, ...pointer])}`;
      variables.set(name, { name, value, sensitive: false, whereSet });
    }
  }
  return { variables: variables.size > 0 ? new Map([...variables, ...given]) : given, problems };
}

/** A later file beats an earlier one, and `--var` beats them all. */
export async function readVariables(
  host: Host,
  { var: assignments = [], varFile: paths = [] }: VariableOptions,
  allowance: Allowance,
): Promise<{ variables: Variables; problems: InputProblem[] }> {
  const readings: Reading[] = [];
  for (const path of paths) readings.push(await fromFile(host, path, allowance));
  readings.push(...assignments.map(fromArgument));
  return {
    variables: new Map(readings.flatMap(({ variables }) => variables).map((variable) => [variable.name, variable])),
    problems: readings.flatMap(({ problems }) => problems),
  };
}
