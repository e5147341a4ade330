/** Checks and evaluates CEL. */
import { type ASTNode, Environment, type ParseResult, type TypeCheckResult } from '@marcbachmann/cel-js';
import { suggestion } from '../manifest/spelling.ts';
import { APPROVAL_VARIABLES, type Scope, type VariableTypes } from './variables.ts';

/** `fault` says in one line why there is no value. */
export type Outcome<Value = unknown> = { value: Value; fault?: undefined } | { value?: undefined; fault: string };

const LANGUAGE = { enableOptionalTypes: true, homogeneousAggregateLiterals: false };
const LONGEST_REASON = 160;

/** It declares no variable, so that a part of an expression can be evaluated alone, with the variable of its loop. */
const runtime = new Environment({ ...LANGUAGE, unlistedVariablesAreDyn: true });
const checkers = new Map<VariableTypes, Environment>();

/** Expressions come from the rules file alone, so this stays small. */
const programs = new Map<string, ParseResult>();

function programOf(expression: string): ParseResult {
  const program = programs.get(expression) ?? runtime.parse(expression);
  programs.set(expression, program);
  return program;
}

export const treeOf = (expression: string): ASTNode => programOf(expression).ast;

export function evaluate(expression: string, scope: Scope): Outcome {
  try {
    return { value: programOf(expression)(scope) };
  } catch (error) {
    return { fault: reasonOf(error) };
  }
}

export function evaluateCondition(expression: string, scope: Scope): Outcome<boolean> {
  const { value, fault } = evaluate(expression, scope);
  return typeof value === 'boolean' ? { value } : { fault: fault ?? 'the result is not true or false' };
}

/** The library's message goes on to quote the expression, over several lines. */
function reasonOf(error: unknown): string {
  const [first = ''] = (error instanceof Error ? error.message : String(error)).split('\n');
  return first.slice(0, LONGEST_REASON).replace(/^[A-Z](?=[a-z])/, (initial) => initial.toLowerCase());
}

function checkerOf(variables: VariableTypes): Environment {
  const checker =
    checkers.get(variables) ??
    Object.entries(variables).reduce(
      (environment, [name, type]) => environment.registerVariable(name, type),
      new Environment(LANGUAGE),
    );
  checkers.set(variables, checker);
  return checker;
}

export function whyNotACondition(expression: string, variables: VariableTypes): string | undefined {
  const { type, error } = checkerOf(variables).check(expression);
  if (error) return explain(error, variables);
  return type === 'bool' || type === 'dyn' ? undefined : `must be true or false, but its type is ${type}`;
}

function explain(error: NonNullable<TypeCheckResult['error']>, variables: VariableTypes): string {
  if (error.code === 'unknown_variable') {
    const name = String(error.node?.args);
    return Object.hasOwn(APPROVAL_VARIABLES, name)
      ? `${name} exists only in an approval's when`
      : `unknown variable ${name}; ${suggestion(name, Object.keys(variables))}`;
  }
  const place = error.range ? ` at character ${error.range.start + 1}` : '';
  return `${error.name === 'ParseError' ? 'is not valid CEL' : 'cannot be evaluated'}${place}: ${reasonOf(error)}`;
}
