import QuickLRU from 'quick-lru';
import { parsePointer } from '../../model/manifest/pointer.ts';
import { RESOURCE_NAME } from '../../model/spec/fields.ts';
import { asBlock, isBlock } from '../../model/spec/paths.ts';
import type { Shape } from '../../model/spec/shape.ts';
import type { InputProblem } from '../failures.ts';
import type { Allowance } from './allowance.ts';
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

/** A trace takes several times the memory of its values, so it is made again for a manifest that has a complaint. */
const traces = new QuickLRU<Candidate, Traced>({ maxSize: 1 });

function locator(candidate: Candidate, given: Variables, shape: Shape, name: string | undefined): Resolved['locate'] {
  return ({ pointer = '', path, message }) => {
    const traced =
      traces.get(candidate) ??
      merged(shape, filledLayers(candidate, new Expansion(withOwnVariables(candidate.layers, given).variables))).traced;
    if (!traced) throw new Error(`${candidate.source.file} could be resolved once, but not again.`);
    traces.set(candidate, traced);
    return { ...problemFrom(originAt(traced, shape, parsePointer(pointer)), message), resource: name, path };
  };
}

/** A rename is of one resource, so a base does not pass it on. */
function contributionOf({ value }: Source, isBase: boolean): unknown {
  if (!isBlock(value)) return value;
  const dropped = ['extends', 'vars', ...(isBase ? ['renamed_from'] : [])];
  return Object.fromEntries(Object.entries(value).filter(([name]) => !dropped.includes(name)));
}

function filledLayers({ source, layers }: Candidate, expansion: Expansion): Traced[] {
  return layers.flatMap((layer) => expansion.fill(contributionOf(layer, layer !== source), layer) ?? []);
}

function merged(shape: Shape, filled: Traced[]): { traced: Traced | undefined; conflicts: InputProblem[] } {
  const conflicts: InputProblem[] = [];
  if (filled.length === 1) return { traced: filled[0], conflicts };
  const report = (origin: Origin, message: string): void => void conflicts.push(problemFrom(origin, message));
  const traced = filled.reduce<Traced | undefined>((under, over) => merge(shape, under, over, report), undefined);
  return { traced: traced ?? filled.at(-1), conflicts };
}

async function resolve(candidate: Candidate, given: Variables, expansion: Expansion): Promise<Resolved> {
  const { source, layers, problems } = candidate;
  // Without all its bases, the checks would only mislead. They still help if its only fault is a repeated key.
  const isReadable = source.value !== undefined && problems.length === source.problems.length;
  if (!isReadable) return unresolved(source, problems);
  const filled = filledLayers(candidate, expansion);
  if (filled.length < layers.length) return unresolved(source, [...problems, ...expansion.problems]);
  const shape = await manifestShape(filled.map((layer) => membersOf(layer)?.get('kind')).findLast(Boolean)?.content);
  const { traced, conflicts } = merged(shape, filled);
  const value = traced && plainOf(traced);
  const name = nameOf(value);
  return { value, name, problems: [...problems, ...conflicts], locate: locator(candidate, given, shape, name) };
}

export async function resolveAll(
  candidates: Candidate[],
  variables: Variables,
  allowance: Allowance,
): Promise<Resolved[]> {
  const all: Resolved[] = [];
  let [values, characters] = [0, 0];
  for (const candidate of candidates) {
    const own = withOwnVariables(candidate.layers, variables);
    const expansion = new Expansion(own.variables);
    const resolved = await resolve(
      { ...candidate, problems: [...candidate.problems, ...own.problems] },
      variables,
      expansion,
    );
    allowance.note(resolved.problems.slice(candidate.problems.length));
    all.push(resolved);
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
