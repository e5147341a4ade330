import { Option } from 'commander';
import { isBlock } from '../../model/spec/paths.ts';
import { collect } from '../options.ts';

export const VARIABLE_NAME = String.raw`[\w.-]+`;

export interface VariableOptions {
  var?: string[];
  varFile?: string[];
}

export const varOption = (): Option =>
  new Option('--var <name=value>', 'the value of one variable; repeatable').argParser(collect);

export const varFileOption = (): Option =>
  new Option('--var-file <file>', 'variables as YAML, JSON or "terraform output -json"; repeatable').argParser(collect);

const escapeText = (text: string): string => text.replace(/\$\{var\./g, (opening) => `$${opening}`);

/** For a manifest that is printed, so that reading it again gives the same text. */
export function escapeVariables(value: unknown): unknown {
  if (typeof value === 'string') return escapeText(value);
  if (Array.isArray(value)) return value.map(escapeVariables);
  if (!isBlock(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [escapeText(key), escapeVariables(member)]));
}
