/** Takes a parsed expression apart, so that each part can be evaluated alone. */
import type { ASTNode } from '@marcbachmann/cel-js';
import { evaluate, type Outcome } from './expressions.ts';
import type { Scope } from './variables.ts';

const LOOPS = ['all', 'exists', 'exists_one', 'map', 'filter'];

export const outcomeOf = (part: ASTNode, scope: Scope): Outcome => evaluate(textOf(part), scope);

const texts = new WeakMap<ASTNode, string>();

function textOf(part: ASTNode): string {
  const text = texts.get(part) ?? print(part);
  texts.set(part, text);
  return text;
}

const listed = (parts: ASTNode[]): string => parts.map(textOf).join(', ');

/** The library's source ranges leave out brackets at either end, and its `serialize` drops those of `a - (b - c)`. */
function print(part: ASTNode): string {
  switch (part.op) {
    case 'value':
      return `(${part.input.slice(part.start, part.end)})`;
    case 'id':
      return part.args;
    case '.':
    case '.?':
      return `${textOf(part.args[0])}${part.op}${part.args[1]}`;
    case '[]':
    case '[?]':
      return `${textOf(part.args[0])}${part.op.slice(0, -1)}${textOf(part.args[1])}]`;
    case 'call':
      return `${part.args[0]}(${listed(part.args[1])})`;
    case 'rcall':
      return `${textOf(part.args[1])}.${part.args[0]}(${listed(part.args[2])})`;
    case 'list':
      return `[${listed(part.args)}]`;
    case 'map':
      return `{${part.args.map((entry) => entry.map(textOf).join(': ')).join(', ')}}`;
    case '!_':
    case '-_':
      return `(${part.op[0]}${textOf(part.args)})`;
    case '?:':
      return `(${textOf(part.args[0])} ? ${textOf(part.args[1])} : ${textOf(part.args[2])})`;
    default:
      return `(${part.args.map(textOf).join(` ${part.op} `)})`;
  }
}

export function operandsOf(part: ASTNode): ASTNode[] {
  if (part.op === 'value' || part.op === 'id') return [];
  return [part.args].flat(2).filter((operand) => typeof operand !== 'string');
}

/** A macro that gives a variable of its own to its `bodies`: a loop, or `cel.bind`. */
export interface Binding {
  macro: string;
  /** The list or map that it loops over, or the value that it binds. */
  source: ASTNode;
  bodies: ASTNode[];
  /** One for each value of the variable. Undefined if `source` has none to give. */
  scopesIn(scope: Scope): Scope[] | undefined;
}

export function bindingOf(part: ASTNode): Binding | undefined {
  if (part.op !== 'rcall') return undefined;
  const [macro, receiver, [variable, ...rest]] = part.args;
  const isLoop = LOOPS.includes(macro);
  const [source, ...bodies] = isLoop ? [receiver, ...rest] : rest;
  if (!(isLoop || macro === 'bind') || variable?.op !== 'id' || !source) return undefined;
  const scopesIn = (scope: Scope): Scope[] | undefined => {
    const { value, fault } = outcomeOf(source, scope);
    if (fault !== undefined) return undefined;
    return (isLoop ? itemsOf(value) : [value])?.map((item) => ({ ...scope, [variable.args]: item }));
  };
  return { macro, source, bodies, scopesIn };
}

/** A loop over a map goes through its keys. */
function itemsOf(value: unknown): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (value instanceof Map) return [...value.keys()];
  return typeof value === 'object' && value !== null ? Object.keys(value) : undefined;
}
