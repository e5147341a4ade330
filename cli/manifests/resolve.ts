import { parsePointer } from '../../model/manifest/pointer.ts';
import { RESOURCE_NAME } from '../../model/spec/fields.ts';
import { asBlock, isBlock } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';
import type { InputProblem } from '../failures.ts';
import { Expansion } from './expansion.ts';
import { manifestShape } from './manifest-shape.ts';
import { merge } from './merge.ts';
import type { Candidate } from './selection.ts';
import { problemAt, type Source } from './sources.ts';
import { membersOf, type Origin, originAt, plainOf, problemFrom, type Traced } from './traced.ts';
import { type Variables, withOwnVariables } from './variable-values.ts';

/** For all the manifests that use bases or variables, since a short file can use a large one many times over. */
const MOST_IN_ALL = { values: 1_000_000, characters: 64 * 1024 * 1024 };

export type Complaint = { pointer?: string; path?: string; message: string };

/** A manifest laid over its bases, with its variables filled in, and not yet checked. */
export interface Resolved {
  /** Undefined if it could not be resolved. */
  value: unknown;
  /** Undefined unless it is a valid one. */
  name: string | undefined;
  problems: InputProblem[];
  locate(complaint: Complaint): InputProblem;
}

function nameOf(value: unknown): string | undefined {
  const { name } = asBlock(value);
  return typeof name === 'string' && RESOURCE_NAME.test(name) ? name : undefined;
}

function unresolved(source: Source, problems: InputProblem[]): Resolved {
  const name = nameOf(source.value);
  const locate: Resolved['locate'] = ({ pointer = '', path, message }) => ({
    ...problemAt(source, parsePointer(pointer), message),
    resource: name,
    path,
  });
  return { value: undefined, name, problems, locate };
}

function resolved(traced: Traced, shape: Shape, problems: InputProblem[]): Resolved {
  const value = plainOf(traced);
  const name = nameOf(value);
  const locate: Resolved['locate'] = ({ pointer = '', path, message }) => ({
    ...problemFrom(originAt(traced, shape, parsePointer(pointer)), message),
    resource: name,
    path,
  });
  return { value, name, problems, locate };
}

/** A rename is of one resource, so a base does not pass it on. */
function contributionOf({ value }: Source, isBase: boolean): unknown {
  if (!isBlock(value)) return value;
  const dropped = ['extends', 'vars', ...(isBase ? ['renamed_from'] : [])];
  return Object.fromEntries(Object.entries(value).filter(([name]) => !dropped.includes(name)));
}

async function resolve({ source, layers, problems }: Candidate, expansion: Expansion): Promise<Resolved> {
  // Without all its bases, the checks would only mislead. After a repeated key of its own, they still help.
  const isReadable = source.value !== undefined && problems.length === source.problems.length;
  if (!isReadable) return unresolved(source, problems);
  const filled = layers.flatMap((layer) => expansion.fill(contributionOf(layer, layer !== source), layer) ?? []);
  const top = filled[layers.length - 1];
  if (!top) return unresolved(source, [...problems, ...expansion.problems]);
  const shape = await manifestShape(filled.map((layer) => membersOf(layer)?.get('kind')).findLast(Boolean)?.content);
  if (layers.length === 1) return resolved(top, shape, problems);

  const conflicts: InputProblem[] = [];
  const report = (origin: Origin, message: string): void => void conflicts.push(problemFrom(origin, message));
  const merged = filled.reduce<Traced | undefined>((under, over) => merge(shape, under, over, report), undefined);
  return resolved(merged ?? top, shape, [...problems, ...conflicts]);
}

export async function resolveAll(candidates: Candidate[], variables: Variables): Promise<Resolved[]> {
  const all: Resolved[] = [];
  let [values, characters] = [0, 0];
  for (const candidate of candidates) {
    const own = withOwnVariables(candidate.layers, variables);
    const expansion = new Expansion(own.variables);
    all.push(await resolve({ ...candidate, problems: [...candidate.problems, ...own.problems] }, expansion));
    if (candidate.layers.length === 1 && !expansion.usedVariables) continue;
    values += expansion.values;
    characters += expansion.characters;
    if (values > MOST_IN_ALL.values || characters > MOST_IN_ALL.characters) {
      const excess = `more than ${MOST_IN_ALL.values} values or ${MOST_IN_ALL.characters} bytes`;
      const message = `the manifests up to here come to ${excess}, once bases and variables are expanded; give fewer at a time`;
      return [unresolved(candidate.source, [problemAt(candidate.source, [], message)])];
    }
  }
  return all;
}
